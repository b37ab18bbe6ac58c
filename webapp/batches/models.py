from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from webapp.jobs.models import Leased
from webapp.problems import describe


class Stage(models.TextChoices):
    RECEIVING = "receiving", _("Receiving files")
    LOADING = "loading", _("Loading")
    MAPPING = "mapping", _("Waiting for the columns to be checked")
    LOADED = "loaded", _("Loaded")
    CANCELLED = "cancelled", _("Cancelled")
    WITHDRAWING = "withdrawing", _("Being withdrawn")
    WITHDRAWN = "withdrawn", _("Withdrawn")


class Batch(Leased):
    """Files sent together: petitions, ZIPs of them, and tables of a court's history."""

    name = models.CharField(max_length=255)
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.RECEIVING)
    sender = models.ForeignKey("accounts.User", null=True, on_delete=models.PROTECT)
    unit = models.ForeignKey("accounts.Unit", on_delete=models.PROTECT)
    sealed = models.BooleanField(default=False)
    check_columns = models.BooleanField(default=False)
    """Whether its tables wait for someone to confirm which column holds what."""
    dry_run = models.BooleanField(default=False)
    """It stops at that point even if it has no table, and never goes further."""

    duplicates = models.PositiveIntegerField(default=0)
    relabelled = models.PositiveIntegerField(default=0)
    """Duplicates to which this batch gave a subject, or another one."""
    notes = models.JSONField(default=dict)
    """Counts by value, under `ambiguous` (names that fit several subjects) and `bad_numbers`."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"#{self.pk} {self.name}"

    def get_absolute_url(self) -> str:
        return reverse("batches:detail", args=[self.pk])


class Item(models.Model):
    """A file that was sent or unzipped, until it has become petitions."""

    class Kind(models.TextChoices):
        DOCUMENT = "document"
        ARCHIVE = "archive"
        TABLE = "table"

    batch = models.ForeignKey(Batch, on_delete=models.CASCADE, related_name="items")
    name = models.TextField()
    digest = models.CharField(max_length=64, db_index=True)
    kind = models.CharField(max_length=8, choices=Kind)
    columns = models.JSONField(null=True)
    """For a table, the column chosen for each field. None leaves it to the headings."""
    handled = models.PositiveIntegerField(default=0)
    """How many of its entries or rows are in, so that interrupted work resumes there."""
    done = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]


class Rejection(models.Model):
    """A row, or a whole file, that did not become a petition."""

    batch = models.ForeignKey(Batch, on_delete=models.CASCADE, related_name="rejections")
    source = models.TextField()
    problem = models.CharField(max_length=40)
    details = models.JSONField(default=dict)
    cells = models.JSONField(default=list)
    """The row as it came, in pairs of column and cell."""

    class Meta:
        ordering = ["id"]

    @property
    def message(self) -> str:
        return describe(self.problem, self.details)
