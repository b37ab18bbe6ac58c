"""Everything that the review screen shows one person about one petition."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from classifier.legal.entities import Entities, entities
from classifier.ranking.results import Query
from classifier.reading.document import Kind as DocumentKind
from webapp.accounts.models import Court, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.errors import Conflict
from webapp.petitions import changes
from webapp.petitions.declared import Declared, declared, disagrees
from webapp.petitions.models import Petition, Referral, Step, Turn
from webapp.petitions.selectors import visible_to
from webapp.review import rules
from webapp.review.advice import Advice
from webapp.review.markup import MOST_SHOWN
from webapp.review.models import Comment, Decision
from webapp.subjects.labels import Label
from webapp.training.serving import Served, branch_or_courts, current_engine

MOST_SIMILAR = 3


def query_for(petition: Petition, *, root: str | None = None) -> Query:
    return Query(petition.content.text, branch_or_courts(petition.branch, Court.current()), root)


class Similar(NamedTuple):
    petition: Petition
    label: Label
    likeness: float


@dataclass(frozen=True)
class Screen:
    user: User
    petition: Petition
    served: Served
    root: Label | None = None
    """The area of law that the person chose to rank within."""

    @cached_property
    def advice(self) -> Advice:
        query = query_for(self.petition, root=self.root.code if self.root else None)
        petition, stored = self.petition, self.petition.prediction
        renumbered = stored and petition.step == Step.CLASSIFY and petition.turn != Turn.AGAIN
        if query.text and (self.root or renumbered or (stored is None and petition.decision_id)):
            return Advice(query, asdict(self.served.engine.rank([query])[0]), self.served)
        return Advice(query, stored.ranking if stored else {}, self.served)

    @cached_property
    def obstacle(self) -> str:
        """Why this person cannot decide it now, if they cannot."""
        try:
            rules.kind_of_decision(self.user, self.petition, knowingly=True)
        except Conflict as conflict:
            return str(conflict)
        return ""

    @cached_property
    def blind(self) -> bool:
        return rules.is_blind(self.user, self.petition)

    @cached_property
    def decisions(self) -> list[Decision]:
        """The decision in force or, in a dispute, both."""
        decision = self.petition.decision
        if decision is None or self.blind:
            return []
        disputed = self.petition.referral == Referral.DISPUTED
        return [decision.contests, decision] if disputed and decision.contests else [decision]

    @cached_property
    def starting_point(self) -> Decision | None:
        """A decided petition opens with its decision selected, so that a stray Enter changes nothing."""
        usable = [d for d in self.decisions if d.main and self.served.table.subjects[d.main].active]
        return usable[-1] if usable else None

    @cached_property
    def declared(self) -> list[Declared]:
        return declared(self.petition, self.served.table)

    @cached_property
    def entities(self) -> Entities:
        return entities(self.advice.query.text[:MOST_SHOWN])

    @cached_property
    def warnings(self) -> list[str]:
        warnings, options = [], self.advice.options
        if self.petition.looks_like == DocumentKind.APPEAL:
            warnings.append(_("This looks like an appeal, not an initial petition."))
        if self.petition.looks_like == DocumentKind.DEFENCE:
            warnings.append(_("This looks like a defence, not an initial petition."))
        if options and disagrees(self.petition, self.served.table, options[0].label.code):
            warnings.append(
                _("The lawyer declared “%(name)s”, which is not the first suggestion.")
                % {"name": self.declared[0].name}
            )
        return warnings + self.advice.doubts

    @cached_property
    def similar(self) -> list[Similar]:
        likeness = {int(n["case"]): n["similarity"] for n in self.advice.ranking.get("neighbours", [])}
        cases = visible_to(self.user).filter(pk__in=likeness).select_related("decision")
        found = [
            Similar(case, Label(self.served.table, case.decision.main), likeness[case.pk])
            for case in cases
            if case.decision and case.decision.main and not case.referral and case != self.petition
        ]
        return sorted(found, key=lambda row: -row.likeness)[:MOST_SIMILAR]

    @cached_property
    def comments(self) -> list[Comment]:
        return [] if self.blind else list(self.petition.comments.select_related("author"))

    @property
    def may_reopen(self) -> bool:
        return rules.may_reopen(self.user, self.petition)

    @property
    def may_delete(self) -> bool:
        return changes.may_delete(self.user, self.petition)

    @property
    def may_unseal(self) -> bool:
        return self.petition.marked_sealed and changes.may_unseal(self.user)


def open_screen(user: User, petition: Petition, root: str | None) -> Screen:
    """Records that the person saw the petition."""
    served = current_engine()
    within = Label(served.table, served.table.require(root).code) if root else None
    if petition.content.text:
        record(user, Action.SAW, petition=petition.pk)
    return Screen(user, petition, served, within)
