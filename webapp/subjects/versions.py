"""What every change to the table has in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from classifier.taxonomy.tree import Taxonomy
from webapp.accounts.models import Court, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.petitions.changes import rank_again
from webapp.petitions.models import Petition
from webapp.petitions.sealing import reseal
from webapp.subjects.models import TableVersion
from webapp.subjects.table import current_table


@contextmanager
def new_version(
    *, author: User | None, source: TableVersion.Source, label: str = ""
) -> Iterator[TableVersion]:
    """Saves the version after the block, and brings the petitions in line with the changed table."""
    with transaction.atomic():
        list(Court.objects.select_for_update())  # One change at a time.
        before = current_table().subjects
        version = TableVersion(
            source=source, label=label, author=author, as_of=TableVersion.objects.all()[0].as_of
        )
        yield version
        version.save()
        after = current_table()
        if _sealed(before) != _sealed(after.subjects) & set(before):
            reseal(Petition.objects.all(), after)
        elif before.keys() != after.subjects.keys():  # A declared name may mean something only now.
            reseal(Petition.objects.exclude(declared=[]), after)
        if before != after.subjects:
            rank_again()
        record(author, Action.CHANGED_TABLE, detail=f"#{version.pk}")


def _sealed(subjects: Taxonomy) -> set[str]:
    return set(filter(subjects.is_sealed, subjects))
