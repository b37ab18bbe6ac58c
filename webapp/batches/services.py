"""What an administrator does with a batch. The slow parts are `loading` and `withdrawal`, run by a worker."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path
from typing import IO

from django.db import transaction
from django.utils.translation import gettext as _

from classifier.archives import Archive, ArchiveError, Entry, is_archive, is_clutter
from classifier.history.columns import Field
from classifier.history.reading import is_table, read_history
from classifier.tabular.problems import TableError
from webapp.accounts.models import Unit, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.batches.models import Batch, Item, Rejection, Stage
from webapp.errors import Conflict, Refused
from webapp.jobs.leases import RELEASED
from webapp.jobs.outages import is_outage
from webapp.jobs.queues import Queue, wake
from webapp.limits import MAX_BULK_BYTES
from webapp.petitions import changes, originals
from webapp.petitions.facts import displayable
from webapp.petitions.models import State
from webapp.petitions.reading import fail
from webapp.petitions.reasons import CANCELLED
from webapp.problems import describe

LOAD_TASK = "load_batches"


def open_batch(
    *,
    sender: User | None,
    name: str,
    unit: Unit | None = None,
    sealed: bool = False,
    check_columns: bool = False,
    dry_run: bool = False,
) -> Batch:
    batch = Batch.objects.create(
        sender=sender,
        name=displayable(name),
        unit=unit or Unit.default(),
        sealed=sealed,
        check_columns=check_columns or dry_run,
        dry_run=dry_run,
    )
    record(sender, Action.IMPORTED, detail=f"#{batch.pk}")
    return batch


def add_file(*, batch: Batch, file: IO[bytes], name: str) -> None:
    if batch.stage != Stage.RECEIVING:
        raise Conflict(_("This batch no longer takes files. Start another."))
    if not is_clutter(name):
        with originals.stored(file, limit=MAX_BULK_BYTES) as digest:
            _item(batch, originals.path_of(digest), name).save()


def add_entry(*, batch: Batch, entry: Entry) -> None:
    add_entries(batch=batch, entries=[entry])


def add_entries(
    *,
    batch: Batch,
    entries: Iterable[Entry],
    turn: Callable[[], AbstractContextManager[None]] = originals.intake_turn,
) -> None:
    """Files of a ZIP or a folder, recorded in one `turn`. One that cannot be taken out is rejected alone."""
    items: dict[Path, Item] = {}
    rejected = []
    with ExitStack() as stack:
        for entry in entries:
            try:
                with entry.open() as file:
                    copy = stack.enter_context(originals.staged(file, limit=MAX_BULK_BYTES))
                items[copy] = _item(batch, copy, entry.name)
            except ArchiveError as error:
                if is_outage(error):
                    raise
                rejected.append((entry.name, error.problem))
        with turn():
            originals.keep(items)
            Item.objects.bulk_create(items.values())
            for name, problem in rejected:
                reject_file(batch, name, problem)


def reject_file(batch: Batch, name: str, problem: str, details: Mapping[str, object] | None = None) -> None:
    Rejection.objects.create(batch=batch, source=displayable(name), problem=problem, details=details or {})


def start(*, batch: Batch, in_background: bool = True) -> None:
    """Says that all its files are in."""
    if not (batch.items.exists() or batch.rejections.exists()):
        raise Refused(_("Choose at least one file."))
    _move(batch, [Stage.RECEIVING], Stage.LOADING, in_background)


@transaction.atomic
def confirm_columns(
    *, batch: Batch, columns: Mapping[int, Mapping[Field, str]], in_background: bool = True
) -> None:
    """Lets its tables load. `columns` is by item; a table that it leaves out goes by its headings."""
    for item in [table for table in batch.items.filter(kind=Item.Kind.TABLE) if table.pk in columns]:
        try:
            read_history(originals.path_of(item.digest), columns=columns[item.pk])
        except TableError as error:
            raise Refused(f"{item.name}: {describe(error.problem, error.details)}") from error
        item.columns = columns[item.pk]
        item.save(update_fields=["columns"])
    Batch.objects.filter(pk=batch.pk).update(check_columns=False)
    _move(batch, [Stage.MAPPING], Stage.LOADING, in_background)


@transaction.atomic
def cancel(*, user: User | None, batch: Batch) -> None:
    """Stops what has yet to be done. What is done stays, and `retry` picks up the rest."""
    _move(batch, [Stage.RECEIVING, Stage.LOADING, Stage.MAPPING, Stage.LOADED], Stage.CANCELLED)
    fail(batch.petitions.filter(state__in=[State.QUEUED, State.PROCESSING]), CANCELLED)
    record(user, Action.CANCELLED, detail=f"#{batch.pk}")


@transaction.atomic
def retry(*, batch: Batch) -> None:
    if batch.stage != Stage.LOADING:
        _move(batch, [Stage.CANCELLED, Stage.LOADED], Stage.LOADING)
    changes.retry(batch.petitions.all())


@transaction.atomic
def withdraw(*, user: User | None, batch: Batch, in_background: bool = True) -> None:
    open_stages = [stage for stage in Stage if stage not in (Stage.WITHDRAWING, Stage.WITHDRAWN)]
    _move(batch, open_stages, Stage.WITHDRAWING, in_background)
    record(user, Action.WITHDREW, detail=f"#{batch.pk}")


def documents_of(batch: Batch) -> tuple[Archive, dict[str, Item]]:
    """The batch's documents, to be looked up by the names that a table's rows give."""
    items: dict[str, Item] = {}
    entries = []
    for item in batch.items.filter(kind=Item.Kind.DOCUMENT):
        # Two different files of one name stay two entries, so that the name is found ambiguous.
        if items.setdefault(item.name, item) is item or items[item.name].digest != item.digest:
            entries.append(Entry(item.name, 0, partial(originals.opened, item.digest)))
    return Archive(entries), items


def _item(batch: Batch, original: Path, name: str) -> Item:
    return Item(batch=batch, name=displayable(name), digest=original.name, kind=_kind(original, name))


def _kind(path: Path, name: str) -> Item.Kind:
    if is_archive(path):
        return Item.Kind.ARCHIVE
    return Item.Kind.TABLE if is_table(path, name) else Item.Kind.DOCUMENT


def _move(batch: Batch, stages: Sequence[Stage], stage: Stage, in_background: bool = True) -> None:
    """Taking the lease away stops a worker that is in the middle of the batch."""
    if not Batch.objects.filter(pk=batch.pk, stage__in=stages).update(stage=stage, **RELEASED):
        raise Conflict(_("The batch has moved on, so this no longer applies to it."))
    batch.refresh_from_db()
    if in_background:
        wake(Queue.READ, LOAD_TASK)
