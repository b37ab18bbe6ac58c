"""Find subjects by the codes, names and paths that people and court systems write."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from classifier.legal.folding import fold
from classifier.tabular.cells import is_missing, parse_code
from classifier.taxonomy.tree import Taxonomy

Candidates = tuple[str, ...]
"""The codes that a value may stand for: none if it is unknown, several if it is ambiguous."""
Listed = tuple[tuple[str, Candidates], ...]
"""The items of a list, each as written and with its candidates."""

_WORD = re.compile(r"[a-z0-9]+")
_CODE = r"(\d[\d.]*)"
_CODE_FIRST = re.compile(rf"[(\[]?{_CODE}[)\]]?\s*[-–—:\s]\s*(\S.*)", re.DOTALL)
_CODE_LAST = re.compile(rf"(.*\S)\s*(?:[(\[](?:c[oó]d\w*\.?\s*)?{_CODE}[)\]]|\s[-–—]\s*{_CODE})", re.I | re.S)
_STEP_CODE = re.compile(
    r""" [(\[] (\d+) [)\]]                                  # Nome (1156)
       | (?: \A | [>|»›;,/\n] | \s[-–—]\s ) \s* (\d{2,})    # a step or an item that starts with a code...
         (?= \s+[-–—]\s | \s*[:>|»›;\n] | [\d\s]*\Z )       # ...as in `1156 - Nome` or `1156 > 6220`
    """,
    re.VERBOSE,
)
_CODE_PATH = re.compile(r"\d+(?:\s*[>|»›/]\s*\d+)+")
_ONLY_CODES = re.compile(r"[\d ./]+")
_LIST_SEPARATORS = ("\n", ";", "|", ",", "/", " ")
_LONGEST = 5000


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold(text)))


def _codes_and_labels(value: str) -> Iterator[tuple[str, str, bool]]:
    """The ways to read `Nome (7779)` or `7779 - Nome`: the code, the rest, and whether the code leads."""
    if (match := _CODE_LAST.fullmatch(value.strip())) and (code := parse_code(match[2] or match[3])):
        yield code, match[1], False
    if (match := _CODE_FIRST.fullmatch(value.strip())) and (code := parse_code(match[1])):
        yield code, match[2], True


class SubjectResolver:
    """Build one per taxonomy and keep it: names are indexed on first use, and answers are remembered."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._remembered = lru_cache(maxsize=10_000)(self._resolve)
        self._remembered_list = lru_cache(maxsize=10_000)(self._resolve_list)

    def resolve(self, value: str) -> Candidates:
        """The subjects that one code, name or path fits. Retired ones count only if no active one does."""
        return self._remembered(value.strip()) if len(value) <= _LONGEST else ()

    def resolve_list(self, value: str) -> Listed:
        """Each item of a list of subjects, with what it fits. Names may hold the list's own separator."""
        return self._remembered_list(value) if len(value) <= _LONGEST else ((value, ()),)

    def _resolve_list(self, value: str) -> Listed:
        if value.startswith("[") and value.endswith("]"):
            value = re.sub(r"['\"]", "", value[1:-1])
        if is_missing(value := value.strip()):
            return ()
        separator = next((mark for mark in _LIST_SEPARATORS if mark in value), None)
        # Only codes are ever listed with slashes or spaces between them.
        if not separator or (separator in "/ " and not _ONLY_CODES.fullmatch(value)):
            return ((value, self.resolve(value)),)
        parts = [part for part in value.split(separator) if part.strip()]
        items: list[tuple[str, Candidates]] = []
        while parts:
            counts = range(min(len(parts), 8), 1, -1)
            count = next((count for count in counts if self._is_one(parts[:count], separator)), 1)
            run = separator.join(parts[:count]).strip()
            items += [(run, self.resolve(run))] if count > 1 else self.resolve_list(run)
            del parts[:count]
        return tuple(items)

    def _is_one(self, parts: list[str], separator: str) -> bool:
        """Whether these parts of a list are one name or one path, rather than several subjects."""
        whole = separator.join(parts)
        if not self.resolve(whole):
            return False
        if parse_code(whole) or _words(whole) in self._by_name or not all(map(self.resolve, parts)):
            return True
        if (
            self._spelled_out(whole)
            and not all(map(self._spelled_out, parts))
            and not any(map(parse_code, parts))
        ):
            return True
        # A case may list a subject and then one below it. A bar, a slash or a root makes that a path.
        roots = self._taxonomy.children(None)
        return separator in "|/" or any(code in roots for code in self.resolve(parts[0]))

    def _resolve(self, value: str) -> Candidates:
        if code := parse_code(value):
            return (code,) if code in self._taxonomy else ()
        if value in self._taxonomy:
            return (value,)
        if _CODE_PATH.fullmatch(value):
            return self._end_of_path(re.findall(r"\d+", value))
        coded = (self._coded(*reading) for reading in _codes_and_labels(value))
        named = self._prefer_active(self._by_path(_words(value)))
        return named or self._spelled_out(value) or next(filter(None, coded), ())

    def _spelled_out(self, value: str) -> Candidates:
        """A code with its exact name or path, whose other steps may carry their codes too."""
        words = _words(value)
        for code in reversed(words):
            if code in self._taxonomy:
                path = self._taxonomy.path(code)
                if code in self._by_path(tuple(word for word in words if word not in path)):
                    return (code,)
        return ()

    def _coded(self, code: str, label: str, code_first: bool) -> Candidates:
        """A code beside a name that is not quite the table's."""
        if code not in self._taxonomy:
            return ()
        named = self._by_path(_words(label))
        if code in named:
            return (code,)
        # Names hold small numbers of their own, as in "Índice de 3,17" or "Art. 29, II".
        others = [first or second for first, second in _STEP_CODE.findall(label)]
        if others := [other for other in others if len(other) > 3 or other in self._taxonomy]:
            return self._end_of_path([code, *others] if code_first else [*others, code])
        parts = re.split(r"[\n;|,]", label)
        if len(parts) > 1 and any(self._by_path(_words(part)) for part in parts):
            return ()
        # Subjects get renamed, so a name that the table lacks leaves the code standing.
        return (code,) if re.search(r"[^\W\d]", label) and not self.contradicts(code, named) else ()

    def _end_of_path(self, codes: list[str]) -> Candidates:
        """The last code, if the others are its ancestors. Otherwise they are a list, and no one subject."""
        last = codes[-1]
        return (last,) if last in self._taxonomy and set(codes) <= set(self._taxonomy.path(last)) else ()

    def contradicts(self, code: str, named: Iterable[str]) -> bool:
        """Whether a name that fits the subjects `named` cannot be a present or former name of `code`.

        A renamed subject's old name often lives on in a namesake, so the two must have no word in common.
        """
        own = {word[:5] for step in self._taxonomy.path(code) for word in self._names[step] if len(word) > 3}
        theirs = {word[:5] for other in named for word in self._names[other] if len(word) > 3}
        return bool(theirs) and not own & theirs

    def _by_path(self, words: tuple[str, ...]) -> list[str]:
        """Compare words only, since names themselves hold every separator that paths use."""
        ends = [
            (code, words[:start])
            for start in range(len(words))
            for code in self._by_name.get(words[start:], ())
        ]
        # People skip levels, but a path that skips none is the better fit.
        exact = [code for code, above in ends if self._is_under(code, above, 1)]
        return exact or [code for code, above in ends if self._is_under(code, above, None)]

    def _is_under(self, code: str, words: tuple[str, ...], reach: int | None) -> bool:
        """Whether `words` are names of ancestors in order, each within `reach` levels of the next."""
        return not words or any(
            words[-len(name) :] == name and self._is_under(ancestor, words[: -len(name)], reach)
            for ancestor in self._taxonomy.path(code)[-2::-1][:reach]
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
