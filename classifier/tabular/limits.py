"""The stated limits on one table, each set above what courts really send."""

MAX_ROWS = 5_000_000
MAX_EXPANDED_BYTES = 50 * 2**30
"""Of a file once gunzipped, or of a workbook once unzipped."""
MAX_RATIO = 200
"""How many times its own size a file may expand to, once that is more than `ALWAYS_EXPANDS_BYTES`."""
ALWAYS_EXPANDS_BYTES = 2**30
MAX_ROW_CHARACTERS = 20_000_000
MAX_WHOLE_BYTES = 256 * 2**20
"""Of what has to be parsed in one piece: a JSON array, a CNJ export, a workbook's styles."""
MAX_TITLE_ROWS = 50
"""Rows with content above the header."""


def most_expanded(size: int) -> int:
    """How many bytes a file of this size may expand to."""
    return min(MAX_EXPANDED_BYTES, max(ALWAYS_EXPANDS_BYTES, MAX_RATIO * size))
