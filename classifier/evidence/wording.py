"""How closely a text's words and word pairs match those of each subject, and of each area of law."""

import numpy as np
from scipy.sparse import csr_array

from classifier.evidence.arrays import Array, Stored, strongest, unit_rows
from classifier.evidence.batch import Batch, Emphasis, per_batch
from classifier.evidence.profiles import Profiles
from classifier.evidence.reading import Zone
from classifier.evidence.source import Signal, View

WHOLE = Emphasis(
    {
        Zone.ADDRESSEE: 0.7,
        Zone.PARTIES: 0.5,
        Zone.TITLE: 3,
        Zone.HEADING: 2,
        Zone.FACTS: 1,
        Zone.GROUNDS: 0.6,
        Zone.REQUESTS: 1.2,
        Zone.PRECEDENT: 0.2,
        Zone.BOILERPLATE: 0.1,
    },
    {Zone.TITLE: (1, 80), Zone.FACTS: (1, 80)},
)
_FACTS = Emphasis({Zone.FACTS: 1, Zone.GROUNDS: 0.02}, {Zone.FACTS: (2, 60), Zone.GROUNDS: (15, 80)})
# The main claim is asked for first; what follows from it comes later in the list.
_REQUESTS = Emphasis({Zone.REQUESTS: 0.05}, {Zone.REQUESTS: (40, 12)})
_TERMS_OF_AREA = 400
_OWN_SHARE = 0.7
_SUBJECTS_OF_TERM = 120


def weighted_view(batch: Batch, emphasis: Emphasis, stored: Stored, slack: float) -> View:
    """Each text as a vector of the guide's terms, at most of length one."""
    terms = batch.find(stored["vocabulary"])
    values = np.log1p(batch.counts(emphasis)) * np.append(stored["rarity"], np.float32(0))[terms]
    return View(batch, emphasis, batch.unit(values, slack), terms)


@per_batch
def whole_view(batch: Batch, stored: Stored) -> View:
    return weighted_view(batch, WHOLE, stored, slack=1)


class Wording:
    def __init__(self, stored: Stored) -> None:
        self._stored = stored

    @staticmethod
    def index(profiles: Profiles) -> Stored:
        columns, subjects = profiles.columns, profiles.subjects
        shares: Array = np.where(profiles.volumes < 0, 0.2, np.maximum(profiles.volumes, 1))
        areas = csr_array(columns.lineage().multiply(shares[:, None]).T @ subjects)
        # An inner node's own entry has the wording that marks its whole area.
        areas = unit_rows(strongest(areas, _TERMS_OF_AREA)) + _OWN_SHARE * unit_rows(subjects)
        return {
            "vocabulary": profiles.vocabulary,
            "rarity": profiles.rarity,
            "subjects": strongest(subjects.T.tocsr(), _SUBJECTS_OF_TERM),
            "areas": strongest(unit_rows(areas).T.tocsr(), _SUBJECTS_OF_TERM),
            "roots": np.array([path[0] for path in columns.paths]),
            "parents": np.array([path[-2:][0] for path in columns.paths]),
        }

    def signals(self, batch: Batch) -> dict[str, Signal]:
        subjects = self._stored["subjects"]
        view = whole_view(batch, self._stored)
        whole = view.match(subjects)
        area = view.match(self._stored["areas"]).relative(0.03)
        cosines = {
            "wording": whole,
            "facts": weighted_view(batch, _FACTS, self._stored, slack=1).match(subjects),
            "requests": weighted_view(batch, _REQUESTS, self._stored, slack=0.5).match(subjects),
        }
        return {name: cosine.rescaled(np.sqrt(cosine.scores)) for name, cosine in cosines.items()} | {
            "lead": whole.relative(0.03),
            "subtree": area,
            "parent": area.at(self._stored["parents"]),
            "root": area.at(self._stored["roots"]).relative(0.1),
        }
