"""How far a batch has got."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Min, Q
from django.utils import timezone

from webapp.batches.models import Batch, Item, Stage
from webapp.petitions.models import State, Step

RECENT = timedelta(seconds=30)


@dataclass(frozen=True)
class Progress:
    stage: str
    states: dict[str, int]
    duplicates: int
    rejected: int
    awaiting_ocr: int
    """Among the queued. They do not keep the batch from being finished."""
    remaining: int
    seconds_left: int | None

    @property
    def done(self) -> int:
        return sum(self.states[state] for state in (State.READY, State.FAILED, State.DECIDED)) + (
            self.duplicates + self.rejected + self.awaiting_ocr
        )

    @property
    def total(self) -> int:
        return self.done + self.remaining

    @property
    def working(self) -> bool:
        return self.stage in (Stage.LOADING, Stage.WITHDRAWING) or (
            self.stage == Stage.LOADED and self.remaining > 0
        )

    @property
    def by_state(self) -> list[tuple[State, int]]:
        return [(state, self.states[state]) for state in State]


def progress_of(batch: Batch) -> Progress:
    """The estimate goes by the pace of the last half minute."""
    now = timezone.now()
    recently = Q(ready_at__gte=now - RECENT)
    counts = batch.petitions.aggregate(
        **{state: Count("pk", filter=Q(state=state)) for state in State.values},
        awaiting_ocr=Count("pk", filter=Q(step=Step.AWAIT_TOOL)),
        recent=Count("pk", filter=recently),
        since=Min("ready_at", filter=recently),
    )
    unloaded = batch.items.filter(kind=Item.Kind.DOCUMENT, done=False).count()
    remaining = counts[State.QUEUED] + counts[State.PROCESSING] - counts["awaiting_ocr"] + unloaded
    paced = remaining and counts["recent"] > 1
    return Progress(
        stage=batch.stage,
        states={state: counts[state] for state in State.values},
        duplicates=batch.duplicates,
        rejected=batch.rejections.count(),
        awaiting_ocr=counts["awaiting_ocr"],
        remaining=remaining,
        seconds_left=round(remaining * (now - counts["since"]).total_seconds() / counts["recent"])
        if paced
        else None,
    )
