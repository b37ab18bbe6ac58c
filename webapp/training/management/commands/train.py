import json
import time
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from classifier.encoder.options import AUTO, DEFAULT_ENCODER, PRESETS
from classifier.taxonomy.tree import Branch
from webapp.commands import TriagemCommand
from webapp.errors import Refused
from webapp.filters import percent
from webapp.training import cards, reports, runs, verdicts
from webapp.training.models import Model, Run, in_use

if TYPE_CHECKING:
    from classifier.encoder.contract import Progress

SECONDS_BETWEEN_LINES = 10


class Command(TriagemCommand):
    help = "Train a model on the decisions now, in this process, and use it if it passes the gate."
    _next_line = 0.0

    def add_arguments(self, parser: ArgumentParser) -> None:
        which = parser.add_mutually_exclusive_group()
        which.add_argument(
            "--encoder",
            nargs="?",
            const=DEFAULT_ENCODER,
            metavar="NAME",
            help=f"also train this Hugging Face encoder, by name or folder (alone: {DEFAULT_ENCODER})",
        )
        which.add_argument("--no-encoder", action="store_true", help="drop the encoder that is in use")
        parser.add_argument("--max-steps", type=int, metavar="N", help="stop the encoder after N batches")
        parser.add_argument("--preset", choices=[AUTO, *PRESETS], help="default: what suits this machine")
        parser.add_argument(
            "--set",
            action="append",
            default=[],
            metavar="OPTION=VALUE",
            help="change one option of the preset",
        )
        parser.add_argument("--root", default="", metavar="CODE", help="an encoder for this root alone")
        parser.add_argument("--branch", choices=list(map(str, Branch)), help="one for this branch alone")

    def handle(self, *, root: str, **options: Any) -> None:
        branch = options["branch"] or ""
        recipe = _recipe(options, in_use().filter(root=root, branch=branch).first())
        if not recipe and (options["preset"] or options["set"] or root or branch):
            raise Refused(_("These options are for an encoder: name one with --encoder."))
        run = runs.request_run(
            trigger=Run.Trigger.COMMAND, in_background=False, recipe=recipe, root=root, branch=branch
        )
        try:
            while run.state != Run.State.FINISHED:
                if not runs.run_next(self._show):
                    time.sleep(1)
                run.refresh_from_db()
            # A new court-wide model queues a run for each narrower one, and there may be no worker.
            while Model.objects.filter(active_in_scope=True).exists() and runs.run_next(self._show):
                pass
        except KeyboardInterrupt:
            runs.cancel(run)
            run.refresh_from_db()
        if run.verdict in verdicts.FAILURES:
            raise CommandError(run.outcome)
        self.stdout.write(run.outcome)
        if run.verdict in verdicts.REFUSALS:
            self._explain(run)
        for model in Model.objects.filter(run=run).exclude(encoder=""):
            self.stdout.write(cards.encoder_summary(model))
        if run.sealed_left_out:
            self.stdout.write(_("Sealed cases left out: %d") % run.sealed_left_out)

    def _explain(self, run: Run) -> None:
        for check in reports.checks(run):
            if check["failure"]:
                change = " → ".join(percent(check[side]["top1"]) for side in ("champion", "challenger"))
                self.stdout.write(f"  {check['name']} ({check['cases']}): {check['result']}, top-1 {change}")
        for source in reports.sources(run):
            if source["random"]:
                self.stdout.write(f"  {source['name']}: " + _("The subjects look random"))
        self.stdout.write(_("The details are at this path of the server: %s") % run.get_absolute_url())

    def _show(self, progress: "Progress") -> None:
        if time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + SECONDS_BETWEEN_LINES
            self.stderr.write(f"{cards.STAGES[progress.stage]}: {progress.step}/{progress.steps}", str)


def _recipe(options: dict[str, Any], current: Model | None) -> dict[str, Any] | None:
    """Without --encoder, the options change the recipe that is in use, if there is one."""
    if options["no_encoder"]:
        return {}
    changes = dict(map(_setting, options["set"]))
    changes |= {name: options[name] for name in ("preset", "max_steps") if options[name] is not None}
    if options["max_steps"] is not None and options["max_steps"] < 1:
        raise Refused(_("--max-steps must be at least 1."))
    if (name := options["encoder"]) is not None:
        # A worker that trains it again has another working directory.
        return changes | {"encoder": str(Path(name).absolute()) if name and Path(name).is_dir() else name}
    return current.recipe | changes if changes and current and current.recipe else None


def _setting(text: str) -> tuple[str, Any]:
    name, _equals, value = text.partition("=")
    with suppress(ValueError):
        value = json.loads(value)
    return name.replace("-", "_"), value
