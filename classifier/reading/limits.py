"""The stated limits on one file, each set above what courts really send."""

MAX_FILE_BYTES = 1024 * 2**20
MAX_EXPANDED_BYTES = 128 * 2**20
"""The markup that gets parsed: an HTML or RTF file, or the text part of a DOCX or ODT once unzipped."""
MAX_TEXT_CHARACTERS = 5_000_000
MAX_PAGES = 20_000
MAX_OCR_PAGES = 200
"""Scanned pages of the petition itself. Exhibits are not read, so they do not count."""
MAX_PIXELS = 150_000_000
"""Of one image. An A3 sheet at 600 dpi has 70 million."""
MAX_SECONDS = 60.0
"""For a file, plus `MAX_SECONDS_PER_SCANNED_PAGE` for each page that needs OCR."""
MAX_SECONDS_PER_SCANNED_PAGE = 30.0
MAX_MEMORY_BYTES = 3 * 2**30
