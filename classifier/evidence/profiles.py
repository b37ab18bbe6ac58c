"""Everything that the guide and the table say about each subject, as terms. Indexes are built from it."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from pathlib import Path

import numpy as np

from classifier.evidence.arrays import Array, membership
from classifier.evidence.batch import Batch, Emphasis, Sort
from classifier.evidence.columns import Columns
from classifier.evidence.reading import Zone, read_phrases
from classifier.guide.entries import Entry

UNLISTED = -1
"""The volume of a subject that the guide does not have."""

_COMMON_WORDING = Path(__file__).with_name("common_wording.txt")
_COMMON_WEIGHT = 0.25
_PAIR_WEIGHT = 0.65
_GLOSSARY_LETTERS = 1500


class Field(IntEnum):
    NAME = 0
    TITLE = 1
    PHRASE = 2
    ABOUT = 3
    GLOSSARY = 4


class Profiles:
    """An item is one name, title, phrase, description or glossary. Items are in their subjects' order."""

    def __init__(self, columns: Columns, guide: Mapping[str, Entry]) -> None:
        self.columns = columns
        self.guide = guide
        self.entries = [guide.get(code) for code in columns.codes]
        self.volumes = np.array([entry.volume if entry else UNLISTED for entry in self.entries])

        owners, fields, texts = zip(*self._items(), strict=True)
        self.owners, self.fields = np.array(owners), np.array(fields)
        batch = Batch(read_phrases(texts))
        self.vocabulary, terms = np.unique(batch.cell_keys, return_inverse=True)
        size = len(self.vocabulary)
        self.items = batch.matrix(batch.counts(Emphasis({Zone.FACTS: 1})), terms.astype(np.int32), size)
        """Items by terms: counts."""
        lines = [line for line in _COMMON_WORDING.read_text("utf-8").splitlines() if not line.startswith("#")]
        self.common = np.unique(Batch(read_phrases(",".join(lines).split(","))).cell_keys)
        """The keys of the wording that any petition has."""
        self.rarity = self._rarity()
        """How much each term tells, from 0 to 1, whatever the size of the table."""
        self.rarity[terms[batch.cell_sorts == Sort.PAIR]] *= _PAIR_WEIGHT
        self.rarity[np.isin(self.vocabulary, self.common)] *= _COMMON_WEIGHT

    def _items(self) -> Iterator[tuple[int, Field, str]]:
        for column, (code, entry) in enumerate(zip(self.columns.codes, self.entries, strict=True)):
            subject = self.columns.taxonomy[code]
            yield column, Field.NAME, subject.name
            if subject.glossary:
                yield column, Field.GLOSSARY, subject.glossary[:_GLOSSARY_LETTERS]
            if entry:
                yield column, Field.ABOUT, entry.about
                yield from ((column, Field.TITLE, title) for title in entry.titles)
                yield from ((column, Field.PHRASE, phrase) for phrase in entry.phrases)

    def _rarity(self) -> Array:
        subjects = len(self.columns)
        uses = membership(([owner] for owner in self.owners), subjects).T @ self.items
        users = np.bincount(uses.tocsr().indices, minlength=len(self.vocabulary))
        rarity: Array = (np.log1p(subjects / (users + 1)) / np.log1p(subjects)) ** 0.8
        return rarity.astype(np.float32)
