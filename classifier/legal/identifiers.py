"""Finds the numbers and addresses that identify a person or a case."""

import re
from collections.abc import Iterator

from classifier.legal.folding import words_of
from classifier.legal.keywords import Keywords
from classifier.legal.layout import Repaired
from classifier.legal.rewriting import Edit
from classifier.legal.statutes import NUMBER_SIGN

_LONG_NUMBER = re.compile(r"0[0./-]{5,}+(?:(?<=[./-])\s?0[0./-]*+)?")
_SHAPES = {
    "": r"\d\d?[./-]\d\d?[./-]\d{2,4}(?:-\d\d?[./]\d\d?[./]\d{2,4})?|(?:19|20)\d\d[/-](?:19|20)\d\d"  # dates
    r"|\d{4}-\d\d-\d\d|\d\d?\.?\d{3}(?:-\d\d?)?/\d\d(?:\d\d)?",  # and statutes
    "[PROCESSO]": r"\d{1,7}-?\d\d\.\d{4}\.\d\.?\d\d\.\d{4}|\d{20}",
    "[CNPJ]": r"\d\d\.?\d{3}\.?\d{3}/\d{4}-?\d\d",
    "[CPF]": r"\d{3}\.?\d{3}\.?\d{3}[-/]\d\d",
    "[CEP]": r"\d\d\.?\d{3}-\d{3}",
    "[TELEFONE]": r"(?:\d\d-)?(?:9\.?)?\d{4}-\d{4}",
}
_SHAPE = re.compile("|".join(f"({shape})" for shape in _SHAPES.values()))
_PLACEHOLDERS = list(_SHAPES)
_FEWEST_DIGITS = 8
_AREA_CODE = re.compile(r"(?:\+55 ?)?(?:\(0?\d\d\) ?|\b\d\d )(?:9 )?$")
_MONEY = re.compile(r"\$\s{0,3}$")

_LABELS = {
    "[CPF]": ["cpf", "cic"],
    "[CNPJ]": ["cnpj", "cgc"],
    "[RG]": ["rg", "r g", "identidade", "registro geral"],
    "[OAB]": ["oab"],
    "[CEP]": ["cep"],
    "[TELEFONE]": ["telefone", "telefones", "tel", "fone", "celular", "cel", "whatsapp", "fax"],
    "[PROCESSO]": ["processo", "proc", "autos", "inquerito"],
    "[NÚMERO]": words_of(
        "pis pasep nit nis nb beneficio ctps serie cnh passaporte matricula conta agencia renavam crm cartao"
    ),
}
_PLACEHOLDER_OF = {label: placeholder for placeholder, labels in _LABELS.items() for label in labels}
# What follows a label: "/MF sob o nº 111.222.333-44", "/SP 123.456", ": (11) 3222-1000".
_LABELLED_NUMBER = re.compile(
    r"(?:[\s.:/,()-]{0,4}(?:sob(?: o)?|mf|ssp|corrente|poupanca|policial|pasep|(?!de|em|n[ao]|ha)[a-z]{2})"
    r"(?![a-z])){0,3}"
    rf"[\s.:/(-]{{0,6}}{NUMBER_SIGN}[:\s]{{0,3}}"
    r"(?P<number>(?:\+55 ?)?(?:\(0?\d\d\) ?)?\d(?:[./-]?\d| (?=\d{3})){2,30}(?:-?[a-z](?![a-z]))?)(?![,/]?\d)"
)
_STREETS = words_of("rua r avenida av travessa alameda praca rodovia estrada largo viela beco quadra")
_KEYWORDS = Keywords([*_PLACEHOLDER_OF, *_STREETS, "placa", "placas", "chassi"])
_PROPER = r"(?:[A-Z][A-Za-z']{0,20}+(?:(?<![a-z]{4})\.(?= [A-Z]))?|\d{1,4}º?(?![\d.]))"
_PROPER_NAME = rf"(?:d[aeo]s?\s)?{_PROPER}(?:\s{{1,2}}(?:d[aeo]s?\s{{1,2}})?(?!CEP){_PROPER}){{0,6}}"
# What follows "Rua": its name, then a number, a flat and a neighbourhood, each if there is one.
_ADDRESS = re.compile(
    rf"\.?\s{{1,3}}{_PROPER_NAME}(?:[\s,-]{{1,4}}(?:(?i:{NUMBER_SIGN})\d{{1,2}}\.?\d{{0,3}}(?:-?[A-Z]\b)?"
    rf"(?![\d-])|(?i:s/n\.?º?)))?"
    r"(?:[\s,-]{1,4}(?i:apartamento|apto?|ap|bloco|bl|casa|sala|conjunto|conj|cj|lote|lt|quadra|qd|km)"
    rf"\.?\s{{1,2}}(?i:{NUMBER_SIGN})(?:\d[\d/]{{0,8}}[A-Z]?|[A-Z])\b){{0,4}}"
    rf"(?:[\s,-]{{1,4}}(?:no )?(?:[Bb]airro:?|BAIRRO:?|Jardim|Jd\.|Vila|Parque|Setor)\s{_PROPER_NAME})?"
)
_VEHICLE = re.compile(
    rf"[\s:]{{1,3}}{NUMBER_SIGN}(?P<number>[a-z]{{3}}[ -]?\d[a-z\d]\d\d|(?=[a-z]{{0,9}}\d)[a-z\d]{{17}})\b"
)
_PLATE = re.compile(r"AAA(?<![Aa-z0]AAA)-?0[A0]00\b")
_NOT_PLATES = ("CPC", "CPP", "CLT", "CDC", "CCB", "NBR", "ISO", "CCT", "ACT", "CID", "LEI", "ADI")
_DOMAIN = re.compile(r"@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}")
_MAILBOX = re.compile(r"[\w.+-]{0,64}")


def identifiers(text: Repaired) -> list[Edit]:
    """Each identifier of `text` with its placeholder. They may overlap; the likelier reading comes first."""
    return [*_emails(text), *_labelled(text), *_by_shape(text), *_plates(text)]


def _emails(text: Repaired) -> Iterator[Edit]:
    for domain in _DOMAIN.finditer(text.text):
        at = domain.start()
        mailbox = _MAILBOX.match(text.text[max(at - 64, 0) : at][::-1])
        yield at - (mailbox.end() if mailbox else 0), domain.end(), "[E-MAIL]"


def _labelled(text: Repaired) -> Iterator[Edit]:
    for start, label in text.hits(_KEYWORDS):
        end = start + len(label)
        if label in _PLACEHOLDER_OF:
            match = _LABELLED_NUMBER.match(text.lower, end)
            if match and not re.fullmatch(r"\d\d?/\d\d?/\d+", match["number"]):
                yield *match.span("number"), _PLACEHOLDER_OF[label]
        elif label in _STREETS:
            is_street = label != "r" or text.plain.startswith("R. ", start)
            if is_street and (match := _ADDRESS.match(text.plain, end)) and _is_address(text, start, match):
                yield start, match.end(), "[ENDEREÇO]"
        elif match := _VEHICLE.match(text.lower, end):
            yield *match.span("number"), "[NÚMERO]" if label == "chassi" else "[PLACA]"


def _is_address(text: Repaired, start: int, match: re.Match[str]) -> bool:
    """In capitals, "RODOVIA PEDAGIADA" and "R. SENTENÇA" look like streets; a street has a number."""
    if match[0].startswith(".") and match.start() - start > len("av"):  # a sentence that ends in "rua."
        return False
    shouted = text.plain[start : match.end()].isupper() or text.words.startswith("r ", start)
    return not shouted or any(map(str.isdecimal, match[0]))


def _by_shape(text: Repaired) -> Iterator[Edit]:
    plain = text.plain
    for match in _LONG_NUMBER.finditer(text.shape):
        start, end = match.start(), match.start() + len(match[0].rstrip("./-"))
        if match[0].count("0") < _FEWEST_DIGITS or _MONEY.search(plain, max(start - 4, 0), start):
            continue
        shape = _SHAPE.fullmatch("".join(plain[start:end].split()))
        placeholder = _PLACEHOLDERS[shape.lastindex - 1] if shape and shape.lastindex else "[NÚMERO]"
        area = _AREA_CODE.search(plain, max(start - 12, 0), start)
        if area and (placeholder == "[TELEFONE]" or "(" in area[0]):
            yield area.start(), end, "[TELEFONE]"
        elif placeholder:
            yield start, end, placeholder


def _plates(text: Repaired) -> Iterator[Edit]:
    for match in _PLATE.finditer(text.shape):
        if not text.plain.startswith(_NOT_PLATES, match.start()):
            yield *match.span(), "[PLACA]"
