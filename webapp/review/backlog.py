"""How much waits for one person."""

from collections.abc import Collection
from dataclasses import dataclass

from webapp.accounts.models import User
from webapp.petitions.models import Referral, State
from webapp.petitions.selectors import rough_count, visible_to
from webapp.review import queue


@dataclass(frozen=True)
class Backlog:
    user: User
    selection: queue.Selection
    besides: Collection[int] = ()

    @property
    def left(self) -> str:
        return rough_count(queue.waiting_for(self.user, self.selection).exclude(pk__in=self.besides))

    @property
    def skipped(self) -> str:
        return rough_count(queue.skipped_by(self.user, self.selection))

    @property
    def coming(self) -> str:
        return rough_count(visible_to(self.user).filter(state__in=[State.QUEUED, State.PROCESSING]))


def referred(user: User) -> dict[Referral, str]:
    """What waits for this reviewer, by why."""
    waiting = queue.waiting_for(user, queue.Selection(lane=queue.Lane.REFERRED))
    return {kind: rough_count(waiting.filter(referral=kind)) for kind in Referral if kind}
