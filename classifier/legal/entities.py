"""What a petition states about itself: the parties, the provisions it cites, and the value of the claim."""

import re
from dataclasses import dataclass
from decimal import Decimal

from classifier.legal.citations import Citation, citations
from classifier.legal.layout import Repaired, repair
from classifier.legal.opening import opening
from classifier.legal.parts import Excerpt, Span
from classifier.legal.structure import excerpt

_WORD = (
    r"(?:S/ ?A\b|(?:[A-Z]\.){2,6}|S\. ?A\b\.?"
    r"|[A-Z][\w'&/]{0,40}+(?:(?<=\b[A-Z])\.|(?<=\b(?i:cia|sra))\.|(?<=\b(?i:sr))\.)?|&)"
)
_NAME = re.compile(rf"\b{_WORD}(?:(?: {{1,3}}\n?|\n|-)(?:(?:d[aeo]s?|e|-)\s)?{_WORD}){{0,14}}")
_QUALIFIED = re.compile(
    r"[\s.]{0,3}[,(][\s,]{0,4}(?:brasileir|nacionalidade|estrangeir|menor|nascid|solteir|casad|maior|portador"
    r"|inscrit|pessoa (?:juridica|fisica)|empresa|sociedade|autarquia|instituicao|cnpj|cpf"
    r"|(?:ja |devidamente )?qualificad)"
)
_AGAINST = re.compile(
    r"\b(?:face|desfavor|contra)(?:[\s:]{1,9}(?:d[aeo]s?|[ao]s?|ato|empresas?)\b){0,3}[\s:,]{1,40}$"
)
_NEXT_HEADING = re.compile(r"\n(?:dos fatos|do direito|preliminarmente)\b")
_FILED_BY = re.compile(r"\b(?:proposta|movida|ajuizada) (?:por|pel[ao])\s{1,3}$")
_ACTS_FOR = re.compile(
    r"(?:representad[ao]s?|assistid[ao]s?|advogad[ao]s?|procuradora?|filh[ao] de"
    r"|\bdra?\b)[^,]{0,30},?\s{0,3}$"
)
_NOT_A_PARTY = re.compile(
    r"(?:acao|processo|autos|triagem|pel[ao]\b|distribui|prioridade|urgente|pedido|trata|cuida|vistos"
    r"|nome\b|vossa)"
)
_VALUE = re.compile(
    r"causa(?:(?<=valor da causa)|(?<=a causa)|(?<=presente causa))(?P<link>[^$;\d]{0,90}?)"
    r"r\$[\s.]{0,4}(?P<whole>\d{1,3}(?:\.\d{3}){1,4}|\d{1,15})(?:,(?P<cents>\d\d?))?(?!\d)"
    r"(?:\s(?P<scale>mil(?:hao|hoes)?)\b)?"
)
_SCALES = {None: 1, "mil": 1_000, "milhao": 1_000_000, "milhoes": 1_000_000}


@dataclass(frozen=True, slots=True)
class Entities:
    """The parties as written, each provision at its first citation, and the claim's value in reais."""

    claimants: tuple[Excerpt, ...]
    defendants: tuple[Excerpt, ...]
    citations: tuple[Citation, ...]
    claim_value: Decimal | None


def entities(text: str) -> Entities:
    """Read the parties, the cited provisions and the value of the claim."""
    repaired = repair(text)
    claimants, defendants = _parties(repaired)
    first_cited: dict[str, Citation] = {}
    for citation in citations(text):
        first_cited.setdefault(citation.key, citation)
    return Entities(tuple(claimants), tuple(defendants), tuple(first_cited.values()), _claim_value(repaired))


def _parties(text: Repaired) -> tuple[list[Excerpt], list[Excerpt]]:
    """A party opens the qualification, follows "em face de", or is qualified in turn: ", brasileira"."""
    start, lower = text.once(opening), text.lower
    claimants: list[Excerpt] = []
    defendants: list[Excerpt] = []
    for span in filter(None, (start.claimants, start.defendants)):
        side, previous_end = claimants if span is start.claimants else defendants, -2
        for name in _names(text, span):
            at, before = name.start(), max(name.start() - 60, 0)
            if _FILED_BY.search(lower, before, at):
                side = claimants
            elif _AGAINST.search(lower, before, at):
                side = defendants
            elif _NOT_A_PARTY.match(lower, at) or _ACTS_FOR.search(lower, before, at):
                continue
            elif not _QUALIFIED.match(lower, name.end()) or at - previous_end <= 2:
                opens = not side and at - span.start < 80 and not text.words[span.start : at].strip()
                if not opens:
                    continue
            side.append(excerpt(text, *name.span()))
            previous_end = name.end()
    return claimants, defendants


def _names(text: Repaired, span: Span) -> list[re.Match[str]]:
    """The capitalised names of a span. "EM FACE DE" in capitals is not part of one."""
    lead = re.match(
        r"[\s,]*(?:em\s+(?:face|desfavor)\s+d[aeo]s?|contra)\b", text.lower[span.start : span.end]
    )
    heading = _NEXT_HEADING.search(text.lower, span.start, span.end)
    end = heading.start() if heading else span.end
    names = _NAME.finditer(text.plain, span.start + (lead.end() if lead else 0), end)
    return [_below_any_notice(name) for name in names]


def _below_any_notice(name: re.Match[str]) -> re.Match[str]:
    """A whole line in capitals above a name, such as "RITO SUMARÍSSIMO", is not part of it."""
    plain, last_line = name.string, name.start() + name[0].rfind("\n") + 1
    if plain.endswith("\n", 0, name.start()) and " " in plain[last_line : name.end()]:
        return _NAME.match(plain, last_line, name.end()) or name
    return name


def _claim_value(text: Repaired) -> Decimal | None:
    """The last statement of it, since a petition ends with its own and may quote others before."""
    stated = [
        match
        for match in _VALUE.finditer(text.lower)
        if "valor" in text.lower[max(match.start() - 9, 0) : match.end("link")]
        or "importancia" in match["link"]
    ]
    if not stated:
        return None
    match = stated[-1]
    return Decimal(f"{match['whole'].replace('.', '')}.{match['cents'] or '00'}") * _SCALES[match["scale"]]
