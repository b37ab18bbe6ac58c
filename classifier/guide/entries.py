"""Loads the guide from `areas/`, one TOML file per area of law."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from classifier.taxonomy.tree import Subject, Taxonomy

AREAS = Path(__file__).parent / "areas"


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    code: str
    name: str
    parent: str | None = None
    about: str
    """One line, shown to clerks."""
    volume: int
    """How often it is the right main subject: 0 (only a heading or a complement) to 5 (daily, everywhere)."""
    branches: list[str]
    """Where such cases are filed."""
    titles: list[str] = field(default_factory=list)
    """What lawyers call the action."""
    phrases: list[str] = field(default_factory=list)
    """Typical wording. On an inner node, wording common to all that is below it."""
    articles: list[str] = field(default_factory=list)
    """What it rests on, cited as a petition would."""
    contrast: str = ""
    """What tells it from its namesakes and neighbours, shown to clerks."""
    complements: list[str] = field(default_factory=list)
    """Codes that often go with it as further subjects."""


@cache
def load_guide() -> dict[str, Entry]:
    return {
        code: Entry(code=code, **fields)
        for area in sorted(AREAS.glob("*.toml"))
        for code, fields in tomllib.loads(area.read_text(encoding="utf-8")).items()
    }


def starter_table() -> Taxonomy:
    """The subjects that a court has before it imports a table."""
    return Taxonomy(Subject(entry.code, entry.parent, entry.name) for entry in load_guide().values())
