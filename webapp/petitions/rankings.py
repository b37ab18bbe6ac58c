"""A ranking as the API and the commands give it."""

from typing import Any

from webapp.subjects.labels import Label
from webapp.subjects.table import Table


def active_suggestions(ranking: dict[str, Any], table: Table) -> list[dict[str, Any]]:
    """A stored ranking may name subjects that have been retired since."""
    return [found for found in ranking.get("suggestions", []) if table.subjects[found["code"]].active]


def ranking_json(ranking: dict[str, Any], table: Table, *, top: int | None = None) -> dict[str, Any]:
    """The similar cases are left out, as whether one may be shown depends on who asks."""
    return {
        "subjects": [
            Label(table, found["code"]).as_json()
            | {"confidence": found["confidence"], "levels": found["levels"]}
            for found in active_suggestions(ranking, table)[:top]
        ],
        "safe": ranking.get("safe"),
        "close_second": ranking.get("close_second", False),
        "complements": [code for code in ranking.get("complements", []) if table.subjects[code].active],
    }
