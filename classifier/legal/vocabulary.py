"""What kind of word is this: ordinary and legal language, or somebody's name?"""

import re
from functools import cache
from itertools import pairwise

from classifier.legal.stemming import stem
from classifier.legal.tables import word_list

_ENDING_OF_NO_NAME = re.compile(
    r"..(?:cao|coes|soes|dades?|mentos?|mente|[ae]ncias?|[ai]ve(?:l|is)|ismos?|[aeio]tiv[ao]s?|agem|[aei]ram"
    r"|ou|iu|ava|ionais|ional|ologi[ac]\w*|issim[ao]s?)$"
)
_ENDING_OF_FEW_NAMES = re.compile(  # "pericial" and "usuário", but also "Dorival" and "Olegário"
    r"..(?:[aei]r|al|sao|[lnrt]ic[ao]s?|(?:os|[ai]d|ari|[ts]ori|iv)[ao]s?|uras?|[ae]ndo|[ae]ntes?|dor"
    r"(?:as?|es)?)$"
)
_LONGEST_WORD = 20
_LONGEST_TITLE = 80


@cache
def _ordinary_words() -> frozenset[str]:
    return word_list("vocabulary") | word_list("stop_words")


@cache
def _ordinary_stems() -> frozenset[str]:
    return frozenset(map(stem, _ordinary_words()))


def is_listed(word: str) -> bool:
    """Whether this very folded word is in the list of ordinary words."""
    return word in _ordinary_words()


def is_known(word: str) -> bool:
    """Whether a folded word is a form of a listed one, or ends as no name does."""
    return stem(word) in _ordinary_stems() or bool(_ENDING_OF_NO_NAME.search(word))


def is_ordinary(word: str) -> bool:
    """Whether a folded word is known, or ends as few names do."""
    return is_known(word) or bool(_ENDING_OF_FEW_NAMES.search(word))


def word_bounds(letters: str) -> list[tuple[int, int]]:
    """Splits folded `letters` into the fewest known words, or leaves them as one if that cannot be done."""
    if len(letters) > _LONGEST_TITLE:
        return [(0, len(letters))]
    fewest: dict[int, list[int]] = {0: []}
    for end in range(1, len(letters) + 1):
        splits = [
            [*fewest[start], start]
            for start in range(max(end - _LONGEST_WORD, 0), end)
            if start in fewest
            and (is_listed(word := letters[start:end]) or is_listed(word.removesuffix("s")))
        ]
        if splits:
            fewest[end] = min(splits, key=len)
    return list(pairwise([*fewest.get(len(letters), [0]), len(letters)]))
