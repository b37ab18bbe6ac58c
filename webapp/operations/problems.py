"""The status in words: what needs an administrator, and the names of the backlogs."""

from typing import TYPE_CHECKING

from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.reading.reasons import Reason
from webapp.jobs.queues import Queue

if TYPE_CHECKING:
    from webapp.operations.status import Status

LOW_DISK_BYTES = 2 * 2**30
PACKAGES = {Reason.OCR_NOT_INSTALLED: "tesseract-ocr-por", Reason.DOC_CONVERTER_NOT_INSTALLED: "antiword"}
BACKLOGS = {
    "load": gettext_lazy("Batches to load"),
    "read": gettext_lazy("Files to read"),
    "await_tool": gettext_lazy("Scans that wait for Tesseract"),
    "classify": gettext_lazy("Petitions to rank"),
    "classify_again": gettext_lazy("Petitions to rank again"),
    "train": gettext_lazy("Training runs"),
}


def problems_of(status: "Status") -> list[str]:
    found = _of_processes(status) if status.database.up else [_("The database is not answering.")]
    if not status.broker.up:
        found.append(_("Redis is not answering."))
    if status.disk_free_bytes < LOW_DISK_BYTES:
        found.append(_("Only %s is free in the data folder.") % filesizeformat(status.disk_free_bytes))
    return found + status.training_alerts


def _of_processes(status: "Status") -> list[str]:
    found = []
    if idle := [queue for queue in Queue if not any(queue in one.queues for one in status.workers)]:
        found.append(
            _("No worker takes these queues: %s. Start one with `triagem worker`.") % ", ".join(idle)
        )
    if not status.schedulers:
        found.append(_("The scheduler is not running. Start it with `triagem scheduler`."))
    elif len(status.schedulers) > 1:
        found.append(_("More than one scheduler is running. Leave only one."))
    for one in [*status.workers, *status.schedulers]:
        details = {"machine": one.machine, "version": one.version, "tools": " ".join(one.missing_tools)}
        if one.version not in ("", status.version):
            found.append(_("%(machine)s runs another version, %(version)s.") % details)
        if one.missing_tools:
            found.append(
                _("%(machine)s cannot read some files until this is installed: %(tools)s.") % details
            )
    return list(dict.fromkeys(found))
