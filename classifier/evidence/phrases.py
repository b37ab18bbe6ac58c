"""Whole names, action titles and phrases of the guide that a text contains."""

import numpy as np

from classifier.evidence.arrays import Array, Stored, row_of_cells, sparse, unit_rows, with_values
from classifier.evidence.batch import Batch, Emphasis
from classifier.evidence.profiles import Field, Profiles
from classifier.evidence.reading import Zone
from classifier.evidence.source import Signal, View
from classifier.evidence.wording import WHOLE, weighted_view

# In "ação de despejo c/c cobrança", what comes first is the main claim.
_TITLE = Emphasis({Zone.TITLE: 1}, opening=2, fading=5)
_PAIR_WEIGHT = 0.6


class Titles:
    """The action's title against the closest of each subject's names."""

    def __init__(self, stored: Stored) -> None:
        self._stored = stored

    @staticmethod
    def index(profiles: Profiles) -> Stored:
        chosen = np.flatnonzero(profiles.fields <= Field.TITLE)
        titles = profiles.items[chosen]
        weights = profiles.rarity * np.where(profiles.is_pair, _PAIR_WEIGHT, 1)
        titles = unit_rows(with_values(titles, weights[titles.indices]), slack=0.3)
        return {"titles": titles.T.tocsr(), "title_owners": profiles.owners[chosen]}

    def signals(self, batch: Batch) -> dict[str, Signal]:
        titles, owners = self._stored["titles"], self._stored["title_owners"]
        view = weighted_view(batch, _TITLE, self._stored, slack=0.5)
        cosines = view.times(titles)
        best = np.zeros((len(batch), owners[-1] + 1), np.float32)
        cells = row_of_cells(cosines) * best.shape[1] + owners[cosines.indices]
        np.maximum.at(best.reshape(-1), cells, cosines.data**2)

        def support(column: int) -> Array:
            closest = np.argmax(cosines.toarray()[0] * (owners == column))
            return view.support(titles, np.arange(len(owners)) == closest)

        return {"title": Signal(best, support)}


class Phrases:
    """A phrase is found through its word pairs, so a long one that is half there counts a quarter."""

    def __init__(self, stored: Stored) -> None:
        self._vocabulary = stored["vocabulary"]
        self._phrases, self._owners = stored["phrases"], stored["phrase_owners"]

    @staticmethod
    def index(profiles: Profiles) -> Stored:
        chosen = np.flatnonzero(profiles.fields <= Field.PHRASE)
        phrases, owners = profiles.items[chosen], profiles.owners[chosen]
        rows, is_pair = row_of_cells(phrases), profiles.is_pair[phrases.indices]
        rarity = profiles.rarity[phrases.indices]
        pairs = np.bincount(rows, is_pair, len(chosen))[rows]
        shares = np.where(pairs > 0, is_pair / np.maximum(pairs, 1), 1)

        worth = np.zeros(len(chosen))
        np.maximum.at(worth, rows, rarity**2 * (shares > 0))
        worth *= np.sqrt(np.minimum(np.bincount(rows, rarity * ~is_pair, len(chosen)), 1.5))
        # A subject with many phrases has more chances to match, and gives some of that back.
        worth /= (np.bincount(owners, worth)[owners] + 3) ** 0.3
        shape = (len(chosen), len(profiles.columns))
        return {
            "phrases": with_values(phrases, shares).T.tocsr(),
            "phrase_owners": sparse(worth, np.arange(len(chosen)), owners, shape),
        }

    def signals(self, batch: Batch) -> dict[str, Signal]:
        counts, terms = batch.counts(WHOLE), batch.find(self._vocabulary)
        view = View(batch, WHOLE, np.log1p(counts), terms)
        present = View(batch, WHOLE, np.minimum(counts, 1), terms).times(self._phrases)
        scores = (view.times(self._phrases).multiply(present) @ self._owners).toarray()

        def support(column: int) -> Array:
            return view.support(
                self._phrases, present.toarray()[0] * self._owners[:, [column]].toarray()[:, 0]
            )

        return {"phrases": Signal(np.log1p(scores), support)}
