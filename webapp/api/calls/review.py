"""What the review screen shows about a petition, and how second reviews are going."""

from typing import Any

from rest_framework.fields import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DecimalField,
    DictField,
    FloatField,
    IntegerField,
)

from webapp.api import paging
from webapp.api.access import Caller
from webapp.api.fields import Code, NamedSubject, OrNull, Person, Shape, Strings
from webapp.api.routing import call, reviewer_call
from webapp.petitions.selectors import petition_for
from webapp.review import decisions, models
from webapp.review.agreement import agreement
from webapp.review.backlog import referred
from webapp.review.history import history_of
from webapp.review.picker import picks
from webapp.review.screen import Screen, open_screen, query_for
from webapp.training.serving import current_engine


class Within(Shape):
    root = Code(required=False, help_text="Rank again, within this node of the table.")  # type: ignore[assignment]


class Highlight(Shape):
    """A passage that supports a subject. Positions count the Unicode code points of the petition's text."""

    start = IntegerField()
    end = IntegerField()
    weight = FloatField()
    citation = OrNull(help_text="The article or precedent that it cites.")


class Suggestion(Shape):
    subject = NamedSubject(source="label")
    confidence = FloatField()
    highlights = Highlight(many=True, source="passages")


class SimilarCase(Shape):
    id = IntegerField(source="petition.pk")
    name = CharField(source="petition.name")
    case_number = OrNull(source="petition.case_number")
    subject = NamedSubject(source="label")
    similarity = FloatField(source="likeness")


class Party(Shape):
    start = IntegerField()
    end = IntegerField()
    text = CharField()


class FoundInText(Shape):
    claimants = Party(many=True)
    defendants = Party(many=True)
    claim_value = DecimalField(None, 2, allow_null=True, help_text="In reais.")


class Decision(Shape):
    kind = ChoiceField(models.Kind.values)
    main = OrNull()
    namesakes = Strings()
    complements = Strings()
    by = Person(source="user")
    at = DateTimeField(source="created_at")


class Review(Shape):
    obstacle = OrNull(help_text="Why the caller cannot decide it now.")
    blind = BooleanField(
        help_text="A second review waits, so the first decision and the comments are hidden."
    )
    warnings = Strings()
    suggestions = Suggestion(many=True, source="advice.options")
    complements = NamedSubject(many=True, source="advice.complements")
    sections = DictField(
        child=IntegerField(), source="advice.jumps", help_text="Where `title`, `facts` and `requests` start."
    )
    similar = SimilarCase(many=True)
    found = FoundInText(source="entities")
    decisions = Decision(many=True, help_text="The one in force or, in a dispute, both.")
    may_reopen = BooleanField()
    may_delete = BooleanField()
    may_unseal = BooleanField()


class Picking(paging.InOrder):
    q = CharField(default="", allow_blank=True, help_text="A code or everyday words.")
    under = Code(default="", allow_blank=True, help_text="Without `q`, list this node's children.")


class Pick(Shape):
    subject = NamedSubject(source="label")
    active = BooleanField(source="label.subject.active")
    children = IntegerField(source="label.children")
    fit = FloatField(help_text="The confidence in this subject or, without `q`, in it and those under it.")


class FirstSuggestion(Shape):
    code = OrNull()
    confidence = FloatField()
    model = IntegerField(source="model_id", allow_null=True)


class Happening(Shape):
    """One of `action`, `suggestion` and `decision` is not null."""

    at = DateTimeField()
    by = Person(source="event.actor")
    action = OrNull(source="event.action", help_text="As in the audit trail.")
    suggestion = FirstSuggestion(source="prediction", allow_null=True)
    decision = Decision(allow_null=True)


class Commenting(Shape):
    text = CharField(max_length=5000)


class Comment(Shape):
    id = IntegerField()
    by = Person(source="author")
    text = CharField()
    escalates = BooleanField(help_text="It came with a request for a reviewer.")
    at = DateTimeField(source="created_at")


class Agreement(Shape):
    """How often a blind second review arrived at the first decision's main subject."""

    person = OrNull(help_text="Who made the first decisions. The first row, for everyone, has null.")
    reviews = IntegerField()
    share = FloatField()
    kappa = FloatField(allow_null=True, help_text="Cohen's.")


class SecondReviews(paging.page_of(Agreement)):  # type: ignore[misc]
    waiting = DictField(child=CharField(), help_text="By referral, up to `999+`.")


@call("GET petitions/<int:pk>/review/", takes=Within, gives=Review)
def petition_review(request: Caller, pk: int, *, root: str | None = None) -> Screen:
    """Get its suggestions with their highlights, its warnings and similar cases."""
    return open_screen(request.user, petition_for(request.user, pk), root)


@call("GET petitions/<int:pk>/picker/", takes=Picking, gives=paging.page_of(Pick))
def petition_picker(request: Caller, pk: int, *, q: str, under: str, **wanted: int) -> paging.Page:
    """Search or browse the table, ordered by how well each subject fits this petition.

    A search gives its best 30."""
    found = picks(current_engine(), query_for(petition_for(request.user, pk)), words=q, under=under)
    return paging.in_order(request, found, **wanted)


@call("GET petitions/<int:pk>/history/", takes=paging.InOrder, gives=paging.page_of(Happening))
def petition_history(request: Caller, pk: int, **wanted: int) -> paging.Page:
    """List what has happened to it, newest first.

    It has every suggestion and decision, and the latest 200 of the other events."""
    history = history_of(request.user, petition_for(request.user, pk))
    nothing = dict.fromkeys(["event", "prediction", "decision"])
    return paging.in_order(request, [nothing | {"at": at, kind: row} for kind, at, row in history], **wanted)


@call("GET petitions/<int:pk>/comments/", takes=paging.InOrder, gives=paging.page_of(Comment))
def comment_list(request: Caller, pk: int, **wanted: int) -> paging.Page:
    """List its comments, oldest first."""
    screen = Screen(request.user, petition_for(request.user, pk), current_engine())
    return paging.in_order(request, screen.comments, **wanted)


@call("POST petitions/<int:pk>/comments/", takes=Commenting, gives=Comment, statuses=[201])
def comment_add(request: Caller, pk: int, *, text: str) -> models.Comment:
    """Comment on it."""
    return decisions.comment(user=request.user, petition=petition_for(request.user, pk), text=text)


@reviewer_call("GET second-reviews/", takes=paging.InOrder, gives=SecondReviews)
def second_reviews(request: Caller, **wanted: int) -> dict[str, Any]:
    """See what waits for a reviewer, and how often second reviews agree.

    To take one, claim it from the queue's `referred` lane and decide it."""
    everyone, by_person = agreement(request.user)
    rows = [
        {"person": person, "reviews": len(found.pairs), "share": found.share, "kappa": found.kappa}
        for person, found in [("", everyone), *by_person.items()]
        if found.pairs
    ]
    return {**paging.in_order(request, rows, **wanted), "waiting": referred(request.user)}
