"""Finds the words that every scanner of this package waits for, in one shared pass over a text."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

Hit = tuple[int, str]
"""An offset, and the keyword that starts there."""


class Keywords:
    """The folded words that one scanner starts from. One that ends in `*` matches any word that it begins."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys(words))
        _declared.append(self)


_declared: list[Keywords] = []


def scan(words: str) -> dict[Keywords, list[Hit]]:
    """The hits of all keywords declared so far in the punctuation-free view `words`, in order."""
    declared = tuple(_declared)
    automaton, owners = _automaton(declared)
    hits: dict[Keywords, list[Hit]] = {keywords: [] for keywords in declared}
    for index, start, _ in automaton.find_matches_as_indexes(f" {words} ".encode(), overlapping=True):
        for keywords, word in owners[index]:
            hits[keywords].append((start, word))
    for found in hits.values():
        found.sort()
    return hits


@lru_cache(maxsize=1)
def _automaton(declared: tuple[Keywords, ...]) -> tuple[BytesAhoCorasick, list[list[tuple[Keywords, str]]]]:
    owners: dict[bytes, list[tuple[Keywords, str]]] = defaultdict(list)
    for keywords in declared:
        for word in keywords.words:
            pattern = f" {word[:-1]}" if word.endswith("*") else f" {word} "
            owners[pattern.encode()].append((keywords, word))
    return BytesAhoCorasick(list(owners), implementation=Implementation.DFA), list(owners.values())
