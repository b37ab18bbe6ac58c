"""Freezes the training data. Texts and decisions never change, so a snapshot need only point at them."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from classifier.ranking.results import Example
from classifier.taxonomy.tree import Branch, Subject, Taxonomy
from webapp.accounts.models import Court
from webapp.petitions.models import Petition
from webapp.subjects.table import Table
from webapp.training import data
from webapp.training.forgetting import forget_sealed
from webapp.training.models import Entry, FrozenTable, Snapshot


def take(court: Court, table: Table) -> Snapshot:
    """Written in short steps, so that clerks do not wait for it."""
    forget_sealed()
    if not FrozenTable.objects.filter(pk=table.version).exists():
        FrozenTable.objects.get_or_create(pk=table.version, defaults={"contents": _frozen(table)})
    snapshot = Snapshot.objects.create(table_id=table.version, branch=court.branch)
    usable, standing = data.usable(court), Entry.objects.filter(until=None)
    for page in data.pages(_outdated(standing, usable).values_list("pk"), "pk"):
        Entry.objects.filter(pk__in=[key for (key,) in page]).update(until=snapshot.pk)
    for page in data.pages(_new(standing, usable).values_list("pk"), "pk"):
        _enter(usable.filter(pk__in=[key for (key,) in page]), snapshot)
    snapshot.cases, snapshot.digest = _entries(snapshot).count(), digest(snapshot)
    snapshot.save(update_fields=["cases", "digest"])
    return snapshot


def changes_since(snapshot: Snapshot | None, court: Court) -> int:
    """How many cases have come, gone or changed."""
    usable = data.usable(court)
    if snapshot is None:
        return usable.count()
    then = _entries(snapshot)
    return _new(then, usable).count() + _outdated(then, usable).count() + snapshot.lost


def examples(snapshot: Snapshot, table: Table) -> Iterator[Example]:
    rows = _entries(snapshot).values_list(
        "petition", "petition__content__text", "branch", "masked", *data.LABEL
    )
    as_it_was = Court(branch=snapshot.branch)
    return (data.example(row, table, as_it_was) for page in data.pages(rows, "petition_id") for row in page)


def digest(snapshot: Snapshot) -> str:
    """The SHA-256 of the table, and of each case's own SHA-256 and subjects."""
    total = hashlib.sha256((_contents(snapshot) + snapshot.branch).encode())
    rows = _entries(snapshot).values_list("petition", "petition__digest", "branch", "masked", *data.LABEL[:4])
    for page in data.pages(rows, "petition_id"):
        total.update("".join(json.dumps(row[1:]) for row in page).encode())
    return total.hexdigest()


def table_of(snapshot: Snapshot) -> Table:
    stored = json.loads(_contents(snapshot))
    subjects = (Subject(**fields) for fields in stored["subjects"])
    thawed = (replace(subject, not_in=frozenset(map(Branch, subject.not_in))) for subject in subjects)
    return Table(snapshot.table_id or 0, Taxonomy(thawed), stored["successors"])


def _contents(snapshot: Snapshot) -> str:
    assert snapshot.table
    return snapshot.table.contents


def _frozen(table: Table) -> str:
    subjects = [{name: getattr(one, name) for name in Subject.__slots__} for one in table.subjects.values()]
    return json.dumps({"subjects": subjects, "successors": table.successors}, default=sorted)


def _entries(snapshot: Snapshot) -> QuerySet[Entry]:
    return Entry.objects.filter(Q(until=None) | Q(until__gt=snapshot.pk), since__lte=snapshot.pk)


def _outdated(entries: QuerySet[Entry], usable: QuerySet[Petition]) -> QuerySet[Entry]:
    same = usable.filter(pk=OuterRef("petition"), decision=OuterRef("decision"), branch=OuterRef("branch"))
    return entries.filter(~Exists(same) | Q(masked=True, petition__sealed=False))


def _new(entries: QuerySet[Entry], usable: QuerySet[Petition]) -> QuerySet[Petition]:
    return usable.exclude(Exists(entries.filter(petition=OuterRef("pk"))))


@transaction.atomic
def _enter(petitions: QuerySet[Petition], snapshot: Snapshot) -> None:
    """Looked up again under a lock, as one may have been erased since."""
    rows = petitions.select_for_update(of=["self"], no_key=True).order_by("pk")
    entries = [
        Entry(
            petition_id=key,
            decision_id=decision,
            branch=branch,
            masked=sealed is not False,
            since=snapshot.pk,
        )
        for key, decision, branch, sealed in rows.values_list("pk", "decision", "branch", "sealed")
    ]
    Entry.objects.bulk_create(entries, ignore_conflicts=True)  # A cancelled run may still be at it too.
