"""An evaluation's results as flat tables, for spreadsheets."""

import io
from collections.abc import Iterator
from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.evaluation.plan import Level
from classifier.tabular.guards import escape
from classifier.tabular.source import Format
from classifier.tabular.writing import write_table
from webapp.evaluation import confusion, wording
from webapp.evaluation.models import Evaluation
from webapp.evaluation.selectors import Row
from webapp.subjects.table import Table

TITLES = {
    "systems": _("Methods"),
    "scores": _("Scores"),
    "subjects": _("Subjects"),
    "confusion": _("Confusions"),
    "top_k": _("Top-k"),
    "reliability": _("Reliability"),
    "coverage": _("Coverage"),
    "learning": _("Learning curve"),
    "validation": _("Validation curve"),
    "folds": _("Folds"),
    "terms": _("Terms"),
}
_MEASURES = {"precision": _("Precision"), "recall": _("Recall"), "f1": "F1"}
_AVERAGES = {"micro": _("micro"), "macro": _("macro"), "weighted": _("weighted")}
_COLUMNS = _MEASURES | {
    "system": _("Method"),
    "group": _("Cases of"),
    "level": _("Level"),
    "root_given": _("With the area given"),
    "code": _("Subject"),
    "recorded": _("Recorded subject"),
    "taken_for": _("First suggestion"),
    "cases": _("Cases"),
    "trained": _("Cases trained on"),
    "suggested": _("Times suggested"),
    "right": _("Right"),
    "right_given_root": _("With the area given"),
    "top1": _("First right"),
    "top3": _("Right among three"),
    "top5": _("Right among five"),
    "n1": _("Right area"),
    "training_top1": _("First right, on cases it learned"),
    "against_engine": _("Difference from Triagem"),
    "coverage_at_90": _("Coverage at a precision of 0.9"),
    "calibration_error": _("Calibration error"),
    "confidence": _("Confidence"),
    "coverage": _("Coverage"),
    "rare_bonus": _("Extra favour for rare subjects (0 is the engine's own)"),
    "k": _("Suggestions read"),
    "fold": _("Fold"),
    "seconds": _("Seconds"),
    "terms": _("Terms"),
}


def available(evaluation: Evaluation) -> dict[str, Any]:
    """The titles of the tables that it has, by name."""
    has = evaluation.results | {"confusion": not evaluation.is_comparison}
    return {name: title for name, title in TITLES.items() if has.get(name)}


def sheet(evaluation: Evaluation, name: str, table: Table) -> list[list[Any]]:
    """The headings, then the rows."""
    rows = [dict(_cells(row, table)) for row in _rows(evaluation, name, table)]
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def _rows(evaluation: Evaluation, name: str, table: Table) -> list[Row]:
    if name == "terms":
        return [{"code": code, "terms": ", ".join(terms)} for code, terms in evaluation.results[name].items()]
    if name == "confusion":
        return [
            {"level": level, "recorded": pair.recorded, "taken_for": pair.suggested, "cases": pair.cases}
            for level in Level
            for pair in confusion.pairs(evaluation, level, table.subjects)
        ]
    # PostgreSQL keeps no order among an object's keys.
    order = [
        "system",
        "group",
        "level",
        "root_given",
        "code",
        "fold",
        "k",
        "rare_bonus",
        "confidence",
        *_COLUMNS,
    ]
    order += [f"{average}_{measure}" for average in _AVERAGES for measure in _MEASURES]
    return [{key: row[key] for key in (*order, "by") if key in row} for row in evaluation.results[name]]


def _cells(row: Row, table: Table) -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if key == "by":
            continue
        average, _sign, measure = key.partition("_")
        heading = str(_COLUMNS.get(key) or f"{_MEASURES[measure]} ({_AVERAGES[average]})")
        if isinstance(value, dict) or (value is None and key in _MEASURES):
            ends = {"value": "%s", "low": gettext("%s: from"), "high": gettext("%s: to")}
            yield from ((pattern % heading, value and value[end]) for end, pattern in ends.items())
        elif key in ("code", "recorded", "taken_for"):
            yield gettext("%s: code") % heading, value
            yield (
                heading,
                " › ".join(table.subjects[step].name for step in value and table.subjects.path(value)),
            )
        else:
            yield heading, _plain(row, key, table)


def _plain(row: Row, key: str, table: Table) -> Any:
    match key:
        case "system":
            return str(wording.SYSTEMS[row[key]])
        case "group":
            return wording.group_name(row, table)
        case "level":
            return str(wording.LEVELS[row[key]])
        case "root_given":
            return gettext("Yes") if row[key] else gettext("No")
    return row[key]


def as_csv(evaluation: Evaluation, name: str, table: Table) -> bytes:
    """Decimals are written as the language writes them, or a spreadsheet would read 0.532 as 532."""
    headings, *rows = sheet(evaluation, name, table)
    local = ([number_format(cell) if isinstance(cell, float) else cell for cell in row] for row in rows)
    return b"".join(write_table(Format.CSV, headings, local))


def as_xlsx(evaluation: Evaluation, table: Table) -> bytes:
    """A sheet for each table. Unlike those of an export, its figures are numbers."""
    from openpyxl import Workbook  # slow to import
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    workbook, file = Workbook(write_only=True), io.BytesIO()
    for name, title in available(evaluation).items():
        page, rows = workbook.create_sheet(str(title)), sheet(evaluation, name, table)
        page.freeze_panes = "A2"
        for index, column in enumerate(zip(*rows, strict=True), 1):
            page.column_dimensions[get_column_letter(index)].width = min(
                max(map(len, map(str, column))) + 2, 70
            )
        for row in rows:
            cells = [WriteOnlyCell(page, escape(cell) if isinstance(cell, str) else cell) for cell in row]
            for cell in cells:
                cell.data_type = "s" if isinstance(cell.value, str) else "n"
            page.append(cells)
    workbook.save(file)
    return file.getvalue()
