"""Removes the bytes that deleted rows leave behind. Each step is owed by a `Chore`, so none is lost."""

import shutil
import time
from collections.abc import Callable
from contextlib import closing

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from webapp.batches.loading import REST_SECONDS
from webapp.petitions import originals
from webapp.upkeep.models import Chore
from webapp.upkeep.traces import forget_rejections

PAGES_AT_ONCE = 500
QUICK_TO_COMPACT = 128 * 2**20
"""Merging the index and compacting rewrite the whole file, so a larger one is left for the quiet hours."""
QUIET_HOURS = range(3, 5)

Kind = Chore.Kind


def scrub(*, compact_now: bool = False) -> bool:
    """Does what is owed and can be done now. Returns whether that was all."""
    owed = Chore.objects.exclude(kind=Kind.RESEAL)
    if not owed.exists():
        return True
    _settle(Kind.ORIGINAL, _delete_originals, then=[])
    _settle(Kind.REJECTIONS, _delete_rejections, then=[Kind.INDEX])
    if connection.vendor != "sqlite":
        owed.filter(kind__in=[Kind.INDEX, Kind.COMPACT, Kind.CHECKPOINT]).delete()
        return True
    if compact_now or _size() <= QUICK_TO_COMPACT or timezone.localtime().hour in QUIET_HOURS:
        _settle(Kind.INDEX, _merge_index, then=[Kind.COMPACT, Kind.CHECKPOINT])
        _settle(Kind.COMPACT, _compact, then=[Kind.CHECKPOINT])
    _settle(Kind.CHECKPOINT, _empty_log, then=[])
    return not owed.exists()


def _settle(kind: Kind, work: Callable[[], bool], *, then: list[Kind]) -> None:
    """Chores that are recorded while `work` runs stay owed."""
    keys = list(Chore.objects.filter(kind=kind).values_list("pk", flat=True))
    if keys and work():
        with transaction.atomic():
            for start in range(0, len(keys), 10_000):
                Chore.objects.filter(pk__in=keys[start : start + 10_000]).delete()
            Chore.objects.bulk_create(Chore(kind=following) for following in then)


def _delete_originals() -> bool:
    left = [digest for digest in _fingerprints(Kind.ORIGINAL) if originals.path_of(digest).exists()]
    for start in range(0, len(left), 200):
        originals.discard_unused(left[start : start + 200])
    return True


def _delete_rejections() -> bool:
    forget_rejections(_fingerprints(Kind.REJECTIONS))
    return True


def _fingerprints(kind: Kind) -> set[str]:
    return set(Chore.objects.filter(kind=kind).values_list("fingerprint", flat=True).iterator())


def _merge_index() -> bool:
    """FTS5 keeps a deleted text's words until their segments are merged into one."""
    pages = -PAGES_AT_ONCE  # A negative count starts a merge of all segments, and a positive one goes on.
    while True:
        before = _one("select total_changes()")
        _one(f"insert into petitions_search (petitions_search, rank) values ('merge', {pages})")
        if _one("select total_changes()") - before < 2:
            return True
        pages = PAGES_AT_ONCE
        time.sleep(REST_SECONDS)


def _compact() -> bool:
    """`secure_delete` zeroes a deleted row, but not the copies that splitting a page once left of it."""
    if shutil.disk_usage(settings.HOME).free < 2 * _size():  # Trying would fill the disk for everyone.
        return False
    _one("vacuum")
    return True


def _empty_log() -> bool:
    """Writers wait while this waits for readers, so it has a connection that soon gives up."""
    with closing(connection.get_new_connection(connection.get_connection_params() | {"timeout": 0.2})) as own:
        return any(not own.execute("pragma wal_checkpoint(truncate)").fetchone()[0] for _ in range(3))


def _size() -> int:
    return _one("pragma page_count") * _one("pragma page_size")


def _one(statement: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return int((cursor.fetchone() or [0])[0])
