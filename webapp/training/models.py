from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import BRANCHES
from webapp.errors import Refused
from webapp.jobs.models import Leased
from webapp.training import verdicts


class Scoped(models.Model):
    """Both are empty for the court-wide model. One for a root or a branch is only an encoder."""

    root = models.CharField(max_length=30, blank=True)
    branch = models.CharField(max_length=10, choices=BRANCHES, blank=True)

    class Meta:
        abstract = True

    @property
    def court_wide(self) -> bool:
        return not (self.root or self.branch)

    @property
    def scope(self) -> dict[str, str]:
        return {"root": self.root, "branch": self.branch}


class Policy(models.Model):
    """When to train, and on how much: a single row."""

    schedule = models.CharField(max_length=100, blank=True)
    """A cron expression, or `schedule.NEVER`. Blank leaves it to the installation's setting."""
    threshold = models.PositiveIntegerField(default=10)
    most_cases = models.PositiveIntegerField(default=250_000)
    """Training takes the latest decisions up to this many, which bounds its memory."""
    considered_at = models.DateTimeField(auto_now_add=True)

    @classmethod
    def current(cls) -> "Policy":
        return cls.objects.get_or_create(pk=1)[0]


class Exclusion(models.Model):
    """A batch, or a person, whose decisions are not trained on."""

    batch = models.OneToOneField("batches.Batch", null=True, on_delete=models.CASCADE)
    person = models.OneToOneField("accounts.User", null=True, on_delete=models.CASCADE)


class FrozenTable(models.Model):
    """The subject table as a snapshot met it."""

    version = models.OneToOneField("subjects.TableVersion", primary_key=True, on_delete=models.PROTECT)
    contents = models.TextField()


class Snapshot(models.Model):
    """The data of a run: the entries that were in force when it was taken."""

    table = models.ForeignKey(FrozenTable, null=True, on_delete=models.PROTECT)
    """None for the models of release 0.1.0, whose data is not known: this only notices their lost cases."""
    branch = models.CharField(max_length=10, blank=True)
    """The court's, for the cases that have none."""
    digest = models.CharField(max_length=64, blank=True)
    cases = models.PositiveIntegerField(default=0)
    lost = models.PositiveIntegerField(default=0)
    """How many of its cases have since been erased or sealed, and so taken out of it."""


class Entry(models.Model):
    """A decided case, in every snapshot from `since` to just before `until`. So a run stores only changes."""

    petition = models.ForeignKey("petitions.Petition", on_delete=models.CASCADE, related_name="+")
    decision = models.ForeignKey("review.Decision", on_delete=models.DO_NOTHING, related_name="+")
    branch = models.CharField(max_length=10, blank=True)
    masked = models.BooleanField()
    since = models.BigIntegerField()
    until = models.BigIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["petition"], condition=models.Q(until=None), name="one_entry_standing"
            )
        ]


class Run(Leased, Scoped):
    """One request to train, and how it ended."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Training")
        FINISHED = "finished", _("Finished")

    class Trigger(models.TextChoices):
        COMMAND = "command", _("Command")
        BUTTON = "button", _("Button")
        SCHEDULE = "schedule", _("Schedule")
        ERASURE = "erasure", _("A case was erased or sealed")
        IMPORT = "import", _("Imported file")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    trigger = models.CharField(max_length=10, choices=Trigger)
    requested_by = models.ForeignKey("accounts.User", null=True, on_delete=models.PROTECT)
    recipe = models.JSONField(null=True)
    """The encoder to train, with its options. None keeps the one in use, and an empty recipe drops it."""
    progress = models.JSONField(default=dict)
    """The encoder's `Progress`, while it trains."""
    verdict = models.CharField(max_length=30, blank=True)
    """A code from `verdicts`."""
    detail = models.CharField(max_length=300, blank=True)
    snapshot = models.ForeignKey(Snapshot, null=True, on_delete=models.PROTECT)
    report = models.JSONField(default=dict)
    """What the gate compared."""
    not_before = models.DateTimeField(null=True)
    """While cases are still being erased, the run that is to forget them waits."""
    sealed_left_out = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["state"], condition=models.Q(state="running"), name="one_run_at_a_time"
            ),
            models.UniqueConstraint(
                fields=["root", "branch"],
                condition=models.Q(state="queued", recipe__isnull=True),
                name="one_routine_run_queued",
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("training:run", args=[self.pk])

    @classmethod
    def queue_routine(cls, *, root: str = "", branch: str = "", **asked: object) -> "Run":
        """A run that keeps the encoder in use, unless one is waiting already."""
        waiting = {"root": root, "branch": branch, "state": cls.State.QUEUED, "recipe__isnull": True}
        return cls.objects.get_or_create(**waiting, defaults=asked)[0]

    @property
    def outcome(self) -> str:
        return verdicts.explain(self.verdict, self.detail)


class Model(Scoped):
    """A pointer to an immutable folder. Promotion and rollback only move `active`."""

    run = models.OneToOneField(Run, null=True, on_delete=models.PROTECT)
    champion = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="+")
    """The model that it was judged against."""
    snapshot = models.ForeignKey(Snapshot, null=True, on_delete=models.PROTECT, related_name="+")
    """None if it was trained elsewhere."""
    encoder_snapshot = models.ForeignKey(Snapshot, null=True, on_delete=models.PROTECT, related_name="+")
    """An earlier one than `snapshot` if its encoder was kept from another model."""
    folder = models.CharField(max_length=64, unique=True)
    card = models.JSONField()
    encoder = models.CharField(max_length=300, blank=True)
    recipe = models.JSONField(default=dict)
    """How to train its encoder again. Empty if it was imported, as a file may not choose what to download."""
    active = models.BooleanField(default=False)
    """Only the court-wide model in use has this set."""
    active_in_scope = models.BooleanField(default=False)
    discarded = models.BooleanField(default=False)
    """Its folder is gone. Its card, its snapshot and its predictions stay."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["active"], condition=models.Q(active=True), name="one_active_model"
            ),
            models.UniqueConstraint(
                fields=["root", "branch"], condition=models.Q(active_in_scope=True), name="one_model_a_scope"
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("training:model", args=[self.pk])

    @property
    def in_use(self) -> bool:
        return self.active or self.active_in_scope

    @property
    def lost_cases(self) -> int:
        """How many of the cases behind it have since been erased or sealed."""
        return max((one.lost for one in (self.snapshot, self.encoder_snapshot) if one), default=0)

    @property
    def compared(self) -> list[dict[str, float]]:
        """Its scores and, if they were measured on the same cases, those of what it was to replace."""
        # A kept encoder meets no rival, so the comparison is then of the two sparse models.
        if self.encoder and not (self.court_wide and self.card["encoder"].get("carried_over")):
            return [self.card["encoder"]["scores"].get(name, {}) for name in ("combined", "previous")]
        return [self.card["scores"].get(name, {}) for name in ("challenger", "champion")]

    @property
    def path(self) -> Path:
        return folder_path(self.folder)

    def require_files(self) -> None:
        if self.discarded:
            raise Refused(_("The files of model #%d have been discarded.") % self.pk)

    def as_json(self) -> dict[str, object]:
        return {
            "id": self.pk,
            "active": self.in_use,
            "encoder": self.encoder or None,
            "root": self.root or None,
            "branch": self.branch or None,
            "created_at": self.created_at.isoformat(),
            "discarded": self.discarded,
            "snapshot": (self.snapshot and self.snapshot.digest) or None,
            "reproducible": bool(self.snapshot and self.snapshot.digest) and not self.lost_cases,
            "card": self.card,
        }


def in_use() -> models.QuerySet[Model]:
    return Model.objects.filter(models.Q(active=True) | models.Q(active_in_scope=True))


def folder_path(folder: str) -> Path:
    return settings.HOME / "models" / folder
