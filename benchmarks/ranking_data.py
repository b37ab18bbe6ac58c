"""The corpora that the ranking benchmarks read."""

import gzip
import json
import random
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.served import TABLE
from classifier.guide.entries import load_guide
from classifier.ranking.results import Example
from classifier.taxonomy.formats import read_table
from classifier.taxonomy.merge import merge
from classifier.taxonomy.tree import Taxonomy
from tests.reference import SHARED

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


def large_history(size: int, subjects: int) -> Iterator[Document]:
    """Made up, to measure cost alone: a claim, a sentence of another, and some wording of the subject."""
    draw, table, claims = random.Random(0), whole_table(), corpus("claims-train")
    guide = [entry for code, entry in load_guide().items() if code in table and not table.is_sealed(code)]
    entries = sorted(guide, key=lambda entry: -entry.volume)[:subjects]
    assert len(entries) == subjects
    drawn = draw.choices(entries, [1 / (rank + 20) for rank in range(subjects)], k=size)
    for number, entry in enumerate(drawn):
        wording = draw.choices([entry.name, *entry.titles, *entry.phrases], k=4)
        extra = draw.choice(draw.choice(claims).text.split(". "))
        text = f"{draw.choice(claims).text} {extra}. {', '.join(wording)}. Protocolo {number}."
        yield Document(f"made-up-{number}", text, (entry.code,))
