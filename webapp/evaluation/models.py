from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.evaluation.plan import FOLDS, Reason, Stage
from webapp.jobs.models import Leased

UNREADABLE, BROKEN = "unreadable_model", "failed"
FAILURES = {
    Reason.TOO_FEW_CASES: _("There are too few decided cases for this evaluation."),
    Reason.NONE_UNSEEN: _(
        "Every decided case was used in training or repeats one that was, so none can test the model. "
        "Try cross-validation, or wait for more decisions."
    ),
    Reason.NO_DATES: _(
        "A split by date needs cases decided before the date and cases decided from it on. "
        "An imported case with no date counts as decided on the day of its import."
    ),
    UNREADABLE: _("The model's files are missing or damaged."),
    BROKEN: _("The evaluation failed. The server's log says why."),
}
STAGES = {
    Stage.READING: _("Reading the cases"),
    Stage.FITTING: _("Training and testing"),
    Stage.RANKING: _("Testing the model"),
    Stage.CURVES: _("Drawing the curves"),
    Stage.COMPARING: _("Training and testing each method"),
}


class Method(models.TextChoices):
    MODEL = "model", _("A model as it is served")
    HOLD_OUT = "hold-out", _("Stratified hold-out")
    CROSS_VALIDATION = "cross-validation", _("Cross-validation")
    DATE = "date", _("Split by date")
    COMPARE = "compare", _("Comparison with other methods")


class Evaluation(Leased):
    """One request to measure, and what it found. It holds no text, so it outlives the petitions."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Measuring")
        FINISHED = "finished", _("Finished")
        FAILED = "failed", _("Failed")

    method = models.CharField(max_length=20, choices=Method)
    model = models.ForeignKey("training.Model", null=True, on_delete=models.PROTECT)
    """None for the guide alone, and for the methods that fit anew."""
    folds = models.PositiveSmallIntegerField(default=FOLDS)
    since = models.DateField(null=True)
    curves = models.BooleanField(default=False)
    requested_by = models.ForeignKey("accounts.User", null=True, on_delete=models.PROTECT)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.JSONField(default=dict)
    reason = models.CharField(max_length=30, blank=True)
    overall = models.JSONField(default=dict)
    """A copy of that part of `results`, so that a list need not load the rest."""
    results = models.JSONField(default=dict)
    cells = models.JSONField(default=dict)
    """The confusion's `Cells`. They hold petitions' ids, so show them only through `confusion`."""
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self) -> str:
        return reverse("evaluation:detail", args=[self.pk])

    @property
    def title(self) -> str:
        if self.method != Method.MODEL:
            return str(Method(self.method).label)
        return f"{gettext('Model')} #{self.model_id}" if self.model_id else gettext("The guide alone")

    @property
    def is_comparison(self) -> bool:
        return self.method == Method.COMPARE

    @property
    def under_way(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def stage(self) -> str:
        return str(STAGES[self.progress["stage"]]) if self.progress else self.get_state_display()

    @property
    def error(self) -> str:
        return str(FAILURES[self.reason]) if self.reason else ""

    def as_json(self, *, with_results: bool = False) -> dict[str, Any]:
        return {
            "id": self.pk,
            "method": self.method,
            "model": self.model_id,
            "state": self.state,
            "error": self.error or None,
            "created_at": self.created_at.isoformat(),
            "overall": self.overall or None,
            **(self.results if with_results else {}),
        }
