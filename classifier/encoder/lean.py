"""BERT's forward pass with nothing but what serving on a CPU needs. It uses the network's own weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from classifier.encoder.network import LEVELS, Network
from classifier.evidence.arrays import Array

_KINDS = {"bert", "camembert", "roberta", "xlm-roberta"}
_MOST_LAYERS_ESTIMATED = 3
"""With more, estimating the last one's mean saves too little."""
_LEAST_TOKENS_ESTIMATED = 48
_MOST_ERROR = 0.2
"""Of the estimate, as a share of how far windows differ from one another."""


class Lean(nn.Module):
    @staticmethod
    def suits(network: Network) -> bool:
        config = network.body.config
        plain = config.model_type in _KINDS and config.hidden_act == "gelu" and not config.is_decoder
        return plain and not network.options.prompts

    def __init__(self, network: Network) -> None:
        """It takes the layers away from `network`, so that they are not held twice."""
        super().__init__()
        embeddings = network.body.embeddings
        self._words, self._norm = embeddings.word_embeddings, embeddings.LayerNorm
        first = getattr(embeddings, "padding_idx", -1) + 1  # RoBERTa counts places from there.
        self._places = (
            embeddings.position_embeddings.weight[first:] + embeddings.token_type_embeddings.weight[0]
        )
        self._layers = nn.ModuleList(map(_Layer, network.body.encoder.layer))
        self._with_words = bool(network.options.word_epochs)
        del network.body.encoder
        self.estimates = False

    def estimate_if_close(self, sample: Sequence[Array]) -> None:
        """Only the mean of the last states is used, and in some encoders fewer tokens give it well."""
        if len(self._layers) <= _MOST_LAYERS_ESTIMATED:
            exact = self.read(sample)[..., : self._words.embedding_dim]
            self.estimates = True
            error = self.read(sample)[..., : self._words.embedding_dim] - exact
            self.estimates = bool(error.square().mean() < _MOST_ERROR**2 * exact.var(0).mean())

    def read(self, windows: Sequence[Array]) -> Tensor:
        """As `Network.read`, for windows of one length."""
        words = self._words(torch.from_numpy(np.stack(windows)))
        states = self._norm(words + self._places[: words.shape[1]])
        *layers, last = self._layers
        for layer in layers:
            states = layer(states)
        width = words.shape[1]
        states = last(states, thinned=self.estimates and width >= _LEAST_TOKENS_ESTIMATED)
        # The marks at the two ends stand for themselves, and the other states for all the tokens between.
        means: Tensor = states.mean(1)
        if states.shape[1] < width:
            means = (states[:, 0] + states[:, -1] + (width - 2) * states[:, 1:-1].mean(1)) / width
        if self._with_words:
            means = torch.cat([means, words.mean(1)], 1)
        return means[:, None].expand(-1, LEVELS, -1)


class _Layer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        parts = attention.query, attention.key, attention.value
        self._heads = attention.num_attention_heads
        self._project = nn.Linear(1, 1)
        self._project.weight = nn.Parameter(torch.cat([part.weight for part in parts]))
        self._project.bias = nn.Parameter(torch.cat([part.bias for part in parts]))
        self._mix, self._first_norm = layer.attention.output.dense, layer.attention.output.LayerNorm
        self._widen, self._narrow = layer.intermediate.dense, layer.output.dense
        self._last_norm = layer.output.LayerNorm

    def forward(self, states: Tensor, *, thinned: bool = False) -> Any:
        """With `thinned`, every token is attended to, but half attend, and an eighth reach the output."""
        query, key, value = self._project(states).unflatten(2, (3, self._heads, -1)).unbind(2)
        if thinned:
            states, query = _thin(states, 2), _thin(query, 2)
        heard = nn.functional.scaled_dot_product_attention(
            *(part.transpose(1, 2) for part in (query, key, value))
        )
        states = self._first_norm(self._mix(heard.transpose(1, 2).flatten(2)).add_(states))
        wide = torch.ops.aten.gelu_(self._widen(states))
        if thinned:
            states, wide = _thin(states, 4), _thin(wide, 4)
        return self._last_norm(self._narrow(wide).add_(states))


def _thin(values: Tensor, one_in: int) -> Tensor:
    """The two ends, and some of the tokens between, moved to have the mean of them all."""
    between = values[:, 1:-1]
    some = between[:, ::one_in]
    moved = some + (between.mean(1, keepdim=True) - some.mean(1, keepdim=True))
    return torch.cat([values[:, :1], moved, values[:, -1:]], 1)
