"""The base of every `triagem` command."""

import json
import os
import signal
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from webapp.errors import Refused
from webapp.upgrade import bring_up_to_date


class TriagemCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath",
        "--traceback", "--no-color", "--force-color",
    }  # fmt: skip
    needs_database = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                bring_up_to_date()
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(refusal) from refusal
        except BrokenPipeError:  # As after `| head`.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(128 + signal.SIGPIPE)

    def write_json(self, value: object) -> None:
        # Left as ASCII, so that no line or paragraph separator in a text can split the line.
        self.stdout.write(json.dumps(value))
