"""Everything that the guide and the table say about each subject, as terms. Indexes are built from it."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from pathlib import Path

import numpy as np

from classifier.evidence.arrays import Array, Sparse, membership, sparse, strongest, unit_rows, with_values
from classifier.evidence.batch import Batch, Emphasis, Sort
from classifier.evidence.columns import Columns
from classifier.evidence.reading import Zone, read_phrases
from classifier.guide.entries import Entry

UNLISTED = -1
"""The volume of a subject that the guide does not have."""

_COMMON_WORDING = Path(__file__).with_name("common_wording.txt")
_COMMON_WEIGHT = 0.25
_INHERITED_WEIGHT = 0.25
_PAIR_WEIGHT = 0.65
_TERMS_OF_SUBJECT = 100
_GLOSSARY_LETTERS = 1500


class Field(IntEnum):
    NAME = 0
    TITLE = 1
    PHRASE = 2
    ABOUT = 3
    GLOSSARY = 4


_FIELD_WEIGHTS = {Field.NAME: 3, Field.TITLE: 1.5, Field.PHRASE: 1.5, Field.ABOUT: 0.7, Field.GLOSSARY: 0.2}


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
        counts = self._counts()
        users = np.bincount(counts.indices, minlength=size)
        rarity = (np.log1p(len(columns) / (users + 1)) / np.log1p(len(columns))) ** 0.8
        rarity[terms[batch.cell_sorts == Sort.PAIR]] *= _PAIR_WEIGHT
        rarity[np.isin(self.vocabulary, self.common)] *= _COMMON_WEIGHT
        self.rarity: Array = rarity.astype(np.float32)
        """How much each term tells, from 0 to 1, whatever the size of the table."""
        weighted = with_values(counts, np.log1p(counts.data) * rarity[counts.indices])
        self.subjects = unit_rows(strongest(weighted, _TERMS_OF_SUBJECT), slack=1.7)
        """Subjects by terms. The slack keeps one known only by a short name from matching a text too well."""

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

    def _counts(self) -> Sparse:
        """Subjects by terms. What a subject repeats of its parent's names does not set it apart."""
        items, size = np.arange(len(self.owners)), len(self.columns)
        weights = np.array([_FIELD_WEIGHTS[field] for field in Field])[self.fields]
        counts, names = (
            sparse(shares, self.owners, items, (size, len(items))) @ self.items
            for shares in (weights, self.fields <= Field.TITLE)
        )
        of_parent = membership((path[-2:-1] for path in self.columns.paths), size) @ names
        return counts - (1 - _INHERITED_WEIGHT) * counts.multiply(of_parent > 0)
