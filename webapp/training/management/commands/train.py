import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from webapp.commands import TriagemCommand
from webapp.training import runs, verdicts
from webapp.training.models import Run


class Command(TriagemCommand):
    help = "Train a model on the decisions now, in this process, and use it if it passes the gate."

    def add_arguments(self, parser: ArgumentParser) -> None:
        pass

    def handle(self, **options: Any) -> None:
        run = runs.request_run(trigger=Run.Trigger.COMMAND, in_background=False)
        while run.state != Run.State.FINISHED:
            if not runs.run_next():
                time.sleep(1)
            run.refresh_from_db()
        if run.verdict == verdicts.FAILED:
            raise CommandError(verdicts.explain(run.verdict))
        self.stdout.write(verdicts.explain(run.verdict))
        if run.sealed_left_out:
            self.stdout.write(_("Sealed cases left out: %d") % run.sealed_left_out)
