"""Among subjects that share a name, the one whose ancestors the text speaks of."""

from collections import defaultdict

import numpy as np

from classifier.evidence.arrays import Stored, membership
from classifier.evidence.batch import Batch
from classifier.evidence.profiles import Profiles
from classifier.evidence.source import Signal
from classifier.evidence.wording import whole_view
from classifier.legal.folding import fold

_LEAST_VOLUME = 2
_SLACK = 0.05


class Namesakes:
    """The best of a group scores zero, like a subject with no namesake, and the others down to minus one."""

    def __init__(self, stored: Stored) -> None:
        self._stored = stored

    @staticmethod
    def index(profiles: Profiles) -> Stored:
        columns = profiles.columns
        by_name = defaultdict(list)
        for column in np.flatnonzero(profiles.volumes >= _LEAST_VOLUME):
            by_name[fold(columns.taxonomy[columns.codes[column]].name)].append(column)
        # Within one root, namesakes differ by their own wording more than by their ancestors'.
        groups = [group for group in by_name.values() if len({columns.paths[one][0] for one in group}) > 1]
        members = [member for group in groups for member in group]
        ancestors = membership((columns.paths[member][:-1] for member in members), len(columns))
        return {
            "namesakes": np.array(members, int),
            "namesake_groups": np.repeat(np.arange(len(groups)), [len(group) for group in groups]),
            "namesake_contexts": (ancestors @ profiles.subjects).T.tocsr(),
        }

    def signals(self, batch: Batch) -> dict[str, Signal]:
        groups = self._stored["namesake_groups"]
        contexts = whole_view(batch, self._stored).times(self._stored["namesake_contexts"]).toarray()
        best = np.zeros_like(contexts)
        np.maximum.at(best.T, groups, contexts.T)
        scores = np.zeros((len(batch), self._stored["subjects"].shape[1]), np.float32)
        scores[:, self._stored["namesakes"]] = (contexts + _SLACK) / (best[:, groups] + _SLACK) - 1
        return {"namesake": Signal(scores)}
