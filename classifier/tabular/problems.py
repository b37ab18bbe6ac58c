"""Why a table, or one of its rows, was refused."""

from enum import StrEnum


class Problem(StrEnum):
    # The file.
    INACCESSIBLE = "inaccessible"
    EMPTY = "empty"
    NOT_A_TABLE = "not_a_table"
    UNSUPPORTED_SPREADSHEET = "unsupported_spreadsheet"
    """XLS, ODS, an HTML table or a workbook with a password: it has to be saved as XLSX or CSV."""
    DAMAGED = "damaged"
    TOO_LARGE = "too_large"
    """`value` is the limit in bytes."""
    TOO_MANY_ROWS = "too_many_rows"
    """`value` is the limit."""
    ROW_TOO_LONG = "row_too_long"
    """`value` is the limit in characters."""

    # One row.
    BAD_ENCODING = "bad_encoding"
    BAD_JSON = "bad_json"
    BAD_QUOTES = "bad_quotes"
    EXTRA_CELLS = "extra_cells"
    """More cells than the header has, as when a separator inside a text is not quoted."""
    CUT_SHORT = "cut_short"
    """The file ends in the middle of this row."""

    # A court's history.
    NO_TEXT_COLUMN = "no_text_column"
    """No column holds the text or a file name. `value` lists the columns."""
    UNKNOWN_COLUMN = "unknown_column"
    NO_TEXT = "no_text"
    ROUNDED_ID = "rounded_id"
    """A spreadsheet turned a long id into something like 1,23457E+19."""
    UNKNOWN_SUBJECT = "unknown_subject"
    CONFLICTING_SUBJECT = "conflicting_subject"
    """The row's code and its name are those of different subjects."""
    BAD_BRANCH = "bad_branch"
    BAD_SEALED = "bad_sealed"
    BAD_DATE = "bad_date"
    AMBIGUOUS_DATE = "ambiguous_date"
    """Day and month could be either way round, and the column has dates of both kinds."""

    # A subject table.
    NOT_A_SUBJECT_TABLE = "not_a_subject_table"
    BAD_CODE = "bad_code"
    NO_NAME = "no_name"
    BAD_FLAG = "bad_flag"
    DUPLICATE_CODE = "duplicate_code"
    CYCLE = "cycle"
    TOO_DEEP = "too_deep"
    BAD_ADDRESS = "bad_address"
    DOWNLOAD_FAILED = "download_failed"
    DOWNLOAD_TIMED_OUT = "download_timed_out"


class TableError(Exception):
    """A problem and where it is. `value` is the offending cell, cut to a length fit for a message."""

    def __init__(
        self, problem: Problem, line: int | None = None, column: str = "", value: object = ""
    ) -> None:
        self.problem = problem
        self.line = line
        self.column = column
        self.value = str(value)[:200]
        super().__init__(problem, line, column, self.value)

    @property
    def details(self) -> dict[str, str | int]:
        """Those of `line`, `column` and `value` that are known."""
        details = {"line": self.line or "", "column": self.column, "value": self.value}
        return {name: detail for name, detail in details.items() if detail}

    def __str__(self) -> str:
        where = ", ".join(f"{name} {detail!r}" for name, detail in self.details.items())
        return f"{self.problem}: {where}" if where else str(self.problem)
