from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from webapp.upkeep.console import FileCommand
from webapp.upkeep.restore import check, restore


class Command(FileCommand):
    help = "Load a backup into a new installation, on SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--check", action="store_true", help="only check that the file is whole")

    def handle(self, *, file: Path, **options: Any) -> None:
        with self.plain_failures():
            if options["check"]:
                check(file)
                self.stdout.write(_("The backup is whole."))
            else:
                self.report(restore(file))
