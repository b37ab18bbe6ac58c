from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.commands import TriagemCommand
from webapp.errors import Refused
from webapp.training import discarding, runs, transfer
from webapp.training.models import Model


class Command(TriagemCommand):
    help = "List the trained models, oldest first; or use, retire, reproduce, discard, export or import one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="a JSON line for each model")
        actions = parser.add_subparsers(dest="action")
        use = actions.add_parser("use", help="put a model in use")
        retire = actions.add_parser("retire", help="take a model out of use")
        reproduce = actions.add_parser("reproduce", help="train a model again, and compare the scores")
        discard = actions.add_parser("discard", help="delete the files of a model that is not in use")
        export = actions.add_parser(
            "export", help="write a model to a new file, without any case's text or id"
        )
        from_file = actions.add_parser("import", help="add a model from an exported file")
        for action in (use, retire, reproduce, discard, export):
            action.add_argument("id", type=int)
        for action in (export, from_file):
            action.add_argument("file", type=Path)
        from_file.add_argument("--use", action="store_true", help="also put it in use")

    def handle(self, *, json: bool, action: str | None, **options: Any) -> None:
        if action is None:
            self._list(json)
            return
        if action == "reproduce":
            self._reproduce(_model(options["id"]))
            return
        try:
            model = self._act(action, options)
        except OSError as error:
            raise Refused(f"{error.filename or options.get('file')}: {error.strerror}") from error
        model.refresh_from_db()
        self._show(model, json)

    def _act(self, action: str, options: dict[str, Any]) -> Model:
        if action == "import":
            with options["file"].open("rb") as source:
                model = transfer.import_model(source=source)
        else:
            model = _model(options["id"])
        if action == "export":
            with options["file"].open("xb") as into:
                transfer.export_model(model=model, into=into)
        elif action == "discard":
            discarding.discard(model=model)
        elif action == "retire":
            runs.retire(model=model)
        elif action == "use" or options["use"]:
            runs.activate(model=model)
        return model

    def _reproduce(self, model: Model) -> None:
        from webapp.training.reproducing import reproduce

        scores = reproduce(model)
        for measure, then, now in scores:
            self.stdout.write(f"{measure:32} {then!s:>10} {now!s:>10}")
        if any(score.then != score.now for score in scores):
            raise Refused(_("The scores differ. Compare the versions on the model's card with those in use."))
        self.stdout.write(_("The scores are the same."))

    def _list(self, json: bool) -> None:
        for model in Model.objects.select_related("snapshot", "encoder_snapshot"):
            self._show(model, json)
        if not json and not Model.objects.filter(active=True).exists():
            self.stdout.write(_("No trained model is in use: suggestions come from the subject guide."))

    def _show(self, model: Model, json: bool) -> None:
        if json:
            self.write_json(model.as_json())
            return
        when = f"{timezone.localtime(model.created_at):%d/%m/%Y %H:%M}"
        facts = [when, _("In use") if model.in_use else "", model.root, model.branch, model.encoder]
        self.stdout.write(f"{model.pk:4}  " + "  ".join(filter(None, facts)))


def _model(key: int) -> Model:
    if found := Model.objects.filter(pk=key).first():
        return found
    raise Refused(_("There is no model #%d.") % key)
