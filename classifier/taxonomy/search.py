"""Finds subjects by code or by everyday words, whatever the accents, and despite a typo."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from difflib import get_close_matches
from itertools import islice, takewhile

from classifier.guide.entries import load_guide
from classifier.legal.folding import fold, words_of
from classifier.legal.stemming import stem
from classifier.taxonomy.tree import Taxonomy

# What a word is worth, by where it stands.
NAME, TITLE, PHRASE, PATH, GLOSSARY = 1.0, 0.7, 0.5, 0.45, 0.2
# A word that was only begun, inflected or mistyped is worth a share of that.
BEGUN, INFLECTED, MISTYPED = 0.85, 0.9, 0.7
LINKING_WORDS = frozenset("a o as os e de da do das dos em na no por para com ao".split())  # noqa: SIM905
MOST_WORDS = 12


class SubjectSearch:
    def __init__(self, subjects: Taxonomy) -> None:
        guide = load_guide()
        self._subjects = subjects
        self._names = {code: _words(subject.name) for code, subject in subjects.items()}
        self._volume = {code: entry.volume / 5 for code, entry in guide.items()}
        self._worth: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for code, subject in subjects.items():
            entry = guide.get(code)
            fields = [
                (GLOSSARY, _words(subject.glossary[:400])),
                (PATH, [word for step in subjects.path(code)[:-1] for word in self._names[step]]),
                (PHRASE, _words(" ".join([entry.about, *entry.phrases])) if entry else []),
                (TITLE, _words(" ".join(entry.titles)) if entry else []),
                (NAME, self._names[code]),
            ]
            for worth, words in fields:
                for word in words:
                    self._worth[word][code] = worth
        self._vocabulary = sorted(self._worth)
        self._codes = sorted(subjects)

    def find(self, query: str, *, fit: Callable[[str], float] = lambda _: 0, limit: int = 30) -> list[str]:
        """Codes, best first. `fit`, a confidence by code, orders subjects that match about equally."""
        code = query.strip().replace(".", "").upper()
        by_code = sorted(islice(_starting(self._codes, code), 500), key=len) if code else []
        words = _words(query)[:MOST_WORDS]
        matches = [self._matches(word) for word in words]
        found = set.intersection(*map(set, matches)) if matches else set()

        def score(code: str) -> float:
            named = sum(word in self._names[code] for word in words) / (len(self._names[code]) or 1)
            return (
                sum(match[code] for match in matches) / len(matches)
                + 0.25 * min(named, 1)
                + 0.2 * self._volume.get(code, 0)
                + 0.7 * float(fit(code) ** 0.25)
                - 2 * (not self._subjects[code].active)
            )

        by_words = sorted(found, key=lambda code: (-score(code), code))
        return list(dict.fromkeys(by_code + by_words))[:limit]

    def _matches(self, typed: str) -> dict[str, float]:
        """The worth of one typed word for each subject that has it."""
        forms = {
            word: INFLECTED for word in _starting(self._vocabulary, stem(typed)) if stem(word) == stem(typed)
        }
        forms = dict.fromkeys(_starting(self._vocabulary, typed), BEGUN) | forms
        if typed in self._worth:
            forms[typed] = 1.0
        if not forms and len(typed) > 3:
            alike = [word for word in self._vocabulary if abs(len(word) - len(typed)) < 3]
            forms = dict.fromkeys(get_close_matches(typed, alike, n=4, cutoff=0.74), MISTYPED)
        best: dict[str, float] = {}
        for word, share in forms.items():
            for code, worth in self._worth[word].items():
                best[code] = max(best.get(code, 0), share * worth)
        return best


def _words(text: str) -> list[str]:
    return [word for word in words_of(fold(text)) if word not in LINKING_WORDS]


def _starting(ordered: list[str], prefix: str) -> list[str]:
    return list(takewhile(lambda item: item.startswith(prefix), ordered[bisect_left(ordered, prefix) :]))
