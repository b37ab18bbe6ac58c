from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classifier.encoder.options import AUTO, DEFAULT_ENCODER, Approach, Strategy
from webapp.accounts.models import BRANCHES
from webapp.forms import Id
from webapp.subjects.labels import areas
from webapp.subjects.table import current_table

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
