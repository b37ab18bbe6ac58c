"""The usual way to use a transformer, as the yardstick: a stock classifier on the start of each text."""

import random
import time
from collections.abc import Callable, Iterator, Sequence

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from classifier.encoder.predictor import Predictor
from classifier.evidence.arrays import Array

BATCH = 16
_RATES = {"body": 8e-5, "head": 2e-3}
_MOST_WARM_UP_STEPS = 100


class Plain:
    """Frozen word embeddings, no dropout, AdamW with warm-up and linear decay, and shuffled batches."""

    def __init__(self, encoder: str, codes: Sequence[str], *, tokens: int, device: str, bf16: bool) -> None:
        torch.manual_seed(0)
        self.codes, self._tokens, self._device, self._bf16 = sorted(set(codes)), tokens, device, bf16
        self._tokenizer = AutoTokenizer.from_pretrained(encoder)
        self.model = AutoModelForSequenceClassification.from_pretrained(
            encoder,
            dtype=torch.float32,
            num_labels=len(self.codes),
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        ).to(device)
        self.model.get_input_embeddings().requires_grad_(False)

    def fit(
        self, cases: Sequence[tuple[str, str]], seconds: float, clock: Callable[[], float] = time.process_time
    ) -> int:
        """Trains on pairs of text and code for this long, and returns how many it went through."""
        body = [weight for weight in self.model.base_model.parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW([{"params": body}, {"params": self.model.classifier.parameters()}])
        self.model.train()
        start, step = clock(), 0
        for step, batch in enumerate(_endless_batches(cases)):
            if (spent := (clock() - start) / seconds) >= 1:
                break
            warmth = min(max((step + 1) / _MOST_WARM_UP_STEPS, 10 * spent), 1)
            for group, rate in zip(optimiser.param_groups, _RATES.values(), strict=True):
                group["lr"] = rate * warmth * (1 - spent)
            wanted = torch.tensor([self.codes.index(code) for _, code in batch], device=self._device)
            loss = torch.nn.functional.cross_entropy(self._logits([text for text, _ in batch]), wanted)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
            optimiser.step()
        return step * BATCH

    @torch.no_grad()
    def probabilities(self, texts: Sequence[str]) -> Array:
        self.model.eval()
        parts = [self._logits(texts[start : start + 2 * BATCH]) for start in range(0, len(texts), 2 * BATCH)]
        return torch.cat(parts).softmax(1).cpu().numpy()

    def _logits(self, texts: Sequence[str]) -> torch.Tensor:
        inputs = self._tokenizer(
            list(texts), max_length=self._tokens, truncation=True, padding=True, return_tensors="pt"
        )
        with torch.autocast(self._device, torch.bfloat16, enabled=self._bf16):
            logits: torch.Tensor = self.model(**inputs.to(self._device)).logits
        return logits.float()


def _endless_batches(cases: Sequence[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    draw = random.Random(0)
    while True:
        shuffled = draw.sample(list(cases), len(cases))
        yield from (shuffled[start : start + BATCH] for start in range(0, len(shuffled), BATCH))


@torch.no_grad()
def plain_loop(exact: Predictor, texts: Sequence[str], batch: int = BATCH) -> Array:
    """Our trained weights the plain way: single precision, and padded batches in the order of arrival."""
    network, parts = exact.network, []
    for start in range(0, len(texts), batch):
        cut = exact.cutter.cut(texts[start : start + batch])
        read = network.read([window for text in cut for window in text])
        parts.append(network.logits(network.pool(read, [len(text) for text in cut])).softmax(1).cpu())
    return torch.cat(parts).numpy()
