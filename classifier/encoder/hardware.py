"""The device, its precision, and how much it can take at once."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch

from classifier.encoder.problems import EncoderProblem, Reason

Result = TypeVar("Result")

_TOKENS_AT_ONCE = {"cuda": 65536, "cpu": 4096}
_TOKENS_SKIMMED = 2**20

# On recent cards torch may choose cuDNN's attention, which builds a plan for each new shape of batch.
torch.backends.cuda.enable_cudnn_sdp(False)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bf16(device: torch.device) -> bool:
    """Where it is only emulated, it is slower than single precision."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


class Memory:
    """Splits work into pieces that fit, and into smaller ones from the first time that one does not."""

    def __init__(self, device: torch.device, *, skim: bool = False) -> None:
        self.tokens = _TOKENS_SKIMMED if skim else _TOKENS_AT_ONCE[device.type]

    def fitting(self, sizes: Sequence[int], work: Callable[[list[slice]], Result]) -> Result:
        """Calls `work` with runs of the items, whose sizes are in tokens, until it does not run out."""
        while True:
            pieces = list(self._pieces(sizes))
            try:
                return work(pieces)
            except torch.OutOfMemoryError:
                if len(pieces) == len(sizes):
                    raise EncoderProblem(Reason.OUT_OF_MEMORY) from None
            # Outside the handler, whose traceback keeps the failed attempt's tensors alive.
            self.tokens = min(self.tokens, sum(sizes)) // 2
            torch.cuda.empty_cache()

    def _pieces(self, sizes: Sequence[int]) -> Iterator[slice]:
        start = total = 0
        for index, size in enumerate(sizes):
            if total + size > self.tokens and index > start:
                yield slice(start, index)
                start, total = index, 0
            total += size
        if sizes:
            yield slice(start, len(sizes))
