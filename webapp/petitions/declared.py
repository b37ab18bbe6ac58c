"""The subjects that a cover declares, as the table in use understands them."""

import re
from dataclasses import dataclass

from webapp.petitions.models import Petition
from webapp.subjects.table import Table

_BETWEEN_STEPS = re.compile(r"[>|»›/]|\s[-–—]\s")


@dataclass(frozen=True)
class Declared:
    name: str
    codes: tuple[str, ...]
    """A name may fit several subjects, or none."""


def declared(petition: Petition, table: Table) -> list[Declared]:
    """The main one first. The list is read whole, since a name may hold the comma that separates them."""
    listed = table.resolver.resolve_list(", ".join(petition.declared))
    if listed and all(codes for _, codes in listed):
        return [Declared(name, codes) for name, codes in listed]
    return [Declared(name, table.resolver.resolve(name)) for name in petition.declared]


def disagrees(petition: Petition, table: Table, code: str) -> bool:
    return bool(petition.declared) and code not in declared(petition, table)[0].codes


def might_mean(subject: Declared, table: Table) -> tuple[str, ...]:
    """Its codes or, for a path that ends in a subject that the table lacks, those of the path's steps."""
    steps = _BETWEEN_STEPS.split(subject.name)
    return subject.codes or tuple(code for step in steps for code in table.resolver.resolve(step))
