"""Lay an imported subject table over the one in use."""

from dataclasses import dataclass, replace
from datetime import date

from classifier.taxonomy.dating import STARTER_AS_OF, code_reached
from classifier.taxonomy.table import SubjectRow, SubjectTable, refuse_cycles
from classifier.taxonomy.tree import Subject, Taxonomy


@dataclass(frozen=True, slots=True)
class Merge:
    """What an import would do. The five lists hold codes."""

    subjects: list[Subject]
    """The new and the changed subjects, as they should be stored, parents before their children."""
    taxonomy: Taxonomy
    """The whole table afterwards."""
    table_as_of: date | None
    as_of: date | None
    """The date to keep, and to give as `current_as_of` next time."""
    older: bool
    """The table is older than the one in use, so it only added subjects and filled blanks."""
    added: list[str]
    renamed: list[str]
    moved: list[str]
    retired: list[str]
    revived: list[str]


def merge(current: Taxonomy, table: SubjectTable, *, current_as_of: date | None) -> Merge:
    """Absence never retires, and what the table does not say stays as it is. A cycle raises TableError.

    In `current`, `active` must mean not retired: a subject that the court switched off is not revived.
    A subject that only an older table knows comes in as that table has it. The CNJ keeps retired subjects
    in its lists, so a newer one that lacks it was partial, and the order of imports must not matter.
    """
    older = _is_older(table, current, current_as_of)
    after = dict(current)
    for code, row in table.rows.items():
        if code not in current:
            after[code] = _updated(Subject(code, row.parent, row.name), row)
        elif older:
            after[code] = _filled(current[code], row)
        elif row.parent is None or row.parent in current or row.parent in table.rows:
            after[code] = _updated(current[code], row)
        else:
            # Under a parent that nobody knows it would fall out of its subtree, which may be a sealed one.
            after[code] = replace(_updated(current[code], row), parent=current[code].parent)
    refuse_cycles({code: subject.parent for code, subject in after.items()})

    taxonomy = Taxonomy(after.values())
    changed = [after[code] for code in table.rows if after[code] != current.get(code)]
    pairs = [(current[new.code], new) for new in changed if new.code in current]
    return Merge(
        subjects=sorted(changed, key=lambda subject: len(taxonomy.path(subject.code))),
        taxonomy=taxonomy,
        table_as_of=table.as_of,
        as_of=max(filter(None, [current_as_of, table.as_of]), default=None),
        older=older,
        added=[code for code in table.rows if code not in current],
        renamed=[new.code for old, new in pairs if old.name != new.name],
        moved=[new.code for old, new in pairs if old.parent != new.parent],
        retired=[new.code for old, new in pairs if old.active and not new.active],
        revived=[new.code for old, new in pairs if new.active and not old.active],
    )


def _is_older(table: SubjectTable, current: Taxonomy, current_as_of: date | None) -> bool:
    if table.as_of is None or current_as_of is None:
        return False
    if table.estimated and table.as_of > STARTER_AS_OF:
        # Codes cannot date a table from after the last known version, but they can order two of them.
        return code_reached(table.rows) < code_reached(current)
    return table.as_of < current_as_of


def _updated(subject: Subject, row: SubjectRow) -> Subject:
    return replace(
        subject,
        parent=row.parent,
        name=row.name,
        active=subject.active if row.active is None else row.active,
        glossary=row.glossary or subject.glossary,
        norm=row.norm or subject.norm,
        article=row.article or subject.article,
        sealed=subject.sealed if row.sealed is None else row.sealed,
        not_in=subject.not_in.difference(row.used_in) | row.not_in,
    )


def _filled(subject: Subject, row: SubjectRow) -> Subject:
    # An article means nothing without its own norm.
    cited = row if not subject.norm and not subject.article else subject
    return replace(
        subject,
        glossary=subject.glossary or row.glossary or "",
        norm=cited.norm or "",
        article=cited.article or "",
        sealed=subject.sealed or bool(row.sealed),
    )
