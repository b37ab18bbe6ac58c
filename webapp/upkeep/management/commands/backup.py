from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from webapp.upkeep.backup import back_up
from webapp.upkeep.console import FileCommand


class Command(FileCommand):
    help = "Write the database, the originals and the models to one file, while they are in use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a new file, such as triagem.tar.zst")

    def handle(self, *, file: Path, **options: Any) -> None:
        with self.plain_failures():
            self.report(back_up(file))
