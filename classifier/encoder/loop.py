"""The one training loop: length-sorted batches, early stopping, progress and checkpoints."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from math import ceil, isfinite
from typing import Any

import numpy as np
import torch
from torch import Tensor

from classifier.encoder.contract import Job, Progress
from classifier.encoder.hardware import Memory
from classifier.encoder.objectives import Objective
from classifier.encoder.problems import EncoderProblem, Reason
from classifier.evidence.arrays import Array

_WARM_UP = 0.06
_BATCHES_SORTED_TOGETHER = 30
_CURVE_POINTS = 60
_REPORT_SECONDS = 1.0


class Loop:
    """Whatever is drawn at random depends on the seed and the step alone, so a resumed run ends the same."""

    def __init__(self, objective: Objective, job: Job) -> None:
        self._objective, self._job, self._options = objective, job, job.options
        self._weights = {
            name: weight for name, weight in objective.model.named_parameters() if weight.requires_grad
        }
        self._device = next(objective.model.parameters()).device
        self._pads = objective.stage != "words"
        self._memory = Memory(self._device, skim=not self._pads)
        self._rates = [self._options.rate, self._options.word_rate, self._options.head_rate]
        groups: list[list[Tensor]] = [[], [], []]
        for name, weight in self._weights.items():
            groups[_group_of(name)].append(weight)
        self._optimiser = torch.optim.AdamW(
            [{"params": group} for group in groups], weight_decay=self._options.weight_decay, fused=True
        )
        self._steps_an_epoch = ceil(len(objective.texts) / self._options.batch)
        steps = self._options.epochs * self._steps_an_epoch
        self._progress = Progress(objective.stage, min(steps, self._options.max_steps or steps))
        self._best: dict[str, Tensor] = {}
        self._recent: list[Tensor] = []
        self._file = job.checkpoints / f"{objective.stage}.pt"

    def run(self) -> Progress:
        """Leaves the model with the weights of its best epoch."""
        if self._file.exists():
            self._resume()
        progress, batches = self._progress, list[list[int]]()
        self._job.report(progress)
        reported = saved = time.monotonic()
        while progress.step < progress.steps:
            epoch, place = divmod(progress.step, self._steps_an_epoch)
            if not (place and batches):
                batches = self._batches(epoch)
            self._step(batches[place])
            progress.step += 1
            ends_epoch = place + 1 == self._steps_an_epoch or progress.step == progress.steps
            if ends_epoch or progress.step % ceil(progress.steps / _CURVE_POINTS) == 0:
                self._mark_curve()
            if ends_epoch:
                self._check()
            if time.monotonic() - saved >= self._job.checkpoint_seconds:
                self._save()
                saved = time.monotonic()
            if ends_epoch or time.monotonic() - reported >= _REPORT_SECONDS:
                self._job.report(progress)
                reported = time.monotonic()
        self._objective.model.load_state_dict(self._best, strict=False)
        self._save()
        return progress

    def _batches(self, epoch: int) -> list[list[int]]:
        draw, size = np.random.default_rng([self._options.seed, epoch]), self._options.batch
        texts = self._objective.texts
        order, span = draw.permutation(len(texts)).tolist(), size * _BATCHES_SORTED_TOGETHER
        for start in range(0, len(order), span) if self._pads else ():
            order[start : start + span] = sorted(order[start : start + span], key=lambda i: texts[i].shape[1])
        return [order[start : start + size] for start in draw.permutation(range(0, len(order), size))]

    def _step(self, batch: Sequence[int]) -> None:
        draw = np.random.default_rng([self._options.seed, self._progress.step, 1])
        torch.manual_seed(draw.integers(2**31))
        windows = [self._sample(self._objective.texts[index], draw) for index in batch]

        def gather_gradients(pieces: list[slice]) -> Tensor:
            self._optimiser.zero_grad()
            total = torch.zeros((), device=self._device)
            for piece in pieces:
                loss = self._objective.loss(batch[piece], windows[piece]) / len(batch)
                torch.autograd.backward(loss)
                total += loss.detach()
            return total

        self._objective.model.train()
        self._recent.append(self._memory.fitting([text.size for text in windows], gather_gradients))
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
        for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * self._pace()
        self._optimiser.step()

    def _sample(self, text: Array, draw: np.random.Generator) -> Array:
        """The first window, and some of the others that differ from one epoch to the next."""
        most = self._options.trained_windows
        if not 0 < most < len(text):
            return text
        return text[[0, *1 + draw.choice(len(text) - 1, most - 1, replace=False)]]

    def _pace(self) -> float:
        step, steps = self._progress.step, self._progress.steps
        return min((step + 1) / (_WARM_UP * steps), 1 - step / steps) if self._options.decay else 1.0

    def _mark_curve(self) -> None:
        """Losses are read only now and then, as reading one makes the processor wait for the GPU."""
        loss = torch.stack(self._recent).mean().item()
        if not isfinite(loss):
            raise EncoderProblem(Reason.DIVERGED)
        self._progress.losses.append([self._progress.step, round(loss, 4)])
        self._recent = []

    @torch.no_grad()
    def _check(self) -> None:
        self._objective.model.eval()
        if not (scores := self._objective.check()):
            return
        checks = self._progress.checks
        checks.append({"step": self._progress.step} | {name: round(x, 4) for name, x in scores.items()})
        best = max(range(len(checks)), key=lambda epoch: (checks[epoch]["top1"], -checks[epoch]["loss"]))
        if best == len(checks) - 1:
            self._best = {
                name: weight.detach().to("cpu", copy=True) for name, weight in self._weights.items()
            }
        elif len(checks) - 1 - best >= self._options.patience:
            self._progress.steps = self._progress.step

    def _save(self) -> None:
        state: dict[str, Any] = {
            "weights": {name: weight.detach() for name, weight in self._weights.items()},
            "progress": asdict(self._progress),
        }
        if self._progress.step < self._progress.steps:
            state |= {"best": self._best, "optimiser": self._optimiser.state_dict()}
        self._file.parent.mkdir(parents=True, exist_ok=True)
        draft = self._file.with_suffix(".draft")
        torch.save(state, draft)
        draft.replace(self._file)

    def _resume(self) -> None:
        state = torch.load(self._file, map_location="cpu", weights_only=True)
        self._objective.model.load_state_dict(state["weights"], strict=False)
        self._progress = Progress(**state["progress"])
        if "optimiser" in state:
            self._best = state["best"]
            self._optimiser.load_state_dict(state["optimiser"])


def _group_of(name: str) -> int:
    """The encoder's layers, its words, or the weights that are new."""
    parts = set(name.split("."))
    return 0 if "body" in parts else 1 if "changes" in parts else 2 if parts & {"heads", "prompts"} else 0
