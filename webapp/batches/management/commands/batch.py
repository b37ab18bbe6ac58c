import sys
from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from webapp.batches import services
from webapp.batches.console import Console
from webapp.batches.models import Batch
from webapp.batches.reports import rejected_rows
from webapp.commands import TriagemCommand
from webapp.errors import Refused

ACTIONS = {
    "show": "print its counts and failures",
    "wait": "follow the workers until it is finished",
    "cancel": "stop what has yet to be done",
    "retry": "queue its failed and cancelled files again",
    "withdraw": "take back all that it brought",
    "rejected": "print its rejected rows as CSV",
}


class Command(TriagemCommand):
    help = "Follow, cancel, retry or withdraw a batch."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="list the batches")
        for name, text in ACTIONS.items():
            actions.add_parser(name, help=text).add_argument("number", type=int)

    def handle(self, *, action: str, number: int = 0, **options: Any) -> None:
        if action == "list":
            for listed in Batch.objects.reverse():
                self.stdout.write(f"{listed} ({listed.get_stage_display()})")
            return
        batch = Batch.objects.filter(pk=number).first()
        if batch is None:
            raise Refused(_("There is no batch with this number."))
        if action == "rejected":
            sys.stdout.buffer.writelines(rejected_rows(user=None, batch=batch))
            return
        console = Console(batch, self.stdout)
        if action == "wait":
            console.wait()
        elif action == "cancel":
            services.cancel(user=None, batch=batch)
        elif action == "retry":
            services.retry(batch=batch)
            console.work()
        elif action == "withdraw":
            services.withdraw(user=None, batch=batch, in_background=False)
            console.work()
        console.report()
