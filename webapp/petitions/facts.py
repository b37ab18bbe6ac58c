"""Sets on a petition what its name, number and cover say."""

import unicodedata

from django.utils.translation import gettext as _

from classifier import case_number
from classifier.reading.document import Document
from webapp.errors import Refused
from webapp.petitions.models import Petition


def displayable(name: str) -> str:
    """A name that every database stores and no page or header trips on."""
    composed = unicodedata.normalize("NFC", name)
    return "".join(filter(str.isprintable, " ".join(composed.split())))[-255:] or "?"


def typed_number(text: str) -> str:
    try:
        return case_number.parse(text) if text.strip() else ""
    except ValueError as error:
        raise Refused(
            _("“%(number)s” is not a valid case number. Check its 20 digits: NNNNNNN-DD.AAAA.J.TR.OOOO.")
            % {"number": displayable(text)[:40]}
        ) from error


def with_number(petition: Petition, number: str) -> Petition:
    petition.case_number = number
    if number:
        petition.branch = case_number.branch_of(number) or petition.branch
    return petition


def with_document(petition: Petition, document: Document) -> Petition:
    cover = document.cover
    petition.format, petition.pages, petition.ocr_pages = document.format, document.pages, document.ocr_pages
    petition.looks_like = document.looks_like or ""
    petition.procedural_class = cover.procedural_class[:200]
    petition.declared = list(cover.subjects)
    petition.marked_sealed |= bool(cover.sealed)
    return with_number(petition, petition.case_number or cover.case_number)
