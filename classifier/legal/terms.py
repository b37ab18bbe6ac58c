"""The terms that models read: stems of the normalised text's words, without stop words or numbers."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from classifier.legal.folding import fold, words_of
from classifier.legal.layout import Repaired, repair
from classifier.legal.masking import personal_edits
from classifier.legal.normalise import WORD, expansions, phrase_edits
from classifier.legal.rewriting import Rewritten
from classifier.legal.stemming import stem
from classifier.legal.tables import word_list

__all__ = ["LocatedTerms", "Term", "fold", "terms", "terms_by_span"]

_STOP_WORDS = word_list("stop_words")
_LONGEST_WORD = 30
_LONGEST_COMMON_NUMBER = 4
_MOST_REMEMBERED = 200_000


class Term(NamedTuple):
    """A term and the stretch of the original text that gave it."""

    text: str
    start: int
    end: int


class _TermsOfWord(dict[str, tuple[str, ...]]):
    """A bounded memo. A plain dictionary look-up is several times faster than `lru_cache`."""

    def __missing__(self, word: str) -> tuple[str, ...]:
        if len(word) > (_LONGEST_WORD if word.isalpha() else _LONGEST_COMMON_NUMBER):
            return ()
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        parts = words_of(expansions()[word][0]) if word in expansions() else [word] * word.isalpha()
        found = self[word] = tuple(stem(part) for part in parts if len(part) > 1 and part not in _STOP_WORDS)
        return found


_terms_of = _TermsOfWord().__getitem__


def terms(text: str, *, masked: bool = False) -> list[str]:
    """The terms of `text`, in order. With `masked`, people's names and identifiers are left out."""
    return _split(_words(repair(text), masked).text)


def terms_by_span(text: str, spans: Iterable[tuple[int, int]], *, masked: bool = False) -> list[list[str]]:
    """The terms within each (start, end) of `text`: faster than a call for each, and masks in context."""
    repaired = repair(text)
    words = _words(repaired, masked)

    def place(offset: int) -> int:
        """A word that an offset cuts belongs to the span in which it starts."""
        at = words.offset_of(repaired.offset_of(offset))
        cut = WORD.match(words.text, at - 1) if at else None
        return max(cut.end(), at) if cut else at

    return [_split(words.text[place(start) : place(end)]) for start, end in spans]


class LocatedTerms:
    """The same terms as `terms`. Each one's place in the text is worked out only when it is asked for."""

    def __init__(self, text: str, *, masked: bool = False) -> None:
        self._repaired = repair(text)
        self._words = _words(self._repaired, masked)
        self._found = [
            (term, word) for word in WORD.finditer(self._words.text) for term in _terms_of(word[0])
        ]
        self.texts = [term for term, _ in self._found]

    def __len__(self) -> int:
        return len(self._found)

    def __getitem__(self, index: int) -> Term:
        term, word = self._found[index]
        return Term(term, *self._repaired.source_span(*self._words.source_span(*word.span())))


def _words(text: Repaired, masked: bool) -> Rewritten:
    edits = [(start, end, _folded(new)) for start, end, new in text.once(phrase_edits)]
    if masked:
        edits += [(start, end, " ") for start, end, _ in text.once(personal_edits)]
    return Rewritten(text.words, edits)


@lru_cache(maxsize=4096)
def _folded(phrase: str) -> str:
    return f" {' '.join(words_of(phrase))} "


def _split(words: str) -> list[str]:
    return list(chain.from_iterable(filter(None, map(_terms_of, words.split()))))
