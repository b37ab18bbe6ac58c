"""BERT's forward pass with nothing but what serving on a CPU needs. It uses the encoder's own weights."""

from typing import Any

import torch
from torch import Tensor, nn

_KINDS = {"bert", "camembert", "roberta", "xlm-roberta"}
_MOST_LAYERS_ESTIMATED = 3
"""With more, the estimate of the last saves too little."""
_SAMPLED_ONE_IN = 8


def is_plain_bert(config: Any) -> bool:
    return config.model_type in _KINDS and config.hidden_act == "gelu" and not config.is_decoder


class Lean(nn.Module):
    """Stands in for an encoder's body, for windows that have no padding."""

    def __init__(self, body: Any, *, averaged: bool) -> None:
        """With `averaged`, only the mean of a window's states is used, so each may be given as that mean."""
        super().__init__()
        self.config, self.embeddings = body.config, body.embeddings
        layers = [_Layer(layer) for layer in body.encoder.layer]
        layers[-1].averaged = averaged and len(layers) <= _MOST_LAYERS_ESTIMATED
        self.layers = nn.Sequential(*layers)

    def get_input_embeddings(self) -> Any:
        return self.embeddings.word_embeddings

    def forward(self, inputs_embeds: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        assert attention_mask.all()
        return (self.layers(self.embeddings(inputs_embeds=inputs_embeds)),)


class _Layer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        parts = attention.query, attention.key, attention.value
        self.averaged, self._heads = False, attention.num_attention_heads
        self.project = nn.Linear(1, 1)
        self.project.weight = nn.Parameter(torch.cat([part.weight for part in parts]))
        self.project.bias = nn.Parameter(torch.cat([part.bias for part in parts]))
        self.mix, self.first_norm = layer.attention.output.dense, layer.attention.output.LayerNorm
        self.widen, self.narrow = layer.intermediate.dense, layer.output.dense
        self.last_norm = layer.output.LayerNorm

    def forward(self, states: Tensor) -> Tensor:
        query, key, value = self.project(states).unflatten(2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
        heard = nn.functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        states = self.first_norm(self.mix(heard).add_(states))
        wide = torch.ops.aten.gelu_(self.widen(states))
        if self.averaged and states.shape[1] >= 4 * _SAMPLED_ONE_IN:
            return self._mean_output(states, wide).expand_as(states)
        output: Tensor = self.last_norm(self.narrow(wide).add_(states))
        return output

    def _mean_output(self, states: Tensor, wide: Tensor) -> Tensor:
        """The product is linear, so its mean is exact at the cost of one token. The norm after it is not,
        so it is applied to a sample of tokens, and moved by as much as the sample's mean is off."""

        def mean_and_sample(values: Tensor) -> Tensor:
            return torch.cat([values.mean(1, keepdim=True), values[:, 1:-1:_SAMPLED_ONE_IN]], 1)

        sums = self.narrow(mean_and_sample(wide)).add_(mean_and_sample(states))
        sample = sums[:, 1:]
        mean: Tensor = self.last_norm(sample + sums[:, :1] - sample.mean(1, keepdim=True)).mean(
            1, keepdim=True
        )
        return mean
