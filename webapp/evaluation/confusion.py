"""Which subjects are taken for which. The matrix shows a few rows at a time, and opens down the table."""

from collections import Counter
from typing import NamedTuple

from django.db.models import QuerySet

from classifier.evaluation.plan import Level
from classifier.taxonomy.tree import Taxonomy
from webapp.accounts.models import User
from webapp.evaluation.models import Evaluation
from webapp.petitions.models import Petition
from webapp.petitions.selectors import visible_to
from webapp.training import data

MOST_ROWS = 14
_SHADES = 4


class Pair(NamedTuple):
    recorded: str
    suggested: str
    """Empty if nothing was."""
    cases: int
    share: float
    """Of the recorded subject's cases."""

    @property
    def shade(self) -> int:
        return 1 + min(int(self.share**0.5 * _SHADES), _SHADES - 1)


class Line(NamedTuple):
    code: str
    cases: int
    cells: list[Pair | None]
    """One for each line of the matrix, in the same order."""
    others: int
    opens: bool
    """Whether the next level tells its cases apart."""


class Matrix(NamedTuple):
    lines: list[Line]
    subjects: int
    """How many lines it would have if it showed all."""


def level_below(code: str, taxonomy: Taxonomy) -> Level:
    levels = list(Level)
    return levels[min(len(taxonomy.path(code)), len(levels) - 1)]


def pairs(evaluation: Evaluation, level: str, taxonomy: Taxonomy, *, within: str = "") -> list[Pair]:
    """The fullest first. With `within`, only the cases recorded at or below that subject."""
    cells = [cell for cell in evaluation.cells[level] if not within or within in taxonomy.path(cell[0])]
    totals = Counter[str]()
    for recorded, _suggested, ids in cells:
        totals[recorded] += len(ids)
    return [Pair(recorded, given, len(ids), len(ids) / totals[recorded]) for recorded, given, ids in cells]


def mistakes(found: list[Pair]) -> list[Pair]:
    return [pair for pair in found if pair.recorded != pair.suggested]


def matrix(evaluation: Evaluation, level: Level, taxonomy: Taxonomy, *, within: str = "") -> Matrix:
    """Of more subjects than fit, those with the most mistakes, in the order of the table."""
    found = pairs(evaluation, level, taxonomy, within=within)
    totals, wrong = Counter[str](), Counter[str]()
    for pair in found:
        totals[pair.recorded] += pair.cases
        wrong[pair.recorded] += pair.cases * (pair.recorded != pair.suggested)
    codes = sorted(
        sorted(totals, key=lambda code: (-wrong[code], -totals[code]))[:MOST_ROWS], key=taxonomy.path
    )
    by_codes = {(pair.recorded, pair.suggested): pair for pair in found}
    above = {step for code, *_ in evaluation.cells[Level.LEAF] for step in taxonomy.path(code)[:-1]}
    lines = []
    for code in codes:
        cells = [by_codes.get((code, column)) for column in codes]
        others = totals[code] - sum(cell.cases for cell in cells if cell)
        opens = code in above and code != within and level is not Level.LEAF
        lines.append(Line(code, totals[code], cells, others, opens))
    return Matrix(lines, len(totals))


def petitions_in(
    evaluation: Evaluation, *, user: User, level: str, recorded: str, suggested: str
) -> tuple[int, QuerySet[Petition]]:
    """How many cases a cell counted, and those that this person may open.

    One that has since been reopened is left out, as its old subject would spoil a blind second review.
    """
    ids: list[str] = next(
        (ids for *pair, ids in evaluation.cells[level] if pair == [recorded, suggested]), []
    )
    shown = visible_to(user) & data.decided().filter(pk__in=ids)
    return len(ids), shown.select_related("decision").order_by("-pk")
