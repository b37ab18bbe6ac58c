"""Find the optional outside tools, without loading them."""

import os
import shutil
import sys
from pathlib import Path

from classifier.reading.reasons import Reason

OCR_LANGUAGE = "por"
_TESSDATA_FOLDERS = (
    f"{sys.prefix}/share/tessdata",
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract-ocr/4.00/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
)


def tessdata() -> Path | None:
    """Return the folder with Tesseract's Portuguese data. If set, only `TESSDATA_PREFIX` is tried."""
    chosen = os.environ.get("TESSDATA_PREFIX")
    folders = map(Path, [chosen] if chosen else _TESSDATA_FOLDERS)
    return next((folder for folder in folders if (folder / f"{OCR_LANGUAGE}.traineddata").is_file()), None)


def doc_converters() -> list[Path]:
    """Return the installed programs that read legacy DOC files, fastest first."""
    return [Path(program) for program in map(shutil.which, ("antiword", "soffice")) if program]


def missing_tools() -> set[Reason]:
    """Return the reasons for which files would be refused now, and read once a tool is installed."""
    found = {Reason.OCR_NOT_INSTALLED: tessdata(), Reason.DOC_CONVERTER_NOT_INSTALLED: doc_converters()}
    return {reason for reason, tool in found.items() if not tool}
