"""Which column of a history holds what."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum

from classifier.tabular.cells import heading_key


class Field(StrEnum):
    ID = "id"
    TEXT = "text"
    FILE = "file"
    SUBJECT = "subject"
    """A code, a name or a path."""
    SUBJECT_NAME = "subject_name"
    """A second column for the subject. It is used where the first is blank, and must not contradict it."""
    NAMESAKES = "namesakes"
    COMPLEMENTS = "complements"
    CASE_NUMBER = "case_number"
    UNIT = "unit"
    BRANCH = "branch"
    SEALED = "sealed"
    DECIDED_ON = "decided_on"


Columns = Mapping[Field, str]
"""The column for each field that has one."""

# Best first. Case, accents, punctuation and words like "do" make no difference.
_HEADINGS = {
    Field.ID: (
        "id, identificador, identifier, id documento, id peticao, id processo, document id, doc id, "
        "petition id, case id, external id, chave"
    ),
    Field.TEXT: (
        "text, texto, texto peticao, texto peticao inicial, texto inicial, texto integral, inteiro teor, "
        "teor, conteudo, full text, petition text, content, body, corpo, peticao inicial, peticao, inicial,"
        " petition"
    ),
    Field.FILE: (
        "file, file name, arquivo, nome arquivo, caminho arquivo, file path, arquivo pdf, arquivo peticao, "
        "pdf, documento, document, anexo"
    ),
    Field.SUBJECT: (
        "subject code, main subject code, codigo assunto principal, cod assunto principal, codigo assunto, "
        "cod assunto, cd assunto, assunto codigo, assunto cod, codigo assunto cnj, codigo assunto tpu, "
        "codigo tpu, cod tpu, codigo cnj, id assunto, subject id"
    ),
    Field.SUBJECT_NAME: (
        "subject path, caminho assunto, assunto completo, hierarquia assunto, main subject, assunto "
        "principal, subject, assunto, assunto cnj, assunto tpu, subject name, nome assunto, assunto nome, "
        "descricao assunto, ds assunto, assuntos, subjects, tpu, label"
    ),
    Field.NAMESAKES: ("namesakes, homonimos, assuntos homonimos"),
    Field.COMPLEMENTS: (
        "complements, complement codes, complementos, codigos complementares, assuntos complementares, "
        "assunto complementar, assuntos secundarios, assunto secundario, outros assuntos, secondary "
        "subjects, other subjects"
    ),
    Field.CASE_NUMBER: (
        "case number, numero processo, no processo, n processo, nr processo, num processo, nro processo, "
        "numero unico, numero cnj, npu, processo, process number, autos, numero autos, numero"
    ),
    Field.UNIT: ("unit, unidade, unidade judiciaria, orgao julgador, vara, serventia, court unit"),
    Field.BRANCH: ("branch, ramo, ramo justica, justica, segmento, segmento justica"),
    Field.SEALED: (
        "sealed, segredo justica, segredo, sigiloso, sigilosa, sigilo, nivel sigilo, secret, confidential, "
        "confidencial"
    ),
    Field.DECIDED_ON: (
        "decided on, decided at, date decided, decision date, decided, data decisao, decidido, data "
        "classificacao, data triagem, date, data"
    ),
}
_KEYS = {field: [heading_key(name) for name in names.split(",")] for field, names in _HEADINGS.items()}
_KNOWN = frozenset(key for keys in _KEYS.values() for key in keys)
# Missing one of these would expose sealed cases or queue decided ones, so any heading on the matter will do.
_LAST_RESORT = {
    Field.SEALED: re.compile("sigil|segredo|sealed|secrecy"),
    Field.SUBJECT_NAME: re.compile(
        r"\A(?!.*(?:compl|secund|second|declar|suger|suggest|predic)).*(?:assunto|subject)"
    ),
    Field.TEXT: re.compile(r"\A(?:texto|inteiroteor)"),
}
_REMARK = re.compile(r"\s*(?:\([^()]*\)|#\d+)\Z")


def _key(heading: str) -> str:
    """Without a closing remark, as in `Sigiloso (S/N)`, unless it is part of the name: `Assunto (código)`."""
    key = heading_key(heading)
    return key if not key or key in _KNOWN else heading_key(_REMARK.sub("", heading))


def is_heading(cell: str) -> bool:
    return _key(cell) in _KNOWN


def guess_columns(headings: Iterable[str]) -> dict[Field, str]:
    """Map the headings that are recognised, and leave the others out."""
    by_key = {_key(heading): heading for heading in reversed(list(headings))}
    columns = {
        field: by_key[key]
        for field, keys in _KEYS.items()
        if (key := next((key for key in keys if key in by_key), None))
    }
    for field, pattern in _LAST_RESORT.items():
        free = [key for key, heading in reversed(by_key.items()) if heading not in columns.values()]
        wanted = field not in columns and not (field is Field.SUBJECT_NAME and Field.SUBJECT in columns)
        if wanted and (key := next(filter(pattern.search, free), None)):
            columns[field] = by_key[key]
    if Field.SUBJECT not in columns and Field.SUBJECT_NAME in columns:
        columns[Field.SUBJECT] = columns.pop(Field.SUBJECT_NAME)
    return columns
