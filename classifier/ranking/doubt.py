"""What a list of suggestions says of its own doubt, whichever engine ordered it."""

from collections.abc import Sequence

from classifier.ranking.results import Suggestion
from classifier.taxonomy.tree import Taxonomy

SAFE = 0.7
"""The confidence from which a node is safe to name."""
_CLOSE_RATIO = 0.5
_CLOSE_LEAST = 0.15


def safe_node(suggestions: Sequence[Suggestion], taxonomy: Taxonomy) -> str | None:
    """The deepest active node of the first suggestion's path that is safe to name."""
    if not suggestions:
        return None
    levels = zip(taxonomy.path(suggestions[0].code), suggestions[0].levels, strict=True)
    safe = [code for code, level in levels if level >= SAFE and taxonomy[code].active]
    return safe[-1] if safe else None


def has_close_second(suggestions: Sequence[Suggestion]) -> bool:
    first, second = [*(suggestion.confidence for suggestion in suggestions[:2]), 0, 0][:2]
    return second >= max(_CLOSE_RATIO * first, _CLOSE_LEAST)
