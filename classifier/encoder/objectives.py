"""What the training loop can be asked to learn: subjects, or the court's own language."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from classifier.encoder.hardware import Memory, has_bf16
from classifier.encoder.network import Network
from classifier.encoder.options import Approach
from classifier.encoder.predictor import features
from classifier.evidence.arrays import Array

_LEVEL_WEIGHT = 0.2
_CONTRAST_WEIGHT = 0.1
_CONTRAST_TEMPERATURE = 0.2
_HIDDEN_SHARE = 0.15
_EXCLUDED = -1e4


class Objective(Protocol):
    stage: str
    model: nn.Module
    texts: Sequence[Array]
    """Each is windows by tokens."""

    def loss(self, chosen: Sequence[int], windows: Sequence[Array]) -> Tensor:
        """Summed over the chosen texts, of which only these windows are read."""

    def check(self) -> dict[str, float]:
        """`loss` and `top1` on texts that are not trained on, or nothing if there are none."""


class Labelled(NamedTuple):
    texts: list[Array]
    labels: list[int]
    weights: list[float]


def _mixed_precision(network: Network) -> torch.autocast:
    device = network.lineage.device
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device))


class Subjects:
    def __init__(self, network: Network, lessons: Labelled, checks: Labelled, *, skim: bool = False) -> None:
        """With `skim`, only the words and the heads learn."""
        self.stage, self._skim = "words" if skim else "subjects", skim
        self.model: nn.Module = network
        self.texts: Sequence[Array] = lessons.texts
        self._network, self._options, self._checks = network, network.options, checks
        self._device = network.lineage.device
        self._labels = torch.tensor(lessons.labels, device=self._device)
        self._weights = torch.tensor(lessons.weights, device=self._device) / float(np.mean(lessons.weights))
        # In training, common subjects get a head start that they lose in use, which favours the rare ones.
        self._head_start = self._options.balance * self._labels.bincount().log()
        self._levels = network.lineage.split(network.widths, 1)[:-1]  # type: ignore[no-untyped-call]
        self._same_root = self._levels[0] @ self._levels[0].T > 0

    def loss(self, chosen: Sequence[int], windows: Sequence[Array]) -> Tensor:
        with _mixed_precision(self._network):
            reader = self._network.skim if self._skim else self._network.read
            read = reader([window for text in windows for window in text])
        texts = self._network.pool(read, [len(text) for text in windows])
        labels = self._labels[list(chosen)]
        logits = self._given_root(self._network.logits(texts) + self._head_start, labels)
        losses = nn.functional.cross_entropy(logits, labels, reduction="none")
        for under in self._levels:
            right = (logits.softmax(1) @ under * (under[labels] > 0)).sum(1)
            losses = losses - _LEVEL_WEIGHT * (right + 1e-9).log()
        if self._options.contrastive:
            losses = losses + _CONTRAST_WEIGHT * self._contrast(texts[:, -1], labels)
        return losses @ self._weights[list(chosen)]

    def check(self) -> dict[str, float]:
        if not self._checks.texts:
            return {}
        with _mixed_precision(self._network):
            texts = features(self._network, self._checks.texts, Memory(self._device), skim=self._skim)
        labels = torch.tensor(self._checks.labels, device=self._device)
        logits = self._given_root(self._network.logits(texts), labels)
        return {
            "loss": nn.functional.cross_entropy(logits, labels).item(),
            "top1": (logits.argmax(1) == labels).float().mean().item(),
        }

    def _given_root(self, logits: Tensor, labels: Tensor) -> Tensor:
        if self._options.approach == Approach.GROUP:
            return logits.masked_fill(~self._same_root[labels], _EXCLUDED)
        return logits

    def _contrast(self, texts: Tensor, labels: Tensor) -> Tensor:
        """Draws each text towards the others of its batch, as far as their paths in the table agree."""
        itself = torch.eye(len(texts), dtype=torch.bool, device=self._device)
        paths, directions = self._network.lineage[labels], nn.functional.normalize(texts)
        kinship = nn.functional.normalize((paths @ paths.T).square().masked_fill(itself, 0), p=1)
        likeness = (directions @ directions.T / _CONTRAST_TEMPERATURE).masked_fill(itself, _EXCLUDED)
        return -(kinship * likeness.log_softmax(1)).sum(1)


class Language:
    """Continued pre-training: guess the tokens that were hidden."""

    stage = "language"

    def __init__(self, network: Network, whole: Any, mask_token: int, texts: Sequence[Array]) -> None:
        self._network, self._whole, self._mask_token = network, whole, mask_token
        self.model: nn.Module = nn.ModuleList([network, whole]).to(network.lineage.device)
        self.texts = texts
        whole.get_output_embeddings().weight.requires_grad_(False)

    def loss(self, chosen: Sequence[int], windows: Sequence[Array]) -> Tensor:
        tokens, real = self._network.pad([window for text in windows for window in text])
        draw = torch.rand(tokens.shape, device=tokens.device)
        hidden = real & (draw < _HIDDEN_SHARE)
        # As in BERT: of the hidden tokens, one in ten is swapped for another and one in ten is left as it is.
        others = tokens[real][torch.randint_like(tokens, int(real.sum()))]
        shown = torch.where(hidden & (draw < 0.9 * _HIDDEN_SHARE), others, tokens)
        shown = shown.masked_fill(hidden & (draw < 0.8 * _HIDDEN_SHARE), self._mask_token)
        # Scoring the whole vocabulary is the dearest step, so it is done for the hidden places alone.
        scorer = self._whole.get_output_embeddings()
        only_hidden = scorer.register_forward_pre_hook(lambda _, inputs: _at(hidden, inputs[0]))
        with only_hidden, _mixed_precision(self._network):
            logits = self._whole(inputs_embeds=self._network.words(shown), attention_mask=real.long())[0]
        logits = logits if logits.dim() == 2 else _at(hidden, logits)
        total = nn.functional.cross_entropy(logits.float(), tokens[hidden], reduction="sum")
        return total * len(chosen) / max(len(logits), 1)

    def check(self) -> dict[str, float]:
        return {}


def _at(places: Tensor, states: Tensor) -> Tensor:
    """Long-attention encoders pad their input further."""
    return states[:, : places.shape[1]][places]
