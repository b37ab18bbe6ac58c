import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from classifier.evidence.batch import Batch
from classifier.evidence.reading import read, word_keys
from classifier.legal.terms import terms
from classifier.ranking.engine import Engine
from classifier.ranking.model import CARD, CASES, Model, Reason, UnreadableModel
from classifier.ranking.results import Query
from classifier.training.run import train
from classifier.training.split import text_hash
from tests.classifier.ranking.conftest import first, history
from tests.classifier.ranking.petitions import EVICTION, NAMES


@pytest.fixture
def copy(trained, tmp_path):
    return shutil.copytree(trained.folder, tmp_path / "copy")


def test_the_same_data_gives_the_same_model_whatever_its_ids_and_order(fit, trained):
    again = fit([replace(case, id=f"other-{case.id}") for case in reversed(history())])
    assert again.outcome == trained.outcome
    for file in trained.folder.iterdir():
        assert (file.read_bytes() == (again.folder / file.name).read_bytes()) == (file.name != CASES)


def test_the_card_on_disk_is_the_outcomes(trained):
    assert json.loads((trained.folder / CARD).read_bytes()) == trained.outcome.card


def test_a_model_holds_no_text_and_names_cases_in_one_file(trained):
    for file in trained.folder.iterdir():
        assert b"despejo" not in file.read_bytes().lower()
        assert (f"{EVICTION.code}-".encode() in file.read_bytes()) == (file.name == CASES)


def test_no_name_of_a_party_is_among_the_terms(trained):
    vocabulary = Model.load(trained.folder).arrays["terms"]
    assert not np.isin(word_keys(terms(" ".join(NAMES))), vocabulary).any()
    assert np.isin(word_keys(terms("despejo aluguéis")), vocabulary).all()


def test_without_its_cases_file_a_model_ranks_the_same(trained, copy, table, cache):
    (copy / CASES).unlink()
    queries = [Query(EVICTION.petition(999))]
    (whole,), (stripped,) = trained.engine.rank(queries), Engine(table, model=copy, cache=cache).rank(queries)
    assert whole.neighbours
    assert stripped == replace(whole, neighbours=())


def test_a_model_is_never_overwritten(trained, copy, table, cache):
    with pytest.raises(FileExistsError):
        train(EVICTION.cases(10), table, into=copy, champion=None, cache=cache)
    assert (copy / CARD).read_bytes() == (trained.folder / CARD).read_bytes()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("arrays.npz", "", Reason.DAMAGED),
        ("arrays.npz", "not an archive", Reason.DAMAGED),
        ("ranker.json", "{", Reason.DAMAGED),
        ("ranker.json", '{"format": 1}', Reason.DAMAGED),
        ("ranker.json", '{"format": 99}', Reason.TOO_NEW),
    ],
)
def test_an_unreadable_model_says_why(copy, table, cache, name, content, reason):
    (copy / name).write_text(content)
    with pytest.raises(UnreadableModel) as raised:
        Engine(table, model=copy, cache=cache)
    assert raised.value.reason is reason


def test_a_damaged_champion_does_not_stop_the_model_that_replaces_it(copy, table, cache, tmp_path):
    (copy / "arrays.npz").unlink()
    assert train(history(), table, into=tmp_path / "new", champion=copy, cache=cache).passed


def test_a_model_of_the_first_format_still_opens(table, cache, tmp_path):
    """Written out here, keys included, so that no change to the code can change it."""
    keys = [1793702675, 2063237039, 2356427476, 3620877240]

    def matrix(name, value, rows):
        cells = {"data": np.full(rows, value, np.float32), "indices": [0] * rows, "indptr": range(rows + 1)}
        return {f"{name}:{part}": np.array(array) for part, array in (cells | {"shape": (rows, 1)}).items()}

    ranker = {
        "labels": [["7780"]],
        "read_as": ["4832"],
        "complements": {},
        "weights": {"doubt": -3, "gone": 1},
    }
    (tmp_path / "ranker.json").write_text(json.dumps({"format": 1} | ranker))
    np.savez(
        tmp_path / "arrays.npz",
        terms=np.array(keys, np.uint32),
        idf=np.ones(len(keys) + 1, np.float32),
        label_weights=[30.0],
        case_labels=[0],
        case_weights=[1.0],
        usual_similarity=[0.8, 1.0],
        **matrix("linear", 1, len(keys)),
        **matrix("cases", len(keys) ** -0.5, len(keys)),
        **matrix("summaries", 30, 1),
        **matrix("petitions", 0, 1),
    )
    text = "Extravio de bagagens, art. 14 do CDC"
    assert np.isin(keys, Batch([read(text)]).cell_keys).all()
    assert first(Engine(table, model=tmp_path, cache=cache), text).code == "7780"
    assert text_hash(text) == 261202676964764
