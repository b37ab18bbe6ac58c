"""Triagem and Annif, each driven through its own command, behind the same two calls."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.ranking_data import Document, whole_table
from benchmarks.served import TABLE

Suggestions = Sequence[tuple[str, float]]

ANNIF_BACKENDS: dict[str, dict[str, object]] = {
    "tfidf": {},
    "omikuji": {"ngram": 2, "min_df": 2, "cluster_balanced": False, "cluster_k": 100, "max_depth": 3},
    "fasttext": {
        **{"dim": 100, "lr": 0.5, "epoch": 30, "loss": "softmax"},
        **{"minCount": 2, "wordNgrams": 2, "chunksize": 1000, "thread": 2},
    },
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float = 0.0


def run(command: Sequence[str | Path], folder: Path, **environment: str) -> tuple[str, Cost]:
    """A command's output, and what it took from start to exit."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(child.pid, 0)
        cost = Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20)
        child.returncode = os.waitstatus_to_exitcode(status)
        for stream in (output, errors):
            stream.seek(0)
        if child.returncode:
            raise SystemExit(f"{command} failed:\n{errors.read().decode()}")
        return output.read().decode(), cost


class Triagem:
    """A fresh installation with the whole table."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self._folder = folder
        self._run("subjects", "import", TABLE)

    def _run(self, *arguments: str | Path) -> tuple[str, Cost]:
        command = [Path(sys.executable).with_name("triagem"), *arguments]
        return run(command, self._folder, TRIAGEM_HOME=str(self._folder / "home"))

    def _written(self, documents: Iterable[Document]) -> Path:
        path = self._folder / "documents.jsonl"
        with path.open("w", encoding="utf-8") as file:
            for key, text, (code, *namesakes) in documents:
                print(
                    json.dumps({"id": key, "text": text, "subject_code": code, "namesakes": namesakes}),
                    file=file,
                )
        return path

    def learn(self, documents: Iterable[Document]) -> tuple[dict[str, Any], Cost]:
        """The new model, whether or not it passed the gate."""
        self._run("import", self._written(documents))
        cost = self._run("train")[1]
        return json.loads(self._run("models", "--json")[0].splitlines()[-1]), cost

    def train(self, documents: Iterable[Document]) -> Cost:
        model, cost = self.learn(documents)
        if not model["active"]:
            raise SystemExit("The model did not pass the gate.")
        return cost

    def suggest(self, documents: Sequence[Document]) -> tuple[list[Suggestions], Cost]:
        output, cost = self._run("classify", self._written(documents), "--json")
        found = {line["id"]: line.get("subjects", []) for line in map(json.loads, output.splitlines())}
        return [[(one["code"], one["confidence"]) for one in found[key]] for key, _, _ in documents], cost


class Annif:
    """One of its backends, with the same subjects."""

    def __init__(self, folder: Path, venv: Path, backend: str) -> None:
        self._folder, self._bin, self._backend = folder, venv.resolve() / "bin", backend
        # NLTK would download its sentence tables; with empty ones it splits at every full stop.
        tables = folder / "nltk" / "tokenizers" / "punkt_tab" / "english"
        tables.mkdir(parents=True)
        for name in ("abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt"):
            (tables / name).touch()
        settings = {"name": backend, "backend": backend, "language": "pt", "vocab": "tpu", "limit": 20}
        settings |= {"analyzer": "snowball(portuguese)", **ANNIF_BACKENDS[backend]}
        self._write("projects.cfg", [f"[{backend}]", *(f"{key}={value}" for key, value in settings.items())])
        active = (subject for subject in whole_table().values() if subject.active)
        self._write("tpu.tsv", (f"<urn:tpu:{subject.code}>\t{subject.name}" for subject in active))
        self._run("annif", "load-vocab", "--language", "pt", "tpu", "tpu.tsv")

    def _write(self, name: str, lines: Iterable[str]) -> None:
        (self._folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")

    def _run(self, program: str, *arguments: str | Path) -> Cost:
        return run([self._bin / program, *arguments], self._folder, NLTK_DATA=str(self._folder / "nltk"))[1]

    def train(self, documents: Iterable[Document]) -> Cost:
        self._write(
            "train.tsv", (f"{' '.join(text.split())}\t<urn:tpu:{codes[0]}>" for _, text, codes in documents)
        )
        return self._run("annif", "train", self._backend, "train.tsv")

    def suggest(self, documents: Sequence[Document]) -> tuple[list[Suggestions], Cost]:
        self._write("texts.json", [json.dumps([document.text for document in documents])])
        driver = Path(__file__).parent / "peers" / "annif_suggest.py"
        self._run("python", driver, self._backend, "texts.json", "out.json")
        result = json.loads((self._folder / "out.json").read_bytes())
        return result["suggestions"], Cost(*result["seconds"])
