"""The torch side of `contract.Backend`."""

import gc
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch
import transformers

from classifier.encoder import predictor, pretrained
from classifier.encoder.contract import Job, Lesson, Progress
from classifier.encoder.hardware import best_device, has_bf16
from classifier.encoder.loop import Loop
from classifier.encoder.network import Network, longest_window
from classifier.encoder.objectives import Labelled, Language, Objective, Subjects
from classifier.encoder.problems import EncoderProblem, Reason
from classifier.encoder.resuming import keep_or_clear
from classifier.encoder.windows import Cutter
from classifier.evidence.arrays import Array

_TEXTS_A_REPORT = 200
_WORD_STEPS_AN_EPOCH = 90
_WORD_RATES = {"word_rate": 3e-3, "head_rate": 2e-3}


def has_gpu() -> bool:
    return best_device().type == "cuda"


def load(folder: Path) -> predictor.Predictor:
    return predictor.Predictor(folder, best_device())


def fit(job: Job, into: Path) -> dict[str, Any]:
    try:
        return _fit(job, into)
    except torch.OutOfMemoryError:  # Of the weights or the optimiser, which no smaller batch would spare.
        raise EncoderProblem(Reason.OUT_OF_MEMORY) from None
    finally:
        if has_gpu():  # Or this idle worker would keep the card's memory from the one that classifies.
            gc.collect()
            torch.cuda.empty_cache()


def _fit(job: Job, into: Path) -> dict[str, Any]:
    started, device = time.monotonic(), best_device()
    torch.manual_seed(job.options.seed)
    body, tokenizer, mask_token = pretrained.fetch(job.options)
    options = replace(job.options, window=min(job.options.window, longest_window(body.config)))
    job, data = keep_or_clear(replace(job, options=options))
    labels = sorted({lesson.label for lesson in job.lessons})
    position = {label: index for index, label in enumerate(labels)}
    cutter = Cutter(tokenizer, options)

    def cut(texts: Sequence[str]) -> list[Array]:
        windows: list[Array] = []
        for start in range(0, len(texts), _TEXTS_A_REPORT):
            job.report(Progress("reading", len(texts), start))
            windows += cutter.cut(texts[start : start + _TEXTS_A_REPORT])
        return windows

    def labelled(lessons: Sequence[Lesson]) -> Labelled:
        known = [lesson for lesson in lessons if lesson.label in position]
        return Labelled(
            cut([lesson.text for lesson in known]),
            [position[lesson.label] for lesson in known],
            [lesson.weight for lesson in known],
        )

    lessons, unlabelled = labelled(job.lessons), cut(list(job.unlabelled))
    network = Network(body, labels, options)
    network.learn_words(lessons.texts + unlabelled)
    network.to(device)
    stages: list[Progress] = []

    def stage(objective: Objective, **changes: Any) -> None:
        stages.append(Loop(objective, replace(job, options=replace(options, **changes))).run())

    if options.pretrain_epochs:
        if mask_token is None:
            raise EncoderProblem(Reason.UNSUPPORTED, options.encoder)
        whole = pretrained.with_language_head(body, options)
        stage(
            Language(network, whole, mask_token, lessons.texts + unlabelled), epochs=options.pretrain_epochs
        )
        del whole
    checks = labelled(job.checks)
    if options.word_epochs:
        stage(
            Subjects(network, lessons, checks, skim=True),
            epochs=options.word_epochs,
            patience=options.word_epochs,
            batch=max(options.batch, len(lessons.texts) // _WORD_STEPS_AN_EPOCH),
            trained_windows=0,
            **_WORD_RATES,
        )
    stage(Subjects(network, lessons, checks))
    network.settle_words()
    predictor.save(network, labels, tokenizer, into)
    return {
        "name": options.encoder,
        "options": asdict(options),
        "counts": {"trained": len(lessons.texts), "unlabelled": len(unlabelled), "subjects": len(labels)},
        "data": data,
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU",
        "precision": "bf16" if has_bf16(device) else "fp32",
        "seconds": round(time.monotonic() - started),
        "versions": {"torch": str(torch.__version__), "transformers": transformers.__version__},
        "stages": [asdict(stage) for stage in stages],
    }
