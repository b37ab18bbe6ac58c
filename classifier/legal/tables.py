"""The word lists and tables that ship with this package."""

import tomllib
from pathlib import Path
from typing import Any

from classifier.legal.folding import words_of

_FOLDER = Path(__file__).with_name("data")


def table(name: str) -> dict[str, Any]:
    """The contents of a TOML data file."""
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def word_list(name: str) -> frozenset[str]:
    """The folded words of a data file, less its comment lines."""
    lines = (_FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(words_of(" ".join(line for line in lines if not line.startswith("#"))))
