"""What `triagem evaluate` and `triagem compare` share."""

import time
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from webapp.charts import number, share
from webapp.commands import TriagemCommand
from webapp.errors import Refused
from webapp.evaluation import documents, selectors, services, sheets, wording
from webapp.evaluation.models import Evaluation
from webapp.subjects.table import current_table

_SECONDS_BETWEEN_LINES = 10
_WIDEST_NAME = 44


class MeasuringCommand(TriagemCommand):
    _next_line = 0.0

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print every result, as one JSON object")
        parser.add_argument("--report", type=Path, metavar="FILE", help="write a .html, .xlsx or .csv report")
        parser.add_argument("--table", choices=sheets.TITLES, metavar="NAME", help="which table a .csv holds")
        parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")

    def check_files(self, options: dict[str, Any]) -> None:
        """Before the work, which may take minutes."""
        extension = _extension(options["report"]) if options["report"] else "html"
        documents.check_extension(extension)
        if options["table"] and extension != "csv":
            raise Refused(_("--table is for a .csv report."))
        for file in filter(None, (options["report"], options.get("card"))):
            if file.exists() and not options["overwrite"]:
                raise Refused(_("The file exists. Add --overwrite to replace it."))
            if not file.parent.is_dir():
                raise Refused(_("There is no folder %s.") % file.parent)

    def measure(self, **asked: Any) -> Evaluation:
        self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
        return services.run_here(services.request_evaluation(in_background=False, **asked), self._progress)

    def show(self, evaluation: Evaluation, options: dict[str, Any]) -> None:
        if evaluation.state != Evaluation.State.FINISHED:
            raise Refused(evaluation.error or _("This evaluation has not finished."))
        if options["json"]:
            self.write_json(evaluation.as_json(with_results=True))
        else:
            self.stdout.write("\n".join(_lines(evaluation)))
        if file := options["report"]:
            self.save(file, documents.report(evaluation, _extension(file), options["table"] or ""))

    def save(self, file: Path, document: documents.Document) -> None:
        try:
            file.write_bytes(document.content)
        except OSError as error:
            raise Refused(f"{file}: {error.strerror}") from error

    def _progress(self, evaluation: Evaluation) -> None:
        if time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            step, steps = evaluation.progress["step"], evaluation.progress["steps"]
            self.stderr.write(f"{evaluation.stage}: {step}" + (f"/{steps}" if steps else ""), str)


def _extension(file: Path) -> str:
    return file.suffix.lower().removeprefix(".")


def _lines(evaluation: Evaluation) -> Iterator[str]:
    yield f"{_('Evaluation')} #{evaluation.pk}: {evaluation.title}\n"
    yield from filter(None, [*wording.findings(evaluation), wording.caution(evaluation)])
    if evaluation.is_comparison:
        systems = evaluation.results["systems"]
        yield from _table({_("Method"): [(wording.SYSTEMS[row["system"]], row) for row in systems]})
    else:
        table = current_table()

        def levels(given: bool) -> list[tuple[Any, selectors.Row]]:
            rows = selectors.scores(evaluation, by="all", root_given=given)
            return [(wording.LEVELS[row["level"]], row) for row in rows]

        groups = {
            title: [(wording.group_name(row, table), row) for row in selectors.scores(evaluation, by=by)]
            for by, title in (("branch", _("By branch")), ("root", _("By area")))
        }
        yield from _table(
            {_("By level"): levels(False), _("With the area given"): levels(True)[1:], **groups}
        )
    yield ""
    yield from wording.method(evaluation)


def _table(sections: dict[str, list[tuple[Any, selectors.Row]]]) -> Iterator[str]:
    measures = {
        "top3": "Top-3",
        "micro_f1": "F1 micro",
        "macro_f1": "F1 macro",
        "weighted_f1": _("F1 weighted"),
    }

    def line(name: object, cases: str, first: str, *rest: str) -> str:
        figures = "".join(
            f"{cell:>{len(title) + 3}}" for cell, title in zip(rest, measures.values(), strict=True)
        )
        return f"{name!s:{_WIDEST_NAME}.{_WIDEST_NAME}}{cases:>7}{first:>23}{figures}"

    for title, rows in sections.items():
        yield ""
        yield line(title, _("Cases"), _("Top-1 (interval)"), *measures.values())
        for name, row in rows:
            value, low, high = (share(row["top1"][end], 1) for end in ("value", "low", "high"))
            first = value + (f" ({low}–{high})" if low != high else "").ljust(15)
            yield line(
                f"  {name}", number(row["cases"]), first, *(share(row[one]["value"], 1) for one in measures)
            )
