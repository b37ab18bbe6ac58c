from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest

from classifier.guide.entries import starter_table
from classifier.ranking.engine import Engine
from classifier.ranking.results import Query
from classifier.taxonomy.tree import Taxonomy
from classifier.training.run import Outcome, train
from tests.classifier.ranking.petitions import ALIMONY, EVICTION, LISTING, LUGGAGE


class Trained(NamedTuple):
    outcome: Outcome
    folder: Path
    engine: Engine | None


def first(engine, text, **given):
    return engine.rank([Query(text, **given)])[0].suggestions[0]


def retired(table, code):
    return Taxonomy(
        replace(subject, active=False) if subject.code == code else subject for subject in table.values()
    )


def history():
    return [case for kind in (EVICTION, LUGGAGE, LISTING, ALIMONY) for case in kind.cases(30)]


@pytest.fixture(scope="session")
def table():
    return starter_table()


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def untrained(table, cache):
    return Engine(table, model=None, cache=cache)


@pytest.fixture(scope="session")
def fit(table, cache, tmp_path_factory):
    models, numbers = tmp_path_factory.mktemp("models"), count()

    def fit(examples, champion=None):
        folder = models / str(next(numbers))
        outcome = train(
            iter(examples), table, into=folder, champion=champion and champion.folder, cache=cache
        )
        return Trained(outcome, folder, Engine(table, model=folder, cache=cache) if outcome.written else None)

    return fit


@pytest.fixture(scope="session")
def trained(fit):
    return fit(history())


@pytest.fixture(params=["untrained", "trained"])
def engine(request, untrained, trained):
    return trained.engine if request.param == "trained" else untrained
