"""A decision in the fields of DataJud's `dadosBasicos`."""

from classifier.taxonomy.dating import FIRST_LOCAL_CODE
from webapp.petitions.models import Petition
from webapp.review.models import Decision
from webapp.subjects.models import LOCAL_PREFIX
from webapp.subjects.table import Table

PUBLIC, SEGREDO_DE_JUSTICA = 0, 1


def assuntos(decision: Decision, table: Table) -> list[dict[str, object]]:
    """An imported name that fits several subjects gives no main one, as any code would be a guess."""
    main = [] if decision.namesakes else [decision.main]
    return [
        {"principal": code in main, **_identified(code, table)} for code in [*main, *decision.complements]
    ]


def nivel_sigilo(petition: Petition) -> int:
    """One that is not known to be public is guarded, as everywhere else."""
    return PUBLIC if petition.sealed is False else SEGREDO_DE_JUSTICA


def _identified(code: str, table: Table) -> dict[str, object]:
    if _is_national(code):
        return {"codigoNacional": int(code)}
    above = [int(step) for step in table.subjects.path(code) if _is_national(step)]
    local = {
        "codigoAssunto": int(code.removeprefix(LOCAL_PREFIX)),
        "codigoPaiNacional": above[-1] if above else None,
        "descricao": table.subjects[code].name,
    }
    return {"assuntoLocal": local}


def _is_national(code: str) -> bool:
    """A court's own subjects are added here, or come numbered in its own export of the table."""
    return code.isdecimal() and int(code) < FIRST_LOCAL_CODE
