from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from webapp.jobs.models import Leased
from webapp.training import verdicts


class Run(Leased):
    """One request to train, and how it ended."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Training")
        FINISHED = "finished", _("Finished")

    class Trigger(models.TextChoices):
        COMMAND = "command", _("Command")
        BUTTON = "button", _("Button")
        SCHEDULE = "schedule", _("Schedule")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    trigger = models.CharField(max_length=10, choices=Trigger)
    requested_by = models.ForeignKey("accounts.User", null=True, on_delete=models.PROTECT)
    verdict = models.CharField(max_length=30, blank=True)
    """A code from `verdicts`."""
    data_mark = models.CharField(max_length=200, blank=True)
    """Changes whenever the training data does."""
    sealed_left_out = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["state"], condition=~models.Q(state="finished"), name="one_run_at_a_time"
            )
        ]

    @property
    def outcome(self) -> str:
        return verdicts.explain(self.verdict)


class Model(models.Model):
    """A pointer to an immutable folder. Promotion and rollback only move `active`."""

    run = models.OneToOneField(Run, null=True, on_delete=models.PROTECT)
    folder = models.CharField(max_length=64, unique=True)
    card = models.JSONField()
    encoder = models.CharField(max_length=300, blank=True)
    active = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["active"], condition=models.Q(active=True), name="one_active_model"
            )
        ]

    @property
    def path(self) -> Path:
        return folder_path(self.folder)

    def as_json(self) -> dict[str, object]:
        return {
            "id": self.pk,
            "active": self.active,
            "encoder": self.encoder or None,
            "created_at": self.created_at.isoformat(),
            "card": self.card,
        }


def folder_path(folder: str) -> Path:
    return settings.HOME / "models" / folder
