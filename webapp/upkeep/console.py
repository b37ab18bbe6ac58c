"""What the backup and restore commands share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError
from django.utils.translation import gettext as _

from webapp.commands import TriagemCommand
from webapp.errors import Refused
from webapp.upkeep.backup import Contents

MOST_LISTED = 20


class FileCommand(TriagemCommand):
    needs_database = False  # Each works on the database at the migrations that it finds.

    @contextmanager
    def plain_failures(self) -> Iterator[None]:
        try:
            yield
        except (OSError, DatabaseError) as error:
            # PostgreSQL's further lines quote the row.
            raise Refused(_("It could not be finished: %s") % str(error).partition("\n")[0]) from error

    def report(self, contents: Contents) -> None:
        self.stdout.write(contents.summary)
        if contents.lost:
            self.stderr.write(
                _("Files that were already missing from the data folder: %d") % len(contents.lost)
            )
            self.stderr.write("\n".join(contents.lost[:MOST_LISTED]))
