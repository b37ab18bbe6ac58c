from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.db import OperationalError
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from webapp.commands import TriagemCommand
from webapp.errors import Refused
from webapp.filters import duration
from webapp.operations.problems import BACKLOGS
from webapp.operations.status import Status, current_status
from webapp.upgrade import bring_up_to_date


class Command(TriagemCommand):
    help = "Show the workers, the queues and what needs attention."
    needs_database = False  # That it is down is one of the things to show.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        parser.add_argument("--check", action="store_true", help="exit with 1 if anything needs attention")

    def handle(self, *, json: bool, check: bool, **options: Any) -> None:
        with suppress(OperationalError):
            bring_up_to_date()
        status = current_status()
        if json:
            self.write_json(status.as_json())
        else:
            for name, value in _lines(status):
                self.stdout.write(f"{name:<40} {value}")
            self.stdout.write("\n" + ("\n".join(status.problems) or _("Everything is working.")))
        if check and status.problems:
            raise Refused(_("Something needs attention."))


def _lines(status: Status) -> Iterator[tuple[object, object]]:
    yield _("Version"), status.version
    yield _("Database"), status.database.kind
    yield _("Message broker"), status.broker.kind
    yield _("Free disk"), filesizeformat(status.disk_free_bytes)
    if not status.database.up:
        return
    model = status.model
    yield _("Model in use"), f"#{model.id} {model.encoder or ''}" if model else _("The guide alone")
    for one in status.workers:
        yield _("Worker"), f"{one.machine}: {', '.join(one.queues)} ({one.device or '…'})"
    for one in status.schedulers:
        yield _("Scheduler"), one.machine
    for work in status.backlogs:
        age = "" if work.oldest_seconds is None else f" ({duration(work.oldest_seconds)})"
        yield str(BACKLOGS[work.name]), f"{work.waiting}{age}"
