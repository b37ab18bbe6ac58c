"""Finds a petition's section headings and what each section is for."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from classifier.legal.layout import Repaired
from classifier.legal.parts import Kind, Span
from classifier.legal.vocabulary import is_ordinary

# "I -", "2.", "3.1", "II.a)", also with the backslashes that Markdown adds.
_NUMBERING = (
    r"(?:[IVXivx]{1,5}|\d{1,2}|[A-Za-z])(?:\\?\.(?:\d{1,2}|[IVX]{1,4}|[a-z])\b){0,3}"
    r"(?: ?\\?[.):º-]{1,2} *+-? *+| ++(?<![A-Za-z] )|(?<=[IVX]) ++)"
)
_LINE = re.compile(
    rf"\n {{0,40}}+(?P<marks>(?:\d{{1,3}}: )?[#> ]{{0,10}}+)(?P<numbering>{_NUMBERING})?"
    rf"(?P<text>[A-Z][^\n]{{3,150}}+)(?=\n|$)"
)
_MORE_CAPITALS = r"(?:[ /-]{1,3}[A-Z]{2,}+(?![a-z])| E(?= [A-Z]{2})){0,14}"
_INLINE = re.compile(  # "…em anexo. DOS FATOS O autor…"
    r"(?P<text>D(?:(?<=[.:;)}\d-] D)|(?<=[.:;)]  D))" rf"[AO]S? [A-Z]{{3,}}+{_MORE_CAPITALS})"
)
_INLINE_NUMBERED = re.compile(  # "…por dia. 3. ADICIONAL NOTURNO O autor…"
    r"\. (?:\d\d?|[IVX]{1,4}) ?[.)-] " rf"(?P<text>[A-Z]{{5,}}+{_MORE_CAPITALS})(?= [A-Z][a-z ])"
)
_OF = re.compile(r"D[aoAO][sS]? ")
_SECTION_WORD = re.compile(
    r"(?:preliminar(?:es|mente)?|fatos|direito|(?:no )?merito|pedidos?|requerimentos?|fundamentos?"
    r"|fundamentacao|conclusao|(?:breve )?(?:sintese|resumo|historico|relato))(?: [a-z]+){0,3}"
)
_LETTERHEAD = re.compile(
    r"\b(?:advogad[ao]s?|advocacia|oab|cep|ltda|rua|avenida|fls?|pagina|www|defensor[a-z]*|sumario|dra?"
    r"|ementa)\b"
)
# Two sentences, a list item, a sum, a labelled field, a page number of a table of contents, a template slot.
_NOT_A_HEADING = re.compile(r"""[a-zA-Z]{4}\. |[;,"]$|R\$|[a-z]{3}: \S.{20}| \d{1,3}$|\{""")
_KINDS = {
    Kind.BOILERPLATE: re.compile(
        r"gratui|assistencia judiciaria|\bajg\b|hipossuficiencia (?:econ|financ)|prioridade|tramitacao"
        r"|audiencia|conciliacao|citacao|intimac|notificacoes|publicacoes|valor da causa|100 digital"
        r"|juizo digital|prerrogativas|honorarios(?! (?:contratuais|medicos|profissionais))|sucumbencia"
        r"|custas|\bprovas?\b|prequestionamento|competencia|\bforo\b|tempestividade|autenticidade|\brol\b"
        r"|juros (?:de mora )?e (?:da )?correcao|correcao monetaria e|liminar(?<!preliminar)"
        r"|tutela (?:de |da )?(?:urg|evid|antecip|provis|cautel)|antecipacao d|fumus|periculum"
        r"|probabilidade do direito|perigo d[aeo]|recolhimentos (?:fiscais|previd)|liquidacao dos pedidos"
        r"|estimativa|^preliminar(?:es|mente)?$|^d[ao]s? (?:tutela|preliminares|documentos)$"
    ),
    Kind.REQUESTS: re.compile(
        r"^(?:(?:d[ao]s?|[ao]s?) )?(?:pedidos?|requerimentos?|conclusao|pleitos?)"
        r"(?: (?:e|finais|final|de merito|principa\w+)\b.*)?$"
        r"|^(?:ante|diante|pelo|por todo|em face).{0,12} exposto|^isto posto"
    ),
    Kind.FACTS: re.compile(
        r"^(?:\w+ ){0,5}(?:fatos|fatic[ao]s?)\b|^d?o fato$|sintese|resumo|historico|relato\b|narrativa"
        r"|sinopse|^d[ao]s? (?:contrato de trabalho|relacao de emprego$|admissao|dados|contratacao"
        r"|contratualidade)"
    ),
}
_GROUNDS = re.compile(
    r"^(?:[dn]?[ao]s? )?(?:direitos?|merito|fundament\w+|razoes)(?: (?:juridic\w+|lega\w+|de direito|e .*))?$"
)
_MOST_REPEATS = 2


def headings(text: Repaired, body: int) -> list[Span]:
    """The headings from offset `body` on, each with the kind of section that it opens."""
    found = dict(_inline(text, body)) | dict(_on_their_own_lines(text, body))
    worded = [(start, end, " ".join(text.words[start:end].split())) for start, end in sorted(found.items())]
    worded = _without_repeats(text, worded)
    last_grounds = max((start for start, _, words in worded if _GROUNDS.match(words)), default=-1)
    spans: list[Span] = []
    section = Kind.GROUNDS
    for start, end, words in worded:
        if spans and start < spans[-1].end:
            continue
        kind = _kind(words)
        if section is Kind.REQUESTS and kind in (None, Kind.GROUNDS) and start > len(text.plain) / 2:
            kind = Kind.REQUESTS
        elif kind is None:  # part of the facts if "Do direito" is still to come, and otherwise a claim
            kind = Kind.FACTS if section is Kind.FACTS and start < last_grounds else Kind.GROUNDS
        if kind is not Kind.BOILERPLATE:
            section = kind
        spans.append(Span(start, end, kind))
    return spans


def _without_repeats(text: Repaired, worded: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Drop running heads, and the lines of a table of contents, which come back later with a section."""
    repeats = Counter(words for _, _, words in worded)
    last_seen = {words: start for start, _, words in worded}
    following = [start for start, _, _ in worded[1:]] + [len(text.plain)]
    return [
        (start, end, words)
        for (start, end, words), next_start in zip(worded, following, strict=False)
        if (repeats[words] <= _MOST_REPEATS or _OF.match(text.plain, start))
        and not (start < last_seen[words] and next_start - end < 16)
    ]


@lru_cache(maxsize=4096)
def _kind(words: str) -> Kind | None:
    if _GROUNDS.match(words):
        return Kind.GROUNDS
    return next((kind for kind, sign in _KINDS.items() if sign.search(words)), None)


def _inline(text: Repaired, body: int) -> Iterator[tuple[int, int]]:
    """Headings in capitals in a text that has lost its line breaks."""
    for match in (*_INLINE.finditer(text.plain, body), *_INLINE_NUMBERED.finditer(text.plain, body)):
        if not text.plain[max(match.start() - 30, 0) : match.start()].isupper():  # as in a headnote
            yield match.span("text")


def _on_their_own_lines(text: Repaired, body: int) -> Iterator[tuple[int, int]]:
    for line in _LINE.finditer(text.plain, max(body - 1, 0)):
        written = line["text"].rstrip(" .:#-")
        start, shouted = line.start("text"), written.isupper()
        marked = "#" in line["marks"] or text.text.endswith("**", 0, start)
        if not (shouted or marked or line["numbering"] or len(written) < 40 or _OF.match(written)):
            continue
        words = " ".join(text.words[start : start + len(written)].split())
        if not _NOT_A_HEADING.search(written) and _is_heading(
            text, line, words, shouted=shouted, marked=marked
        ):
            yield start, start + len(written)


def _is_heading(text: Repaired, line: re.Match[str], words: str, *, shouted: bool, marked: bool) -> bool:
    before = text.plain[max(line.start() - 40, 0) : line.start()].rstrip(" ")
    after = text.plain[line.end() : line.end() + 12].lstrip()
    names_a_section = bool(_OF.match(line["text"]) or _SECTION_WORD.fullmatch(words))
    numbering = line["numbering"] or ""
    if not names_a_section and _LETTERHEAD.search(words):
        return False
    if shouted and (numbering or marked):
        return True
    previous_line = before.rpartition("\n")[2]
    if shouted:
        wrapped = len(previous_line) == 40 and previous_line.isupper() and not previous_line.endswith(".")
        if names_a_section:
            return not wrapped or bool(_kind(words))
        known = sum(map(is_ordinary, words.split()))
        return not (wrapped or after.isupper()) and known > 0.7 * len(words.split())
    if after[:1].islower() and not re.match(r"[a-z]\)", after):
        return False
    ending = line["text"].rstrip()[-1]
    if names_a_section:
        return (
            marked
            or bool(numbering)
            or (ending not in ".:" and words.count(" ") < 12)
            or words.count(" ") < 3
        )
    if ending in ".:":
        return False
    stands_apart = previous_line.endswith(".") or (not previous_line and before.rstrip().endswith("."))
    brief = words.count(" ") < (8 if numbering else 4) and all(map(is_ordinary, words.split()))
    return marked or bool(re.match(r"\w+\\?\.\w", numbering)) or (brief and stands_apart and bool(after))
