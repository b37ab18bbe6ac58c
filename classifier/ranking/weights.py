"""The weights that the package ships. `python -m benchmarks.ranking_weights` refits them."""

import tomllib
from functools import cache
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights.toml")


@cache
def shipped_weights() -> dict[str, dict[str, float]]:
    return tomllib.loads(WEIGHTS.read_text(encoding="utf-8"))
