"""A light stemmer for folded Portuguese words: number and gender."""

_PLURALS = (("oes", "ao"), ("aes", "ao"), ("ais", "al"), ("eis", "el"), ("ois", "ol"), ("ns", "m"), ("s", ""))


def stem(word: str) -> str:
    """The stem of a folded word."""
    for ending, singular in _PLURALS:
        if word.endswith(ending) and len(word) > len(ending) + 1 + (len(ending) == 1):
            word = word.removesuffix(ending) + singular
            break
    return word[:-1] if len(word) > 3 and word[-1] in "aeo" else word
