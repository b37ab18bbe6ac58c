"""Runs in Annif's environment, in a folder that `benchmarks.ranking_annif` prepared.

Usage: annif_suggest.py PROJECT TEXTS.json OUT.json. The time leaves out start-up and loading the model.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

_BATCH = 32


def main(name: str, source: str, target: str) -> None:
    project = import_module("annif.registry").AnnifRegistry("projects.cfg", "data", False).get_project(name)
    document = import_module("annif.corpus").Document
    documents = [document(text=text) for text in json.loads(Path(source).read_bytes())]
    project.suggest(documents[:1])

    wall, processor = time.perf_counter(), time.process_time()
    batches = [project.suggest(documents[at : at + _BATCH]) for at in range(0, len(documents), _BATCH)]
    suggestions = [
        [(project.subjects[hit.subject_id].uri.rpartition(":")[2], float(hit.score)) for hit in hits]
        for batch in batches
        for hits in batch
    ]
    seconds = time.perf_counter() - wall, time.process_time() - processor
    Path(target).write_text(json.dumps({"seconds": seconds, "suggestions": suggestions}))


if __name__ == "__main__":
    main(*sys.argv[1:])
