"""Read text that arrives in a table row or is pasted."""

import re

from classifier.reading import limits
from classifier.reading.document import Document, Format
from classifier.reading.reasons import Reason, Unreadable

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\r\u200b-\u200f\ufeff\ufffe\ud800-\udfff]")


def read_text(text: str) -> Document:
    """Return the petition in a text. Raise Unreadable if there is none."""
    if len(text) > limits.MAX_TEXT_CHARACTERS:
        raise Unreadable(Reason.TOO_MUCH_TEXT)
    if not (clean := _INVISIBLE.sub("", text).strip()):
        raise Unreadable(Reason.BLANK if text else Reason.EMPTY)
    return Document(clean, Format.TEXT)
