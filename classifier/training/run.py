"""One training run: read, split, fit, judge, write."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import scipy

from classifier.evidence.columns import Columns
from classifier.ranking.guided import GuidedRanker
from classifier.ranking.index import cached_index, package_fingerprint
from classifier.ranking.model import FORMAT, Model, UnreadableModel
from classifier.ranking.results import Example
from classifier.taxonomy.tree import Taxonomy
from classifier.training.fit import Fitter
from classifier.training.gate import Verdict, judge
from classifier.training.split import Split, split

__all__ = ["LEAST_CASES", "Outcome", "Verdict", "train"]

LEAST_CASES = 5


@dataclass(frozen=True, slots=True)
class Outcome:
    verdict: Verdict
    card: dict[str, Any]
    report: dict[str, Any]
    """The gate's. It names the court's batches and people, so it stays off the card."""

    @property
    def passed(self) -> bool:
        return self.verdict in (Verdict.BETTER, Verdict.NOT_WORSE)

    @property
    def written(self) -> bool:
        """A model that fails the gate is written too, so that an administrator can still promote it."""
        return self.verdict is not Verdict.NO_DATA


def train(
    examples: Iterable[Example], taxonomy: Taxonomy, *, into: Path, champion: Path | None, cache: Path
) -> Outcome:
    """Fit a model, write it to the new folder `into`, and say whether it may replace `champion`."""
    reigning = None
    with suppress(UnreadableModel):  # It serves nobody, so the challenger faces the guide alone.
        reigning = Model.load(champion) if champion else None
    columns = Columns(taxonomy)
    cases = split(examples, columns)
    card = _card(cases)
    if len(cases.cases) < LEAST_CASES or len(cases.training) < 2:
        return Outcome(Verdict.NO_DATA, card | {"verdict": Verdict.NO_DATA.value}, {})

    guided = GuidedRanker(columns, cached_index(columns, cache))
    kept_back = cases.held_out + cases.repeats
    model = replace(
        Fitter(cases.training, guided).fit(),
        judged_on=[case.hash for case in kept_back],
        judged_as=[(list(case.label), case.weight) for case in kept_back],
    )
    verdict, scores, report = judge(cases, guided, model, reigning)
    card |= {"verdict": verdict.value, "scores": scores}
    model.save(into, card)
    return Outcome(verdict, card, report)


def _card(cases: Split) -> dict[str, Any]:
    every = cases.cases
    data = hashlib.sha256("".join(repr(case[:3]) for case in every).encode())
    return {
        "format": FORMAT,
        "counts": {
            "cases": len(every),
            "trained": len(cases.training),
            "held_out": len(cases.held_out),
            "repeats": len(cases.repeats),
            "subjects": len({case.label for case in cases.training}),
            "whole_petitions": sum(case.reading.whole for case in every),
            "left_out": dict(cases.left_out),
        },
        "scores": {"challenger": {}, "champion": {}},
        "versions": {"guide": package_fingerprint(), "numpy": np.__version__, "scipy": scipy.__version__},
        # Nothing is drawn at random: the texts' hashes are the only shuffle, so the data is the seed.
        "seed": data.hexdigest()[:16],
    }
