from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.encoder.options import AUTO, DEFAULT_ENCODER, Approach, Strategy
from webapp.accounts.models import BRANCHES
from webapp.forms import Id
from webapp.subjects.labels import areas
from webapp.subjects.table import current_table
from webapp.training import schedule
from webapp.training.models import Policy

FREQUENCIES = {
    "0 {hour} * * *": _("Every day"),
    "0 {hour} * * 1-5": _("Monday to Friday"),
    "0 {hour} * * 6": _("On Saturdays"),
    "0 * * * *": _("Every hour"),
    schedule.NEVER: _("Never"),
}

PRESETS = {
    AUTO: _("Automatic: full on a GPU, light without one"),
    "full": _("Full: every layer, on the whole petition"),
    "light": _("Light: the first layers, on the sections that matter"),
    "cnj-hierarchical": _("Published: the CNJ's hierarchical approach"),
    "cnj-group": _("Published: the CNJ's group approach"),
    "chunks": _("Published: chunks with max pooling"),
    "long-attention": _("Published: Longformer or BigBird"),
    "strided": _("Published: short overlapping windows"),
}
_AS_PRESET = {"": _("As in the preset")}
APPROACHES = {
    Approach.HIERARCHICAL: _("Hierarchical: every level at once"),
    Approach.GROUP: _("Group: the subject within a given area"),
}
STRATEGIES = {
    Strategy.SECTIONS: _("The sections that matter first"),
    Strategy.MEAN: _("Windows, averaged"),
    Strategy.MAX: _("Windows, by their maximum"),
    Strategy.FIRST: _("Only the start"),
    Strategy.LAST: _("Only the end"),
}


class Choosing(forms.Form):
    model = Id()


class PolicyForm(forms.Form):
    frequency = forms.ChoiceField(label=_("When"), choices=FREQUENCIES)
    hour = forms.TypedChoiceField(label=_("At"), choices=[(h, f"{h:02}:00") for h in range(24)], coerce=int)
    threshold = forms.IntegerField(
        label=_("If at least this many decisions changed"), min_value=1, max_value=schedule.MOST_THRESHOLD
    )

    most_cases = forms.IntegerField(
        label=_("Latest decisions to learn from"),
        min_value=schedule.CASES[0],
        max_value=schedule.CASES[-1],
        required=False,
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        policy = Policy.current()
        current = schedule.expression(policy)
        offered = {one.format(hour=h): (one, h) for one in FREQUENCIES for h in (*range(24), 2)}
        frequency, hour = offered.get(current, (current, 2))
        self.initial = {
            "frequency": frequency,
            "hour": hour,
            "threshold": policy.threshold,
            "most_cases": policy.most_cases,
        }
        field = self.fields["frequency"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(({frequency: frequency} | FREQUENCIES).items())


class EncoderForm(forms.Form):
    encoder = forms.CharField(
        label=_("Encoder"),
        max_length=300,
        initial=DEFAULT_ENCODER,
        help_text=_(
            "A name on Hugging Face, which the worker will download, or a folder on the worker's machine."
        ),
    )
    preset = forms.ChoiceField(label=_("Preset"), choices=PRESETS)
    approach = forms.ChoiceField(
        label=_("Approach"), choices=[*_AS_PRESET.items(), *APPROACHES.items()], required=False
    )
    strategy = forms.ChoiceField(
        label=_("Long petitions"), choices=[*_AS_PRESET.items(), *STRATEGIES.items()], required=False
    )
    root = forms.ChoiceField(label=_("Area"), required=False)
    branch = forms.ChoiceField(
        label=_("Branch"),
        choices=[("", _("Every branch")), *BRANCHES],
        required=False,
        help_text=_("A petition is served by the narrowest model in use that covers it."),
    )
    pretrain_epochs = forms.BooleanField(
        label=_("First learn the court's language, from undecided petitions too"), required=False
    )
    contrastive = forms.BooleanField(label=_("Add contrastive learning with the hierarchy"), required=False)
    prompts = forms.BooleanField(label=_("Add prompt tuning"), required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        root = self.fields["root"]
        assert isinstance(root, forms.ChoiceField)
        root.choices = [("", _("Every area")), *((area.code, area.name) for area in areas(current_table()))]

    def clean_pretrain_epochs(self) -> int:
        return int(self.cleaned_data["pretrain_epochs"])

    @property
    def recipe(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if value and name not in ("root", "branch")
        }
