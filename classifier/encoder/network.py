"""The one model class: an encoder over windows, pooled into a text, scored at three levels of the table."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from classifier.encoder.contract import Paths
from classifier.encoder.options import Options, Strategy
from classifier.evidence.arrays import Array

LEVELS = 3
"""The root, the node below it, and the subject."""
_SKIMMED_SHARE = 0.3


class Network(nn.Module):
    lineage: Tensor
    """Labels by nodes: how far each label lies under each node. The last nodes are the labels themselves."""
    rows: Tensor

    def __init__(self, body: Any, labels: Sequence[Paths], options: Options) -> None:
        super().__init__()
        self.body, self.options = body, options
        upper = [_under(labels, depth) for depth in range(1, LEVELS)]
        self.widths = [*(level.shape[1] for level in upper), len(labels)]
        self.register_buffer("lineage", torch.cat([*upper, torch.eye(len(labels))], 1), persistent=False)
        words = body.get_input_embeddings().weight
        self._parts = [body.config.hidden_size, words.shape[1] if options.word_epochs else 0]
        self.heads = nn.ModuleList(nn.Linear(sum(self._parts), width) for width in self.widths)
        for weight in self.heads.parameters():
            nn.init.zeros_(weight)
        self.prompts = nn.Parameter(0.02 * torch.randn(LEVELS * options.prompts, words.shape[1]))
        self.changes: nn.Embedding | None = None

    def learn_words(self, texts: Iterable[Array]) -> None:
        """Trains a change to each token of these texts, as most of a vocabulary never occurs in them."""
        words = self.body.get_input_embeddings().requires_grad_(False)
        occurs = np.zeros(words.num_embeddings, bool)
        for tokens in texts:
            occurs[tokens] = True
        self.register_buffer("rows", torch.from_numpy(np.cumsum(occurs) * occurs), persistent=False)
        self.changes = nn.Embedding(int(occurs.sum()) + 1, words.embedding_dim, padding_idx=0)
        nn.init.zeros_(self.changes.weight)

    @torch.no_grad()
    def settle_words(self) -> None:
        """Adds the changes to the encoder's own table."""
        if self.changes:
            self.body.get_input_embeddings().weight += self.changes(self.rows)
            self.changes = None

    def pad(self, windows: Sequence[Array]) -> tuple[Tensor, Tensor]:
        """Windows by places: the tokens, and which of them are real."""
        lengths = np.array([len(window) for window in windows])
        real = np.arange(max(lengths.max(), _least_width(self.body.config))) < lengths[:, None]
        tokens = np.zeros(real.shape, np.int64)
        tokens[real] = np.concatenate(windows)
        return self._on_device(tokens), self._on_device(real)

    def words(self, tokens: Tensor) -> Tensor:
        vectors: Tensor = self.body.get_input_embeddings()(tokens)
        return vectors + self.changes(self.rows[tokens]) if self.changes else vectors

    def read(self, windows: Sequence[Array]) -> Tensor:
        """Windows by levels by features: the layers' states, then the bare words if those are learned too."""
        tokens, real = self.pad(windows)
        words = self.words(tokens)
        states = self._states(words, real)
        if not self.options.word_epochs:
            return states
        return torch.cat([states, _mean(words, real)], 2)

    def skim(self, windows: Sequence[Array]) -> Tensor:
        """As `read`, with zeros in place of the layers' states, at a small part of the cost."""
        if self.training:  # Given every word, it would learn the cases by heart.
            windows = [window[(torch.rand(len(window)) < _SKIMMED_SHARE).numpy()] for window in windows]
        tokens, places = torch.unique(self._on_device(np.concatenate(windows)), return_inverse=True)
        starts = torch.tensor([0, *map(len, windows[:-1])], device=tokens.device).cumsum(0)
        bags = nn.functional.embedding_bag(places, self.words(tokens), starts)
        return nn.functional.pad(bags, (self._parts[0], 0))[:, None].expand(-1, LEVELS, -1)

    def _states(self, words: Tensor, real: Tensor) -> Tensor:
        """With prompts, each level also has a state of its own."""
        count = len(self.prompts)
        vectors = torch.cat([self.prompts.expand(len(words), -1, -1), words], 1)
        attended = nn.functional.pad(real.long(), (count, 0), value=1)
        extra = {}
        if self.body.config.model_type == "longformer":
            extra["global_attention_mask"] = (attended.cumsum(1) <= count + 1) * attended
        states = self.body(inputs_embeds=vectors, attention_mask=attended, **extra)[0].float()
        features = _mean(states[:, count : count + real.shape[1]], real)
        return features + states[:, :count] if count else features

    def pool(self, features: Tensor, counts: Sequence[int]) -> Tensor:
        """From windows to texts, each of which has `counts` windows in a row."""
        owners = self._on_device(np.repeat(np.arange(len(counts)), counts))
        pooled = features.new_zeros(len(counts), *features.shape[1:]).scatter_reduce(
            0,
            owners[:, None, None].expand_as(features),
            features,
            "amax" if self.options.strategy == Strategy.MAX else "mean",
            include_self=False,
        )
        parts = [part for part in pooled.split(self._parts, 2) if part.shape[2]]  # type: ignore[no-untyped-call]
        return torch.cat([nn.functional.layer_norm(part, part.shape[2:]) for part in parts], 2)

    def logits(self, texts: Tensor) -> Tensor:
        """A label's score adds up those of the nodes on its path, so a rare one learns from its kin."""
        nodes = torch.cat([head(texts[:, level]) for level, head in enumerate(self.heads)], 1)
        return nodes @ self.lineage.T

    def _on_device(self, values: Array) -> Tensor:
        return torch.from_numpy(values).to(self.lineage.device)


def longest_window(config: Any) -> int:
    """Some encoders keep two places for themselves, and prompts take more."""
    return int(getattr(config, "max_position_embeddings", 2**20)) - 2 - LEVELS


def _mean(vectors: Tensor, real: Tensor) -> Tensor:
    """Over each window's real places, and the same for every level."""
    mean = (vectors.float() * real[..., None]).sum(1) / real.sum(1, keepdim=True)
    return mean[:, None].expand(-1, LEVELS, -1)


def _least_width(config: Any) -> int:
    """On a shorter input, BigBird would turn to full attention for good."""
    if getattr(config, "attention_type", "") == "block_sparse":
        return int((5 + 2 * config.num_random_blocks) * config.block_size + 1)
    return 1


def _under(labels: Sequence[Paths], depth: int) -> Tensor:
    nodes = sorted({path[:depth] for label in labels for path in label})
    columns = {node: column for column, node in enumerate(nodes)}
    shares = np.zeros((len(labels), len(nodes)), np.float32)
    for row, label in enumerate(labels):
        for path in label:
            shares[row, columns[path[:depth]]] += 1 / len(label)
    return torch.from_numpy(shares)
