"""How a run ended, in plain words. The codes other than FAILED are the gate's own."""

from django.utils.translation import gettext_lazy as _

FAILED = "failed"

WORDING = {
    "better": _("The new model is better, and is now in use."),
    "not_worse": _("The new model is no worse and knows the latest decisions, so it is now in use."),
    "worse": _("The new model is worse than the one in use, which stays."),
    "random_labels": _(
        "The new decisions' subjects seem unrelated to their texts, so the model in use stays."
    ),
    "no_data": _("There are too few decided cases to train on."),
    FAILED: _("Training failed, and the model in use stays. The server's log says why."),
}


def explain(verdict: str) -> str:
    return str(WORDING[verdict])
