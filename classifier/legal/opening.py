"""Reads how a petition opens: the addressee, the parties' qualification and the action's title."""

import re
from typing import NamedTuple

from classifier.legal.addressee import addressee, implied_branch
from classifier.legal.folding import words_of
from classifier.legal.keywords import Keywords
from classifier.legal.layout import Repaired
from classifier.legal.parts import Kind, Span
from classifier.taxonomy.tree import Branch

_TITLE_WITHIN = 10_000
_LONGEST_TITLE = 400
_FIRST_SENTENCE = 300
_A_FEW_WORDS = 80
_FAR = 4_000
_LONGEST_ADDRESS = 600
_UNCONVINCING = 2
_LONGEST_QUALIFICATION = 2_500

_LINE_START = re.compile(r"(?:^|\n)[\s#>\d:]{0,12}$")
_DANGLING = re.compile(r"(?:\b(?:d[aeo]s?|e|com|por|c/c|c\.c\.?|cumulad[ao]|em|para|ao?)|[,-])\s{0,8}$")
_TITLE_WORDS = words_of(
    "acao reclamacao reclamatoria mandado embargos execucao cumprimento denuncia queixa habeas inventario"
    " arrolamento alvara divorcio pedido requerimento representacao tutela medida medidas agravo apelacao"
    " recurso impugnacao incidente excecao liquidacao habilitacao notificacao interpelacao producao"
    " homologacao dissidio inquerito consignacao usucapiao interdicao recuperacao revisao oposicao demanda"
)
_VERBS = frozenset(
    words_of("propor propoe propoem propos propuseram opor opoe opos opuseram aforou aforaram apresentar")
    + words_of("requerer formular formulou trata cuida versam")
    + [f"{stem}*" for stem in words_of("ajuiz impetr interp mov promov ingress intent oferec")]
)
_CUES = Keywords([*_TITLE_WORDS, *_VERBS])
# A verb of filing and the small words after it: "propor, perante este Juízo, a presente:".
_FILING = re.compile(
    r"(?:propo[res]m?|propuseram|ajuiz(?:ar?|am|ou|aram)|impetr(?:ar?|ou|aram)|opo[res]|opuseram"
    r"|interp(?:o[res]|useram)|(?:pro)?mov(?:e[rmu]?|eram)|ingress(?:ar?|ou|aram)|afor(?:ou|aram)"
    r"|intent(?:ar?|ou)|oferece[ru]?|apresentar|requerer|formul(?:ar|ou)|(?:trata|cuida)[\s-]{1,3}se"
    r"|versam os autos)\b(?:[\s,:#>\"]{1,40}+(?:[ao]s?|com|de|sobre|uma?|est[ae]|presentes?|seguinte"
    r"|competente|em juizo|respeitosamente|(?:perante|a) (?:v\. ?exa?\.?|vossa excelencia|este juizo))"
    r"(?![a-z])){0,5}[\s,:#>\"?\d]{1,60}+"
)
_AGAINST = (
    r"(?:em\s{1,3}(?:face|desfavor|relacao)|(?<!crime )(?<!crimes )contra"
    r"(?!\s(?:credores|a mulher|a fazenda publica\s*\n|devedor))|face\s(?:a|ao|de))\b"
)
_TELLS = (  # the stems of the verbs with which a summary turns from the parties to their story
    "(?:aleg|aduz|sustent|narr|afirm|argument|argu|objetiv|vis|pretend|pleite|relat|inform|diz|expon|busc|ped"
    "|requer|postul|assever|almej|discut)"
)
_TITLE_END = re.compile(
    rf"\b(?:{_AGAINST}|(?:proposta|movida|ajuizada|promovida|intentada|opost[ao]s?|impetrado)\s(?:por|pel"
    rf"|contra|em)|{_TELLS}[aei]ndo\b"
    r"|pel[ao]s\s(?:fatos|motivos|razoes|fundamentos|seguintes)|que\b|(?:n[ao]|pel[ao]|d[ao]) qual"
    r"|com\s(?:fulcro|fundamento|base|arrimo|esteio|amparo)|nos termos|sob [ao] (?:aleg|arg|fund)"
    r"|em (?:razao|virtude|favor)|porque|onde|entre as partes)|(?<!\bc)(?<!\bcc)(?<!\bart)(?<!\bn)\.(?!\w)"
    r"|[;:]|,(?!\s{1,3}(?:cumul|c[./]{0,1}c\b|com\s|combinad|bem como|e\s))|\n"
)
_CONTINUED_TITLE = re.compile(
    r"[\s#]{1,12}+(?:\(|c[./]{0,1}c\b|com\s|cumulad|combinad|e\s|d[aeo]\s(?!fatos)|por\s)"
)
_AGAINST_NEXT = re.compile(rf"[\s,:#\")]{{0,40}}{_AGAINST}")
_FILED_BY_NEXT = re.compile(r"[\s,]{1,4}(?:proposta|movida|ajuizada|promovida)\s(?:por|pel)")
_NO_TITLE = re.compile(
    r"(?:acao|demanda|pedido|medida|requerimento|reclamacao)(?: judicial)?|nome (?:da )?acao"
)
_NOT_THE_ACTION = re.compile(
    r"(?:pedido|requerimento) (?:de )?(?:liminar|tutela|justica|gratuidade|prioridade|urgen)"
)
_QUALIFICATION = re.compile(
    r"brasileir[ao]s?,|\bcpf\b|\bcnpj\b|pessoa juridica|qualifica|\bvem\b|nacionalidade"
)
_QUALIFICATION_END = re.compile(
    r"\b(?P<formula>(?:pel[ao]s|ante [ao]s|com base n[ao]s|diante d[ao]s|consoante [ao]s"
    r"|conforme [ao]s)\s{1,3}(?:[a-z]{5,12}\s{1,3})?(?:fatos|motivos|razoes|fundamentos"
    r"|substratos)[^.:]{0,140}[.:]?)"
    rf"|\b{_TELLS}(?:[aei]ndo|am?|ou|aram|iu|em|)\b"
    r"|\bem (?:sintese|suma|resumo)|\b(?:n[ao]|pel[ao]) qual|\bporque"
)
_PARAGRAPH_END = re.compile(r"\.(?<!\bs\.a\.)\s{0,4}\n|\.(?<=[a-z]{4}\.) ")


class Opening(NamedTuple):
    """The parts of an opening, as offsets of a repaired text."""

    addressee: Span | None
    branch: Branch | None
    title: Span | None
    claimants: Span | None
    defendants: Span | None

    @property
    def spans(self) -> list[Span]:
        """The parts found, in order."""
        return [span for span in (self.addressee, self.claimants, self.title, self.defendants) if span]


def opening(text: Repaired) -> Opening:
    """Read the opening of a petition, or the first sentence of a judge's summary of one."""
    court = addressee(text)
    after = court.end if court else 0
    action = _action(text, after)
    if action and court and action.start < court.end:
        court = court._replace(end=action.start) if court.start < action.start else None
    branch = implied_branch(text, court) if court else None
    if not action:
        return Opening(court, branch, None, _untitled_parties(text, after) if court else None, None)
    words = " ".join(text.words[action.start : action.end].split())
    title = None if not words or _NO_TITLE.fullmatch(words) else action
    return Opening(court, branch, title, _claimants(text, after, action.start), _defendants(text, action.end))


def _action(text: Repaired, after: int) -> Span | None:
    """The likeliest naming of the action. It is empty in "ajuizou em face de…" with no title to follow."""
    best, best_score, announced = None, _UNCONVINCING, -_LONGEST_QUALIFICATION
    for start, keyword in text.hits(_CUES):
        if start > _TITLE_WITHIN:
            break
        is_verb = keyword in _VERBS
        if is_verb:
            filing = _FILING.match(text.lower, start)
            if not filing:
                continue
            start = announced = filing.end()
            if not (text.plain[start : start + 6].isupper() or _AGAINST_NEXT.match(text.lower, start)):
                continue
        # In "propor, em face de Fulano, a presente ação de…" the title comes after the defendant.
        inverted = best and best.start == best.end and start - announced < _LONGEST_QUALIFICATION
        follows_verb = start == announced or bool(inverted and keyword in ("acao", "reclamacao", "mandado"))
        if not follows_verb and text.plain[start].islower() and start > _FIRST_SENTENCE:
            continue
        title = Span(start, _title_end(text, start), Kind.TITLE)
        near_verb = 3 if follows_verb else start - announced < _A_FEW_WORDS
        score = _score(text, title) + near_verb + (keyword == "acao") - is_verb - (start > after + _FAR)
        if title.start == title.end:
            score = _UNCONVINCING + 1
        if score > best_score:
            best, best_score = title, score
            if follows_verb and not is_verb and score > _UNCONVINCING + 1:
                break
    return best


def _score(text: Repaired, title: Span) -> int:
    """A title is in capitals, at the head of a line, and before "em face de"."""
    start, end, lower = title.start, title.end, text.lower
    before_parties = bool(_AGAINST_NEXT.match(lower, end) or _FILED_BY_NEXT.match(lower, end))
    heads_a_line = bool(_LINE_START.search(lower[max(start - 12, 0) : start]))
    is_a_notice = bool(_NOT_THE_ACTION.match(lower, start))
    return 2 * before_parties + text.plain[start:end][:12].isupper() + heads_a_line - 2 * is_a_notice


def _title_end(text: Repaired, start: int) -> int:
    lower, limit = text.lower, min(start + _LONGEST_TITLE, len(text.lower))
    position, end = start, limit
    while stop := _TITLE_END.search(lower, position, limit):
        position = stop.end()
        if not _title_goes_on(text, start, stop):
            end = stop.start()
            break
    return start + len(lower[start:end].rstrip(' \n,-#"(?'))


def _title_goes_on(text: Repaired, start: int, stop: re.Match[str]) -> bool:
    lower, at = text.lower, stop.start()
    if stop[0] not in (",", "\n") or _AGAINST_NEXT.match(lower, at):
        return False
    following = text.plain[stop.end() : stop.end() + 130].lstrip(" \n#")
    shouted = text.plain[start:at].isupper()
    if stop[0] == ",":
        listed = re.match(
            r"(?:indeniza|repara|restitui|repeti|devolu|danos|mora|materia|guarda|alimentos|partilha|lucros)",
            following.lower(),
        )
        return bool(listed) or (shouted and following[:8].isupper())
    if _DANGLING.search(lower, max(at - 16, start), at) or (not shouted and following[:1].islower()):
        return True
    line = following.partition("\n")[0]
    if _CONTINUED_TITLE.match(lower, at):
        return not re.match(r"d[ao] ", line.lower()) or not lower.startswith("\n", stop.end())
    is_heading = re.match(r"(?:[\dIVX]{1,4}[\s.)-]+)?D[AO]S? |[\dIVX]{1,4}\s?[.)-]", line)
    return shouted and line.isupper() and not is_heading


def _claimants(text: Repaired, after: int, action: int) -> Span | None:
    """From the addressee to the title; but a long preamble before the claimant's name is no qualification."""
    start = max(after, action - _LONGEST_QUALIFICATION)
    if sign := _QUALIFICATION.search(text.lower, start, action):
        if sign.start() - after > 400:
            start = max(text.lower.rfind("\n", start, sign.start() - 60) + 1, sign.start() - 200)
    elif action - after > 400:
        start = max(text.lower.rfind("\n", start, action - 40) + 1, action - 150)
    return Span(start, action, Kind.PARTIES) if start < action else None


def _defendants(text: Repaired, start: int) -> Span | None:
    lower = text.lower
    if not re.search(
        rf"\b(?:{_AGAINST}|(?:proposta|movida|ajuizada) por)|cnpj|cpf|autarquia", lower[start : start + 200]
    ):
        return None
    limit = start + _LONGEST_QUALIFICATION
    stop = _QUALIFICATION_END.search(lower, start, limit)
    if stop and stop["formula"] and _ends_a_qualification(lower, start, stop.start()):
        return Span(start, stop.end(), Kind.PARTIES)
    paragraph = _PARAGRAPH_END.search(lower, start + 12, stop.start() if stop else limit)
    end = paragraph.start() + 1 if paragraph else stop.start() if stop else min(start + 200, len(lower))
    return Span(start, end, Kind.PARTIES)


def _ends_a_qualification(lower: str, start: int, formula: int) -> bool:
    """Far from the title, "pelos fatos" may instead be part of the story."""
    recent = formula - _LONGEST_ADDRESS
    return recent < start or bool(_QUALIFICATION.search(lower, recent, formula))


def _untitled_parties(text: Repaired, after: int) -> Span | None:
    stop = _QUALIFICATION_END.search(text.lower, after, after + _LONGEST_QUALIFICATION)
    if stop and stop["formula"] and _QUALIFICATION.search(text.lower, after, stop.start()):
        return Span(after, stop.end(), Kind.PARTIES)
    return None
