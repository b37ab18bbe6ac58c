"""Join wrapped lines into paragraphs, mending the words that were broken between them."""

import re
from functools import cache

from classifier.reading.characters import in_capitals

_ITEM = r"(?:[a-z]|[ivx]{1,4})(?:\.\d{1,2})?(?:\)|\. | [-–] )"
_BROKEN_WORD = re.compile(rf"-(?<=\w-) ?\n(?!{_ITEM})(?=(-?\w{{1,40}}))")
_HALVES = re.compile(r"\b\w{1,40}- ?\n-?\w+")
_LAST_WORD = re.compile(r"\w+$")
_WORD = re.compile(r"\w+(?:-\w+)*")
_BEFORE_LOWER_CASE = re.compile(rf" \n(?=[a-zà-ÿ])(?!{_ITEM})")
_WRAP = re.compile(r" \n(?=([^\n]{1,80}))")
_NEW_ITEM = re.compile(
    rf"{_ITEM}|[-–—•*] |(?:\d{{1,3}}(?:\.\d{{1,2}})*|[IVXL]{{1,6}}|[A-Z])(?:[.):] | ?[-–] )"
)
_SENTENCE_END = re.compile(r"[.:;!?][\"”’)]?$")
_ABBREVIATION = re.compile(
    r"\b(?:arts?|fls?|n[º°]?|inc|dra?|sra?|av|rel|min|des|doc|p|r|v)\.$", re.IGNORECASE
)
_BLANK_LINES = re.compile(r"\n\n\n+")

# Words that take a hyphen after them, or before them, whatever the other half is.
_BEFORE_HYPHEN = re.compile(
    r"auxílios?|salários?|pré|pós|pró|recém|vice|além|licença|aviso|seguro|cesta|décimo|guarda|má|boa"
    r"|sócios?|decretos?|queixa|vale|hora|horas|aposentadoria|pensão"
)
_AFTER_HYPHEN = re.compile(r"feiras?|fé|doença|maternidade|família|prévio|geral|lei|mail|line|símile")
_VERB_AND_PRONOUN = re.compile(
    r"\w+[áêôí]-l[oa]s?|\w{3,}(?<!qu)(?<!sig)(?<!est)i-l[oa]s?|\w+(?:m|ão"
    r"|õe)-n[oa]s?|\w+(?:ou|eu|iu|ndo)-(?:[oa]s?|me|nos)"
    r"|(?!(?:deta|esco|reco|aco)-)\w+-lhes?"
    r"|(?!(?:ba|fa|fra|qua|te|cri|do|gene|ca|pen|cau|vi|preci)-|\w*(?:[áéíóêâ]\w{1,4}"
    r"|o|[^o]s|[^mo]os|^pos|fos|n|p)-se$)\w+-se"
    r"|\w+(?:ndo|mos|ão)-se|vi-se"
)


def join_lines(text: str) -> str:
    """Return the text with each paragraph on one line. Only lines that end with a space are joined."""

    @cache
    def vocabulary() -> frozenset[str]:
        return frozenset(_WORD.findall(_HALVES.sub(" ", text.lower())))

    def mend(match: re.Match[str]) -> str:
        last_word = _LAST_WORD.search(text[max(match.start() - 40, 0) : match.start()])
        head, tail = last_word[0] if last_word else "", match[1]
        if " " not in match[0] and not (head.isalpha() and tail.islower()):
            return match[0]  # No layout says that this line wraps.
        if tail[0] == "-":  # Portuguese repeats a real hyphen on the next line.
            return ""
        return "-" if _is_compound(head, tail, vocabulary()) else ""

    joined = _BROKEN_WORD.sub(mend, text)
    if " \n" in joined:
        joined = _WRAP.sub(_join, _BEFORE_LOWER_CASE.sub(" ", joined)).replace(" \n", "\n")
    return _BLANK_LINES.sub("\n\n", joined).strip()


def _join(match: re.Match[str]) -> str:
    before, after = match.string[max(match.start() - 50, 0) : match.start()], match[1]
    if _ABBREVIATION.search(before[-6:]):
        return " "
    ends_heading = in_capitals(before) and not in_capitals(after) and not before.endswith(",")
    return "\n" if _SENTENCE_END.search(before[-2:]) or _NEW_ITEM.match(after) or ends_heading else " "


def _is_compound(head: str, tail: str, vocabulary: frozenset[str]) -> bool:
    """Whether the hyphen is part of the word. How the petition spells it elsewhere settles most cases."""
    if not (head + tail).isalpha() or (tail[0].isupper() and not (head + tail).isupper()):
        return True
    if tail.isupper() and not head.isupper():
        return True
    head, tail = head.lower(), tail.lower()
    if f"{head}-{tail}" in vocabulary:
        return True
    if head + tail in vocabulary:
        return False
    if _VERB_AND_PRONOUN.fullmatch(f"{head}-{tail}") or _AFTER_HYPHEN.fullmatch(tail):
        return True
    if min(len(head), len(tail)) > 4 and {head, tail} <= vocabulary:
        return True
    if head == "ex":
        return bool(re.match(r"[aeiou]|c[oô][nm]|[bdfgjlmnrs]|pr?a|prefe|presid", tail))
    return bool(_BEFORE_HYPHEN.fullmatch(head)) and (len(tail) > 4 or tail in vocabulary) and len(head) > 2
