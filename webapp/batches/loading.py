"""Turns a batch's files into petitions: ZIPs first, then tables, then the documents that no row named.

Each step commits with its own progress, so a worker that dies is followed from where it stopped.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice

from django.db.models import F, QuerySet

from classifier.archives import ArchiveError, open_archive
from classifier.history.reading import preview, read_history
from classifier.history.records import Record, Rejected
from classifier.tabular.problems import TableError
from webapp.batches.models import Batch, Item, Rejection, Stage
from webapp.batches.rows import Draft, RowLoader
from webapp.batches.services import add_entries, reject_file
from webapp.batches.withdrawal import withdraw_some
from webapp.jobs.leases import MAX_ATTEMPTS, RELEASED, lease
from webapp.jobs.outages import is_outage
from webapp.petitions import originals
from webapp.problems import INTERRUPTED

ENTRIES_AT_ONCE = 20
DOCUMENTS_AT_ONCE = 100
ROWS_AT_ONCE = 250
CHARACTERS_AT_ONCE = 1_000_000
"""These keep a transaction short, since on SQLite everyone else's writes wait for it."""
REST_SECONDS = 0.05
"""Between transactions that would run back to back. It lets in the writers that waited for SQLite."""


class Stopped(Exception):
    """The batch was cancelled, or passed to another worker."""


def work_on_next(
    batches: QuerySet[Batch] | None = None, on_progress: Callable[[], None] = lambda: None
) -> bool:
    """Loads or withdraws a batch that waits for it. Returns whether there was one."""
    batches = Batch.objects.all() if batches is None else batches
    with lease(batches.filter(stage__in=[Stage.LOADING, Stage.WITHDRAWING]).order_by("pk")) as held:
        if held is None:
            return False
        for batch in held.all():
            with suppress(Stopped):
                _Work(batch, held, on_progress).run()
    return True


class _Work:
    def __init__(self, batch: Batch, held: QuerySet[Batch], on_progress: Callable[[], None]) -> None:
        self.batch, self.held, self.on_progress = batch, held, on_progress
        self.pending = batch.items.filter(done=False)

    def run(self) -> None:
        stage = self._withdraw() if self.batch.stage == Stage.WITHDRAWING else self._load()
        self.held.update(stage=stage, **RELEASED)

    def _withdraw(self) -> Stage:
        while True:
            with self._step():
                if not withdraw_some(self.batch):
                    return Stage.WITHDRAWN
            time.sleep(REST_SECONDS)

    def _load(self) -> Stage:
        if self.batch.attempts > MAX_ATTEMPTS:
            reject_file(self.batch, self.batch.name, INTERRUPTED)
            return Stage.CANCELLED
        # The last worker may have died between finishing with a ZIP or a table and deleting it.
        spent = self.batch.items.filter(done=True).exclude(kind=Item.Kind.DOCUMENT)
        originals.discard_unused(list(spent.values_list("digest", flat=True)))
        while archive := self.pending.filter(kind=Item.Kind.ARCHIVE).first():
            self._unzip(archive)
        tables = self.pending.filter(kind=Item.Kind.TABLE)
        to_check = [table for table in tables.all() if self._opens(table)] if self.batch.check_columns else []
        if to_check or self.batch.dry_run:
            return Stage.MAPPING
        loader = RowLoader(self.batch)
        for table in tables.all():
            self._load_table(table, loader)
        while documents := list(self.pending[:DOCUMENTS_AT_ONCE]):
            drafts: list[Draft | Rejection] = [loader.from_document(document) for document in documents]
            with self._step():
                loader.save(drafts, source="")
            time.sleep(REST_SECONDS)
        return Stage.LOADED

    def _unzip(self, item: Item) -> None:
        with self._alone(item), open_archive(originals.path_of(item.digest)) as archive:
            entries = islice(archive, item.handled, None)
            while some := list(islice(entries, ENTRIES_AT_ONCE)):
                add_entries(batch=self.batch, entries=some, turn=partial(self._advance, item, len(some)))

    def _opens(self, table: Item) -> bool:
        try:
            preview(originals.path_of(table.digest))
        except TableError as error:
            self._finish(table, error)
            return False
        return True

    def _load_table(self, item: Item, loader: RowLoader) -> None:
        with self._alone(item):
            rows = read_history(originals.path_of(item.digest), loader.table.subjects, item.columns)
            for chunk in _chunks(islice(rows, item.handled, None)):
                prepared = [loader.from_row(row, item.name) for row in chunk]
                with self._advance(item, len(chunk)):
                    loader.save(prepared, source=item.name)

    @contextmanager
    def _alone(self, item: Item) -> Iterator[None]:
        """A ZIP or a table that fails does so alone, and what came before its fault stays."""
        try:
            yield
        except (TableError, ArchiveError) as error:
            self._finish(item, error)
        else:
            self._finish(item)

    def _finish(self, item: Item, error: TableError | ArchiveError | None = None) -> None:
        if error:
            if is_outage(error):
                raise error
            originals.require_storage(item.digest)
        with self._step():
            if error:
                details = error.details if isinstance(error, TableError) else None
                reject_file(self.batch, item.name, error.problem, details)
            Item.objects.filter(pk=item.pk).update(done=True)
        originals.discard_unused([item.digest])

    @contextmanager
    def _advance(self, item: Item, count: int) -> Iterator[None]:
        with self._step():
            yield
            Item.objects.filter(pk=item.pk).update(handled=F("handled") + count)

    @contextmanager
    def _step(self) -> Iterator[None]:
        with originals.intake_turn():
            if not self.held.update(attempts=1):
                raise Stopped
            yield
        self.on_progress()


def _chunks(rows: Iterable[Record | Rejected]) -> Iterator[list[Record | Rejected]]:
    chunk: list[Record | Rejected] = []
    size = 0
    try:
        for row in rows:
            chunk.append(row)
            size += len(row.text) if isinstance(row, Record) else sum(map(len, row.cells.values()))
            if len(chunk) == ROWS_AT_ONCE or size > CHARACTERS_AT_ONCE:
                yield chunk
                chunk, size = [], 0
    except TableError:
        yield chunk
        raise
    yield chunk
