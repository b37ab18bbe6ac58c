"""The engine with one part taken out. The shipped weights stay as they are; a model's own are refitted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.ranking_data import Document, corpus, examples, whole_table
from benchmarks.ranking_systems import Suggestions
from classifier.legal.folding import words_of
from classifier.legal.stemming import stem
from classifier.legal.structure import Structure
from classifier.legal.tables import word_list
from classifier.ranking.engine import Engine
from classifier.ranking.learned import LearnedRanker, Shortlist
from classifier.ranking.results import Query
from classifier.training.run import train

_STOP_WORDS = word_list("stop_words")
_stem = cache(stem)
_shortlist = LearnedRanker.shortlist


def _bare_terms(text: str) -> list[str]:
    return [_stem(word) for word in words_of(text) if word.isalpha() and word not in _STOP_WORDS]


def _bare_spans(text: str, spans: Iterable[tuple[int, int]], masked: bool) -> list[list[str]]:
    return [_bare_terms(text[start:end]) for start, end in spans]


def _without_neighbours(*arguments: Any) -> Shortlist:
    """They no longer order the labels. The closest case still tells whether the history applies at all."""
    shortlist = _shortlist(*arguments)
    silenced = {name: 0 * shortlist.features[name] for name in ("votes", "closest")}
    return shortlist._replace(features=shortlist.features | silenced)


ABLATIONS: dict[str, dict[str, Callable[..., Any]]] = {
    "whole engine": {},
    "no normaliser": {
        "classifier.evidence.reading.terms": _bare_terms,
        "classifier.evidence.reading.terms_by_span": _bare_spans,
        "classifier.evidence.reading.citations": lambda text: [],
    },
    "no structure": {
        "classifier.evidence.reading.structure": lambda text: Structure(None, None, None, (), ())
    },
    "no guide": {"classifier.ranking.index.load_guide": dict},
    "no neighbours": {"classifier.ranking.learned.LearnedRanker.shortlist": _without_neighbours},
}


@contextmanager
def engines(ablation: str, folder: Path) -> Iterator[tuple[Engine, Engine]]:
    """Untrained, and trained on claims-train."""
    table, model, indexes = whole_table(), folder / "model", folder / "cache"
    with ExitStack() as patches:
        for target, replacement in ABLATIONS[ablation].items():
            patches.enter_context(patch(target, replacement))
        train(examples(corpus("claims-train")), table, into=model, champion=None, cache=indexes)
        yield Engine(table, model=None, cache=indexes), Engine(table, model=model, cache=indexes)


def suggest(engine: Engine, documents: Sequence[Document]) -> list[Suggestions]:
    rankings = engine.rank([Query(document.text) for document in documents], top=3)
    return [[(one.code, one.confidence) for one in ranking.suggestions] for ranking in rankings]
