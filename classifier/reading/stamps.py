"""Remove what PJe, e-SAJ, eproc and Projudi print on every page, and keep what it says.

Petitions cite stamps ("Num. 123 - Pág. 4") and discuss digital signatures, so a pattern matches either
whole lines or a complete stamp, never a fragment inside a sentence.
"""

import re
from dataclasses import dataclass

from classifier import case_number
from classifier.reading.characters import matchable


@dataclass(frozen=True, slots=True)
class Stamp:
    case_number: str = ""
    document: str = ""
    """Which of the case's documents the page belongs to."""
    page: int | None = None
    """The page's number within that document."""
    firm: bool = False
    """Whether a change of `document` surely means a new one. e-SAJ's check code only suggests it."""
    names_petition: bool = False


def _compile(pattern: str) -> re.Pattern[str]:
    """Let each space also be a line break or be missing, as it is after wrapping or OCR."""
    return re.compile(pattern.replace(" ", r"\s{0,3}").replace("~", " "), re.DOTALL)


_DATE = r"\d\d[/.]\d\d[/.]\d{2,4}"
_WHEN = rf"{_DATE},? (?:as|-)? \d\d?[:h.]\d\d(?:[:.]\d\d)?"
_SIGNED = r"assinado (?:eletronicamente|digitalmente|de forma digital)"
_PJE = r"(?:num|id)[.,:]? (\w{4,12}) - pag(?:ina|[.,])? (\d{1,5})"
_PJE_LABOUR = rf"{_WHEN} - ([0-9a-f]{{7}})\b"
_EPROC = r"evento (\d{1,5}) [,.-] ([\w/]{2,24}) [,.-] pagina (\d{1,5})"
_PROJUDI = r"projudi - processo"
_FILED = rf"{_DATE}:[^\n]{{0,160}}?(?:\n[^\n]{{0,80}}?)?\barq(?:uivo)?[:.][^\n]{{0,120}}"
_CHECK_CODE = (
    r"(?:para conferir o original|se impresso,? para conferencia),? acesse.{0,260}?codigo:? (\w{3,12})"
)
_LAW = r"(?:,? (?:conforme|nos termos|na forma).{0,70}?11\.419(?:/\d{2,4})?)?"
_PAGE_OF = r"pag(?:ina|\.) \d{1,4} (?:de|/) \d{1,4}"
_ADDRESS = r"https?:\S{1,200}"

_LINES = (
    rf"(?:(?:este )?documento (?:eletronico |foi )?)?{_SIGNED} por"
    rf"(?:[^\n]{{0,160}}?\n?[^\n]{{0,40}}?{_WHEN}(?: - [0-9a-f]{{7}}\b)?{_LAW}"
    rf"|:[^\n]{{0,70}}?(?:{_DATE}|(?=~?\n)))",
    rf"documento (?:eletronico )?{_SIGNED} por.{{0,200}}?11\.419(?:/\d{{2,4}}|,? de 19 de dezembro de 2006)?",
    rf"(?:documento )?{_SIGNED} por[^\n]{{0,70}}?(?:em|-) {_DATE}",
    _PJE,
    r"numero do documento:? \d{15,40}",
    rf"este documento foi gerado pelo usuario[^\n]{{0,60}}?{_WHEN}",
    rf"(?:processo:? (?:n[oº°.]{{0,2}} )?\d[\d.~-]{{18,28}}(?:/\w\w)? [,.-] )?{_EPROC}",
    rf"{_PROJUDI}[^\n]{{0,220}}(?:\n[^\n]{{0,60}}(?=\n{_DATE}:))?",
    _FILED,
    rf"documento {_SIGNED},? (?:conforme|nos termos).{{0,130}}?(?:projudi[^\n]{{0,24}}"
    r"|icp-brasil|11\.419/2006(?=\.?~?\n))",
    r"validacao deste em[^\n]{0,160}",
    r"pagina_capa_processo_pje",
    _PAGE_OF,
)
# These belong to a stamp only when they touch one.
_COMPANIONS = (
    r"https?:[^\n]{0,60}(?:jus\.br|pje|projudi)[^\n]{0,160}",
    r"numero do (?:documento|processo):? \d[\d.~-]{5,40}",
    rf"{_DATE}: juntada de[^\n]{{0,120}}",
    r"identificador:[\w~]{5,40}",
    r"fls\.:? \d{1,5}",
)
_STAMP_LINE = _compile(
    rf"\n(?:(?P<sure>(?:(?:{'|'.join(_LINES)})[~.|-]{{0,5}}(?:{_ADDRESS}~?)?){{1,4}})"
    rf"|{'|'.join(_COMPANIONS)})~?(?=\n)"
)
# Complete stamps, which a margin or a flattened page break splices into a sentence. Each comes with a
# word that is cheaper to look for than the pattern is.
_SPLICED = (
    (
        "este documento",
        _compile(
            rf"este documento (?:e copia do original,? {_SIGNED}|foi {_SIGNED} por(?=.{{0,300}}?se impresso))"
            rf"(?:.{{0,200}}?{_WHEN}(?: ,? sob o numero \w[\w.-]{{0,30}})?|[^\n.]{{0,120}})(?:~?\.)?"
        ),
    ),
    ("acesse", _compile(rf"{_CHECK_CODE}(?:~?\.)?")),
    (
        "eletronicamente por:",
        _compile(
            rf"{_SIGNED} por:[^\n]{{0,120}}?{_WHEN}~?(?:{_ADDRESS}~)?(?:numero do documento: \d+~)?{_PJE}"
        ),
    ),
)
# A wrapped line of the petition starts in lower case, and a stamp names its signer in capitals.
_SENTENCE = re.compile(r"[a-zà-ÿ]|(?:Documento a|A)ssinado \w+ por [a-zà-ÿ]")
_LETTER_BY_LETTER = re.compile(r"\n\S ?\n(?:\S? ?\n){28,}+")
_STAMP_WORDS = re.compile("assinado|odanissa|conferir|rirefnoc")  # A rotated stamp may come out backwards.

_PJE_PAGE = _compile(_PJE)
_EPROC_PAGE = _compile(_EPROC)
_LOOSE_DOCUMENTS = (_compile(_PJE_LABOUR), _compile(_CHECK_CODE))
_PROJUDI_DOCUMENT = _compile(r"ref\.? mov\.? (\d{1,5}\.\d{1,4})")
_PROJUDI_PETITION = _compile(r"arq(?:uivo)?[:.] (?:\d{1,2}[\W_]{0,3})?(?:peticao[\s_-]?)?inicial")
_PAGE_MARKS = (_PJE_PAGE, _EPROC_PAGE, _compile(_PROJUDI), *_LOOSE_DOCUMENTS, _compile(_PAGE_OF))


def remove_stamps(text: str, margin: str = "") -> tuple[str, Stamp]:
    """Return a page without its stamps, and what they and the rotated text in its `margin` say."""
    kept, stamps, position = [], [], 0
    for start, end in find_stamps(text, matchable(text)):
        kept.append(text[position:start])
        stamps.append(text[start:end])
        position = end
        if text[start - 1 : start] in ("", "\n", " "):  # Leave no empty line or double space behind.
            ending = "\n" if text[start - 1 : start] != " " else ""
            position += next(len(gap) for gap in (" " + ending, ending, " ", "") if text.startswith(gap, end))
    if not stamps and not margin:
        return text, Stamp()
    return "".join([*kept, text[position:]]), _describe("\n".join([*stamps, margin]))


def find_stamps(text: str, folded: str) -> list[tuple[int, int]]:
    """Return the start and end of each run of stamps, in order, given the text and its matchable form."""
    folded = f"\n{folded}\n"
    found = [
        (match.start(), match.end() - 1, bool(match["sure"]))
        for match in _STAMP_LINE.finditer(folded)
        if not (match["sure"] and _SENTENCE.match(text, match.start()))
    ]
    for word, pattern in _SPLICED:
        if word in folded:
            spans = ((match.start() - 1, match.end() - 1) for match in pattern.finditer(folded))
            found += [(start, end, True) for start, end in spans if not _is_quoted(text, start)]
    for match in _LETTER_BY_LETTER.finditer(folded):
        if _STAMP_WORDS.search("".join(match[0].split())):
            found.append((match.start(), match.end() - 2, True))

    runs: list[tuple[int, int, bool]] = []
    for start, end, sure in sorted(found):
        if runs and start - runs[-1][1] < 5 and not text[runs[-1][1] : start].strip():
            first, last, was_sure = runs.pop()
            start, end, sure = first, max(end, last), sure or was_sure
        runs.append((start, end, sure))
    return [(start, end) for start, end, sure in runs if sure]


def page_marks(runs: list[str]) -> list[list[tuple[int, int]]]:
    """Return, for each matchable run of stamps, the spans of the one part that a page has exactly once."""
    mark = next((mark for mark in _PAGE_MARKS if any(map(mark.search, runs))), _PJE_PAGE)
    return [[match.span() for match in mark.finditer(run)] for run in runs]


def _is_quoted(text: str, start: int) -> bool:
    return text[start].islower() or (start > 0 and text[start - 1] in "\"“'‘«")


def _describe(stamps: str) -> Stamp:
    folded = matchable(stamps)
    number = ("processo" in folded or "sob o" in folded) and case_number.find(stamps)
    number = number or ""
    if match := _PJE_PAGE.search(folded):
        return Stamp(number, match[1], int(match[2]), firm=True)
    if match := _EPROC_PAGE.search(folded):
        return Stamp(number, f"{match[1]} {match[2]}", int(match[3]), True, match[2].startswith("inic"))
    if match := _PROJUDI_DOCUMENT.search(folded):
        return Stamp(number, match[1], firm=True, names_petition=bool(_PROJUDI_PETITION.search(folded)))
    labour, check_code = (pattern.search(folded) for pattern in _LOOSE_DOCUMENTS)
    if labour:
        return Stamp(number, labour[1], firm=True)
    return Stamp(number, check_code[1] if check_code else "")
