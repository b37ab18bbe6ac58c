from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from webapp.jobs.models import Leased
from webapp.petitions.reasons import explain

INLINE_TYPES = {"pdf": "application/pdf", "png": "image/png", "jpeg": "image/jpeg"}


class State(models.TextChoices):
    QUEUED = "queued", _("Queued")
    PROCESSING = "processing", _("Processing")
    READY = "ready", _("To review")
    FAILED = "failed", _("Failed")
    DECIDED = "decided", _("Decided")


class Step(models.TextChoices):
    """What a worker has yet to do. A ready petition at CLASSIFY is being ranked again by a newer model."""

    NONE = ""
    READ = "read"
    AWAIT_TOOL = "await_tool"
    CLASSIFY = "classify"


class Turn:
    """Workers take the lowest first. A single upload's turn is how many of its sender's are waiting."""

    EXPRESS = 3
    LAST_SINGLE = 50
    BATCH = 100
    AGAIN = 200


class Referral(models.TextChoices):
    """Why a petition waits for a reviewer."""

    NONE = "", ""
    ESCALATED = "escalated", _("A reviewer was asked for")
    SECOND = "second", _("Second review")
    DISPUTED = "disputed", _("The two decisions differ")


class Petition(Leased):
    """Query it through `selectors.visible_to`. The text is a row apart, so that this one stays small."""

    name = models.CharField(max_length=255)
    """The file's name or the row's id, for display only."""
    digest = models.CharField(max_length=64, db_index=True)
    """The SHA-256 of the original or, for a row of a table, of its text."""
    has_original = models.BooleanField(default=True)
    unit = models.ForeignKey("accounts.Unit", on_delete=models.PROTECT, db_index=False)
    uploader = models.ForeignKey("accounts.User", null=True, on_delete=models.PROTECT, db_index=False)
    batch = models.ForeignKey("batches.Batch", null=True, on_delete=models.PROTECT, related_name="petitions")
    created_at = models.DateTimeField(auto_now_add=True)

    state = models.CharField(max_length=12, choices=State, default=State.QUEUED, db_index=True)
    step = models.CharField(max_length=12, choices=Step, default=Step.READ, blank=True)
    turn = models.PositiveSmallIntegerField(default=0)
    reason = models.CharField(max_length=40, blank=True)
    """Why it failed or waits: a code from `reasons`."""
    ready_at = models.DateTimeField(null=True)

    case_number = models.CharField(max_length=25, blank=True, db_index=True)
    branch = models.CharField(max_length=10, blank=True)
    """Blank means the court's own."""
    procedural_class = models.CharField(max_length=200, blank=True)
    declared = models.JSONField(default=list)
    """The lawyer's subjects, main first, as the cover printed them."""
    format = models.CharField(max_length=8, blank=True)
    pages = models.PositiveIntegerField(default=0)
    ocr_pages = models.PositiveIntegerField(default=0)
    looks_like = models.CharField(max_length=10, blank=True)

    marked_sealed = models.BooleanField(default=False)
    """By the uploader, the cover or a later hand."""
    sealed = models.BooleanField(null=True)
    """Derived by `sealing`. None until the file is read and ranked, and guarded as if sealed until then."""

    # The latest of the append-only rows. Those are deleted only together with their petition.
    prediction = models.ForeignKey("Prediction", null=True, on_delete=models.DO_NOTHING, related_name="+")
    decision = models.ForeignKey("review.Decision", null=True, on_delete=models.DO_NOTHING, related_name="+")

    # Copied from the latest prediction, to filter and order the queues by.
    suggested = models.CharField(max_length=30, blank=True)
    area = models.CharField(max_length=30, blank=True)
    confidence = models.FloatField(default=0)
    margin = models.FloatField(default=0)
    tally = models.BigIntegerField(null=True)
    """Copied from the decision in force, so that the dashboard reads one index and no table."""

    referral = models.CharField(max_length=10, choices=Referral, blank=True, db_index=True)
    revision = models.PositiveIntegerField(default=0)
    """Rises with each decision, so that a stale page can be told from a current one."""
    claimed_by = models.ForeignKey("accounts.User", null=True, on_delete=models.PROTECT, related_name="+")
    claimed_until = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["step", "turn", "id"]),
            models.Index(fields=["state", "margin", "id"]),
            models.Index(fields=["state", "-confidence", "id"]),
            models.Index(
                fields=["unit", "tally", "referral", "sealed", "uploader", "id"],
                condition=models.Q(tally__isnull=False),
                name="dashboard",
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("review:petition", args=[self.pk])

    @property
    def error(self) -> str:
        return explain(self.reason) if self.reason else ""

    @property
    def inline_type(self) -> str:
        """The media type under which a browser may show the original, if it may."""
        return INLINE_TYPES.get(self.format, "") if self.has_original else ""

    @property
    def in_progress(self) -> bool:
        return self.state in (State.QUEUED, State.PROCESSING)


class Content(models.Model):
    """What search reads. The full-text index is the database's own: see the `search` migration."""

    petition = models.OneToOneField(Petition, primary_key=True, on_delete=models.CASCADE)
    name = models.CharField(max_length=255)
    text = models.TextField(blank=True)


class Repeat(models.Model):
    """A petition sent once more, by a person or in a batch. It then outlives its first batch's withdrawal."""

    petition = models.ForeignKey(Petition, on_delete=models.CASCADE, related_name="repeats")
    sender = models.ForeignKey("accounts.User", null=True, on_delete=models.PROTECT, db_index=False)
    batch = models.ForeignKey("batches.Batch", null=True, on_delete=models.PROTECT, related_name="repeats")
    agrees_with = models.ForeignKey(
        "review.Decision", null=True, on_delete=models.DO_NOTHING, related_name="+"
    )
    """The imported decision whose subjects this batch gave too."""


class Prediction(models.Model):
    """Append-only."""

    petition = models.ForeignKey(Petition, on_delete=models.CASCADE, related_name="predictions")
    model = models.ForeignKey("training.Model", null=True, on_delete=models.PROTECT)
    """None when the guide alone ranked it."""
    table = models.ForeignKey("subjects.TableVersion", on_delete=models.PROTECT, db_index=False)
    code = models.CharField(max_length=30, blank=True)
    confidence = models.FloatField()
    """These two are the first suggestion's, as columns to count by."""
    ranking = models.JSONField()
    """A `Ranking`, as a dictionary."""
    created_at = models.DateTimeField(auto_now_add=True)
