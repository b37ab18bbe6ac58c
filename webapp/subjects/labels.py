"""A subject as pages and the API show it. Names repeat, so it always comes with its code and path."""

from dataclasses import dataclass

from classifier.guide.entries import Entry, load_guide
from classifier.legal.folding import fold
from classifier.taxonomy.tree import Subject
from webapp.subjects.table import Table


@dataclass(frozen=True)
class Label:
    table: Table
    code: str

    @property
    def subject(self) -> Subject:
        return self.table.subjects[self.code]

    @property
    def name(self) -> str:
        return self.subject.name

    @property
    def path(self) -> list[str]:
        """The names of its ancestors, root first."""
        return [ancestor.name for ancestor in self.ancestors]

    @property
    def ancestors(self) -> list["Label"]:
        return [Label(self.table, code) for code in self.table.subjects.path(self.code)[:-1]]

    @property
    def children(self) -> int:
        return len(self.table.subjects.children(self.code))

    @property
    def seals(self) -> bool:
        return self.table.subjects.is_sealed(self.code)

    @property
    def guide(self) -> Entry | None:
        return load_guide().get(self.code)

    def as_json(self) -> dict[str, object]:
        return {"code": self.code, "name": self.name, "path": self.path}


def areas(table: Table) -> list[Label]:
    """The active roots, by name."""
    roots = [Label(table, code) for code in table.subjects.children(None) if table.subjects[code].active]
    return sorted(roots, key=lambda root: fold(root.name))
