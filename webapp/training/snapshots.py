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
    """Written in short steps. Only the holder of the run under way calls it, so no two interleave."""
    forget_sealed()
    frozen, _ = FrozenTable.objects.get_or_create(
        pk=table.version, defaults={"contents": lambda: _frozen(table)}
    )
    snapshot = Snapshot.objects.create(table=frozen, branch=court.branch)
    for page in data.pages(_outdated(Entry.objects.filter(until=None), court).values_list("pk"), "pk"):
        Entry.objects.filter(pk__in=[key for (key,) in page]).update(until=snapshot.pk)
    for page in data.pages(_new(court).values_list("pk"), "pk"):
        _enter([key for (key,) in page], court, snapshot)
    snapshot.cases, snapshot.digest = _entries(snapshot).count(), digest(snapshot)
    snapshot.save(update_fields=["cases", "digest"])
    return snapshot


def changes_since(snapshot: Snapshot | None, court: Court) -> int:
    """How many cases have come, gone or changed."""
    if snapshot is None:
        return data.usable(court).count()
    then = _entries(snapshot)
    come = data.usable(court).exclude(Exists(then.filter(petition=OuterRef("pk"))))
    return come.count() + _outdated(then, court).count() + snapshot.lost


def examples(snapshot: Snapshot, table: Table) -> Iterator[Example]:
    rows = _entries(snapshot).values_list(
        "petition", "petition__content__text", "branch", "masked", *data.LABEL
    )
    return (
        data.example(row, table, snapshot.branch) for page in data.pages(rows, "petition_id") for row in page
    )


def digest(snapshot: Snapshot) -> str:
    """The SHA-256 of the table, and of each case's own SHA-256 and subjects."""
    total = hashlib.sha256((snapshot.table.contents + snapshot.branch).encode())
    rows = _entries(snapshot).values_list("petition", "petition__digest", "branch", "masked", *data.LABEL[:4])
    for page in data.pages(rows, "petition_id"):
        total.update("".join(json.dumps(row[1:]) for row in page).encode())
    return total.hexdigest()


def table_of(snapshot: Snapshot) -> Table:
    stored = json.loads(snapshot.table.contents)
    subjects = (Subject(**fields) for fields in stored["subjects"])
    thawed = (replace(subject, not_in=frozenset(map(Branch, subject.not_in))) for subject in subjects)
    return Table(snapshot.table_id, Taxonomy(thawed), stored["successors"])


def _frozen(table: Table) -> str:
    subjects = [{name: getattr(one, name) for name in Subject.__slots__} for one in table.subjects.values()]
    return json.dumps({"subjects": subjects, "successors": table.successors}, default=sorted)


def _entries(snapshot: Snapshot) -> QuerySet[Entry]:
    return Entry.objects.filter(Q(until=None) | Q(until__gt=snapshot.pk), since__lte=snapshot.pk)


def _outdated(entries: QuerySet[Entry], court: Court) -> QuerySet[Entry]:
    same = data.usable(court).filter(
        pk=OuterRef("petition"), decision=OuterRef("decision"), branch=OuterRef("branch")
    )
    return entries.filter(~Exists(same) | Q(masked=True, petition__sealed=False))


def _new(court: Court) -> QuerySet[Petition]:
    return data.usable(court).exclude(Exists(Entry.objects.filter(petition=OuterRef("pk"), until=None)))


@transaction.atomic
def _enter(keys: list[int], court: Court, snapshot: Snapshot) -> None:
    """Looked up again under a lock, as one may have been erased since."""
    rows = _new(court).filter(pk__in=keys).select_for_update(of=["self"], no_key=True).order_by("pk")
    Entry.objects.bulk_create(
        Entry(
            petition_id=key,
            decision_id=decision,
            branch=branch,
            masked=sealed is not False,
            since=snapshot.pk,
        )
        for key, decision, branch, sealed in rows.values_list("pk", "decision", "branch", "sealed")
    )
