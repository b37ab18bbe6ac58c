"""The stated limits on one table, each set above what courts really send."""

MAX_ROWS = 5_000_000
MAX_EXPANDED_BYTES = 50 * 2**30
"""Of a file once gunzipped, or of a workbook once unzipped."""
MAX_ROW_CHARACTERS = 20_000_000
MAX_WHOLE_BYTES = 256 * 2**20
"""Of what has to be parsed in one piece: a JSON array, a CNJ export, a workbook's styles."""
MAX_TITLE_ROWS = 50
"""Rows with content above the header."""
