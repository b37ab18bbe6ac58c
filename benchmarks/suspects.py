"""How many of the first labels in doubt were swapped on purpose: python -m benchmarks.suspects

A twentieth of claims-train gets another label, and is then put through `triagem import` and
`triagem suspects`. Labels that were wrong to begin with count as misses.
"""

import argparse
import json
import random
import tempfile
import time
from typing import Any

from benchmarks.served import TABLE, corpus
from tests.installation import Installation

SWAPPED = 0.05
DRAWS = {"case": "another case's label", "subject": "any other subject, evenly"}


def label_of(row: dict[str, Any]) -> tuple[str, ...]:
    return tuple(sorted(map(str, [row["subject_code"], *row.get("namesakes", [])])))


def swap(rows: list[dict[str, Any]], draw: str, seed: int) -> tuple[list[dict[str, Any]], set[str]]:
    """The rows with some labels replaced, and the ids of those."""
    chance, labels = random.Random(seed), list(map(label_of, rows))
    pool = labels if draw == "case" else sorted(set(labels))
    chosen = chance.sample(range(len(rows)), round(SWAPPED * len(rows)))
    changed = list(rows)
    for at in chosen:
        code, *namesakes = chance.choice([label for label in pool if set(label).isdisjoint(labels[at])])
        changed[at] = rows[at] | {"subject_code": code, "namesakes": namesakes}
    return changed, {rows[at]["id"] for at in chosen}


def measure(rows: list[dict[str, Any]], swapped: set[str], first: int) -> str:
    recorded = {row["id"]: row for row in corpus("claims-train")}
    with tempfile.TemporaryDirectory() as home, Installation(home) as site:
        (site.home / "history.jsonl").write_text("\n".join(map(json.dumps, rows)))
        site.run("subjects", "import", TABLE)
        site.run("import", "history.jsonl")
        start = time.perf_counter()
        queue = site.json("suspects")
        took = time.perf_counter() - start
    caught = [row for row in queue[:first] if row["name"] in swapped]
    restored = sum(row["suggested"]["code"] in label_of(recorded[row["name"]]) for row in caught)
    found = sum(row["name"] in swapped for row in queue)
    return (
        f"{len(caught) / first:.1%} of the first {first} were swapped, and for {restored} of those "
        f"{len(caught)} the suggestion is the original; the queue of {len(queue)} holds {found} "
        f"of the {len(swapped)} swapped; {took:.0f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, help="use only this many cases, and as much less of the queue")
    parser.add_argument("--seeds", type=int, nargs="+", default=[11])
    parser.add_argument("--draws", nargs="+", choices=DRAWS, default=list(DRAWS))
    options, everything = parser.parse_args(), corpus("claims-train")
    rows = everything[: options.size]
    for draw in options.draws:
        for seed in options.seeds:
            result = measure(*swap(rows, draw, seed), first=200 * len(rows) // len(everything))
            print(f"Swapped for {DRAWS[draw]}, seed {seed}: {result}", flush=True)


if __name__ == "__main__":
    main()
