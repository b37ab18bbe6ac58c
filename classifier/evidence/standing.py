"""What is known of a subject before the text is read: how often it is filed, and in which courts."""

import numpy as np

from classifier.evidence.arrays import Stored, membership
from classifier.evidence.batch import Batch
from classifier.evidence.profiles import UNLISTED, Profiles
from classifier.evidence.source import Signal
from classifier.taxonomy.tree import Branch

_MOST_MENTIONS = 6
# State and federal courts hear some of each other's subjects; a labour court hardly ever does.
_STRICTNESS = {None: 0, Branch.STATE: 1, Branch.FEDERAL: 1, Branch.LABOUR: 2}
_BRANCHES = [*_STRICTNESS]


class Standing:
    def __init__(self, stored: Stored) -> None:
        self._priors = {name: stored[name] for name in ("volume", "accessory", "unlisted", "is_root")}
        self._foreign = stored["foreign"]

    @staticmethod
    def index(profiles: Profiles) -> Stored:
        columns = profiles.columns
        foreign = [[_is_foreign(profiles, code, branch) for code in columns.codes] for branch in _BRANCHES]
        listed = (entry.complements if entry else () for entry in profiles.entries)
        complements = membership(
            ([columns.of[c] for c in codes if c in columns.of] for codes in listed), len(columns)
        )
        return {
            "complements": complements,
            "accessory": np.log1p(np.minimum(complements.sum(axis=0), _MOST_MENTIONS)),
            "volume": np.maximum(profiles.volumes, 0).astype(np.float32),
            "unlisted": (profiles.volumes == UNLISTED).astype(np.float32),
            "is_root": np.array([len(path) == 1 for path in columns.paths], np.float32),
            "foreign": np.array(foreign, np.float32) * np.array([[*_STRICTNESS.values()]], np.float32).T,
        }

    def signals(self, batch: Batch) -> dict[str, Signal]:
        foreign = self._foreign[[_BRANCHES.index(reading.branch) for reading in batch.readings]]
        priors = {name: Signal(np.broadcast_to(row, foreign.shape)) for name, row in self._priors.items()}
        return priors | {"foreign": Signal(foreign)}


def _is_foreign(profiles: Profiles, code: str, branch: Branch | None) -> bool:
    """The guide's word on the subject; else the table's, or the guide's on the nearest ancestor."""
    taxonomy, guide = profiles.columns.taxonomy, profiles.guide
    if branch is None:
        return False
    if code not in guide and branch in taxonomy[code].not_in:
        return True
    nearest = next((guide[step] for step in reversed(taxonomy.path(code)) if step in guide), None)
    return nearest is not None and branch not in nearest.branches
