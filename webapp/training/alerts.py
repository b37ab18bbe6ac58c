"""What administrators must be told about training without having to look for it."""

from itertools import takewhile
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from classifier.encoder.problems import Reason
from webapp.training import forgetting, verdicts
from webapp.training.models import Run

REPEATED = 2
_MOST_COUNTED = 99


class Alert(NamedTuple):
    text: str
    url: str


def setbacks() -> list[int]:
    """The latest runs, newest first, that were refused or failed. Using a refused model ends the streak."""
    ended = Run.objects.filter(state=Run.State.FINISHED, root="", branch="")
    ended = ended.exclude(verdict__in=[Reason.CANCELLED, verdicts.FEWER_CASES, verdicts.IMPORTED])
    rows = ended.values_list("pk", "verdict", "model__active")[:_MOST_COUNTED]
    bad = (*verdicts.REFUSALS, *verdicts.FAILURES)
    return [key for key, *_rest in takewhile(lambda row: row[1] in bad and not row[2], rows)]


def alerts() -> list[Alert]:
    found = []
    if len(streak := setbacks()) >= REPEATED:
        text = _("The last %d trainings were refused or failed, so the suggestions have stopped improving.")
        found.append(Alert(text % len(streak), reverse("training:run", args=[streak[0]])))
    if Run.objects.filter(model__active=True, verdict=verdicts.ENCODER_DROPPED).exists():
        found.append(Alert(verdicts.explain(verdicts.ENCODER_DROPPED), reverse("training:models")))
    if not Run.objects.exclude(state=Run.State.FINISHED).exists():
        text = _("Model #%d is in use, and learned from cases that have since been erased or sealed.")
        found += [
            Alert(text % model.pk, model.get_absolute_url()) for model in forgetting.outdated().only("pk")
        ]
    return found
