import logging
import socket
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from classifier.reading.reasons import Reason
from classifier.reading.tools import missing_tools
from webapp.accounts.services import first_run_link, needs_first_run
from webapp.commands import TriagemCommand
from webapp.errors import Refused
from webapp.jobs.queues import Queue
from webapp.operations.logs import logging_as
from webapp.operations.redaction import Plain
from webapp.training.models import Policy
from webapp.training.schedule import require_valid
from worker import processes
from worker.supervisor import supervise

logger = logging.getLogger(__name__)


class Command(TriagemCommand):
    help = "Start the web server, the workers and the scheduler."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the court's network")
        parser.add_argument("--processes", type=int, default=2, help="web processes (default: 2)")
        parser.add_argument("--no-workers", action="store_true", help="start only the web server")

    def handle(self, *, host: str, port: int, no_workers: bool, **options: Any) -> None:
        require_valid(Policy.current())
        if options["processes"] < 1:
            raise Refused(_("At least one web process is needed."))
        try:
            listener = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except (OSError, OverflowError) as error:
            raise Refused(
                _("Cannot listen on port %(port)s: %(error)s") % {"port": port, "error": error}
            ) from error
        on_network = host not in ("127.0.0.1", "localhost", "::1")
        if on_network and not settings.NAMED_HOSTS:
            settings.ALLOWED_HOSTS.append("*")
        jobs: dict[str, Callable[[], None]] = {
            "web": partial(processes.run_web, listener, options["processes"])
        }
        if not no_workers:
            others: dict[str, Callable[[], None]] = {
                queue.value: partial(processes.run_worker, [queue]) for queue in Queue
            }
            others["scheduler"] = processes.run_scheduler
            jobs |= {name: partial(_without, listener, job) for name, job in others.items()}
        shown = {"0.0.0.0": socket.gethostname(), "::": socket.gethostname(), "::1": "[::1]"}.get(host, host)
        address = str(settings.PUBLIC_ADDRESS) or f"http://{shown}:{listener.getsockname()[1]}"
        if settings.LOG_AS_JSON:
            greet = partial(_log_start, address, needs_first_run())
        else:
            greet = partial(self._greet, address, first_run_link() if needs_first_run() else "", on_network)
        with logging_as("serve"):
            supervise(jobs, greet)

    def _greet(self, address: str, first_run: str, on_network: bool) -> None:
        self.stdout.write(_("Triagem is at %(address)s (Ctrl+C stops it)") % {"address": address + "/"})
        self.stdout.write(_("Data folder: %(folder)s") % {"folder": settings.HOME})
        if on_network and not settings.HTTPS:
            self.stdout.write(_("Traffic is not encrypted. For HTTPS, see docs/deployment.md."))
        if Reason.OCR_NOT_INSTALLED in missing_tools():
            self.stdout.write(
                _("Scans will wait until this is run: %s") % "sudo apt-get install tesseract-ocr-por"
            )
        if first_run:
            self.stdout.write(_("Create the first administrator here (the link works once):"))
            self.stdout.write(f"  {address}{first_run}")
        self.stdout.flush()


def _log_start(address: str, first_run: bool) -> None:
    """A service's output is collected, so it is no place for the link that makes an administrator."""
    logger.info("Serving %s", Plain(address))
    if first_run:
        logger.warning("There is no administrator yet: run `triagem user first`")


def _without(listener: socket.socket, job: Callable[[], None]) -> None:
    """So that a worker which outlives a killed server does not keep its port."""
    listener.close()
    job()
