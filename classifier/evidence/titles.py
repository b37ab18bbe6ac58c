"""The action's title against the closest of the names that each subject goes by."""

import numpy as np

from classifier.evidence.arrays import Array, Stored, row_of_cells, unit_rows, with_values
from classifier.evidence.batch import Batch, Emphasis
from classifier.evidence.profiles import Field, Profiles
from classifier.evidence.reading import Zone
from classifier.evidence.source import Signal
from classifier.evidence.wording import weighted_view

# In "ação de despejo c/c cobrança", what comes first is the main claim.
_TITLE = Emphasis({Zone.TITLE: 1}, {Zone.TITLE: (2, 5)})


class Titles:
    def __init__(self, stored: Stored) -> None:
        self._stored = stored

    @staticmethod
    def index(profiles: Profiles) -> Stored:
        chosen = np.flatnonzero(profiles.fields <= Field.TITLE)
        titles = profiles.items[chosen]
        titles = unit_rows(with_values(titles, profiles.rarity[titles.indices]), slack=0.3)
        return {"titles": titles.T.tocsr(), "title_owners": profiles.owners[chosen]}

    def signals(self, batch: Batch) -> dict[str, Signal]:
        titles, owners = self._stored["titles"], self._stored["title_owners"]
        view = weighted_view(batch, _TITLE, self._stored, slack=0.5)
        cosines = view.times(titles)
        best = np.zeros((len(batch), owners[-1] + 1), np.float32)
        cells = row_of_cells(cosines) * best.shape[1] + owners[cosines.indices]
        np.maximum.at(best.reshape(-1), cells, cosines.data)

        def support(column: int) -> Array:
            return view.support_of(titles, int(np.argmax(cosines.toarray()[0] * (owners == column))))

        title = Signal(best, support)
        # A title often names only the kind of action, and leaves the facts to choose among its children.
        return {"title": title, "parent_title": title.rescaled(best**2).at(self._stored["parents"])}
