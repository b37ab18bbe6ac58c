import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from webapp.commands import TriagemCommand
from webapp.filters import percent
from webapp.oversight import searching, suspects
from webapp.oversight.models import Search
from webapp.petitions.models import Petition
from webapp.subjects.table import current_table


class Command(TriagemCommand):
    help = "Look for probably wrong labels now, in this process, and list them, the likeliest first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print a line of JSON for each")
        parser.add_argument("--no-search", action="store_true", help="list what the last search found")

    def handle(self, *, json: bool, no_search: bool, **options: Any) -> None:
        if not no_search:
            self.stderr.write(_("Decided cases examined: %d") % self._search().examined, str)
        table, queue = current_table(), suspects.waiting(Petition.objects.all())
        for row in (suspects.Question(suspect, table).as_json() for suspect in queue):
            if json:
                self.write_json(row)
            else:
                recorded, suggested = (
                    "{code} {name}".format(**row[key]) for key in ("recorded", "suggested")
                )
                confidence = percent(row["suggested"]["confidence"])
                self.stdout.write(f"{row['name']}: {recorded} → {suggested} ({confidence})")
        self.stderr.write(_("Labels in doubt: %d") % len(queue), str)

    def _search(self) -> Search:
        search = searching.request_search(in_background=False)
        while search.state == Search.State.WAITING:
            if not searching.run_next():
                time.sleep(1)
            search.refresh_from_db()
        if search.state == Search.State.FAILED:
            raise CommandError(_("The last search failed. The log says why."))
        return search
