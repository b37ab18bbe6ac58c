from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from webapp.commands import TriagemCommand
from webapp.downloads import FORMATS
from webapp.errors import Refused
from webapp.review.export import Contents, export


class Command(TriagemCommand):
    help = "Export the decisions to a .csv, .xlsx or .jsonl file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--contents", choices=Contents.values, default=Contents.DECISIONS)
        parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")

    def handle(self, *, file: Path, contents: str, overwrite: bool, **options: Any) -> None:
        extension = file.suffix.lower().removeprefix(".")
        if extension not in FORMATS:
            raise Refused(_("The file's name must end in .csv, .xlsx or .jsonl."))
        try:
            with file.open("wb" if overwrite else "xb") as output:
                output.writelines(export(user=None, extension=extension, contents=Contents(contents)))
        except FileExistsError as error:
            raise Refused(_("The file exists. Add --overwrite to replace it.")) from error
        except OSError as error:
            raise Refused(f"{file}: {error.strerror}") from error
