"""The lists of subjects that the table's page and the API show."""

from django.db.models import Count

from classifier.legal.folding import fold
from webapp.accounts.models import User
from webapp.petitions.selectors import visible_to
from webapp.subjects.labels import Label
from webapp.subjects.table import Table

MOST_FOUND = 60


def listed(table: Table, *, words: str, under: str) -> list[Label]:
    """A search's results or, with no words, one level of the tree."""
    if words:
        return [Label(table, code) for code in table.search.find(words, limit=MOST_FOUND)]
    level = [
        Label(table, code) for code in table.subjects.children(table.require(under).code if under else None)
    ]
    return sorted(level, key=lambda label: (not label.subject.active, fold(label.name)))


def in_need_of_a_successor(user: User, table: Table) -> list[tuple[Label, int]]:
    """Inactive subjects that decisions name, and that training therefore cannot use. The most used first."""
    inactive = [code for code in table.subjects if not table.subjects[table.today(code)].active]
    decided = visible_to(user).filter(decision__main__in=inactive).values_list("decision__main")
    counted = decided.annotate(n=Count("pk")).order_by("-n", "decision__main")
    return [(Label(table, code), count) for code, count in counted]
