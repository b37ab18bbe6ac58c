"""How often a blind second review arrives at the first decision's main subject."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from webapp.accounts.models import User
from webapp.petitions.selectors import visible_to
from webapp.review.models import Decision


@dataclass(frozen=True)
class Agreement:
    pairs: list[tuple[str, str]]

    @property
    def share(self) -> float:
        return sum(first == second for first, second in self.pairs) / len(self.pairs)

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa: the agreement beyond chance. None when every decision names one subject."""
        firsts, seconds = (Counter(side) for side in zip(*self.pairs, strict=True))
        chance = sum(firsts[code] * seconds[code] for code in firsts) / len(self.pairs) ** 2
        return (self.share - chance) / (1 - chance) if chance < 1 else None


def agreement(user: User) -> tuple[Agreement, dict[str, Agreement]]:
    """Overall, and by who made the first decision, over the petitions that this user may see."""
    reviews = Decision.objects.filter(contests__gt=0, petition__in=visible_to(user))
    by_person: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for person, first, second in reviews.values_list("contests__user__username", "contests__main", "main"):
        by_person[str(person)].append((str(first), second))
    everyone = Agreement([pair for pairs in by_person.values() for pair in pairs])
    return everyone, {person: Agreement(pairs) for person, pairs in sorted(by_person.items())}
