"""A decision in the fields of DataJud's `dadosBasicos`."""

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
    if not code.startswith(LOCAL_PREFIX):
        return {"codigoNacional": int(code)}
    national = [step for step in table.subjects.path(code) if not step.startswith(LOCAL_PREFIX)]
    return {
        "assuntoLocal": {
            "codigoAssunto": int(code.removeprefix(LOCAL_PREFIX)),
            "codigoPaiNacional": int(national[-1]),
            "descricao": table.subjects[code].name,
        }
    }
