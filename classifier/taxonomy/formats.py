"""Read a subject table in any form that the CNJ, or a spreadsheet after it, gives it."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path

from classifier.tabular.cells import heading_key, is_missing, parse_code, parse_date, parse_flag
from classifier.tabular.grid import Row
from classifier.tabular.problems import Problem, TableError
from classifier.tabular.reading import Table
from classifier.tabular.source import Format, format_of, read_whole
from classifier.taxonomy import sgt
from classifier.taxonomy.dating import date_by_codes
from classifier.taxonomy.table import SubjectRow, SubjectTable, refuse_cycles
from classifier.taxonomy.tree import Branch

MAX_SUBJECTS = 200_000
_SHORT_LIST = 500

# A branch is ruled out only when every one of its first-instance courts says no.
_COURTS = {
    Branch.STATE: ("state", "state_small_claims", "state_treasury"),
    Branch.FEDERAL: ("federal", "federal_small_claims"),
    Branch.LABOUR: ("labour",),
}
_HEADINGS = {
    "code": "code, codigo, cod, cod item, cod assunto, codigo assunto, subject code",
    "parent": "parent code, parent, pai, cod pai, codigo pai, cod item pai, assunto pai, cod assunto pai",
    "name": "name, nome, descricao, assunto, nome assunto",
    "status": "active, ativo, situacao, status",
    "glossary": "glossary, glossario, descricao glossario",
    "norm": "norm, norma, dispositivo legal",
    "article": "article, artigo",
    "sealed": "sealed, sigiloso",
    "kind": "tipo item",
    "version": "data versao",
    "published": "data publicacao, data inclusao",
    "changed": "data alteracao",
    "retired": "data inativacao",
    "revived": "data reativacao",
    # Only the API's names: other sources leave the ordinary state courts out.
    "state": "justica estadual 1grau",
    "state_small_claims": "justica estadual juizado especial",
    "state_treasury": "justica estadual juizado especial fazenda publica",
    "federal": "federal 1grau, justica federal 1grau",
    "federal_small_claims": "federal juizado, justica federal juizado especial",
    "labour": "trabalho 1grau, justica trabalho 1grau",
}
_FIELDS = {heading_key(heading): field for field, names in _HEADINGS.items() for heading in names.split(",")}
_STATUS = {"A": True, "ATIVO": True, "ACTIVE": True, "I": False, "INATIVO": False, "INACTIVE": False}
_DATES = ("version", "published", "changed", "retired", "revived")


def read_table(path: Path, *, as_of: date | None = None) -> SubjectTable:
    """Read the whole file or raise TableError. Give `as_of` when the date is known, as for a download."""
    try:
        if format_of(path) is Format.HTML:
            page = read_whole(path)
            return _collect(sgt.export_rows(page), as_of or sgt.stated_date(page))
        table = Table(path, lambda heading: heading_key(heading) in _FIELDS)
    except TableError as error:
        if error.problem is Problem.NOT_A_TABLE:
            raise TableError(Problem.NOT_A_SUBJECT_TABLE) from error
        raise
    fields = {_FIELDS.get(heading_key(column)) for column in table.columns}
    indented = any(heading_key(column).startswith("assuntosprocessuais") for column in table.columns)
    if not {"code", "parent"} <= fields or not (indented or "name" in fields):
        raise TableError(Problem.NOT_A_SUBJECT_TABLE, value=", ".join(table.columns))
    return _collect(map(_with_indented_name, table) if indented else table, as_of)


def _with_indented_name(row: Row) -> Row:
    """An export saved again by a spreadsheet has the name in one of the columns before the code."""
    names: list[str] = []
    for column, cell in row.cells.items():
        if _FIELDS.get(heading_key(column)) == "code":
            # Rows without a code are the legend, or what is left of a table inside a glossary.
            return row._replace(cells=row.cells | {"nome": " ".join(names)} if cell.strip() else {})
        names.append(cell)
    return row


class _Cells:
    """A row's cells by meaning."""

    def __init__(self, row: Row) -> None:
        self._row = row
        self._columns = {_FIELDS.get(heading_key(column)): column for column in reversed(row.cells)}

    def raw(self, field: str) -> str:
        cell = self._row.cells[self._columns[field]] if field in self._columns else ""
        return "" if is_missing(cell) else cell.strip()

    def text(self, field: str) -> str | None:
        return sgt.plain_text(self.raw(field)) or None

    def code(self, field: str) -> str:
        if (code := parse_code(self.raw(field))) is None:
            raise self.error(Problem.BAD_CODE, field)
        return code

    def flag(self, field: str) -> bool | None:
        cell = self.raw(field)
        try:
            return _STATUS[cell.upper()] if cell.upper() in _STATUS else parse_flag(cell)
        except ValueError:
            raise self.error(Problem.BAD_FLAG, field) from None

    def day(self, field: str) -> date | None:
        day = (parse_date(cell) or parse_date(cell, month_first=True)) if (cell := self.raw(field)) else None
        # A mistyped year must not make every later table look old.
        return day if day and day <= date.today() else None

    def error(self, problem: Problem, field: str) -> TableError:
        return TableError(problem, self._row.line, self._columns.get(field, ""), self.raw(field))


def _collect(rows: Iterable[Row], stated: date | None) -> SubjectTable:
    subjects: dict[str, SubjectRow] = {}
    days: dict[str, set[date]] = {field: set() for field in _DATES}
    for row in rows:
        if row.error:
            raise row.error
        cells = _Cells(row)
        if _is_note(row) or cells.raw("kind").upper() not in ("", "A"):
            continue
        subject = _subject(cells)
        if subjects.setdefault(subject.code, subject) != subject:
            raise cells.error(Problem.DUPLICATE_CODE, "code")
        if len(subjects) > MAX_SUBJECTS:
            raise TableError(Problem.TOO_MANY_ROWS, row.line, value=MAX_SUBJECTS)
        for field, seen in days.items():
            seen.update(filter(None, [cells.day(field)]))
    if not subjects:
        raise TableError(Problem.NOT_A_SUBJECT_TABLE)
    refuse_cycles({code: subject.parent for code, subject in subjects.items()})
    if stated:
        return SubjectTable(subjects, stated)
    dates = set[date]().union(*days.values())
    if not dates and len(subjects) < _SHORT_LIST and any(row.active is not None for row in subjects.values()):
        return SubjectTable(subjects)
    return SubjectTable(subjects, max([date_by_codes(subjects), *dates]), estimated=not days["version"])


def _is_note(row: Row) -> bool:
    """A source or a total under the table."""
    cells = [cell.strip() for cell in row.cells.values() if cell.strip()]
    return (
        not cells or (len(cells) == 1 and not parse_code(cells[0])) or cells[0].lower() in ("total", "total:")
    )


def _subject(cells: _Cells) -> SubjectRow:
    code = cells.code("code")
    parent = cells.code("parent") if cells.raw("parent") else "0"
    if not (name := cells.text("name")):
        raise cells.error(Problem.NO_NAME, "code")
    active = cells.flag("status")
    if active is None and (retired := cells.day("retired")):
        active = retired <= (cells.day("revived") or date.min)
    answers = {branch: set(map(cells.flag, courts)) for branch, courts in _COURTS.items()}
    return SubjectRow(
        code=code,
        parent=None if parent == "0" else parent,
        name=name,
        active=active,
        glossary=cells.text("glossary"),
        norm=cells.text("norm"),
        article=cells.text("article"),
        sealed=cells.flag("sealed"),
        used_in={branch: True in said for branch, said in answers.items() if True in said or said == {False}},
    )
