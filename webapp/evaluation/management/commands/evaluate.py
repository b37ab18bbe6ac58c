from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from classifier.evaluation.plan import FOLDS
from webapp.errors import Refused
from webapp.evaluation import documents
from webapp.evaluation.console import MeasuringCommand
from webapp.evaluation.models import Evaluation, Method
from webapp.training.models import Model

_ASKED = ("method", "model", "guide", "folds", "since", "curves")


class Command(MeasuringCommand):
    help = "Measure the model in use, or one trained anew, on the court's decisions. It changes no model."

    def add_arguments(self, parser: ArgumentParser) -> None:
        methods = [method for method in Method.values if method != Method.COMPARE]
        parser.add_argument("--method", choices=methods, help="default: model. The others train anew")
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--model", type=int, metavar="ID", help="default: the one in use")
        which.add_argument("--guide", action="store_true", default=None, help="the guide alone")
        parser.add_argument(
            "--folds", type=int, metavar="N", help=f"default: {FOLDS}. A hold-out tests one part in N"
        )
        parser.add_argument(
            "--since",
            type=date.fromisoformat,
            metavar="YYYY-MM-DD",
            help="where to split by date (default: before the newest fifth)",
        )
        parser.add_argument(
            "--curves", action="store_true", default=None, help="add the learning and validation curves"
        )
        parser.add_argument("--show", type=int, metavar="ID", help="use a stored evaluation: measure nothing")
        super().add_arguments(parser)
        parser.add_argument("--card", type=Path, metavar="FILE", help="write the model's card, as .html")

    def handle(self, *, show: int | None, card: Path | None, **options: Any) -> None:
        self.check_files(options | {"card": card})
        asked = {name: options[name] for name in _ASKED if options[name] is not None}
        if "model" in asked:
            asked["model"] = _found(Model, asked["model"], _("There is no model %d."))
        if show is not None and asked:
            raise Refused(_("--show measures nothing, so it takes no method, model or curves."))
        if not card:
            stored = show is not None and _found(Evaluation, show, _("There is no evaluation %d."))
            self.show(stored or self.measure(**asked), options)
        elif (
            show is not None or card.suffix.lower() != ".html" or asked.keys() - {"model", "guide", "curves"}
        ):
            raise Refused(
                _("--card takes an .html file, and goes with no --method, --folds, --since or --show.")
            )
        else:
            self._card(card, asked, options)

    def _card(self, file: Path, asked: dict[str, Any], options: dict[str, Any]) -> None:
        """A court needs its card from the first day, when there is nothing to measure yet."""
        model = None if "guide" in asked else asked.get("model") or Model.objects.filter(active=True).first()
        try:
            self.show(self.measure(**asked), options)
        except Refused as refusal:
            if options["report"] or options["json"]:
                raise
            self.stderr.write(str(refusal), str)
        self.save(file, documents.model_card(model))


def _found(kind: Any, key: int, absent: str) -> Any:
    if found := kind.objects.filter(pk=key).first():
        return found
    raise Refused(absent % key)
