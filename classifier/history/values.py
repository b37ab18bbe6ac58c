"""The branch, secrecy and dates of a history's rows."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property

from classifier.tabular.cells import heading_key, parse_code, parse_date, parse_flag
from classifier.tabular.problems import Problem, TableError
from classifier.taxonomy.tree import Branch

_BRANCHES = {
    Branch.STATE: re.compile(r"(justica)?(comum)?(estadual|estado|comum)|state|je|8|tj[a-z]{0,3}"),
    Branch.FEDERAL: re.compile(r"(justica)?(comum)?federal|jf|4|trf\d?"),
    Branch.LABOUR: re.compile(r"(justica)?(trabalho|trabalhista)|labou?r|jt|5|trt\d{0,2}"),
}
_OTHER_BRANCH = re.compile(r"(justica)?(eleitoral|militar(estadual|uniao)?)|[679]")
_OPEN = re.compile(
    r"publico|publica|public|(sem|nao)(sigilo|sigiloso|segredo|segredojustica)(nivel0)?|nivel0"
)
_SEALED = re.compile(
    r"(com)?(segredo(justica)?|sigilo(so|sa|absoluto)?|secreto|restrito|sealed|secret)(nivel[1-5])?|(nivel)?[1-5]"
)


def parse_branch(cell: str) -> Branch | None:
    """None for the electoral and military courts, which have no subject guide."""
    key = parse_code(cell) or heading_key(cell)
    branch = next((branch for branch, pattern in _BRANCHES.items() if pattern.fullmatch(key)), None)
    if branch is None and not _OTHER_BRANCH.fullmatch(key):
        raise TableError(Problem.BAD_BRANCH)
    return branch


def parse_sealed(cell: str) -> bool:
    """A yes or no, or one of the courts' secrecy levels. Nothing else is taken for a no."""
    key = parse_code(cell) or heading_key(cell)
    if _OPEN.fullmatch(key) or _SEALED.fullmatch(key):
        return not _OPEN.fullmatch(key)
    try:
        return bool(parse_flag(cell))
    except ValueError:
        raise TableError(Problem.BAD_SEALED) from None


class DateColumn:
    """Reads 03/04/2024 as the column's other dates show: day first, unless one of them cannot be."""

    def __init__(self, cells: Callable[[], Iterable[str]]) -> None:
        self._cells = cells

    def parse(self, cell: str) -> date:
        day_first, month_first = parse_date(cell), parse_date(cell, month_first=True)
        if day_first and month_first and day_first != month_first:
            if len(self._orders) > 1:
                raise TableError(Problem.AMBIGUOUS_DATE)
            return month_first if self._orders == {"month first"} else day_first
        if day := day_first or month_first:
            return day
        raise TableError(Problem.BAD_DATE)

    @cached_property
    def _orders(self) -> set[str]:
        """Takes a pass over the file, so only when a date turns out to need it."""
        orders = set()
        for cell in self._cells():
            day_first, month_first = parse_date(cell), parse_date(cell, month_first=True)
            if bool(day_first) != bool(month_first):
                orders.add("day first" if day_first else "month first")
        return orders
