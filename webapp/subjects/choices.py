"""What a court decides about the table for itself."""

from django.utils.translation import gettext as _

from webapp.accounts.models import User
from webapp.errors import Refused
from webapp.subjects.models import LOCAL_PREFIX, Subject, TableVersion
from webapp.subjects.table import current_table
from webapp.subjects.versions import new_version

COURT = TableVersion.Source.COURT


def switch(*, author: User, code: str, off: bool, with_subtree: bool = False) -> None:
    with new_version(author=author, source=COURT) as version:
        table = current_table()
        codes = (
            table.subjects.subtree(table.require(code).code) if with_subtree else [table.require(code).code]
        )
        changing = Subject.objects.filter(code__in=codes, switched_off=not off)
        version.changes = {"switched_off" if off else "switched_on": list(changing.values("code", "name"))}
        changing.update(switched_off=off)


def add_local(
    *, author: User, parent: str, name: str, glossary: str = "", number: int | None = None
) -> Subject:
    """Its code is L and a number, so that no later national code can collide with it."""
    with new_version(author=author, source=COURT) as version:
        current_table().require(parent, active=True)
        taken = {int(code[1:]) for code in Subject.objects.filter(local=True).values_list("code", flat=True)}
        if number in taken:
            raise Refused(_("There is already a local subject with this number."))
        code = f"{LOCAL_PREFIX}{number or max(taken, default=0) + 1}"
        version.changes = {"added": [{"code": code, "name": name}]}
        return Subject.objects.create(code=code, parent=parent, name=name, glossary=glossary, local=True)


def map_to_successor(*, author: User, code: str, successor: str) -> None:
    """Training then counts decisions for `code` as decisions for `successor`. Blank removes the mapping."""
    with new_version(author=author, source=COURT) as version:
        table = current_table()
        subject = table.require(code)
        if successor and subject.active:
            raise Refused(_("Only a subject that is retired or switched off can have a successor."))
        after = f"{successor} {table.require(successor, active=True).name}" if successor else ""
        # An active subject needs none, and without one no chain of successors can close on itself.
        Subject.objects.filter(code=successor).update(successor="")
        Subject.objects.filter(code=code).update(successor=successor)
        version.changes = {"mapped": [{"code": code, "name": subject.name, "after": after}]}
