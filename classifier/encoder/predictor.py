"""A trained encoder in its folder, and in use: bf16 on a GPU, eight-bit integers on a CPU."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor

from classifier.encoder.contract import SHAPE, TOKENIZER, WEIGHTS, Paths
from classifier.encoder.hardware import Memory, has_bf16
from classifier.encoder.lean import Lean
from classifier.encoder.network import Network
from classifier.encoder.options import Options, Strategy
from classifier.encoder.pretrained import rebuild
from classifier.encoder.rounding import SAMPLE, round_layers
from classifier.encoder.windows import Cutter
from classifier.evidence.arrays import Array

_SAMPLE_WINDOW = 128
_TOKENS_IN_CACHE = 640
"""Eight-bit products of more at once are slower."""


def save(network: Network, labels: Sequence[Paths], tokenizer: Tokenizer, folder: Path) -> None:
    folder.mkdir(parents=True)
    weights = {
        name: (weight.half() if weight.is_floating_point() else weight).cpu().contiguous()
        for name, weight in network.state_dict().items()
    }
    save_file(weights, folder / WEIGHTS)
    tokenizer.save(str(folder / TOKENIZER))
    settings = {name: value for name, value in network.body.config.to_dict().items() if name[0] != "_"}
    shape = {"options": asdict(network.options), "labels": labels, "body": settings}
    (folder / SHAPE).write_text(json.dumps(shape), encoding="utf-8")


def features(network: Network, texts: Sequence[Array], memory: Memory, *, skim: bool = False) -> Tensor:
    """Windows of like length are read together, whichever texts they come from."""
    windows = [window for text in texts for window in text]
    order = np.argsort([-len(window) for window in windows], kind="stable")
    by_length = [windows[index] for index in order]
    reader = network.skim if skim else network.read
    read = memory.fitting(
        [len(window) for window in by_length],
        lambda pieces: torch.cat([reader(by_length[piece]) for piece in pieces]),
    )
    return network.pool(read[order.argsort().tolist()], [len(text) for text in texts])


class Predictor:
    def __init__(self, folder: Path, device: torch.device, *, exact: bool = False) -> None:
        """Reads nothing but `folder`. With `exact`, it keeps to single precision."""
        shape = json.loads((folder / SHAPE).read_bytes())
        self.labels: list[Paths] = [tuple(map(tuple, label)) for label in shape["labels"]]
        self.options = Options(**shape["options"])
        self.cutter = Cutter(Tokenizer.from_file(str(folder / TOKENIZER)), self.options)
        self.network = Network(rebuild(shape["body"]), self.labels, self.options)
        self.network.load_state_dict(load_file(folder / WEIGHTS))
        self.network.to(device).eval()
        self._memory = Memory(device)
        self._read_rounded = (
            _rounded(self.network, self.cutter.tokenizer) if device.type == "cpu" and not exact else None
        )
        if device.type == "cuda" and has_bf16(device) and not exact:
            # Not the buffers: some hold the frequencies of positions, which need every digit.
            for weight in [*self.network.body.parameters(), self.network.prompts]:
                weight.data = weight.data.bfloat16()

    @torch.inference_mode()
    def probabilities(self, texts: Sequence[str]) -> Array:
        if not texts:
            return np.zeros((0, len(self.labels)), np.float32)
        cut = self.cutter.cut(texts)
        if self._read_rounded:
            # Eight-bit rounding depends on the whole batch, and a petition must not depend on its neighbours.
            read = [self._read_rounded(piece) for text in cut for piece in _cache_sized(text)]
            pooled = self.network.pool(torch.cat(read), [len(text) for text in cut])
        else:
            pooled = features(self.network, cut, self._memory)
        return self.network.logits(pooled).softmax(1).cpu().numpy()


@torch.no_grad()
def _rounded(network: Network, tokenizer: Tokenizer) -> Callable[[Sequence[Array]], Tensor]:
    whole = Options(strategy=Strategy.MEAN, window=min(network.options.window, _SAMPLE_WINDOW), overlap=0)
    sample = list(Cutter(tokenizer, whole).cut([SAMPLE])[0])
    if not Lean.suits(network):
        round_layers(network.body, lambda: network.read(sample))
        return network.read
    lean = Lean(network)
    lean.estimate_if_close(sample)
    round_layers(lean, lambda: lean.read(sample))
    return lean.read


def _cache_sized(text: Array) -> Iterator[list[Array]]:
    count = max(1, _TOKENS_IN_CACHE // text.shape[1])
    return (list(text[start : start + count]) for start in range(0, len(text), count))
