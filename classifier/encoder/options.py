"""Every variant of the encoder is a value of `Options`, and the published recipes are presets."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Any

from classifier.encoder.problems import EncoderProblem, Reason

DEFAULT_ENCODER = "raquelsilveira/legalbertpt_fp"
LEAST_WINDOW = 8


class Approach(StrEnum):
    HIERARCHICAL = "hierarchical"
    GROUP = "group"
    """Learns only to tell apart the subjects of one root, which the user or the sparse engine gives."""


class Strategy(StrEnum):
    """How a text longer than the encoder's window is read."""

    FIRST = "first"
    LAST = "last"
    MEAN = "mean"
    MAX = "max"
    SECTIONS = "sections"


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """The defaults are the `full` preset. docs/encoders.md describes each field."""

    encoder: str = DEFAULT_ENCODER
    layers: int = 0
    approach: Approach = Approach.HIERARCHICAL
    contrastive: bool = False
    prompts: bool = False
    strategy: Strategy = Strategy.SECTIONS
    window: int = 512
    overlap: int = 32
    budget: int = 16384
    trained_windows: int = 4
    pretrain_epochs: int = 0
    word_epochs: int = 0
    epochs: int = 4
    patience: int = 2
    max_steps: int = 0
    batch: int = 32
    rate: float = 5e-5
    word_rate: float = 1e-3
    head_rate: float = 1e-3
    decay: bool = True
    weight_decay: float = 0.01
    dropout: bool = True
    balance: float = 0.3
    seed: int = 0

    def __post_init__(self) -> None:
        least = {"window": LEAST_WINDOW, "budget": LEAST_WINDOW, "epochs": 1, "patience": 1, "batch": 1}
        for field in fields(self):
            value, kind = getattr(self, field.name), type(field.default)
            if kind is int:
                fits = type(value) is int and least.get(field.name, 0) <= value < 2**31
            elif kind is float:
                fits = type(value) in (int, float) and 0 <= value <= 1
            elif isinstance(field.default, StrEnum):
                fits = value in list(type(field.default))
            else:
                fits = type(value) is kind and value != ""
            if not fits:
                raise EncoderProblem(Reason.BAD_OPTION, field.name)


def _published(rate: float, **choices: Any) -> Options:
    """The authors use one rate for every weight, read every window, and leave the subjects unbalanced."""
    return Options(rate=rate, word_rate=rate, head_rate=rate, trained_windows=0, balance=0, **choices)


_CNJ = {
    "strategy": Strategy.FIRST,
    "batch": 8,
    "epochs": 30,
    "patience": 5,
    "decay": False,
    "weight_decay": 0,
}
_LONG = {"batch": 16, "epochs": 5, "patience": 5, "overlap": 0}

AUTO = "auto"
PRESETS = {
    "full": Options(),
    "light": Options(
        layers=2,
        window=128,
        overlap=0,
        budget=512,
        trained_windows=1,
        word_epochs=4,
        epochs=1,
        batch=16,
        rate=1e-4,
        word_rate=2e-4,
        head_rate=3e-4,
        dropout=False,
    ),
    "cnj-group": _published(1e-5, approach=Approach.GROUP, **_CNJ),
    "cnj-hierarchical": _published(3e-5, contrastive=True, prompts=True, **_CNJ),
    "chunks": _published(5e-5, strategy=Strategy.MAX, window=200, **_LONG),
    "long-attention": _published(5e-5, strategy=Strategy.FIRST, window=4096, **_LONG),
    "strided": Options(strategy=Strategy.MEAN, window=128, overlap=32),
}


def resolve(recipe: Mapping[str, Any], *, gpu: bool) -> Options:
    """A recipe is a `preset`, by default the one that suits the machine, and the fields that change it."""
    changes = dict(recipe)
    preset = changes.pop("preset", AUTO)
    if preset == AUTO:
        preset = "full" if gpu else "light"
    if preset not in PRESETS:
        raise EncoderProblem(Reason.BAD_OPTION, "preset")
    if unknown := changes.keys() - {field.name for field in fields(Options)}:
        raise EncoderProblem(Reason.BAD_OPTION, min(unknown))
    return replace(PRESETS[preset], **changes)
