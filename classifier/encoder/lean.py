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
_SAMPLED_ONE_IN = 8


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

    def read(self, windows: Sequence[Array]) -> Tensor:
        """As `Network.read`, for windows of one length."""
        words = self._words(torch.from_numpy(np.stack(windows)))
        states = self._norm(words + self._places[: words.shape[1]])
        *layers, last = self._layers
        for layer in layers:
            states = layer(states)
        estimate = len(self._layers) <= _MOST_LAYERS_ESTIMATED and words.shape[1] >= 4 * _SAMPLED_ONE_IN
        means: Tensor = last(states, sampled=estimate).mean(1)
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

    def forward(self, states: Tensor, *, sampled: bool = False) -> Any:
        """With `sampled`, only the mean of what it returns is of use."""
        query, key, value = self._project(states).unflatten(2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
        heard = nn.functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        states = self._first_norm(self._mix(heard).add_(states))
        wide = torch.ops.aten.gelu_(self._widen(states))
        if sampled:
            states, wide = _sample(states), _sample(wide)
        return self._last_norm(self._narrow(wide).add_(states))


def _sample(values: Tensor) -> Tensor:
    """Some of the tokens, moved to have the mean of all. A product keeps that mean; a norm nearly does."""
    some = values[:, 1:-1:_SAMPLED_ONE_IN]
    return some + (values.mean(1, keepdim=True) - some.mean(1, keepdim=True))
