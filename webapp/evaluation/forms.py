from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.evaluation.plan import Level
from webapp.evaluation.models import Method
from webapp.evaluation.selectors import ORDERS
from webapp.forms import Id


class Asking(forms.Form):
    method = forms.ChoiceField(label=_("Method"), choices=Method)
    model = Id()
    """Zero is the guide alone, and none is the model in use."""
    folds = forms.IntegerField(label=_("Folds"), required=False)
    since = forms.DateField(label=_("Test on the cases decided from"), required=False)
    curves = forms.BooleanField(required=False)

    def clean(self) -> dict[str, Any]:
        """The page hides the fields that the chosen method does not take, but still sends them."""
        asked, method = self.cleaned_data, self.cleaned_data.get("method")
        takes = {
            "model": method == Method.MODEL,
            "folds": method in (Method.HOLD_OUT, Method.CROSS_VALIDATION),
            "since": method == Method.DATE,
            "curves": method != Method.COMPARE,
        }
        return {name: value for name, value in asked.items() if takes.get(name, True)}


def _choice(label: Any, values: list[str]) -> forms.Field:
    """The first is the default."""
    choices = [(value, value) for value in values]
    return forms.TypedChoiceField(label=label, choices=choices, required=False, empty_value=values[0])


class Looking(forms.Form):
    """What the pages of an evaluation may be narrowed by."""

    level = _choice(_("Level"), list(reversed(Level)))
    order = _choice(_("Order"), list(ORDERS))
    root_given = forms.BooleanField(required=False)
    q = forms.CharField(max_length=100, required=False)
    within = forms.CharField(max_length=30, required=False)
    recorded = forms.CharField(max_length=30, required=False)
    suggested = forms.CharField(max_length=30, required=False)
