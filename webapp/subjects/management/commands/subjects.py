from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from webapp.commands import TriagemCommand
from webapp.subjects import importing


class Command(TriagemCommand):
    help = "Import or download the CNJ's subject table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        from_file = actions.add_parser("import", help="import a CSV, an SGT export or the API's JSON")
        from_file.add_argument("file", type=Path)
        for action in (from_file, actions.add_parser("download", help="fetch the table from the CNJ's API")):
            action.add_argument("--list", action="store_true", help="list each change")

    def handle(self, *, action: str, **options: Any) -> None:
        if action == "import":
            version = importing.import_file(author=None, path=options["file"])
        else:
            version = importing.download(author=None)
        for title, changes in version.groups if options["list"] else []:
            for change in changes:
                self.stdout.write("\t".join([title, *change.values()]))
        if version.older:
            self.stdout.write(_("This table is older than the one in use, so it only added to it."))
        self.stdout.write(version.summary)
