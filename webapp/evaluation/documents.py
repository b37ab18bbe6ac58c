"""The files that leave the product: the report and the model card. They name no petition."""

from typing import Any, NamedTuple

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from classifier.evaluation.plan import Level
from classifier.tabular.source import Format
from classifier.tabular.writing import CONTENT_TYPES
from webapp.accounts.models import Court
from webapp.errors import Refused
from webapp.evaluation import card, confusion, drawing, selectors, sheets, wording
from webapp.evaluation.models import Evaluation
from webapp.subjects.table import Table, current_table
from webapp.training.models import Model

EXTENSIONS = ("html", "xlsx", "csv")
_HTML = "text/html; charset=utf-8"
_MISTAKES_REPORTED = 30


class Document(NamedTuple):
    name: str
    content_type: str
    content: bytes


def summary(evaluation: Evaluation) -> dict[str, Any]:
    """What the first page shows, which the report repeats."""
    return {
        "evaluation": evaluation,
        "findings": wording.findings(evaluation),
        "caution": wording.caution(evaluation),
        "method": wording.method(evaluation),
        "panels": [] if evaluation.is_comparison else drawing.panels(evaluation.results),
    }


def report(evaluation: Evaluation, extension: str, sheet: str = "") -> Document:
    """Of a finished evaluation. A CSV file holds one table: `sheet`, or else the main one."""
    name, table = f"triagem-avaliacao-{evaluation.pk}", current_table()
    if extension == "html":
        context = summary(evaluation) | ({} if evaluation.is_comparison else _details(evaluation, table))
        return Document(f"{name}.html", _HTML, _standalone("evaluation/report.html", context))
    if extension == "xlsx":
        return Document(f"{name}.xlsx", CONTENT_TYPES[Format.XLSX], sheets.as_xlsx(evaluation, table))
    check_extension(extension)
    tables = sheets.available(evaluation)
    if (sheet := sheet or next(iter(tables))) not in tables:
        raise Refused(_("The table must be one of: %s.") % ", ".join(tables))
    return Document(f"{name}-{sheet}.csv", CONTENT_TYPES[Format.CSV], sheets.as_csv(evaluation, sheet, table))


def check_extension(extension: str) -> None:
    if extension not in EXTENSIONS:
        raise Refused(_("A report is an .html, .xlsx or .csv file."))


def model_card(model: Model | None) -> Document:
    """None stands for the guide alone."""
    with translation.override(card.LANGUAGE):
        content = _standalone("evaluation/card_file.html", card.facts(model))
    return Document(f"triagem-ficha-{f'do-modelo-{model.pk}' if model else 'do-guia'}.html", _HTML, content)


def _details(evaluation: Evaluation, table: Table) -> dict[str, Any]:
    pairs = confusion.pairs(evaluation, Level.LEAF, table.subjects)
    return {
        "scores": [
            (
                given,
                {
                    by: selectors.scores(evaluation, by=by, root_given=given)
                    for by in ("all", "branch", "root")
                },
            )
            for given in (False, True)
        ],
        "matrix": confusion.matrix(evaluation, Level.N1, table.subjects),
        "mistakes": confusion.mistakes(pairs)[:_MISTAKES_REPORTED],
        "subjects": [row for row in selectors.subjects(evaluation, table) if row["cases"]],
        "terms": evaluation.results["terms"],
    }


def _standalone(template: str, context: dict[str, Any]) -> bytes:
    """One file that needs nothing else: its styles are inside it."""
    files = (
        settings.ASSETS / "static" / "css" / f"{name}.css"
        for name in ("base", "pages", "charts", "evaluation")
    )
    shared = {
        "styles": mark_safe("".join(file.read_text(encoding="utf-8") for file in files)),
        "standalone": True,
        "court": Court.current(),
        "table": current_table(),
        "today": timezone.localdate(),
    }
    return render_to_string(template, shared | context).encode()
