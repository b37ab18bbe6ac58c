"""What the writers do to keep a cell intact in a spreadsheet, and how the readers undo it."""

import re

_AT_RISK = re.compile(
    r"""'*(?: \s*[=+\-@] | [\t\r]      # would run as a formula
            | 0\d+\Z | \d{12,}\Z       # would lose its leading zeros or its last digits
            | \d+[eE]\d+\Z )           # would be read as a power of ten
    """,
    re.VERBOSE,
)
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_CONTINUATION = re.compile(r"(.+) \(continuação \d+\)")
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff]|FFF[EF])_")
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def guard(cell: str) -> str:
    """Put an apostrophe before a CSV cell that a spreadsheet would not keep as text."""
    return f"'{cell}" if _AT_RISK.match(cell) else cell


def unguard(cell: str) -> str:
    """Undo `guard`, and the `="0012"` that other systems write for the same purpose."""
    if cell.startswith("'") and _AT_RISK.match(cell):
        return cell[1:]
    if cell.startswith("=") and (match := _TEXT_FORMULA.fullmatch(cell)):
        return match[1]
    return cell


def escape(cell: str) -> str:
    """Spell the characters that XML cannot hold as XLSX does."""
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", cell)


def unescape(cell: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), cell)


def continuation(column: str, number: int) -> str:
    """The heading of a column that holds what did not fit in an XLSX cell of `column`."""
    return f"{column} (continuação {number})"


def continued(heading: str) -> str | None:
    """The column that `heading` continues, if it is a continuation."""
    match = _CONTINUATION.fullmatch(heading)
    return match[1] if match else None
