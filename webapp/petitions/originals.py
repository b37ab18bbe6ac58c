"""Originals, stored unchanged under their SHA-256."""

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.conf import settings
from django.db import transaction

from webapp.accounts.models import Unit
from webapp.batches.models import Item
from webapp.limits import too_large
from webapp.petitions.models import Petition


def path_of(digest: str) -> Path:
    return settings.HOME / "originals" / digest[:2] / digest


def opened(digest: str) -> IO[bytes]:
    return path_of(digest).open("rb")


@contextmanager
def intake_turn() -> Iterator[None]:
    """A transaction that waits for others of its kind, so that two copies sent at once are seen as such."""
    with transaction.atomic():
        list(Unit.objects.select_for_update(no_key=True).filter(is_default=True))
        yield


@contextmanager
def stored(source: IO[bytes], *, limit: int) -> Iterator[str]:
    """Yields the digest of the file, safely on disk, in the turn in which to record what uses it."""
    digest = hashlib.sha256()
    with TemporaryDirectory(dir=settings.HOME / "incoming") as folder:
        partial = Path(folder, "original")
        with partial.open("wb") as copy:
            while chunk := source.read(2**20):
                digest.update(chunk)
                copy.write(chunk)
                if copy.tell() > limit:
                    raise too_large(limit)
            copy.flush()
            os.fsync(copy.fileno())
        path = path_of(digest.hexdigest())
        path.parent.mkdir(exist_ok=True)
        with intake_turn():
            partial.replace(path)
            yield path.name


def discard_unused(digests: Collection[str]) -> None:
    """Deletes those of these files that no petition and no unfinished batch needs."""
    with intake_turn():
        petitions = Petition.objects.filter(digest__in=digests, has_original=True)
        items = Item.objects.filter(digest__in=digests, done=False)
        used = {*petitions.values_list("digest", flat=True), *items.values_list("digest", flat=True)}
        for digest in set(digests) - used:
            path_of(digest).unlink(missing_ok=True)
