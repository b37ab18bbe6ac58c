from django.db import models
from django.utils.translation import gettext_lazy as _


class Action(models.TextChoices):
    SIGNED_IN = "signed_in", _("signed in")
    THROTTLED = "throttled", _("was stopped after failed sign-ins")
    UPLOADED = "uploaded", _("uploaded")
    SENT_AGAIN = "sent_again", _("sent the same file again")
    SAW = "saw", _("opened")
    DOWNLOADED = "downloaded", _("opened the original")
    DECIDED = "decided", _("decided")
    CLOSED = "closed", _("closed as not a petition")
    REOPENED = "reopened", _("reopened")
    ESCALATED = "escalated", _("asked for a reviewer")
    COMMENTED = "commented", _("commented")
    RENUMBERED = "renumbered", _("changed the case number")
    SEALED = "sealed", _("marked as sealed")
    UNSEALED = "unsealed", _("removed the sealed mark")
    DELETED = "deleted", _("deleted")
    EXPIRED = "expired", _("erased under the retention rule")
    BACKED_UP = "backed_up", _("made a backup")
    RESTORED = "restored", _("restored a backup")
    EXPORTED = "exported", _("exported")
    IMPORTED = "imported", _("started a batch")
    CANCELLED = "cancelled", _("cancelled a batch")
    WITHDREW = "withdrew", _("withdrew a batch")
    CHANGED_TABLE = "changed_table", _("changed the subject table")
    CHANGED_PERSON = "changed_person", _("changed an account")
    CHANGED_SETTINGS = "changed_settings", _("changed the settings")
    CHANGED_MODEL = "changed_model", _("changed the model in use")
    CHANGED_TRAINING = "changed_training", _("changed what is trained on, or when")
    EXPORTED_MODEL = "exported_model", _("exported a model")
    DISCARDED_MODEL = "discarded_model", _("discarded a model's files")
    IMPORTED_MODEL = "imported_model", _("imported a model")


def actions() -> list[tuple[str, object]]:
    """A function, so that a new action needs no migration."""
    return list(Action.choices)


class Event(models.Model):
    """The database itself refuses to change or delete these rows. They hold no petition's text or name."""

    at = models.DateTimeField(auto_now_add=True)
    actor = models.ForeignKey("accounts.User", null=True, on_delete=models.PROTECT)
    """None for a command run on the server, or for the scheduler."""
    action = models.CharField(max_length=20, choices=actions, db_index=True)
    petition = models.BigIntegerField(null=True, db_index=True)
    """A plain number, so that the trail outlives the petition."""
    detail = models.CharField(max_length=300, blank=True)
