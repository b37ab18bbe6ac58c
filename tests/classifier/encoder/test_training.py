import json
import shutil
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from classifier.encoder import backend
from classifier.encoder.contract import Job
from classifier.encoder.network import Network
from classifier.encoder.options import PRESETS, resolve
from classifier.encoder.problems import EncoderProblem, Reason
from tests.classifier.encoder import tiny

LATE, EARLY, MIDWAY = {"before": 20}, {"after": 20}, {"before": 15, "after": 15}
RATES = {name: tiny.QUICK[name] for name in ("rate", "word_rate", "head_rate", "batch", "epochs", "dropout")}


class Crash(Exception):
    pass


@pytest.fixture
def job(bert, tmp_path):
    def job(place=None, **options):
        return Job(
            options=resolve(tiny.QUICK | {"encoder": bert} | options, gpu=False),
            lessons=tiny.lessons(64, 1, **place or {}),
            checks=tiny.lessons(16, 2, **place or {}),
            checkpoints=tmp_path / "checkpoints",
        )

    return job


def accuracy(folder, place=None, within_root=False):
    predictor, unseen = backend.load(folder), tiny.lessons(40, 3, **place or {})
    probabilities = predictor.probabilities([lesson.text for lesson in unseen])
    if within_root:
        probabilities *= [[label[0][0] == one.label[0][0] for label in predictor.labels] for one in unseen]
    chosen = [predictor.labels[index] for index in probabilities.argmax(axis=1)]
    return np.mean([label == lesson.label for label, lesson in zip(chosen, unseen, strict=True)])


def assert_alike(*folders):
    """A GPU adds numbers up in no fixed order."""
    texts = [lesson.text for lesson in tiny.lessons(8, 4)]
    one, other = (backend.load(folder).probabilities(texts) for folder in folders)
    assert one == pytest.approx(other, abs=0.03 if backend.has_gpu() else 1e-6)


@pytest.mark.parametrize(
    ("options", "place"),
    [
        ({"contrastive": True}, None),
        ({"prompts": True, "epochs": 6}, None),
        ({"approach": "group"}, None),
        ({"layers": 0, "word_epochs": 2}, None),
        ({"strategy": "first"}, EARLY),
        ({"strategy": "last"}, LATE),
        ({"strategy": "mean"}, MIDWAY),
        ({"strategy": "max"}, MIDWAY),
        ({"strategy": "sections", "trained_windows": 2}, EARLY),
    ],
    ids=str,
)
def test_every_variant_learns(job, tmp_path, options, place):
    backend.fit(job(place, **options), tmp_path / "made")
    assert accuracy(tmp_path / "made", place, within_root="approach" in options) >= 0.9


def test_the_first_tokens_miss_a_late_clue(job, tmp_path):
    backend.fit(job(LATE, strategy="first"), tmp_path / "made")
    assert accuracy(tmp_path / "made", LATE) < 0.6


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_learns_and_fits_its_window_to_the_encoder(job, bert, tmp_path, preset):
    slower = {"epochs": 6} if PRESETS[preset].prompts else {}
    options = resolve(RATES | slower | {"encoder": bert, "preset": preset}, gpu=False)
    card = backend.fit(replace(job(), options=options), tmp_path / "made")
    assert card["options"]["window"] < 80
    assert accuracy(tmp_path / "made", within_root=preset == "cnj-group") >= 0.9


@pytest.mark.parametrize("kind", ["longformer", "big_bird"])
def test_a_long_attention_encoder_learns_a_late_clue_in_one_window(job, tmp_path, kind):
    options = {"encoder": tiny.build(tmp_path / kind, kind), "strategy": "first", "window": 64, "layers": 1}
    backend.fit(job(LATE, **options, prompts=True, pretrain_epochs=1, epochs=6), tmp_path / "made")
    assert accuracy(tmp_path / "made", LATE) >= 0.9


def test_pretraining_learns_the_language_of_unlabelled_texts_and_then_the_subjects(job, tmp_path):
    unlabelled = [f"{'juros prazo ' * 6}{number}" for number in range(64)]
    card = backend.fit(replace(job(pretrain_epochs=3, rate=5e-3), unlabelled=unlabelled), tmp_path / "made")
    losses = [loss for _, loss in card["stages"][0]["losses"]]
    assert (card["stages"][0]["stage"], card["counts"]["unlabelled"]) == ("language", 64)
    assert np.mean(losses[-4:]) < 0.9 * losses[0]
    assert accuracy(tmp_path / "made") >= 0.9


def test_training_stops_early_and_keeps_its_best_epoch(job, tmp_path):
    planned = job(epochs=30, patience=2, decay=False)
    contrary = [
        one._replace(label=planned.checks[place - 1].label) for place, one in enumerate(planned.checks)
    ]
    (stage,) = backend.fit(replace(planned, checks=contrary), tmp_path / "made")["stages"]
    assert len(stage["checks"]) == 3
    backend.fit(replace(job(epochs=1, decay=False), checks=[]), tmp_path / "first")
    assert_alike(tmp_path / "made", tmp_path / "first")


def test_max_steps_ends_the_training_and_the_model_needs_only_its_own_folder(job, bert, tmp_path):
    source = shutil.copytree(bert, tmp_path / "source")
    assert backend.fit(job(encoder=str(source), max_steps=3), tmp_path / "made")["stages"][0]["step"] == 3
    shutil.rmtree(source)
    assert backend.load(tmp_path / "made").probabilities(["fiador"]).sum() == pytest.approx(1)


def crash(job, tmp_path):
    def report(progress):
        if progress.stage == "subjects" and progress.step >= 4:
            raise Crash

    with pytest.raises(Crash):
        backend.fit(replace(job, report=report, checkpoint_seconds=0), tmp_path / "never")


def first_step(job, into):
    steps = []
    backend.fit(replace(job, report=lambda p: p.stage == "subjects" and steps.append(p.step)), into)
    return steps[0]


def test_after_a_crash_it_resumes_and_ends_the_same_though_more_cases_have_arrived(job, tmp_path):
    planned = job(dropout=True, word_epochs=1, pretrain_epochs=1, epochs=2)
    backend.fit(replace(planned, checkpoints=tmp_path / "apart"), tmp_path / "whole")
    crash(planned, tmp_path)
    assert first_step(replace(planned, lessons=planned.lessons + tiny.lessons(8, 9)), tmp_path / "made") >= 4
    assert_alike(tmp_path / "made", tmp_path / "whole")


def test_a_checkpoint_that_learned_from_an_erased_case_is_thrown_away(job, tmp_path):
    planned = job(epochs=2)
    crash(planned, tmp_path)
    left = [lesson for lesson in planned.lessons if lesson != planned.lessons[0]]
    assert first_step(replace(planned, lessons=left), tmp_path / "made") == 0


def with_memory_for(monkeypatch, most):
    read = Network.read

    def limited(network, windows):
        if len(windows) > most:
            raise torch.OutOfMemoryError
        return read(network, windows)

    monkeypatch.setattr(Network, "read", limited)


def test_out_of_memory_makes_the_batch_smaller(job, tmp_path, monkeypatch):
    with_memory_for(monkeypatch, 9)
    backend.fit(job(), tmp_path / "made")
    assert accuracy(tmp_path / "made") >= 0.9


def test_no_memory_for_the_optimiser_is_a_reason(job, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.optim.AdamW, "step", Mock(side_effect=torch.OutOfMemoryError))
    with pytest.raises(EncoderProblem, match=Reason.OUT_OF_MEMORY):
        backend.fit(job(), tmp_path / "made")


def test_memory_for_not_even_one_text_is_a_reason(job, tmp_path, monkeypatch):
    with_memory_for(monkeypatch, 0)
    with pytest.raises(EncoderProblem, match=Reason.OUT_OF_MEMORY):
        backend.fit(job(), tmp_path / "made")


@pytest.mark.parametrize(
    ("settings", "reason"), [(None, Reason.NOT_FOUND), ({"model_type": "gpt2"}, Reason.UNSUPPORTED)]
)
def test_a_folder_that_holds_no_encoder_is_a_reason(job, tmp_path, settings, reason):
    if settings:
        (tmp_path / "config.json").write_text(json.dumps(settings))
    with pytest.raises(EncoderProblem, match=reason):
        backend.fit(job(encoder=str(tmp_path)), tmp_path / "made")


@pytest.mark.parametrize(
    "recipe",
    [{"preset": "x"}, {"colour": 1}, {"batch": 0}, {"rate": "fast"}, {"strategy": "x"}, {"encoder": ""}],
)
def test_a_wrong_option_is_named(recipe):
    with pytest.raises(EncoderProblem) as raised:
        resolve(recipe, gpu=False)
    assert [raised.value.detail] == list(recipe)
