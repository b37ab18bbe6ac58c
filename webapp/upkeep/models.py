from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

RETENTION_FIELDS = ["decided_days", "imported_days", "sealed_days", "failed_days"]
PERIOD = [MinValueValidator(1), MaxValueValidator(36_500)]


class Retention(models.Model):
    """For how many days each kind of petition is kept: a single row. None keeps it for ever."""

    decided_days = models.PositiveIntegerField(
        _("decided here"),
        null=True,
        blank=True,
        validators=PERIOD,
        help_text=_("Counted from the decision. Includes what was closed as not a petition."),
    )
    imported_days = models.PositiveIntegerField(
        _("imported with their subject"),
        null=True,
        blank=True,
        validators=PERIOD,
        help_text=_("Counted from the import, whatever date the row gave."),
    )
    sealed_days = models.PositiveIntegerField(
        _("sealed and decided"),
        null=True,
        blank=True,
        validators=PERIOD,
        help_text=_("For erasing sealed cases sooner than the periods above would."),
    )
    failed_days = models.PositiveIntegerField(
        _("failed files and rejected rows"),
        null=True,
        blank=True,
        validators=PERIOD,
        help_text=_("Counted from when they were sent."),
    )
    applied_on = models.DateField(null=True)

    @classmethod
    def current(cls) -> "Retention":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @property
    def periods(self) -> dict[str, int]:
        return {name: days for name in RETENTION_FIELDS if (days := getattr(self, name))}


class Chore(models.Model):
    """Work that is owed, recorded in the transaction that made it so."""

    class Kind(models.TextChoices):
        RESEAL = "reseal"
        ORIGINAL = "original"
        REJECTIONS = "rejections"
        INDEX = "index"
        COMPACT = "compact"
        CHECKPOINT = "checkpoint"

    kind = models.CharField(max_length=12)
    fingerprint = models.CharField(max_length=64, blank=True)
    """An original's digest, or the hash of a text, name or case number to look for among rejected rows."""
