"""Ranks a text at once, in this process, and stores nothing."""

from dataclasses import asdict
from typing import Any, NamedTuple

from classifier.ranking.results import Query
from classifier.reading.reasons import Unreadable
from classifier.reading.text import read_text
from webapp.accounts.models import Court
from webapp.errors import Refused
from webapp.petitions.reasons import explain
from webapp.training.serving import Served, branch_or_courts, current_engine


class Ranked(NamedTuple):
    query: Query
    ranking: dict[str, Any]
    served: Served


def rank_pasted(*, text: str, top: int = 10, root: str | None = None, branch: str | None = None) -> Ranked:
    served = current_engine()
    if root:
        served.table.require(root)
    try:
        document = read_text(text)
    except Unreadable as problem:
        raise Refused(explain(problem.reason)) from problem
    query = Query(
        document.text, branch_or_courts(branch, Court.current(), document.cover.case_number), root or None
    )
    return Ranked(query, asdict(served.engine.rank([query], top)[0]), served)
