"""Take the cover, filing receipt or separator sheet off the top of a page, and read its fields."""

import re
from dataclasses import dataclass, field

from classifier import case_number
from classifier.reading import cues
from classifier.reading.characters import matchable
from classifier.reading.document import Cover

_LABELS = {
    "number": r"(?:numero|n[oº°.]{1,2})(?: unico)?(?: d[oe] processo)?|(?:processo|autos)(?: n[oº°.]{1,2})?",
    "main": r"assunto principal",
    "subjects": r"(?:outros |demais )?assunto(?:s|\(s\))?"
    r"(?: (?:secundario|complementar|adiciona[il])(?:e?s|\(e?s\))?| d[oa] (?:processo|acao)| cnj)?",
    "both": r"classe ?[-/] ?assunto",
    "kind": r"classe(?: processual| judicial| d[ao] (?:acao|processo))?",
    "secrecy": r"(?:processo em )?segredo de justica|(?:nivel de )?sigilo(?: do processo)?|sigiloso",
    "system": r"orgao julgador(?: colegiado)?|ultima distribuicao|data d[ae] (?:autuacao|distribuicao)"
    r"|autuado em|tipo (?:de )?documento|chave (?:do )?processo|sequencia evento"
    r"|pedido de liminar ou antecipacao de tutela",
    "other": r"valor da (?:causa|acao)|justica gratuita|competencia|comarca|foro|vara|situacao|jui[zs]\(a\)"
    r"|data/hora|distribuicao|evento|usuario|area|prioridade|objeto(?: do processo)?",
}
_ANY_LABEL = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _LABELS.items())
_LABEL = re.compile(rf"(?<![^\s|*])(?:{_ANY_LABEL})\** ?(?P<mark>[:?]|\|)")
# In a table a label has no colon: it is alone in its cell, or only a space away from its value.
_BARE_LABEL = re.compile(rf"(?:{_ANY_LABEL})(?P<mark>$|(?<=principal) |(?<=sigilo) (?!do )| (?=\d{{7}}))")
_SPACED_LABEL = re.compile(rf"(?=assunto|classe|segredo)(?:{_ANY_LABEL})(?P<mark> )")
_UNKNOWN_LABEL = re.compile(r"[a-z][\w ()/.%ºª-]{1,45}[:?](?: |$)")
SHEET_TITLE = re.compile(
    r"(?:pagina de separacao|(?:recibo|comprovante) d[eo] (?:protocolo|peticionamento)"
    r"|capa (?:d[oe] )?processo|capa: parte|tipo (?:de )?documento: capa)\b"
)
_SYSTEM_NAME = re.compile(r"(?:pje\W+)?processo judicial eletronico|projudi\b|e-?saj\b|eproc\b")
_INDEX_ROW = re.compile(r"(\w{4,12})[ |]+\d\d/\d\d/\d{2,4}\b|\d\d/\d\d/\d{4}(?: \d\d:\d\d)?|\d\d:\d\d\b")
_PETITION_ROW = re.compile(r"(?<!emenda a )(?<!aditamento a )peticao inicial|\binicial$")
_TABLE_ROW = re.compile(
    r"(?:partes?(?:\(s\))?|documentos?|id\.?|dados|informacoes|arquivos|peticionante|sumario|indice|polo|autor|reu)"
    r"(?:[ |]+(?:d[aeo]s?|e|procurador\S*|terceiro|vinculado|advogados?|representantes|processo"
    r"|basicos|adicionais|protocolados|data|assinatura|documento|tipo|ativo|passivo|reu))*$"
    r"|.{3,200}\((?:autora?|reu?|advogad[oa]|(?:requer|exequ|execut|reclam|impetr|embarg)\w+|fiscal da lei"
    r"|terceiro interessado|representante|custos legis)(?:\(a\))?\)$"
    r"|\(?gerad[ao] automaticamente|documento \d+$|evento \d+$|.{3,100}\.{4} ?\d+$"
)
_SUBJECT_COLUMNS = re.compile(r"codigo[ |]+(?:descricao|assunto)|(?:codigo|descricao|principal)$")
_LISTED = re.compile(r"[-•*] |\d{2,12}(?: |$)")
_EPROC_ROW = re.compile(r"(?:\d{4,12}[ |]+(?!-))?(.+?)[ |]+(Sim|N[ãa]o|SIM|N[ÃA]O)")
_SEPARATOR = re.compile(r"(?:, (?=[A-ZÀ-Ú\d\"])|; ?| \| )(?![^()]{0,120}\))")
_PUBLIC = re.compile(r"nao\b|n$|public|sem |nenhum|(?:nivel )?0\b")
_SEALED = re.compile(r"sim\b|s$|segredo|sigil|restrit|minimo|medio|intenso|absoluto|(?:nivel )?[1-5]\b")
_RUN_ON_ADDRESSEE = re.compile(r" (?=excelentissim|exm[oa]\b|ao juizo)")
_ANSWER_THEN_TEXT = re.compile(r"\? (?:sim|nao)\b(?![^?:]{0,60}[?:])")
_MOST_FIELDS = 300
_LEADING_LINES = 15
"""Of a court's name and the like, before a cover's first field."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """What a court's system put at the top of a page, and the `rest` of that page."""

    cover: Cover
    rest: str
    petitions: frozenset[str]
    """The documents that its index lists as the initial petition."""


@dataclass(slots=True)
class _Form:
    values: list[tuple[str, list[str]]] = field(default_factory=list)
    petitions: set[str] = field(default_factory=set)
    system_marks: int = 0
    rows: int = 0
    titled: bool = False
    loose_number: str = ""
    says_sealed: bool = False

    def lines_of(self, *names: str) -> list[list[str]]:
        return [lines for name, lines in self.values if name in names]


def take_sheet(text: str, *, continuing: bool = False) -> Sheet | None:
    """Return the sheet that a page opens with, if any. One `continuing` a cover needs less evidence."""
    if cues.ADDRESSEE.match(matchable(text[:80])):
        return None
    form, end = _walk(text)
    if not end:
        return None
    cover, rest = _cover(form), text[end:].lstrip()
    # A lawyer's own heading may well say "Processo:" and "Assunto:", and it belongs to the petition.
    answered = bool(cover.case_number) + bool(cover.procedural_class) + (cover.sealed is not None)
    declares = bool(cover.subjects) and answered >= 2
    printed = form.system_marks and form.system_marks + len(form.values) + bool(cover.case_number) >= 3
    carries_on = continuing and (form.rows > 1 or (len(form.values) > 1 and not cues.prose_lines(rest)))
    titled = form.titled and (cover != Cover() or len(form.values) > 2 or form.system_marks)
    if declares or printed or carries_on or titled or is_separator(text):
        return Sheet(cover, rest, frozenset(form.petitions))
    return None


def is_separator(text: str) -> bool:
    """Whether a page opens as one of the sheets that eproc puts between documents."""
    return "pagina de separacao" in matchable(text[:100])


def _walk(text: str) -> tuple[_Form, int]:
    """Read lines until the petition begins. Return the form, and the end of its last line."""
    form, end, position, strays, prose = _Form(), 0, 0, 0, 0
    value: list[str] | None = None  # The field being read, which the lines in `undecided` may continue.
    undecided: list[str] = []
    patience = 1 if is_separator(text) else 4 * _LEADING_LINES
    while position < len(text) and prose < 3 and strays < (patience if end else _LEADING_LINES):
        line = _line_at(text, position)
        position += len(line) + 1
        if not (folded := matchable(line).strip(" *#")):
            continue
        labels = _labels(line)
        awaited = value == [] and not undecided and not cues.is_prose(line)
        if not labels and cues.ADDRESSEE.match(folded) and not (awaited and folded.startswith("juizo")):
            break
        if (
            not labels
            and not awaited
            and cues.TITLE.match(folded)
            and end
            and not _form_resumes(text, position)
        ):
            break
        if labels and (form.rows or undecided) and _repeats(form, labels[0], value):
            break
        if len(form.values) > _MOST_FIELDS or (labels and _is_passage(line[labels[-1].end() :])):
            break
        if value is not None and _SUBJECT_COLUMNS.match(folded):
            end = position
        elif labels or (not prose and _note_row(form, line, folded, in_value=awaited)):
            if value is not None:
                value += undecided
            value = _note_fields(form, line, labels) if labels else None
            end, undecided, strays = position, [], 0
        elif value is not None and (awaited or (value and not undecided and _runs_on(value[-1], line))):
            value.append(line)
            end = position
        elif cues.is_prose(line) and not (value is not None and _form_resumes(text, position)):
            prose, value, undecided = prose + 1 + len(line) // 120, None, []
        else:
            undecided.append(line)
            strays += 1
    return form, end


def _repeats(form: _Form, label: re.Match[str], value: list[str] | None) -> bool:
    """Whether the cover has already answered this, so that it must be the petition's own heading."""
    earlier = form.lines_of(*(name for name in ("number", "kind", "subjects") if label[name]))
    return (
        bool(earlier)
        and earlier[-1] is not value
        and "secundari" not in label[0]
        and "complem" not in label[0]
    )


def _line_at(text: str, position: int) -> str:
    """Return a line, cut where the petition begins if a spreadsheet cell ran cover and petition together."""
    end = text.find("\n", position, position + 5000)
    line = text[position : end if end >= 0 else position + 5000]
    if len(line) < 150:
        return line
    folded = matchable(line)
    if (answer := _ANSWER_THEN_TEXT.search(folded)) and line[answer.end() : answer.end() + 1] == " ":
        line, folded = line[: answer.end()], folded[: answer.end()]
    return line[: run_on.start()] if (run_on := _RUN_ON_ADDRESSEE.search(folded)) else line


def _is_passage(value: str) -> bool:
    """Whether what follows a label is running text, which no field is, however many subjects it lists."""
    words = value.split()
    return len(value) > 400 and sum(map(str.islower, words)) > 0.6 * len(words)


def _form_resumes(text: str, position: int) -> bool:
    """Whether a field that only a system prints comes within two lines, so that the cover goes on."""
    for line in text[position : position + 400].split("\n")[:2]:
        if cues.ADDRESSEE.match(matchable(line)):
            break
        if any(label["system"] or label["secrecy"] for label in _labels(line)[:1]):
            return True
    return False


def _labels(line: str) -> list[re.Match[str]]:
    folded = matchable(line).rstrip()
    labels = list(_LABEL.finditer(folded))
    if not (labels and labels[0].start() == 0) and (bare := _bare_label(line, folded)):
        return [bare, *(label for label in labels if label.start() >= bare.end())]
    before = line[: labels[0].start()] if labels else ""
    in_sentence = before.strip(" *|-•") and (line[labels[0].start()].islower() or cues.is_prose(before))
    return [] if in_sentence else labels


def _bare_label(line: str, folded: str) -> re.Match[str] | None:
    spaced = _SPACED_LABEL.match(folded)
    return _BARE_LABEL.match(folded) or (spaced if spaced and not line[spaced.end()].islower() else None)


def _note_fields(form: _Form, line: str, labels: list[re.Match[str]]) -> list[str]:
    """Record the fields of a line, and return the last one's value."""
    form.titled |= bool(SHEET_TITLE.match(matchable(line)))
    for label, end in zip(labels, [*(label.start() for label in labels[1:]), len(line)], strict=True):
        name = next(name for name in _LABELS if label[name])
        form.system_marks += name in ("system", "main") or label["mark"] == "?" or "nivel" in label[0]
        printed = line[label.end() : end].lstrip(" *|:")
        form.values.append((name, [printed] if printed else []))
        if (
            label[0] == "segredo de justica"
        ):  # Alone on its line, it may be the statement and not the question.
            form.says_sealed = True
    return form.values[-1][1]


def _note_row(form: _Form, line: str, folded: str, *, in_value: bool) -> bool:
    """Record a line without a known label, and return whether it is of the kind that covers have."""
    if SHEET_TITLE.match(folded):
        form.titled = True
    elif _SYSTEM_NAME.match(folded):
        form.system_marks += 1
    elif _TABLE_ROW.match(folded):
        form.rows += 1
    elif in_value:
        return False
    elif row := _INDEX_ROW.match(folded):
        form.rows += 1
        if row[1] and _PETITION_ROW.search(folded):
            form.petitions.add(row[1])
    elif len(line) < 40 and (number := case_number.find(line)):
        form.loose_number = form.loose_number or number
    else:
        return bool(_UNKNOWN_LABEL.match(folded)) and not cues.is_prose(line)
    return True


def _runs_on(previous: str, line: str) -> bool:
    """Whether a line surely continues the value on the one before."""
    listed = _LISTED.match(previous) and _LISTED.match(line)
    return bool(listed or _wraps(previous, line)) and not cues.is_prose(line)


def _wraps(previous: str, line: str) -> bool:
    unfinished = previous.endswith((" ", ",", ";", "-", "/")) or re.search(r" [a-zà]{1,4}$", previous[-6:])
    return bool(unfinished) or line[0].islower() or line[0] == "("


def _cover(form: _Form) -> Cover:
    def first(name: str) -> str:
        return next((lines[0].strip(" *|") for lines in form.lines_of(name) if lines), "")

    kind, _, subject = first("both").partition(" - " if " - " in first("both") else " / ")
    subjects = [
        *(name for lines in form.lines_of("main") for name in _subjects(lines, several=False)),
        subject,
        *(name for lines in form.lines_of("subjects") for name in _subjects(lines, several=True)),
    ]
    answers = [matchable(lines[0]).strip(" *|(") for lines in form.lines_of("secrecy") if lines]
    public = any(map(_PUBLIC.match, answers))
    sealed = any(_SEALED.match(answer) and not _PUBLIC.match(answer) for answer in answers)
    return Cover(
        case_number=case_number.find(first("number")) or form.loose_number,
        procedural_class=first("kind") or kind,
        subjects=tuple(dict.fromkeys(filter(None, subjects))),
        sealed=True if sealed or (form.says_sealed and not public) else False if public else None,
    )


def _subjects(lines: list[str], *, several: bool) -> list[str]:
    entries: list[str] = []
    for previous, line in zip(["", *lines], lines[:100], strict=False):
        new = not previous or _LISTED.match(line) or _EPROC_ROW.fullmatch(previous.strip())
        if (new or not (len(previous) > 55 or _wraps(previous, line))) and line not in ("Sim", "Não"):
            entries.append(line.strip())
        elif entries:
            entries[-1] += f" {line.strip()}"
    main: list[str] = []
    others: list[str] = []
    for entry in entries:
        # eproc prints a row for each subject: a local code, its path, and whether it is the main one.
        if row := _EPROC_ROW.fullmatch(entry):
            (main if row[2][0] == "S" else others).append(row[1])
        else:
            others += _SEPARATOR.split(entry) if several else [entry]
    return [name.strip(" *|•,;-[]") for name in main + others]
