"""How a run ended, in plain words. Most codes are the gate's own, or an encoder's reasons."""

from django.utils.translation import gettext_lazy as _

from classifier.encoder.problems import EncoderProblem, Reason
from webapp.errors import Refused

BETTER, NOT_WORSE, WORSE = "better", "not_worse", "worse"
RANDOM_LABELS, NO_DATA = "random_labels", "no_data"
FEWER_CASES, IMPORTED, FAILED = "fewer_cases", "imported", "failed"
ONE_SUBJECT, ENCODER_DROPPED = "one_subject", "encoder_dropped"
PASSING = (BETTER, NOT_WORSE, ONE_SUBJECT, ENCODER_DROPPED)
REFUSALS = (WORSE, RANDOM_LABELS)
FAILURES = (FAILED, *Reason)

WORDING = {
    BETTER: _("The new model is better, and was put in use."),
    NOT_WORSE: _("The new model is no worse and knows the latest decisions, so it was put in use."),
    ONE_SUBJECT: _(
        "Every decision has the same subject, so the new model changes only petitions much like those. "
        "It was put in use."
    ),
    ENCODER_DROPPED: _(
        "The encoder knew an erased or sealed case and could not be trained again, so the new model was put "
        "in use without it."
    ),
    WORSE: _("The new model is worse than the one in use, which stays."),
    RANDOM_LABELS: _("The new decisions' subjects seem unrelated to their texts, so the model in use stays."),
    NO_DATA: _("There are too few decided cases to train on."),
    FAILED: _("Training failed, and the model in use stays. The server's log says why."),
    FEWER_CASES: _("The imported model learned from more cases and the new one is no better, so it stays."),
    IMPORTED: _("Imported from a file."),
    Reason.CANCELLED: _("Training was cancelled, and the model in use stays."),
    Reason.BAD_OPTION: _("The encoder has no option “%(detail)s”, or it cannot take that value."),
    Reason.NOT_FOUND: _(
        "The encoder “%(detail)s” could not be loaded. Check its name and this machine's access to "
        "Hugging Face, or give the path of a folder that holds it."
    ),
    Reason.UNSUPPORTED: _("“%(detail)s” is not a text encoder of BERT's kind with its own tokenizer."),
    Reason.OUT_OF_MEMORY: _("The GPU has too little memory for this encoder. Choose a shorter window."),
    Reason.DIVERGED: _("The encoder's training diverged. Choose a lower learning rate."),
    Reason.TOO_FEW_CASES: _("An encoder needs decided cases of at least two subjects."),
    Reason.NOT_A_MODEL: _("This file is not an exported model, or it is damaged."),
    Reason.TOO_NEW: _("This model comes from a later release of Triagem. Upgrade first."),
    Reason.TOO_LARGE: _("This model is too large to import."),
}


def explain(verdict: str, detail: str = "") -> str:
    return str(WORDING[verdict]) % {"detail": detail}


def refusal(problem: EncoderProblem) -> Refused:
    return Refused(explain(problem.reason, problem.detail))
