from argparse import ArgumentParser
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.commands import TriagemCommand
from webapp.training.models import Model


class Command(TriagemCommand):
    help = "List the trained models, oldest first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="a JSON line for each model")

    def handle(self, *, json: bool, **options: Any) -> None:
        for model in Model.objects.all():
            if json:
                self.write_json(model.as_json())
            else:
                in_use = _("In use") if model.active else ""
                self.stdout.write(
                    f"{model.pk:4}  {timezone.localtime(model.created_at):%d/%m/%Y %H:%M}  {in_use}"
                )
        if not json and not Model.objects.filter(active=True).exists():
            self.stdout.write(_("No trained model is in use: suggestions come from the subject guide."))
