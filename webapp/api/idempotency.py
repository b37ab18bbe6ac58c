"""Uploads that may be sent again under the same `Idempotency-Key`, and are then done only once."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock

from webapp.api.access import Caller
from webapp.api.models import Receipt
from webapp.errors import Refused

HEADER = "Idempotency-Key"
REPLAYED = {"Idempotent-Replayed": "true"}
LONGEST_KEY = 255
KEPT = timedelta(days=7)


class KeyReused(Refused):
    status = 422


@contextmanager
def receipt_for(request: Caller, fields: dict[str, Any]) -> Iterator[Receipt]:
    """The key's earlier receipt or a new one, to fill in with `note`. Repeats take turns in the block.

    The turn is a file lock and no transaction: storing a large file must not hold up the database, and the
    system frees the lock when its process dies.
    """
    if not (sent := request.headers.get(HEADER, "")):
        yield Receipt()
        return
    if len(sent) > LONGEST_KEY:
        raise Refused(_("An Idempotency-Key has at most %(count)s characters.") % {"count": LONGEST_KEY})
    key, fingerprint = _hash([request.user.pk, sent]), _hash([request.path, fields])
    # Keys share 256 lock files for each person, so that those never need clearing away.
    with FileLock(settings.HOME / "cache" / "keys" / f"{request.user.pk}-{key[:2]}.lock"):
        if (expired := Receipt.objects.filter(created_at__lt=timezone.now() - KEPT)).exists():
            expired.delete()
        receipt = Receipt.objects.filter(key=key).first() or Receipt(key=key, fingerprint=fingerprint)
        if receipt.fingerprint != fingerprint:
            raise KeyReused(_("This Idempotency-Key was already used for another request."))
        yield receipt


def note(receipt: Receipt, target: int, status: int | None = None) -> None:
    receipt.target, receipt.status = target, status
    if receipt.key:
        receipt.save()


def digest_of(file: "UploadedFile[bytes]") -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


def _hash(value: object) -> str:
    def plain(field: Any) -> object:
        return [field.name, digest_of(field)] if isinstance(field, UploadedFile) else field.pk

    return hashlib.sha256(json.dumps(value, default=plain, sort_keys=True).encode()).hexdigest()
