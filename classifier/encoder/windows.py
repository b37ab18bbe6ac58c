"""Cuts a text into the windows of tokens that the encoder reads."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil

import numpy as np
from tokenizers import Tokenizer

from classifier.encoder.options import Options, Strategy
from classifier.evidence.arrays import Array
from classifier.legal.masking import mask
from classifier.legal.normalise import normalise
from classifier.legal.structure import Kind, structure

_BY_IMPORTANCE = (
    (Kind.TITLE,),
    (Kind.FACTS, Kind.REQUESTS),
    (Kind.GROUNDS,),
    (Kind.ADDRESSEE, Kind.PARTIES, Kind.PRECEDENT, Kind.BOILERPLATE),
)
_MOST_CHARACTERS_A_TOKEN = 8


class Cutter:
    """Names and identifiers are masked here, so the encoder never sees them, in training or in use."""

    def __init__(self, tokenizer: Tokenizer, options: Options) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer, self._strategy = tokenizer, options.strategy
        marks = np.array(tokenizer.encode("").ids, np.int32)
        self._opening, self._closing = marks[:1], marks[1:]
        self._room = options.window - len(marks)
        self._overlap = min(options.overlap, self._room // 2)
        self._budget = self._room if options.strategy in (Strategy.FIRST, Strategy.LAST) else options.budget

    def cut(self, texts: Sequence[str]) -> list[Array]:
        """For each text, windows by tokens: the fewest that cover what is read, all of one length."""
        masked = [mask(text) for text in texts]
        read = self._sections(masked) if self._strategy == Strategy.SECTIONS else self._tokens(masked)
        return [self._windows(tokens) for tokens in read]

    def _windows(self, tokens: Array) -> Array:
        count = max(1, ceil((len(tokens) - self._overlap) / (self._room - self._overlap)))
        width = ceil((len(tokens) + (count - 1) * self._overlap) / count)
        starts = np.linspace(0, len(tokens) - width, count).round().astype(int)
        return np.array(
            [np.concatenate([self._opening, tokens[at : at + width], self._closing]) for at in starts]
        )

    def _tokens(self, texts: Sequence[str]) -> list[Array]:
        """All in one call, which the tokenizer shares among the cores."""

        def within(size: int) -> slice:
            return slice(-size, None) if self._strategy == Strategy.LAST else slice(size)

        wordings = [normalise(text[within(self._budget * _MOST_CHARACTERS_A_TOKEN)]).text for text in texts]
        encoded = self.tokenizer.encode_batch_fast(wordings, add_special_tokens=False)
        return [np.array(one.ids[within(self._budget)], np.int32) for one in encoded]

    def _sections(self, texts: Sequence[str]) -> list[Array]:
        sections, taken = [_by_kind(text) for text in texts], [np.zeros(0, np.int32)] * len(texts)
        for tier in _BY_IMPORTANCE:
            wanted = {
                row: [section[kind] for kind in tier if kind in section]
                for row, section in enumerate(sections)
                if len(taken[row]) < self._budget
            }
            tokens = iter(self._tokens([part for parts in wanted.values() for part in parts]))
            for row, parts in wanted.items():
                shares = _shared([next(tokens) for _ in parts], self._budget - len(taken[row]))
                taken[row] = np.concatenate([taken[row], *shares])
        return taken


def _by_kind(text: str) -> dict[Kind, str]:
    stretches = defaultdict(list)
    for start, end, kind in structure(text).spans:
        stretches[kind].append(text[start:end])
    return {kind: "\n".join(parts) for kind, parts in stretches.items()}


def _shared(parts: Sequence[Array], budget: int) -> list[Array]:
    """The start of each part, in equal shares of the budget. What a short part leaves goes to the others."""
    kept = list(parts)
    for done, index in enumerate(sorted(range(len(parts)), key=lambda index: len(parts[index]))):
        kept[index] = parts[index][: budget // (len(parts) - done)]
        budget -= len(kept[index])
    return kept
