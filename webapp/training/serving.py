"""The engine in use. Each call looks at the database's pointers, so no process needs a restart."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from django.conf import settings

from classifier import case_number
from classifier.ranking.results import Query, Ranking
from classifier.taxonomy.tree import Branch
from webapp.accounts.models import Court
from webapp.subjects.table import Table, current_table
from webapp.training.models import Model, folder_path, in_use

if TYPE_CHECKING:
    from classifier.encoder.combined import Encoder, Scope
    from classifier.ranking.engine import Engine

_loading = Lock()
_encoders: dict[str, "Encoder"] = {}
"""Those in use, by folder, so that a process loads each once."""


@dataclass(frozen=True, eq=False)
class Served:
    engine: "Engine"
    table: Table
    model: int | None


class Ranked(NamedTuple):
    ranking: Ranking
    model: int | None
    encoder: str
    """The name of the encoder that was asked, or nothing if the sparse engine ranked it alone."""

    def as_stored(self) -> dict[str, Any]:
        return asdict(self.ranking) | {"encoder": self.encoder}


def current_engine() -> Served:
    """The sparse engine alone, which is all that the web process uses."""
    model, folder = Model.objects.filter(active=True).values_list("pk", "folder").first() or (None, "")
    table = current_table()
    with _loading:
        return _load(table, model, folder)


def rank_with_encoders(served: Served, queries: Sequence[Query], top: int) -> list[Ranked]:
    """For workers and commands only, as it imports torch once an encoder has to be asked."""
    from classifier.encoder.combined import Combined

    models = list(in_use().exclude(encoder="").defer("card"))
    with _loading:
        kept = {model.folder: _encoders.get(model.folder) or encoder_of(model) for model in models}
        _encoders.clear()
        _encoders.update(kept)
    owners = {kept[model.folder]: (model.pk, model.encoder) for model in models}
    answers = Combined(served.engine, served.table.subjects, list(owners)).rank(queries, top)
    return [Ranked(ranking, *owners[asked] if asked else (served.model, "")) for ranking, asked in answers]


def encoder_of(model: Model) -> "Encoder":
    from classifier.encoder.combined import Encoder
    from classifier.encoder.contract import FOLDER

    return Encoder(model.path / FOLDER, scope_of(model))


def scope_of(model: Model) -> "Scope":
    from classifier.encoder.combined import Scope

    return Scope(model.root, Branch(model.branch) if model.branch else None)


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
