"""What kind of word is this: ordinary and legal language, or somebody's name?"""

import re
from functools import cache

from classifier.legal.stemming import stem
from classifier.legal.tables import word_list

_ORDINARY_ENDING = re.compile(
    r"..(?:c[ao]o|coes|sao|soes|dades?|mentos?|mente|[ae]ncias?|[ai]ve(?:l|is)|ismos?|[aeio]tiv[ao]s?|[ae]ndo|agem"
    r"|[ts]ori[ao]s?|[aei]ram|[ts]ou|[ae]ntes?|ionais|ional|ologi[ac]\w*|ad[ao]s?|ador(?:as?|es)?|issim[ao]s?"
    r"|[ae]r|ir|al|[lnrt]ic[ao]s?|os[ao]s?|id[ao]s?|ari[ao]s?|iv[ao]s?|uras?)$"
)
_LONGEST_WORD = 20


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
    """Whether a folded word is a form of a listed one."""
    return stem(word) in _ordinary_stems()


def is_ordinary(word: str) -> bool:
    """Whether a folded word is known, or ends as ordinary words do."""
    return is_known(word) or bool(_ORDINARY_ENDING.search(word))


def word_starts(letters: str) -> set[int]:
    """Where words begin in folded `letters` written without spaces; nowhere unless all are known words."""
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
    return set(fewest.get(len(letters), [])) - {0}
