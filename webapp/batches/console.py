"""A batch's progress and outcome, on a terminal."""

import sys
import time

from django.core.management.base import OutputWrapper
from django.utils.translation import gettext as _

from webapp.batches.loading import work_on_next
from webapp.batches.models import Batch, Stage
from webapp.batches.progress import Progress, progress_of
from webapp.filters import duration
from webapp.jobs.heartbeats import attended
from webapp.jobs.queues import Queue
from webapp.petitions.models import State

MOST_LISTED = 20
BAR_WIDTH = 30


class Console:
    def __init__(self, batch: Batch, out: OutputWrapper) -> None:
        self.batch, self.out, self._drawn_at = batch, out, time.monotonic()

    def work(self) -> None:
        """Loads or withdraws the batch in this process, or waits for the worker that took it first."""
        while self._progress().stage in (Stage.LOADING, Stage.WITHDRAWING):
            if not work_on_next(Batch.objects.filter(pk=self.batch.pk), self._draw):
                self._pause()

    def wait(self) -> None:
        """Follows the workers until every petition has its suggestions."""
        if self._progress().working:
            self._say_if_unattended()
        while self._progress().working:
            self._pause()

    def report(self) -> Progress:
        progress, batch = self._progress(), self.batch
        self._show("")
        counts = [(str(state.label), count) for state, count in progress.by_state]
        counts += [(_("Duplicates"), progress.duplicates), (_("Rejected"), progress.rejected)]
        self.out.write(f"{_('Batch')} {batch} ({batch.get_stage_display()})")
        for label, count in counts:
            if count:
                self.out.write(f"  {label}: {count}")
        for title, kind in (
            (_("Names that fit several subjects"), "ambiguous"),
            (_("Invalid case numbers"), "bad_numbers"),
        ):
            if noted := batch.notes.get(kind):
                names = sorted(noted, key=noted.get, reverse=True)[:5]
                self.out.write(f"  {title}: {sum(noted.values())} ({'; '.join(names)})")
        for rejection in batch.rejections.defer("cells")[:MOST_LISTED]:
            self.out.write(f"{rejection.source}: {rejection.message}")
        for petition in batch.petitions.filter(state=State.FAILED)[:MOST_LISTED]:
            self.out.write(f"{petition.name}: {petition.error}")
        if progress.rejected:
            self.out.write(
                _("To get the rejected rows: %s") % f"triagem batch rejected {batch.pk} > rejected.csv"
            )
        if progress.working:
            self._say_if_unattended()
        return progress

    def _say_if_unattended(self) -> None:
        if not attended(Queue.READ, Queue.CLASSIFY):
            self.out.write(_("No worker is running. The queued petitions wait for `triagem serve`."))

    def _progress(self) -> Progress:
        self.batch.refresh_from_db()
        return progress_of(self.batch)

    def _pause(self) -> None:
        time.sleep(0.3)
        self._draw()

    def _draw(self) -> None:
        if sys.stderr.isatty() and time.monotonic() - self._drawn_at > 0.25:
            progress = progress_of(Batch.objects.get(pk=self.batch.pk))
            bar = "#" * (BAR_WIDTH * progress.done // (progress.total or 1))
            left = duration(progress.seconds_left) if progress.seconds_left else ""
            self._show(f"[{bar:{BAR_WIDTH}}] {progress.done}/{progress.total} {left}")
            self._drawn_at = time.monotonic()

    def _show(self, line: str) -> None:
        if sys.stderr.isatty():
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
