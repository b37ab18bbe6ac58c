"""The subjects that the guide ships, put in the database of a new or upgraded installation."""

import hashlib

from django.db import transaction

from classifier.guide.entries import AREAS, starter_table
from classifier.taxonomy.dating import STARTER_AS_OF
from webapp.accounts.models import Court, Unit
from webapp.subjects.models import Subject, TableVersion


def has_starter_table() -> bool:
    return TableVersion.objects.filter(source=TableVersion.Source.STARTER, label=_edition()).exists()


@transaction.atomic
def add_starter_table() -> None:
    """Only adds: whatever the court has imported stands."""
    Court.current()
    Unit.default()
    known = set(Subject.objects.values_list("code", flat=True))
    new = [subject for subject in starter_table().values() if subject.code not in known]
    Subject.objects.bulk_create(Subject(code=s.code, parent=s.parent or "", name=s.name) for s in new)
    latest = TableVersion.objects.first()
    TableVersion.objects.create(
        source=TableVersion.Source.STARTER,
        label=_edition(),
        as_of=latest.as_of if latest else STARTER_AS_OF,
        changes={"added": [{"code": s.code, "name": s.name} for s in new]},
    )


def _edition() -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(AREAS.glob("*.toml")))).hexdigest()[
        :12
    ]
