from django.db import models
from django.utils.translation import gettext_lazy as _

LOCAL_PREFIX = "L"
CHANGES = {
    "added": _("Added"),
    "renamed": _("Renamed"),
    "moved": _("Moved"),
    "retired": _("Retired"),
    "revived": _("Active again"),
    "switched_off": _("Switched off"),
    "switched_on": _("Switched on"),
    "mapped": _("Given a successor"),
}


class Subject(models.Model):
    """A node of the table. Rows are never deleted, so that old decisions stay readable."""

    code = models.CharField(primary_key=True, max_length=30)
    parent = models.CharField(max_length=30, blank=True)
    name = models.TextField()
    glossary = models.TextField(blank=True)
    norm = models.TextField(blank=True)
    article = models.TextField(blank=True)
    retired = models.BooleanField(default=False)
    sealed = models.BooleanField(default=False)
    not_in = models.CharField(max_length=40, blank=True)
    """The branches known not to use it, separated by spaces."""

    # What the court chose. No import touches these.
    local = models.BooleanField(default=False)
    switched_off = models.BooleanField(default=False)
    successor = models.CharField(max_length=30, blank=True)


class TableVersion(models.Model):
    """One change to the table. Predictions and decisions name the version that they were made under."""

    class Source(models.TextChoices):
        STARTER = "starter", _("Starter table")
        FILE = "file", _("File")
        CNJ = "cnj", _("Download from the CNJ")
        COURT = "court", _("Change by the court")

    source = models.CharField(max_length=10, choices=Source)
    label = models.CharField(max_length=255, blank=True)
    as_of = models.DateField(null=True)
    """The date of the newest national table merged so far."""
    older = models.BooleanField(default=False)
    """The imported table was older than the one in use, so it only added to it."""
    changes = models.JSONField(default=dict)
    """For each kind of change, a list of {code, name, before, after}."""
    author = models.ForeignKey("accounts.User", null=True, on_delete=models.PROTECT)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    @property
    def title(self) -> str:
        return self.label if self.source == self.Source.FILE else self.get_source_display()

    @property
    def groups(self) -> list[tuple[str, list[dict[str, str]]]]:
        """The changes under their headings."""
        return [(str(title), self.changes[kind]) for kind, title in CHANGES.items() if self.changes.get(kind)]

    @property
    def summary(self) -> str:
        return "; ".join(f"{title}: {len(rows)}" for title, rows in self.groups) or str(
            _("No subject changed")
        )
