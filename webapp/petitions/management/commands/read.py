from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from webapp.commands import TriagemCommand
from webapp.petitions.loose_files import read_all


class Command(TriagemCommand):
    help = "Print the text of petitions, without covers or stamps. Nothing is stored."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--json", action="store_true", help="a JSON line for each document")

    def handle(self, *, files: list[Path], json: bool, **options: Any) -> None:
        for read in read_all(files):
            if not json:
                self.stdout.write(f"== {read.id}\n{read.document.text if read.document else read.error}\n\n")
            elif read.document:
                self.write_json({"id": read.id, **asdict(read.document)})
            else:
                self.write_json({"id": read.id, "error": read.error})
