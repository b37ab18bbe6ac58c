"""The table in use, kept in memory until its version changes."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from django.db import connection
from django.utils.translation import gettext as _

from classifier.history.subjects import SubjectResolver
from classifier.taxonomy import tree
from webapp.errors import Refused
from webapp.subjects.models import Subject, TableVersion

if TYPE_CHECKING:
    from classifier.taxonomy.search import SubjectSearch


@dataclass(frozen=True, eq=False)
class Table:
    version: int
    subjects: tree.Taxonomy
    successors: dict[str, str]

    def today(self, code: str) -> str:
        """The code that stands for `code` now, following the administrators' mappings."""
        while code in self.successors and not self.subjects[code].active:
            code = self.successors[code]
        return code

    def require(self, code: str, *, active: bool = False) -> tree.Subject:
        if code not in self.subjects:
            raise Refused(
                _("There is no subject with the code %(code)s in this table.") % {"code": code[:30]}
            )
        if active and not self.subjects[code].active:
            raise Refused(_("Subject %(code)s is retired or switched off.") % {"code": code})
        return self.subjects[code]

    @cached_property
    def resolver(self) -> SubjectResolver:
        return SubjectResolver(self.subjects)

    @cached_property
    def search(self) -> "SubjectSearch":
        from classifier.taxonomy.search import SubjectSearch

        return SubjectSearch(self.subjects)


def current_table() -> Table:
    """In plain SQL, as nearly every request asks, some of them twice."""
    with connection.cursor() as cursor:
        cursor.execute(f"select id, created_at from {TableVersion._meta.db_table} order by id desc limit 1")
        return _load(*cursor.fetchone())


def stored_subjects(*, with_court_choices: bool) -> tree.Taxonomy:
    """Without the court's choices, a subject that it switched off is as active as the CNJ has it."""
    rows = Subject.objects.order_by("code").values_list(
        "code", "parent", "name", "retired", "switched_off", "glossary", "norm", "article", "sealed", "not_in"
    )
    return tree.Taxonomy(
        tree.Subject(
            code,
            parent or None,
            name,
            not (retired or (off and with_court_choices)),
            glossary,
            norm,
            article,
            sealed,
            frozenset(map(tree.Branch, not_in.split())),
        )
        for code, parent, name, retired, off, glossary, norm, article, sealed, not_in in rows
    )


@lru_cache(maxsize=1)
def _load(version: int, created_at: datetime) -> Table:
    """`created_at` tells apart two versions that got one number, as after a rollback or a restore."""
    successors = dict(Subject.objects.exclude(successor="").values_list("code", "successor"))
    return Table(version, stored_subjects(with_court_choices=True), successors)
