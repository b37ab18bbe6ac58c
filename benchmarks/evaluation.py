"""What `triagem evaluate` and `triagem compare` find and cost. The figures are in docs/evaluation.md."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.ranking_data import corpus, large_history
from benchmarks.ranking_systems import Triagem

COMMANDS = {
    "model": ["evaluate"],
    "curves": ["evaluate", "--curves"],
    "hold-out": ["evaluate", "--method", "hold-out"],
    "cross-validation": ["evaluate", "--method", "cross-validation"],
    "compare": ["compare"],
}


class Measured(Triagem):
    def measure(self, arguments: list[str]) -> None:
        output, cost = self._run(*arguments, "--json")
        results = json.loads(output)
        print(
            f"`triagem {' '.join(arguments)}`: {cost.seconds:.0f} s, {cost.cpu_seconds:.0f} CPU s, "
            f"{cost.gigabytes:.1f} GB; {results['counts']['tested']} cases tested"
        )
        for row in results.get("systems", [results["overall"]]):
            print(_line(row), flush=True)


def _line(row: dict[str, Any]) -> str:
    first = "{value:.3f} ({low:.3f}–{high:.3f})".format(**row["top1"])
    others = [row["top3"]["value"], row["macro_f1"]["value"], row["calibration_error"]]
    cells = [row.get("system", ""), first, *(f"{value:.3f}" for value in others), row.get("seconds") or ""]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, help="default: all of claims-train. Past that they are made up")
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=["model", "compare"])
    options, claims = parser.parse_args(), corpus("claims-train")
    made_up = options.cases and options.cases > len(claims)
    with tempfile.TemporaryDirectory() as folder:
        court = Measured(Path(folder) / "court")
        court.learn(large_history(options.cases, 500) if made_up else claims[: options.cases])
        print("| System | Top-1 (interval) | Top-3 | Macro-F1 | Calibration error | Seconds |")
        for name in options.only:
            court.measure(COMMANDS[name])


if __name__ == "__main__":
    main()
