"""Originals, stored unchanged under their SHA-256."""

import errno
import hashlib
import os
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.conf import settings
from django.db import Error, transaction

from webapp.accounts.models import Unit
from webapp.batches.models import Item
from webapp.limits import too_large
from webapp.petitions.models import Petition

LEFTOVER_SECONDS = 6 * 3600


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
def staged(source: IO[bytes], *, limit: int) -> Iterator[Path]:
    """A copy that is safely on disk and named by its digest. It is deleted unless `keep` takes it."""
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
        path = partial.rename(partial.with_name(digest.hexdigest()))
        try:
            yield path
        except Exception:
            if not path.exists():  # It was kept, but what uses it may not have been recorded.
                with suppress(Error):
                    discard_unused([path.name])
            raise


def keep(copies: Collection[Path]) -> None:
    """Moves staged copies into place, in the turn in which to record what uses them."""
    folders = {path_of(copy.name).parent for copy in copies}
    for folder in folders:
        folder.mkdir(exist_ok=True)
    for copy in copies:
        copy.replace(path_of(copy.name))
    for folder in folders | {settings.HOME / "originals"}:  # Or a power cut could leave rows without files.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def stored(source: IO[bytes], *, limit: int) -> Iterator[str]:
    """Yields the digest of the file, safely on disk, in the turn in which to record what uses it."""
    with staged(source, limit=limit) as copy, intake_turn():
        keep([copy])
        yield copy.name


def require_storage(digest: str) -> None:
    """Raises an outage if a file that did not open is on a failing disk, or on an unmounted share."""
    with suppress(FileNotFoundError, PermissionError):
        opened(digest).close()
    if not any((settings.HOME / "originals").glob("*")):
        raise OSError(errno.ESTALE, "The folder of originals is empty or missing")


def clear_leftovers() -> None:
    """Deletes what killed processes left in `incoming`."""
    for path in (settings.HOME / "incoming").iterdir():
        with suppress(FileNotFoundError):  # Its owner is alive, and has just done with it.
            if time.time() - max(one.lstat().st_mtime for one in [path, *path.rglob("*")]) > LEFTOVER_SECONDS:
                (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def discard_unused(digests: Collection[str]) -> None:
    """Deletes those of these files that no petition and no unfinished batch needs."""
    with intake_turn():
        petitions = Petition.objects.filter(digest__in=digests, has_original=True)
        items = Item.objects.filter(digest__in=digests, done=False)
        used = {*petitions.values_list("digest", flat=True), *items.values_list("digest", flat=True)}
        for digest in set(digests) - used:
            path_of(digest).unlink(missing_ok=True)
