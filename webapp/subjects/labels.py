"""A subject as pages and the API show it. Names repeat, so it always comes with its code and path."""

from dataclasses import dataclass
from functools import cached_property

from django.http import Http404

from classifier.guide.entries import Entry, load_guide
from classifier.legal.folding import fold
from classifier.taxonomy.tree import Subject
from webapp.subjects import models
from webapp.subjects.table import Table, current_table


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

    @cached_property
    def row(self) -> models.Subject:
        """With what the court chose about it."""
        return models.Subject.objects.get(code=self.code)

    @property
    def namesakes(self) -> list["Label"]:
        """The other active subjects of the same name."""
        others = [
            Label(self.table, code) for code in self.table.resolver.resolve(self.name) if code != self.code
        ]
        return [other for other in others if other.subject.active]

    def as_json(self) -> dict[str, object]:
        return {"code": self.code, "name": self.name, "path": self.path}


def label_or_404(code: str) -> Label:
    table = current_table()
    if code not in table.subjects:
        raise Http404
    return Label(table, code)


def areas(table: Table) -> list[Label]:
    """The active roots, by name."""
    roots = [Label(table, code) for code in table.subjects.children(None) if table.subjects[code].active]
    return sorted(roots, key=lambda root: fold(root.name))
