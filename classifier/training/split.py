"""Reads the examples once, and puts each on its side of the split."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import blake2b
from typing import NamedTuple, TypeVar

from classifier.evidence.batch import Batch
from classifier.evidence.columns import Columns
from classifier.evidence.reading import Reading, read
from classifier.ranking.results import Example
from classifier.training.families import families

_ONE_HELD_OUT_IN = 10
_CHUNK = 256
_ROUND = 32 * _CHUNK
_THREADS = 2

Result = TypeVar("Result")


class Case(NamedTuple):
    """An example without its text."""

    hash: int
    label: tuple[str, ...]
    weight: float
    id: str
    complements: tuple[str, ...]
    reading: Reading
    source: str = ""
    family: int = 0
    """Near-duplicates have the same."""


class Split(NamedTuple):
    """Cases are in the order of their hashes, which shuffles them the same way however they arrive."""

    training: list[Case]
    held_out: list[Case]
    """Never trained on, and with no near-duplicate that is. Every score comes from these."""
    repeats: list[Case]
    """Never trained on, but their near-duplicates are, so a score on them would flatter."""
    left_out: Counter[str]

    @property
    def cases(self) -> list[Case]:
        return self.training + self.held_out + self.repeats


def text_hash(text: str) -> int:
    """It decides a case's side, so it must never change."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=6).digest())


def is_held_out(key: int) -> bool:
    """Whether the text with this hash is never trained on."""
    return key % _ONE_HELD_OUT_IN == 0


def split(examples: Iterable[Example], columns: Columns) -> Split:
    cases, left_out = [], Counter[str]()
    for example in examples:
        label = tuple(sorted({code for code in example.codes if code in columns.of}))
        if not label:
            left_out["inactive_subject"] += 1
        elif example.weight <= 0:
            left_out["no_weight"] += 1
        elif not len((reading := read(example.text, masked=True).filed_in(example.branch)).words):
            left_out["no_text"] += 1
        else:
            key = text_hash(example.text)
            cases.append(
                Case(
                    key, label, example.weight, example.id, example.complements, reading, example.source, key
                )
            )
    cases.sort(key=lambda case: case[:3])
    firsts = families([case.reading.words for case in cases]).tolist()
    cases = [case._replace(family=cases[first].hash) for case, first in zip(cases, firsts, strict=True)]
    parts = Split([case for case in cases if not is_held_out(case.hash)], [], [], left_out)
    learned = {case.family for case in parts.training}
    for case in cases:
        if is_held_out(case.hash):
            (parts.repeats if case.family in learned else parts.held_out).append(case)
    return parts


def in_batches(cases: Sequence[Case], work: Callable[[Sequence[Case], Batch], Result]) -> Iterator[Result]:
    """The results of `work` on each batch, in order. It is NumPy's and SciPy's, so threads run it at once."""

    def on_chunk(start: int) -> Result:
        chunk = cases[start : start + _CHUNK]
        return work(chunk, Batch([case.reading for case in chunk]))

    with ThreadPoolExecutor(_THREADS) as pool:
        for start in range(0, len(cases), _ROUND):
            yield from pool.map(on_chunk, range(start, min(start + _ROUND, len(cases)), _CHUNK))
