"""The set phrases by which a filing shows where it begins, where it ends and what it is."""

import re

from classifier.reading.characters import in_capitals, matchable
from classifier.reading.document import Kind

ADDRESSEE = re.compile(
    r"[\W\d_]{0,8}(?:excelent[il1]ss|exm[oaº°ª.(]|meritissim|ilustrissim|ilm[oa]\b|mm[.aª ]+jui"
    r"|(?:ao?|aos|a\(o\)) (?:\S+ ){0,3}?(?:jui[zs]|vara|senhor|sr\b|egregi|tribunal|exm|excelent)"
    r"|dout[oa] jui|(?:senhor|sr)\S* (?:\S+ )?jui|juizo (?:d[aeo]|federal)\b)"
)
"""Matches the start of a folded line."""
TITLE = re.compile(
    r"[^\w\n]{0,4}(?:acao (?!trabalhista - )|reclamacao trab|reclamatoria"
    r"|mandado de seg|embargos |queixa|denuncia"
    r"|habeas|execucao |(?:\w{1,4}\W{1,3})?dos fatos)"
)
_COMMON_WORD = re.compile(r"(?<!\S)[a-zà-ÿ]{3,}")
_CLOSING = re.compile(
    r"(?:(?:n(?:es[st]es|\.) termos|termos em que)[^\n]{0,45}?|\b(?:pede"
    r"|espera|aguarda)(?:m|-se|mos)?|\b[pe]\.)"
    r"\s{1,2}deferimento\W{0,3}(?:\n|$|(?<=[.,] ))"
)
_VALUE = re.compile(r"(?:da|atribui)(?:-se)? a (?:presente )?(?:causa|acao|demanda)|valor da causa")
_EXHIBIT = re.compile(
    r"\W{0,3}(?:(?:doc(?:umento)?|anexo)\W{0,3}\w{1,3}\b(?:\W*$| ?[-:])"
    r"|procuracao|substabelecimento|instrumento"
    r"|declaracao|contrato|comprovante|certidao|sentenca|decisao|despacho"
    r"|acordao|mandado|carta de|ata d|termo d"
    r"|laudo|atestado|extrato|fatura|nota fiscal|recibo|boletim de|carteira|cedula|guia d|holerite|oficio"
    r"|ato ordinatorio|contestacao|poder judiciario|tribunal de justica|republica federativa)"
)
_SECOND_PART = re.compile(r"\W{0,3}(?:(?:das |contrar?-?)?razoes|minuta d|egregi|colend)")
_APPENDIX = re.compile(
    r"\W{0,3}(?:rol\b|testemunhas|quesitos|notas\b|(?:(?:relacao|lista) d\w+ )?(?:documentos|anexos)\b)"
)
_SIGNATURE = re.compile(r"\boab\b|advogad|defensor|promotor|procurador|\bde \d{4}")
_STUB = re.compile(
    r"(?:inicial|peticao|exordial).{0,40}(?:anex|pdf)|(?:segue|anex).{0,30}(?:inicial|peticao)"
)
_POWER_OF_ATTORNEY = re.compile(r"PROCURA[ÇC][ÃA]O\b.{0,400}?(?i:outorga)", re.DOTALL)

_APPEAL = (
    r"(?:recurso|agravo|apelacao|embargos de declaracao|contrar?-?razoes|contraminuta|razoes (?:d|recurs))"
)
_DEFENCE = (
    r"(?:contestacao|resposta a acusacao|defesa (?:previa|preliminar|escrita|trabalhista)|alegacoes finais)"
)
_PURPOSE = re.compile(
    r"\s(?:(?P<initial>propor|ajuizar|impetrar|promover|mover|intentar|aforar|ingressar)\b"
    r"|(?:interpor|opor|apresentar|oferecer|ofertar)\W{1,6}(?:[a-z]{1,15}\W{1,6}){0,4}?"
    rf"(?:(?P<appeal>{_APPEAL})|(?P<defence>{_DEFENCE}|defesa\b)"
    r"|(?P<other>acao|embargos|denuncia|queixa|reclama))"
    r"|(?P<contests>contestar)\b)"
)
_COMES = re.compile(r"\sv[eo]m[\s,]")
_HEADING = re.compile(
    rf"\n[^\w\n]{{0,4}}(?:(?P<appeal>{_APPEAL}|(?:agravante|apelante|recorrente)s? ?:)"
    rf"|(?P<defence>{_DEFENCE})|{TITLE.pattern})"
)
_INCIDENTAL = re.compile(r"qualificad\w+ nos autos|nos autos d[ao] (?:processo|acao)|autos em epigrafe")
_HEAD = 3000
_FIRST_LINES = 8


def is_prose(line: str) -> bool:
    """Whether a line reads as part of a sentence, unlike a name, a title or a row of a form."""
    return len(_COMMON_WORD.findall(line, 0, 400)) >= 5


def prose_lines(text: str) -> int:
    """Count the prose, in lines of a printed page."""
    return sum(1 + len(line) // 120 for line in text.split("\n", 80)[:80] if is_prose(line))


def is_addressed(text: str) -> bool:
    return any(map(ADDRESSEE.match, _first_lines(matchable(text[:_HEAD]), 14)))


def opens_a_case(text: str) -> bool:
    """Whether a document's first page is that of a petition, and not of a later filing or an exhibit."""
    head = matchable(text[:_HEAD])
    purpose = _purpose(text, head)
    if is_addressed(text):
        return purpose == "initial" or not (purpose == "defence" or _INCIDENTAL.search(head))
    return purpose == "initial" and not is_exhibit(text)


def looks_like(text: str) -> Kind | None:
    purpose = _purpose(text, matchable(text[:_HEAD]))
    return Kind(purpose) if purpose in ("appeal", "defence") else None


def is_stub(text: str) -> bool:
    """Whether it is no more than a note such as "Petição inicial em anexo", which PJe's editor demands."""
    if len(text) > 500:
        return False
    return bool(_STUB.search(matchable(text))) or not (is_addressed(text) or prose_lines(text))


def after_closing(text: str) -> str | None:
    """Return what follows the last "pede deferimento" of a page, or None if it has none."""
    folded = matchable(text)
    word = folded.rfind("deferimento")
    match = word >= 0 and _CLOSING.search(folded, max(word - 60, 0), word + 20)
    return text[match.end() :] if match else None


def ends_with_value(text: str) -> bool:
    """Whether a page ends by stating the value of the claim, a petition's last duty."""
    return bool(_VALUE.search(matchable(text[-400:])))


def is_exhibit(text: str) -> bool:
    """Whether a page opens with the title of an exhibit or a ruling."""
    for line in _first_lines(text):
        folded = matchable(line)
        if is_prose(line) or _APPENDIX.match(folded) or _SECOND_PART.match(folded):
            break
        if _EXHIBIT.match(folded) and (in_capitals(line) or (line[0].isupper() and prose_lines(text))):
            return True
    return False


def is_power_of_attorney(text: str) -> bool:
    """Whether a page is the usual first exhibit, which no page of a petition resembles."""
    return bool(_POWER_OF_ATTORNEY.match(text))


def is_second_part(text: str) -> bool:
    """Whether a page opens an appeal's grounds, which follow a letter with a closing of its own."""
    return any(map(_SECOND_PART.match, _first_lines(matchable(text[:_HEAD]))))


def is_tailpiece(text: str) -> bool:
    """Whether a page holds what follows a closing: the signatures, or a list of witnesses or questions."""
    folded = matchable(text[:_HEAD])
    signs = len(text) < 500 and _SIGNATURE.search(folded)
    return bool(signs) or any(map(_APPENDIX.match, _first_lines(folded)))


def _first_lines(text: str, count: int = _FIRST_LINES) -> list[str]:
    return [line for line in text[:_HEAD].split("\n") if line][:count]


def _purpose(text: str, head: str) -> str | None:
    """Read what the party "comes to" do or, failing that, the first heading that names a filing."""
    if comes := _COMES.search(head):
        verb = _PURPOSE.search(head, comes.start(), comes.end() + 700)
        # "Para, querendo, apresentar contestação" is asked of the other party.
        if verb and not re.search(r"(?:para|querendo),?$", head[verb.start() - 10 : verb.start()]):
            return {"other": "initial", "contests": "defence"}.get(verb.lastgroup or "", verb.lastgroup)
    for heading in _HEADING.finditer(f"\n{head}"):
        line = text[heading.start() : heading.start() + 200].partition("\n")[0]
        if len(line) < 150 and not line[0].islower() and not is_prose(line):
            return heading.lastgroup or "initial"
    return None
