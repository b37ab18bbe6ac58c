from typing import Any

from webapp.commands import TriagemCommand
from webapp.training.models import Policy
from webapp.training.schedule import require_valid
from worker.processes import run_scheduler


class Command(TriagemCommand):
    help = "Start the scheduler. An installation needs exactly one."

    def handle(self, **options: Any) -> None:
        require_valid(Policy.current())
        run_scheduler()
