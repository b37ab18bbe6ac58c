import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from classifier.ranking import index
from classifier.ranking.engine import Engine
from classifier.taxonomy.tree import Subject, Taxonomy
from tests.classifier.ranking.conftest import first


def engine(cache, glossary="abelhas", order=list):
    subjects = [Subject("a", None, "Apicultura", glossary=glossary), Subject("b", None, "Pesca")]
    return Engine(Taxonomy(order(subjects)), model=None, cache=cache)


def test_the_same_table_in_any_order_is_indexed_once(tmp_path, monkeypatch):
    engine(tmp_path)
    monkeypatch.delattr(index, "build_index")
    assert first(engine(tmp_path, order=reversed), "abelhas").code == "a"


def test_a_changed_table_or_release_gets_a_new_index(tmp_path, monkeypatch):
    engine(tmp_path)
    assert first(engine(tmp_path, "colmeias"), "colmeias").code == "a"
    monkeypatch.setattr(index, "package_fingerprint", lambda: "a later release")
    engine(tmp_path)
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_index_is_rebuilt(tmp_path, kept):
    engine(tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    assert first(engine(tmp_path), "abelhas").code == "a"


def test_old_indexes_and_abandoned_drafts_go_and_other_files_stay(tmp_path):
    for name in ("draft-abandoned", "notes.txt"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    for number in range(5):
        engine(tmp_path, "mel " * number)
    assert sorted(file.name[:5] for file in tmp_path.iterdir()) == ["index"] * 3 + ["notes"]


def test_engines_that_start_together_share_one_whole_index(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        engines = list(pool.map(engine, [tmp_path / "new"] * 4))
    assert [first(one, "abelhas").code for one in engines] == ["a"] * 4
    assert len(list((tmp_path / "new").iterdir())) == 1
