"""What the rest of the program knows of the torch side, which it loads by name and only when needed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol, cast

from classifier.encoder.options import Options
from classifier.evidence.arrays import Array

FOLDER = "encoder"
"""Inside a model's folder. It holds the four files below."""
WEIGHTS, TOKENIZER, SHAPE, BLEND = "weights.safetensors", "tokenizer.json", "shape.json", "blend.json"

Paths = tuple[tuple[str, ...], ...]
"""A label: the path from the root to its subject, or to each of its namesakes."""


class Lesson(NamedTuple):
    text: str
    label: Paths
    weight: float = 1.0


@dataclass(slots=True)
class Progress:
    """How far one stage of a training has come."""

    stage: str
    steps: int
    step: int = 0
    losses: list[list[float]] = field(default_factory=list)
    """Pairs of a step and the mean training loss since the previous pair."""
    checks: list[dict[str, float]] = field(default_factory=list)
    """After each epoch: `step`, and `loss` and `top1` on cases that are not trained on."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    options: Options
    lessons: Sequence[Lesson]
    checks: Sequence[Lesson]
    """For early stopping."""
    unlabelled: Iterable[str] = ()
    checkpoints: Path
    """A job that finds its own checkpoint here goes on from it."""
    checkpoint_seconds: float = 120
    report: Callable[[Progress], None] = lambda _: None
    """Called about once a second. It cancels the job by raising."""


class Predictor(Protocol):
    labels: list[Paths]
    options: Options

    def probabilities(self, texts: Sequence[str]) -> Array:
        """Texts by labels."""


class Backend(Protocol):
    def has_gpu(self) -> bool: ...

    def fit(self, job: Job, into: Path) -> dict[str, Any]:
        """Trains, writes the new folder `into`, and returns the facts for the model's card."""

    def load(self, folder: Path) -> Predictor: ...


def backend() -> Backend:
    return cast(Backend, import_module("classifier.encoder.backend"))
