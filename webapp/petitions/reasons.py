"""Why a petition failed or waits, in plain words."""

from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext_lazy as _

from classifier.reading import limits
from classifier.reading.reasons import Reason

CANCELLED = "cancelled"
GAVE_UP = "gave_up"

WORDING = {
    Reason.EMPTY: _("The file is empty. Save or download it again, and send it once more."),
    Reason.BLANK: _("The file opens, but has no legible text: its pages seem to be blank."),
    Reason.NO_PETITION: _("The file has only a cover or a receipt, without the petition."),
    Reason.TRUNCATED: _("The file is incomplete, as after an interrupted download. Download it again."),
    Reason.DAMAGED: _("The file is damaged and does not open. Ask for another copy."),
    Reason.PASSWORD_PROTECTED: _("The file is protected by a password. Send a copy without the password."),
    Reason.UNSUPPORTED: _(
        "This kind of file is not supported. Send PDF, DOCX, DOC, ODT, RTF, HTML, text, TIFF, JPEG or PNG."
    ),
    Reason.TOO_LARGE: _("The file is larger than the limit of %(file)s."),
    Reason.EXPANDS_TOO_MUCH: _("The document's contents are larger than the limit of %(expanded)s."),
    Reason.TOO_MUCH_TEXT: _("The text is longer than the limit of %(characters)s million characters."),
    Reason.TOO_MANY_PAGES: _("The file has more than %(pages)s pages. Send only the petition."),
    Reason.TOO_MANY_SCANNED_PAGES: _(
        "The petition has more than %(scanned)s scanned pages. Send it without the exhibits."
    ),
    Reason.TOO_MANY_PIXELS: _(
        "The image has more than %(pixels)s megapixels. Scan it at a lower resolution."
    ),
    Reason.TIMED_OUT: _("Reading the file took too long and was stopped."),
    Reason.OUT_OF_MEMORY: _("Reading the file needed too much memory and was stopped."),
    Reason.CRASHED: _("Reading the file stopped unexpectedly. It may be damaged."),
    Reason.INACCESSIBLE: _("The file was not found, or may not be opened."),
    Reason.OCR_NOT_INSTALLED: _(
        "This is a scan, and text recognition (Tesseract, in Portuguese) is not installed. "
        "It will be read once an administrator installs it."
    ),
    Reason.DOC_CONVERTER_NOT_INSTALLED: _(
        "Old Word files (.doc) need a converter that is not installed. Save it as DOCX or PDF, and send that."
    ),
    CANCELLED: _("The batch was cancelled before this file's turn."),
    GAVE_UP: _("Processing was interrupted several times on this file. Try again, or tell an administrator."),
}


def explain(reason: str) -> str:
    return str(WORDING[reason]) % {
        "file": filesizeformat(limits.MAX_FILE_BYTES),
        "expanded": filesizeformat(limits.MAX_EXPANDED_BYTES),
        "characters": limits.MAX_TEXT_CHARACTERS // 10**6,
        "pages": limits.MAX_PAGES,
        "scanned": limits.MAX_OCR_PAGES,
        "pixels": limits.MAX_PIXELS // 10**6,
    }
