"""Why a table, a row or a ZIP was refused, in plain words."""

from collections.abc import Mapping
from typing import Any

from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier import archives
from classifier.reading.limits import MAX_FILE_BYTES
from classifier.reading.reasons import Reason
from classifier.tabular.problems import Problem
from webapp.petitions import reasons

INTERRUPTED = "interrupted"

# Where the two kinds of problem have a code in common, one wording serves both.
WORDING: dict[str, Any] = {
    Problem.INACCESSIBLE: reasons.WORDING[Reason.INACCESSIBLE],
    Problem.EMPTY: reasons.WORDING[Reason.EMPTY],
    Problem.NOT_A_TABLE: _("This is not a table in CSV, XLSX or JSON Lines."),
    Problem.UNSUPPORTED_SPREADSHEET: _("Save this spreadsheet as XLSX or CSV, without a password."),
    Problem.DAMAGED: _("The file is damaged or incomplete."),
    Problem.TOO_LARGE: _("The file is larger than the limit of %(size)s."),
    Problem.TOO_MANY_ROWS: _("The table has more than %(value)s rows. Split it."),
    Problem.ROW_TOO_LONG: _("The row has more than %(value)s characters."),
    Problem.BAD_ENCODING: _(
        "The row's encoding is not that of the rest of the file. Save the file as UTF-8."
    ),
    Problem.BAD_JSON: _("This is not a valid JSON object."),
    Problem.BAD_QUOTES: _("A quotation mark is out of place or never closed."),
    Problem.EXTRA_CELLS: _(
        "The row has more cells than the header. A text with the separator in it needs quotes."
    ),
    Problem.CUT_SHORT: _("The file ends in the middle of this row."),
    Problem.NO_TEXT_COLUMN: _(
        "No column holds the petition's text or the name of its file. The columns are: %(value)s."
    ),
    Problem.UNKNOWN_COLUMN: _("The table has no such column."),
    Problem.NO_TEXT: _("The row has neither a text nor a file name."),
    Problem.ROUNDED_ID: _(
        "A spreadsheet rounded the id to “%(value)s”. Format the column as text and export it again."
    ),
    Problem.UNKNOWN_SUBJECT: _(
        "No subject fits “%(value)s”. Check it, or import the CNJ's whole table first."
    ),
    Problem.CONFLICTING_SUBJECT: _("The name “%(value)s” is not that of the row's subject code."),
    Problem.BAD_BRANCH: _("“%(value)s” is not a branch. Use estadual, federal or trabalho."),
    Problem.BAD_SEALED: _("“%(value)s” does not say whether the case is sealed. Use yes or no."),
    Problem.BAD_DATE: _("“%(value)s” is not a date. Write it as 03/02/2025."),
    Problem.AMBIGUOUS_DATE: _(
        "In “%(value)s”, day and month could be either way round. Write it as 2025-02-03."
    ),
    Problem.NOT_A_SUBJECT_TABLE: _(
        "This is not a subject table: it needs a code, a parent's code and a name."
    ),
    Problem.BAD_CODE: _("“%(value)s” is not a subject code."),
    Problem.NO_NAME: _("Subject %(value)s has no name."),
    Problem.BAD_FLAG: _("“%(value)s” is neither yes nor no."),
    Problem.DUPLICATE_CODE: _("Code %(value)s appears twice, with different contents."),
    Problem.CYCLE: _("These subjects would be their own ancestors: %(value)s."),
    Problem.TOO_DEEP: _("Subject %(value)s lies too many levels down."),
    Problem.BAD_ADDRESS: _("“%(value)s” is not a web address."),
    Problem.DOWNLOAD_FAILED: _(
        "The download from the CNJ failed (%(value)s). You can import a file instead."
    ),
    Problem.DOWNLOAD_TIMED_OUT: _("The CNJ took too long to answer. Try again, or import a file instead."),
    archives.Problem.NOT_AN_ARCHIVE: _("This is not a ZIP of documents."),
    archives.Problem.TOO_MANY_ENTRIES: _("There are more than %(entries)s files in it. Split it."),
    archives.Problem.EXPANDS_TOO_MUCH: _("The ZIP expands to more than the limit allows. Split it."),
    archives.Problem.PASSWORD_PROTECTED: reasons.WORDING[Reason.PASSWORD_PROTECTED],
    archives.Problem.UNSUPPORTED_COMPRESSION: _(
        "The ZIP uses an unusual compression. Make it again with the standard one."
    ),
    archives.Problem.NESTED_ARCHIVE: _("This is a ZIP inside another. Send it on its own."),
    archives.Problem.FILE_NOT_FOUND: _("No file named “%(value)s” was sent."),
    archives.Problem.AMBIGUOUS_FILE_NAME: _("Several files are named “%(value)s”. Give its folder too."),
    INTERRUPTED: reasons.WORDING[reasons.GAVE_UP],
}


def describe(problem: str, details: Mapping[str, Any]) -> str:
    """The problem, after the sheet, line and column at which it is."""
    value = str(details.get("value", ""))
    if problem in WORDING:
        size = filesizeformat(int(value) if value.isdecimal() else MAX_FILE_BYTES)
        sentence = str(WORDING[problem]) % {"value": value, "size": size, "entries": archives.MAX_ENTRIES}
    else:
        sentence = reasons.explain(problem)
    places = {"sheet": gettext("sheet “%s”"), "line": gettext("line %s"), "column": gettext("column “%s”")}
    where = ", ".join(wording % details[name] for name, wording in places.items() if name in details)
    return f"{where[0].upper()}{where[1:]}: {sentence}" if where else sentence
