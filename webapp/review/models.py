from django.db import models
from django.utils.translation import gettext_lazy as _


class Kind(models.TextChoices):
    IMPORTED = "imported", _("Imported")
    REVIEWED = "reviewed", _("Decided")
    BULK = "bulk", _("Confirmed in a group")
    SECOND = "second", _("Second review")
    ADJUDICATED = "adjudicated", _("Adjudicated")
    CLOSED = "closed", _("Not a petition")
    REOPENED = "reopened", _("Reopened")


class Decision(models.Model):
    """Append-only. The one in force is `Petition.decision`."""

    petition = models.ForeignKey("petitions.Petition", on_delete=models.CASCADE, related_name="decisions")
    kind = models.CharField(max_length=12, choices=Kind)
    main = models.CharField(max_length=30, blank=True)
    """Blank when closing or reopening."""
    namesakes = models.JSONField(default=list)
    """Other codes that an imported name fits. The subject is then `main` or one of these, unknown which."""
    complements = models.JSONField(default=list)

    user = models.ForeignKey("accounts.User", null=True, on_delete=models.PROTECT)
    """None for an imported decision, which names its batch instead."""
    batch = models.ForeignKey("batches.Batch", null=True, on_delete=models.PROTECT, related_name="decisions")
    prediction = models.ForeignKey("petitions.Prediction", null=True, on_delete=models.DO_NOTHING)
    """The suggestions that the person saw, and through them the model."""
    place = models.PositiveSmallIntegerField(null=True)
    """Where `main` stood among them, from 1. None if it was not there."""
    table = models.ForeignKey("subjects.TableVersion", on_delete=models.PROTECT, db_index=False)
    contests = models.ForeignKey("self", null=True, on_delete=models.DO_NOTHING, related_name="+")
    """For a second review, the first decision."""
    seconds = models.FloatField(null=True)
    """How long the petition was on the screen."""
    decided_on = models.DateField(null=True)
    """The date that an imported row gave."""
    created_at = models.DateTimeField(auto_now_add=True)
    tally = models.BigIntegerField(null=True)
    """What the dashboard counts: see `tally`."""

    class Meta:
        ordering = ["id"]
        # For `visible_to`. Without it, SQLite reads all of a person's decisions for each sealed petition.
        indexes = [models.Index(fields=["user", "petition", "main"], name="who_decided_what")]

    @property
    def candidates(self) -> list[str]:
        return [self.main, *self.namesakes] if self.main else []

    @property
    def subjects(self) -> list[str]:
        return [*self.candidates, *self.complements]


class Comment(models.Model):
    petition = models.ForeignKey("petitions.Petition", on_delete=models.CASCADE, related_name="comments")
    author = models.ForeignKey("accounts.User", on_delete=models.PROTECT)
    text = models.TextField(blank=True)
    escalates = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]


class Skip(models.Model):
    """Keeps a petition out of one person's queue for a while."""

    petition = models.ForeignKey("petitions.Petition", on_delete=models.CASCADE, related_name="+")
    user = models.ForeignKey("accounts.User", on_delete=models.CASCADE)
    until = models.DateTimeField()
