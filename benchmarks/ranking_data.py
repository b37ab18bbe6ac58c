"""The corpora that the ranking benchmarks read."""

import gzip
import json
import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from classifier.ranking.results import Example
from classifier.taxonomy.formats import read_table
from classifier.taxonomy.merge import merge
from classifier.taxonomy.tree import Taxonomy

SHARED = Path(os.environ.get("TRIAGEM_SHARED") or Path(__file__).resolve().parents[2] / "shared")
TABLE = SHARED / "tpu" / "assuntos.csv"
FILES = {
    "petitions": SHARED / "corpus" / "petitions.jsonl",
    "written": Path(__file__).with_name("ranking_petitions.jsonl"),
    **{name: SHARED / "corpus" / f"{name}.jsonl.gz" for name in ("claims-train", "claims-dev", "long-train")},
}


class Document(NamedTuple):
    id: str
    text: str
    codes: tuple[str, ...]
    """The recorded subject, then its namesakes or the others that are acceptable."""


@cache
def corpus(name: str) -> list[Document]:
    path = FILES[name]
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    rows = map(json.loads, content.splitlines())
    return [
        Document(
            row["id"],
            row["text"],
            tuple(
                map(str, [row["subject_code"], *row.get("namesakes", []), *row.get("also_acceptable", [])])
            ),
        )
        for row in rows
    ]


@cache
def whole_table() -> Taxonomy:
    return merge(Taxonomy([]), read_table(TABLE), current_as_of=None).taxonomy


def examples(documents: Iterable[Document]) -> Iterator[Example]:
    return (Example(*document) for document in documents)
