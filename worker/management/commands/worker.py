from argparse import ArgumentParser
from typing import Any

from webapp.commands import TriagemCommand
from webapp.jobs.queues import Queue
from worker.processes import run_worker


class Command(TriagemCommand):
    help = "Start one worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", nargs="+", type=Queue, choices=list(Queue), default=list(Queue))

    def handle(self, *, queues: list[Queue], **options: Any) -> None:
        run_worker(queues)
