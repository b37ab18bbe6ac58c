"""The engine in use. Each call looks at the database's pointers, so no process needs a restart."""

from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING

from django.conf import settings

from classifier import case_number
from classifier.taxonomy.tree import Branch
from webapp.accounts.models import Court
from webapp.subjects.table import Table, current_table
from webapp.training.models import Model, folder_path

if TYPE_CHECKING:
    from classifier.ranking.engine import Engine

_loading = Lock()


@dataclass(frozen=True, eq=False)
class Served:
    engine: "Engine"
    table: Table
    model: int | None


def current_engine() -> Served:
    model, folder = Model.objects.filter(active=True).values_list("pk", "folder").first() or (None, "")
    table = current_table()
    with _loading:
        return _load(table, model, folder)


def branch_or_courts(branch: str | None, court: Court, number: str = "") -> Branch | None:
    """The branch given, or else the case number's, or else the court's."""
    name = branch or (number and case_number.branch_of(number)) or court.branch
    return Branch(name) if name else None


@lru_cache(maxsize=1)
def _load(table: Table, model: int | None, folder: str) -> Served:
    from classifier.ranking.engine import Engine

    engine = Engine(
        table.subjects, model=folder_path(folder) if folder else None, cache=settings.HOME / "cache"
    )
    return Served(engine, table, model)
