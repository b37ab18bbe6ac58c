"""The LSTM baseline: word embeddings learned from nothing, one layer, and the maximum over its states."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from classifier.evidence.arrays import Array

FIRST_WORDS = 200
_VOCABULARY = 20_000
_WIDTH = 128
_BATCH = 32
_EPOCHS = 6
_MOST_STEPS = 2400
_PADDING, _UNKNOWN = 0, 1


@contextmanager
def _one_thread() -> Iterator[None]:
    """Its steps are so small that on a busy machine more threads only wait for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class Lstm(nn.Module):
    def __init__(self, texts: Sequence[Array], labels: Sequence[str]) -> None:
        """Trains it too, on the CPU, so that its figures do not depend on the machine."""
        super().__init__()
        keys, counts = np.unique(np.concatenate([text[:FIRST_WORDS] for text in texts]), return_counts=True)
        common = keys[np.argsort(-counts, kind="stable")[: min(_VOCABULARY, (counts > 1).sum())]]
        self._index = {key: index for index, key in enumerate(common.tolist(), _UNKNOWN + 1)}
        self.classes_, targets = np.unique(labels, return_inverse=True)
        with torch.random.fork_rng(devices=[]), _one_thread():
            torch.manual_seed(0)
            self.embedding = nn.Embedding(len(common) + 2, _WIDTH, _PADDING)
            nn.init.normal_(self.embedding.weight, std=0.1)
            self.recurrent = nn.LSTM(_WIDTH, _WIDTH, batch_first=True)
            self.dropout = nn.Dropout(0.3)
            self.head = nn.Linear(_WIDTH, len(self.classes_))
            self._learn(texts, torch.from_numpy(targets))

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        states, _ = self.recurrent(self.dropout(self.embedding(words)))
        pooled = states.masked_fill((words == _PADDING)[..., None], -1).max(dim=1).values
        logits: torch.Tensor = self.head(self.dropout(pooled))
        return logits

    def _padded(self, texts: Sequence[Array]) -> torch.Tensor:
        rows = ([self._index.get(key, _UNKNOWN) for key in text[:FIRST_WORDS].tolist()] for text in texts)
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True)

    def _learn(self, texts: Sequence[Array], targets: torch.Tensor) -> None:
        # Texts of like length share a batch, which then has little padding.
        by_length = torch.tensor([min(len(text), FIRST_WORDS) for text in texts]).argsort(stable=True)
        batches = [
            (self._padded([texts[at] for at in rows]), targets[rows])
            for rows in torch.split(by_length, _BATCH)
        ]
        order = torch.cat([torch.randperm(len(batches)) for _ in range(_EPOCHS)])[:_MOST_STEPS].tolist()
        optimiser = torch.optim.Adam(self.parameters(), 0.01, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(order))
        for words, right in map(batches.__getitem__, order):
            optimiser.zero_grad()
            torch.autograd.backward(nn.functional.cross_entropy(self(words), right))
            optimiser.step()
            schedule.step()
        self.eval()

    def predict_proba(self, texts: Sequence[Array]) -> Array:
        with torch.inference_mode(), _one_thread():
            batches = (self._padded(texts[start : start + _BATCH]) for start in range(0, len(texts), _BATCH))
            return torch.cat([self(words).softmax(dim=1) for words in batches]).numpy()
