"""The learning loop, through the command: a history replayed day by day, and a flood of wrong labels."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.ranking_data import Document, corpus
from benchmarks.ranking_systems import Triagem

MOST_LOSS = 0.01


def accepted(triagem: Triagem, documents: list[Document]) -> tuple[float, float]:
    """How often the recorded subject is the first suggestion, and among the first three."""
    lists = list(zip(documents, triagem.suggest(documents)[0], strict=True))
    first, three = (
        sum(any(code in document.codes for code, _ in found[:top]) for document, found in lists) / len(lists)
        for top in (1, 3)
    )
    return first, three


def replay(folder: Path, daily: int, seed: int) -> bool:
    triagem, dev = Triagem(folder / "replay"), corpus("claims-dev")
    cases = random.Random(seed).sample(corpus("claims-train"), len(corpus("claims-train")))
    served, worst = accepted(triagem, dev)[0], 0.0
    print(f"The guide alone has top-1 {served:.3f} on claims-dev.\n")
    print("| Day | Cases before it | First accepted | Among three | That night | Top-1 on claims-dev |")
    print("| --- " * 6 + "|")
    for day, start in enumerate(range(0, len(cases), daily), 1):
        first, three = accepted(triagem, cases[start : start + daily])
        model = triagem.learn(cases[start : start + daily])[0]
        before, served = served, accepted(triagem, dev)[0] if model["active"] else served
        worst = max(worst, before - served)
        verdict = model["card"]["verdict"]
        print(f"| {day} | {start} | {first:.3f} | {three:.3f} | {verdict} | {served:.3f} |", flush=True)
    print(f"\nThe most that a promotion lowered top-1 on claims-dev: {100 * worst:.2f} points.")
    return worst <= MOST_LOSS


def flood(folder: Path, seed: int) -> bool:
    draw, dev = random.Random(seed), corpus("claims-dev")
    cases = draw.sample(corpus("claims-train"), 9000)
    good, rest = cases[:3000], cases[3000:]
    floods = {
        "scrambled": [
            one._replace(codes=other.codes) for one, other in zip(rest, draw.sample(rest, 6000), strict=True)
        ],
        "all under one subject": [one._replace(codes=rest[0].codes) for one in rest],
    }
    held = True
    for name, wrong in floods.items():
        triagem = Triagem(folder / name)
        triagem.train(good)
        before = accepted(triagem, dev)[0]
        verdict = triagem.learn(wrong)[0]["card"]["verdict"]
        after = accepted(triagem, dev)[0]
        print(f"6,000 labels, {name}, on 3,000 good ones: {verdict}; top-1 served {before:.3f} → {after:.3f}")
        held &= after >= before
    return held


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["replay", "flood"])
    parser.add_argument("--daily", type=int, default=500, help="cases a day")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = [
            options.only == "replay" or flood(Path(folder), options.seed),
            options.only == "flood" or replay(Path(folder), options.daily, options.seed),
        ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
