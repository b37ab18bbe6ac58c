"""Find subjects by the codes, names and paths that people and court systems write."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

from classifier.legal.folding import fold
from classifier.tabular.cells import is_missing, parse_code
from classifier.taxonomy.tree import Taxonomy

Candidates = tuple[str, ...]
"""The codes that a value may stand for: none if it is unknown, several if it is ambiguous."""

_WORD = re.compile(r"[a-z0-9]+")
_CODE = r"(\d[\d.]*)"
_CODE_FIRST = re.compile(rf"[(\[]?{_CODE}[)\]]?\s*[-–—:\s]\s*(\S.*)", re.DOTALL)
_CODE_LAST = re.compile(rf"(.*\S)\s*(?:[(\[](?:c[oó]d\w*\.?\s*)?{_CODE}[)\]]|\s[-–—]\s*{_CODE})", re.I | re.S)
_STEP = re.compile(r"\s*(?:[>|»›→/\\;\n]|::|\s[-–—]\s)\s*")
_LIST_SEPARATORS = ("\n", ";", "|", ",", "/", " ")
_LONGEST = 2000


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold(text)))


class SubjectResolver:
    """Build one per taxonomy and keep it: names are indexed on first use, and answers are remembered."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._remembered = lru_cache(maxsize=20_000)(self._resolve)

    def resolve(self, value: str) -> Candidates:
        """The subjects that one code, name or path fits. Retired ones count only if no active one does."""
        return self._remembered(value.strip()) if len(value) <= _LONGEST else ()

    def resolve_list(self, value: str) -> list[tuple[str, Candidates]]:
        """Each item of a list of subjects, with what it fits. Names may hold the list's own separator."""
        if value.startswith("[") and value.endswith("]"):
            value = re.sub(r"['\"]", "", value[1:-1])
        if is_missing(value := value.strip()):
            return []
        found = self.resolve(value)
        separator = next((mark for mark in _LIST_SEPARATORS if mark in value), None)
        # Only codes are ever listed with slashes or spaces between them.
        if found or not separator or (separator in "/ " and not re.fullmatch(r"[\d\s./]+", value)):
            return [(value, found)]
        parts = [part for part in value.split(separator) if part.strip()]
        items: list[tuple[str, Candidates]] = []
        while parts:
            runs = (separator.join(parts[:count]) for count in range(min(len(parts), 8), 1, -1))
            run = next((run for run in runs if self.resolve(run)), parts[0])
            items += self.resolve_list(run.strip())
            del parts[: run.count(separator) + 1]
        return items

    def _resolve(self, value: str) -> Candidates:
        if code := parse_code(value):
            return (code,) if code in self._taxonomy else ()
        if value in self._taxonomy:
            return (value,)
        return self._prefer_active(self._by_path(_words(value))) or self._by_code_and_name(value)

    def _by_code_and_name(self, value: str) -> Candidates:
        """`7779 - Nome` or `Nome (7779)`, alone or as the last step of a path."""
        if match := _CODE_LAST.fullmatch(value):
            label, code = match[1], parse_code(match[2] or match[3])
        elif match := _CODE_FIRST.fullmatch(value):
            label, code = match[2], parse_code(match[1])
        else:
            return ()
        others = [other for number in re.findall(r"\d[\d.]*", label) if (other := parse_code(number))]
        if code is None or code not in self._taxonomy:
            return ()
        named = self._by_path(_words(label))
        if code in named:
            return (code,)
        if mentioned := [other for other in others if other in self._taxonomy and int(other) > 13]:
            return self._deepest([code, *mentioned], label)
        # Subjects get renamed, so an unknown name leaves the code standing, but a number is no name.
        return (code,) if re.search(r"[^\W\d]", label) and not self.contradicts(code, named) else ()

    def _deepest(self, codes: list[str], label: str) -> Candidates:
        """The end of a path whose steps carry codes. Codes on different paths are a list, not one subject."""
        deepest = max(codes, key=lambda code: len(self._taxonomy.path(code)))
        on_one_path = set(codes) <= set(self._taxonomy.path(deepest))
        return (deepest,) if on_one_path and _STEP.search(label) and not re.search("[;\n]", label) else ()

    def contradicts(self, code: str, named: Iterable[str]) -> bool:
        """Whether a name that fits the subjects `named` cannot be a present or former name of `code`.

        A renamed subject's old name often lives on in a namesake, so the two must have no word in common.
        """
        own = {word[:5] for step in self._taxonomy.path(code) for word in self._names[step] if len(word) > 3}
        theirs = {word[:5] for other in named for word in self._names[other] if len(word) > 3}
        return bool(theirs) and not own & theirs

    def _by_path(self, words: tuple[str, ...]) -> list[str]:
        """Compare words only, since names themselves hold every separator that paths use."""
        return [
            code
            for start in range(len(words))
            for code in self._by_name.get(words[start:], ())
            if self._is_under(code, words[:start])
        ]

    def _is_under(self, code: str, words: tuple[str, ...]) -> bool:
        """Whether `words` are names of ancestors, in order. People skip levels."""
        return not words or any(
            words[-len(name) :] == name and self._is_under(ancestor, words[: -len(name)])
            for ancestor in self._taxonomy.path(code)[:-1]
            if (name := self._names[ancestor])
        )

    def _prefer_active(self, codes: list[str]) -> Candidates:
        active = [code for code in codes if self._taxonomy[code].active]
        return tuple(sorted(set(active or codes), key=lambda code: (len(code), code)))

    @cached_property
    def _names(self) -> dict[str, tuple[str, ...]]:
        return {code: _words(subject.name) for code, subject in self._taxonomy.items()}

    @cached_property
    def _by_name(self) -> dict[tuple[str, ...], list[str]]:
        codes = defaultdict(list)
        for code, name in self._names.items():
            codes[name].append(code)
        return dict(codes)
