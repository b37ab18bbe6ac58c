"""Bringing in the CNJ's table, from a file or from its API."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.conf import settings
from django.utils import timezone

from classifier.tabular.problems import TableError
from classifier.taxonomy import cnj, tree
from classifier.taxonomy.formats import read_table
from classifier.taxonomy.merge import Merge, merge
from webapp.accounts.models import User
from webapp.errors import Refused
from webapp.petitions.facts import displayable
from webapp.problems import describe
from webapp.subjects.models import Subject, TableVersion
from webapp.subjects.table import stored_subjects
from webapp.subjects.versions import new_version

Source = TableVersion.Source
NATIONAL_FIELDS = ["parent", "name", "glossary", "norm", "article", "retired", "sealed", "not_in"]


def import_file(*, author: User | None, path: Path, name: str = "") -> TableVersion:
    with _in_plain_words():
        return _import(author, path, Source.FILE, displayable(name or path.name))


def import_upload(*, author: User, file: IO[bytes], name: str) -> TableVersion:
    with _scratch_file() as path:
        path.write_bytes(file.read())
        return import_file(author=author, path=path, name=name)


def download(*, author: User | None) -> TableVersion:
    """The one place where Triagem contacts the CNJ, and only ever on request."""
    with _scratch_file() as path, _in_plain_words():
        cnj.download(settings.CNJ_TABLE_URL or cnj.DEFAULT_URL, path)
        return _import(author, path, Source.CNJ, "", as_of=timezone.localdate())


def _import(
    author: User | None, path: Path, source: Source, label: str, as_of: date | None = None
) -> TableVersion:
    table = read_table(path, as_of=as_of)
    with new_version(author=author, source=source, label=label) as version:
        before = stored_subjects(with_court_choices=False)
        merged = merge(before, table, current_as_of=version.as_of)
        Subject.objects.bulk_create(
            map(_row, merged.subjects),
            update_conflicts=True,
            unique_fields=["code"],
            update_fields=NATIONAL_FIELDS,
        )
        version.as_of, version.older, version.changes = merged.as_of, merged.older, _changes(before, merged)
    return version


def _row(subject: tree.Subject) -> Subject:
    return Subject(
        code=subject.code,
        parent=subject.parent or "",
        name=subject.name,
        glossary=subject.glossary,
        norm=subject.norm,
        article=subject.article,
        retired=not subject.active,
        sealed=subject.sealed,
        not_in=" ".join(sorted(subject.not_in)),
    )


def _changes(before: tree.Taxonomy, merged: Merge) -> dict[str, list[dict[str, str]]]:
    def place(subjects: tree.Taxonomy, code: str) -> str:
        return " › ".join(subjects[step].name for step in subjects.path(code)[:-1])

    def change(code: str, **more: str) -> dict[str, str]:
        return {"code": code, "name": merged.taxonomy[code].name, **more}

    return {
        "added": [change(code) for code in merged.added],
        "renamed": [change(code, before=before[code].name) for code in merged.renamed],
        "moved": [change(c, before=place(before, c), after=place(merged.taxonomy, c)) for c in merged.moved],
        "retired": [change(code) for code in merged.retired],
        "revived": [change(code) for code in merged.revived],
    }


@contextmanager
def _scratch_file() -> Iterator[Path]:
    with TemporaryDirectory(dir=settings.HOME / "incoming") as folder:
        yield Path(folder, "table")


@contextmanager
def _in_plain_words() -> Iterator[None]:
    try:
        yield
    except TableError as error:
        raise Refused(describe(error.problem, error.details)) from error
