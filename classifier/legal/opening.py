"""Reads how a petition opens: the addressee, the parties' qualification and the action's title."""

import re
from typing import NamedTuple

from classifier.legal.folding import Keywords
from classifier.legal.layout import Repaired
from classifier.legal.parts import Kind, Span
from classifier.taxonomy.tree import Branch

_ADDRESSEE_WITHIN = 2_000
_TITLE_WITHIN = 10_000
_LONGEST_TITLE = 400
_FIRST_SENTENCE = 300
_UNCONVINCING = 2
_LONGEST_QUALIFICATION = 2_500

_SALUTATIONS = Keywords(
    [
        "excelentissim*",
        "exm*",
        "ilustrissim*",
        "meritissim*",
        "egregi*",
        "dout*",
        "mm",
        "ao",
        "a",
        "juizo",
        "senhor",
    ]
)
_SALUTATION = re.compile(
    r"(?:excelentissim|exm[oa.º]|ilustrissim|meritissim)[^,]{0,100}?\b(?:jui[zs]|desembargador|ministr|presidente)"
    r"|(?P<weak>(?:(?:ao?|mm|dout[ao]r?|egregi[ao]|senhor|meritissimo|respeitavel|r|d|\d{1,3}º?|º)[\s.]{1,12}){0,4}"
    r"(?:juizo|juiza?\b|juizado|vara\b|tribunal|uma das varas))"
)
_LINE_START = re.compile(r"(?:^|\n)[\s#>\d:]{0,12}$")
_ADDRESSEE_END = re.compile(r"\n|,|\s(?:processo|autos|ip) n")
_CONTINUED_ADDRESSEE = re.compile(
    r"\s{1,6}(?:d[aeo]s?\s|jui[zs]|[\d\s.º]{0,8}vara|comarca|civel|federal|trabalho|estado|(?:sub)?secao|foro|especial)"
)
_UNFINISHED = re.compile(r"\b(?:d[aeo]s?|vara)\s{0,6}$")
_DANGLING = re.compile(r"(?:\b(?:d[aeo]s?|e|com|por|c/c|c\.c\.?|cumulad[ao]|em|para|ao?)|[,-])\s{0,8}$")
_BRANCHES = {
    None: re.compile(r"\b(?:eleitoral|militar|supremo tribunal|superior tribunal)\b"),
    Branch.LABOUR: re.compile(
        r"(?<!acidentes do )(?<!acidente do )(?<!acidentes de )(?<!acidente de )trabalh|\btrt\b"
    ),
    Branch.FEDERAL: re.compile(r"(?<!distrito )federa(?:l|is)|secao judiciaria|\b(?:jef|trf)\b"),
    Branch.STATE: re.compile(
        r"direito|comarca|civel|criminal|familia|fazenda|foro|tribunal de justica|juizado"
    ),
}
_STATE_JUDGE = re.compile(r"jui[zs]\S{0,5} de direito")

_TITLE_WORDS = (
    "acao reclamacao reclamatoria mandado embargos execucao cumprimento denuncia queixa habeas inventario"
    " arrolamento alvara divorcio pedido requerimento representacao tutela medida medidas agravo apelacao recurso"
    " impugnacao incidente excecao liquidacao habilitacao notificacao interpelacao producao homologacao dissidio"
    " inquerito consignacao usucapiao interdicao recuperacao revisao oposicao demanda"
).split()
_VERBS = (
    "propor propoe propoem propos propuseram ajuiz* impetr* opor opoe opos opuseram interp* mov* promov* ingress*"
    " aforou aforaram intent* oferec* apresentar requerer formular trata cuida versam"
).split()
_CUES = Keywords([*_TITLE_WORDS, *_VERBS])
_FILING = re.compile(
    r"(?:propo[res]m?|propuseram|ajuiz(?:ar?|am|ou|aram)|impetr(?:ar?|ou|aram)|opo[res]|opuseram|interp(?:o[res]|useram)"
    r"|(?:pro)?mov(?:e[rmu]?|eram)|ingress(?:ar?|ou|aram)|afor(?:ou|aram)|intent(?:ar?|ou)|oferece[ru]?|apresentar"
    r"|requerer|formular|(?P<summary>(?:trata|cuida)[\s-]{1,3}se|versam os autos))\b"
    r"(?:[\s,:#>\"]{1,40}+(?:[ao]s?|com|de|sobre|uma?|est[ae]|presentes?|seguinte|competente|em juizo|respeitosamente"
    r"|(?:perante|a) (?:v\. ?exa?\.?|vossa excelencia|este juizo))(?![a-z])){0,5}[\s,:#>\"?\d]{1,60}+"
)
_AGAINST = (
    r"(?:em\s{1,3}(?:face|desfavor|relacao)|contra(?!\s(?:credores|a (?:honra|fazenda)))|face\s(?:a|ao|de))\b"
)
_TITLE_END = re.compile(
    rf"\b(?:{_AGAINST}|(?:proposta|movida|ajuizada|promovida|intentada|opost[ao]s?|impetrado)\s(?:por|pel|contra|em)"
    r"|[a-z]{3,12}(?<!com)[ae]ndo\b(?<!adendo)|pel[ao]s\s(?:fatos|motivos|razoes|fundamentos|seguintes)|que\b"
    r"|(?:n[ao]|pel[ao]|d[ao]) qual|com\s(?:fulcro|fundamento|base|arrimo|esteio|amparo)|nos termos|sob [ao] (?:aleg|arg|fund)"
    r"|em (?:razao|virtude|favor)|porque|onde|entre as partes)"
    r"|(?<!\bc)(?<!\bcc)(?<!\bart)(?<!\bn)\.(?!\w)|[;:]|,(?!\s{1,3}(?:cumul|c[./]{0,1}c\b|com\s|combinad|bem como|e\s))|\n"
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
    r"\b(?P<formula>(?:pel[ao]s|ante [ao]s|com base n[ao]s|diante d[ao]s|consoante [ao]s|conforme [ao]s)\s{1,3}(?:[a-z]{5,12}\s{1,3})?"
    r"(?:fatos|motivos|razoes|fundamentos|substratos)[^.:]{0,140}[.:]?)"
    r"|\b(?:aleg|aduz|sustent|narr|afirm|argument|arguin|objetiv|vis|pretend|pleite|relat|inform|dizen|diz|expon|busc)"
    r"(?:ando|indo|endo|do|a|am|ou|aram|iu|em|)\b|\bem (?:sintese|suma|resumo)|\b(?:n[ao]|pel[ao]) qual|\bporque"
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
    addressee = _addressee(text)
    after = addressee.end if addressee else 0
    action = _action(text, after)
    if action and addressee and action.start < addressee.end:
        addressee = addressee._replace(end=action.start)
    branch = _branch(" ".join(text.lower[addressee.start : addressee.end].split())) if addressee else None
    if not action:
        return Opening(addressee, branch, None, _untitled_parties(text, after) if addressee else None, None)
    words = " ".join(text.words[action.start : action.end].split())
    title = None if not words or _NO_TITLE.fullmatch(words) else action
    return Opening(
        addressee, branch, title, _claimants(text, after, action.start), _defendants(text, action.end)
    )


def _addressee(text: Repaired) -> Span | None:
    lower = text.lower
    for start, keyword in _SALUTATIONS.find(text.words[:_ADDRESSEE_WITHIN]):
        if not keyword.endswith("*") and not text.plain[start].isupper():
            continue
        match = _SALUTATION.match(lower, start)
        if match and (not match["weak"] or _heads_a_line(text, start)):
            return Span(start, _addressee_end(text, match.end()), Kind.ADDRESSEE)
    return None


def _heads_a_line(text: Repaired, start: int) -> bool:
    """ "Ao Juízo…" is an addressee at the head of a line; "A vara…" or "Juiz…" also has to be in capitals."""
    emphatic = text.lower.startswith("ao ", start) or not re.search(
        r"\b[a-z]{4}", text.plain[start : start + 40]
    )
    return emphatic and bool(_LINE_START.search(text.lower[max(start - 12, 0) : start]))


def _addressee_end(text: Repaired, position: int) -> int:
    lower, limit = text.lower, min(position + 220, len(text.lower))
    while stop := _ADDRESSEE_END.search(lower, position, limit):
        end, position = stop.span()
        in_a_list = stop[0] == "," and re.match(
            r"\s(?:orfaos|sucessoes|infancia|estado|registros)", lower[position : position + 12]
        )
        wraps = stop[0] == "\n" and (
            _CONTINUED_ADDRESSEE.match(lower, end) or _UNFINISHED.search(lower, end - 10, end)
        )
        if not (in_a_list or wraps):
            return end
    return limit


def _branch(addressee: str) -> Branch | None:
    branch = next((branch for branch, sign in _BRANCHES.items() if sign.search(addressee)), None)
    by_delegation = branch is Branch.FEDERAL and _STATE_JUDGE.search(addressee) and "comarca" in addressee
    return Branch.STATE if by_delegation else branch


def _action(text: Repaired, after: int) -> Span | None:
    """The likeliest naming of the action. It is empty in "ajuizou em face de…" with no title to follow."""
    best, best_score, announced = None, _UNCONVINCING, -_LONGEST_QUALIFICATION
    for start, keyword in _CUES.find(text.words[:_TITLE_WITHIN]):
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
        score = (
            _score(text, title) + 3 * follows_verb + (keyword == "acao") - is_verb - (start > after + 4_000)
        )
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
    if stop and stop["formula"]:
        return Span(start, stop.end(), Kind.PARTIES)
    paragraph = _PARAGRAPH_END.search(lower, start + 12, stop.start() if stop else limit)
    end = paragraph.start() + 1 if paragraph else stop.start() if stop else min(start + 200, len(lower))
    return Span(start, end, Kind.PARTIES)


def _untitled_parties(text: Repaired, after: int) -> Span | None:
    stop = _QUALIFICATION_END.search(text.lower, after, after + _LONGEST_QUALIFICATION)
    if stop and stop["formula"] and _QUALIFICATION.search(text.lower, after, stop.start()):
        return Span(after, stop.end(), Kind.PARTIES)
    return None
