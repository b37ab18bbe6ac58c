"""The terms that weigh most for each subject, in readable words.

A model holds only hashes. They are matched against public wording alone (the guide, the subject table and
the list of ordinary words), so no petition is read and no name that masking missed can come out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from classifier.evidence.arrays import Array
from classifier.evidence.batch import Batch, Sort
from classifier.evidence.reading import Reading, citation_keys, word_keys
from classifier.guide.entries import load_guide
from classifier.legal.citations import citations
from classifier.legal.folding import words_of
from classifier.legal.tables import word_list
from classifier.legal.terms import LocatedTerms, terms
from classifier.ranking.model import Model
from classifier.taxonomy.tree import Taxonomy

_SHOWN = 12
_LOOKED_UP = 60
_SPELLINGS = 9
_NAMES = word_list("given_names") | word_list("surnames")
_PHRASE = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+){0,3}")


def heaviest_terms(model: Model, taxonomy: Taxonomy) -> dict[str, list[str]]:
    """By the linear part's weights. A subject that is in several labels gets those of its commonest."""
    weights, keys = model.arrays["linear"].T.tocsr(), model.arrays["terms"]
    heaviest = []
    for label in range(len(model.labels)):
        cells = slice(weights.indptr[label], weights.indptr[label + 1])
        order = np.argsort(-weights.data[cells])[:_LOOKED_UP]
        heaviest.append(keys[weights.indices[cells][order[weights.data[cells][order] > 0]]])
    wording = _wording(np.concatenate(heaviest), taxonomy)
    found: dict[str, list[str]] = {}
    for label in np.argsort(model.arrays["label_weights"]):
        shown = dict.fromkeys(wording[key] for key in heaviest[label].tolist() if key in wording)
        found |= {code: list(shown)[:_SHOWN] for code in model.labels[label] if shown and code in taxonomy}
    return found


def _wording(wanted: Array, taxonomy: Taxonomy) -> dict[int, str]:
    """The list of ordinary words has no accents, so it is the last resort."""
    return (
        _spelled(wanted, ", ".join(sorted(word_list("vocabulary"))))
        | _spelled(wanted, ".\n".join(_public_texts(taxonomy)))
        | _provisions()
    )


@cache
def _provisions() -> dict[int, str]:
    cited = citations(".\n\n".join(text for entry in load_guide().values() for text in entry.articles))
    keys = citation_keys(one.key for one in cited).tolist()
    return dict(zip(keys, (one.display for one in cited), strict=True))


def _public_texts(taxonomy: Taxonomy) -> Iterator[str]:
    for entry in load_guide().values():
        yield from (entry.about, entry.contrast, *entry.titles, *entry.phrases)
    for subject in taxonomy.values():
        yield from (subject.name, subject.glossary)


def _spelled(wanted: Array, text: str) -> dict[int, str]:
    """How `text` most often spells each wanted word or pair of words."""
    located = LocatedTerms(text)
    words, zones = word_keys(located.texts), np.zeros(len(located), np.uint8)
    batch = Batch([Reading(words, zones, words[:0], zones[:0])])
    keys = batch.cell_keys[batch.cell_of]
    spellings: defaultdict[int, list[str]] = defaultdict(list)
    for at in np.flatnonzero(np.isin(keys, wanted)).tolist():
        if len(seen := spellings[int(keys[at])]) < _SPELLINGS:
            first, count = int(batch.places[at]), 1 + int(batch.sorts[at] == Sort.PAIR)
            phrase = text[located[first].start : located[first + count - 1].end].lower()
            if _stands_for(phrase, count):
                seen.append(phrase)
    return {key: Counter(seen).most_common(1)[0][0] for key, seen in spellings.items() if seen}


@lru_cache(maxsize=20_000)
def _stands_for(phrase: str, count: int) -> bool:
    """Whether it is plain wording for just so many terms: an abbreviation stands for several."""
    plain = _PHRASE.fullmatch(phrase) and _NAMES.isdisjoint(words_of(phrase))
    return bool(plain) and len(terms(phrase)) == count
