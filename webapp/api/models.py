from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

_LIMIT: dict[str, Any] = {
    "null": True,
    "blank": True,
    "validators": [MinValueValidator(1), MaxValueValidator(1_000_000)],
}


class RateLimits(models.Model):
    """How many calls of each kind one person may make in a minute: a single row. None is no limit."""

    reads = models.IntegerField(_("reads"), **_LIMIT)
    uploads = models.IntegerField(_("uploads"), **_LIMIT)
    changes = models.IntegerField(_("decisions and other changes"), **_LIMIT)
    classifying = models.IntegerField(_("classifying a text, also as Sinapses"), **_LIMIT)
    costly = models.IntegerField(
        _("exports, training, evaluations, table and model imports, and passwords"), default=60, **_LIMIT
    )

    @classmethod
    def current(cls) -> "RateLimits":
        return cls.objects.first() or cls(pk=1)


class Usage(models.Model):
    """One person's calls of a limited kind, in the minute that began with the first of them."""

    user = models.ForeignKey("accounts.User", on_delete=models.CASCADE, db_index=False)
    kind = models.CharField(max_length=12)
    since = models.DateTimeField()
    calls = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "kind"], name="one_count_for_each_kind")]


class Receipt(models.Model):
    """What came of an upload that had an `Idempotency-Key`."""

    key = models.CharField(primary_key=True, max_length=64)
    """A hash of the sender and their key."""
    fingerprint = models.CharField(max_length=64)
    """A hash of the route, the fields and the files."""
    target = models.BigIntegerField(null=True)
    """The petition or the batch. A plain number, so that a repeat never brings back an erased petition."""
    status = models.PositiveSmallIntegerField(null=True)
    """That of the first answer. None while the upload is unfinished."""
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
