"""Reading stored evaluations. Their figures cover the whole court, and name no petition."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from classifier.evaluation.plan import Level
from classifier.legal.folding import fold
from webapp.evaluation.models import Evaluation, Method
from webapp.subjects.table import Table
from webapp.training.models import Model

Row = dict[str, Any]

FEW_CASES = 10
"""With fewer than these, a subject's own figures mean little."""
ORDERS: dict[str, Callable[[Row], Any]] = {
    "cases": lambda row: -row["cases"],
    "mistakes": lambda row: row["right"] - row["cases"],
    "f1": lambda row: (row["cases"] < FEW_CASES, row["f1"]["value"]),
}


def evaluations() -> QuerySet[Evaluation]:
    """Newest first, without their large parts."""
    return Evaluation.objects.select_related("requested_by").defer("results", "cells")


def finished(key: int) -> Evaluation:
    return get_object_or_404(Evaluation.objects.defer("cells"), pk=key, state=Evaluation.State.FINISHED)


def detailed(key: int) -> Evaluation:
    """One that has figures by subject and a confusion, as a comparison has not."""
    measured = Evaluation.objects.exclude(method=Method.COMPARE)
    return get_object_or_404(measured, pk=key, state=Evaluation.State.FINISHED)


def latest_of(model: Model | None) -> Evaluation | None:
    """None stands for the guide alone."""
    return evaluations().filter(method=Method.MODEL, model=model, state=Evaluation.State.FINISHED).first()


def scores(
    evaluation: Evaluation, *, by: str, level: str = Level.LEAF, root_given: bool = False
) -> list[Row]:
    """`by` is `branch` or `root`, for a row for each at one level, or `all` for a row for each level."""
    return [
        row
        for row in evaluation.results["scores"]
        if (row["by"], row["root_given"]) == (by, root_given) and (by == "all" or row["level"] == level)
    ]


def subjects(
    evaluation: Evaluation,
    table: Table,
    *,
    level: str = Level.LEAF,
    root_given: bool = False,
    order: str = "cases",
    words: str = "",
) -> list[Row]:
    wanted = fold(words).split()
    rows = [
        row
        for row in evaluation.results["subjects"]
        if (row["level"], row["root_given"]) == (level, root_given)
        and all(word in fold(f"{row['code']} {table.subjects[row['code']].name}") for word in wanted)
    ]
    return sorted(rows, key=ORDERS[order])
