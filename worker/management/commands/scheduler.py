from typing import Any

from webapp.commands import TriagemCommand
from worker.processes import run_scheduler


class Command(TriagemCommand):
    help = "Start the scheduler. An installation needs exactly one."

    def handle(self, **options: Any) -> None:
        run_scheduler()
