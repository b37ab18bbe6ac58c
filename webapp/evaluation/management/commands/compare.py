from typing import Any

from webapp.evaluation.console import MeasuringCommand
from webapp.evaluation.models import Method


class Command(MeasuringCommand):
    help = (
        "Train Naive Bayes, nearest neighbours, gradient boosting and an LSTM on the court's decisions, "
        "and test them beside Triagem's engines. It takes minutes, and changes no model."
    )

    def handle(self, **options: Any) -> None:
        self.check_files(options)
        self.show(self.measure(method=Method.COMPARE), options)
