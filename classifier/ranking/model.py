"""A trained model, and the folder that holds it."""

import json
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import BadZipFile

from classifier.evidence import arrays
from classifier.evidence.arrays import Stored

FORMAT = 1
CARD = "card.json"
CASES = "cases.json"
"""The only file that names cases. Without it a model ranks the same, but shows no similar cases."""
_RANKER = "ranker.json"
_ARRAYS = "arrays.npz"


class Reason(StrEnum):
    DAMAGED = "model_damaged"
    TOO_NEW = "model_too_new"


class UnreadableModel(Exception):
    def __init__(self, reason: Reason, folder: Path) -> None:
        super().__init__(f"{reason}: {folder}")
        self.reason = reason


@dataclass(frozen=True, slots=True, kw_only=True)
class Model:
    """It knows subjects by code and signals by name, so it outlives a table or a guide."""

    labels: list[list[str]]
    """Each is one subject, or several namesakes."""
    read_as: list[str]
    """The subjects that the guide saw in the training cases."""
    weights: dict[str, float]
    complements: dict[str, list[str]] = field(default_factory=dict)
    arrays: Stored
    case_ids: list[str] = field(default_factory=list)
    judged_on: list[int] = field(default_factory=list)
    """The text hashes of the cases held out when it was trained."""
    judged_as: list[tuple[list[str], float]] = field(default_factory=list)
    """For each of those, the subject that it had and that decision's weight. Release 0.1.0 kept none."""

    def save(self, folder: Path, card: dict[str, Any]) -> None:
        """Create `folder`, whole or not at all."""
        if folder.exists() and any(folder.iterdir()):
            raise FileExistsError(folder)
        draft = folder.with_name(f".{folder.name}-{uuid4().hex}")
        draft.mkdir(parents=True)
        ranker = {name: getattr(self, name) for name in ("labels", "read_as", "weights", "complements")}
        cases = {"case_ids": self.case_ids, "judged_on": self.judged_on, "judged_as": self.judged_as}
        (draft / _RANKER).write_text(json.dumps({"format": FORMAT} | ranker), encoding="utf-8")
        (draft / CASES).write_text(json.dumps(cases), encoding="utf-8")
        (draft / CARD).write_text(json.dumps(card, indent=2), encoding="utf-8")
        arrays.save(draft / _ARRAYS, self.arrays)
        draft.replace(folder)

    @classmethod
    def load(cls, folder: Path) -> "Model":
        try:
            fields = json.loads((folder / _RANKER).read_bytes())
            if fields.pop("format") > FORMAT:
                raise UnreadableModel(Reason.TOO_NEW, folder)
            if (folder / CASES).exists():
                fields |= json.loads((folder / CASES).read_bytes())
            return cls(**fields, arrays=arrays.load(folder / _ARRAYS))
        except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
            raise UnreadableModel(Reason.DAMAGED, folder) from error
