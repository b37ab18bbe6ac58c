"""What holds a petition's name or text outside its own rows: the batches that brought it."""

import hashlib
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from django.db.models import Exists, OuterRef, Q

from classifier import case_number
from classifier.reading.reasons import Unreadable
from classifier.reading.text import read_text
from webapp.batches.models import Batch, Item, Rejection, Stage
from webapp.petitions.models import Petition
from webapp.upkeep.models import Chore

ERASED_NAME = "…"


def clear_batches(keys: Collection[int]) -> None:
    """Call it in the transaction that erases these petitions, while they still exist."""
    doomed = Petition.objects.filter(pk__in=keys)
    known_by = set(_forget_files(keys))
    for text, number in doomed.values_list("content__text", "case_number"):
        known_by |= {text, number}
    Chore.objects.bulk_create(
        Chore(kind=Chore.Kind.REJECTIONS, fingerprint=_fingerprint(value)) for value in known_by if value
    )


def ask_for_scrub(digests: Collection[str] = ()) -> None:
    """For after rows were deleted. The originals are named in case the caller dies before deleting them."""
    originals = [Chore(kind=Chore.Kind.ORIGINAL, fingerprint=digest) for digest in digests]
    Chore.objects.bulk_create([*originals, Chore(kind=Chore.Kind.INDEX)])


def forget_rejections(fingerprints: set[str]) -> None:
    """Deletes the rejected rows and files of erased petitions, which were corrected and sent again."""
    theirs = [
        rejection.pk
        for rejection in Rejection.objects.iterator(100)
        if not fingerprints.isdisjoint(map(_fingerprint, _identities(rejection)))
    ]
    for start in range(0, len(theirs), 200):
        Rejection.objects.filter(pk__in=theirs[start : start + 200]).delete()


def _forget_files(keys: Collection[int]) -> Iterator[str]:
    """Takes the files out of their batches' items and names, and yields what each batch called them."""
    files = Petition.objects.filter(pk__in=keys, has_original=True)
    others = Petition.objects.filter(digest=OuterRef("digest"), has_original=True).exclude(pk__in=keys)
    # An item that a running batch has yet to load is the same file being sent anew.
    items = Item.objects.filter(
        Q(done=True) | Q(batch__stage=Stage.CANCELLED),
        ~Exists(others) | (Q(name__in=files.values("name")) & ~Exists(others.filter(name=OuterRef("name")))),
        digest__in=files.values("digest"),
    )
    named = {*items.values_list("batch", "name"), *files.exclude(batch=None).values_list("batch", "name")}
    items.delete()
    titles = dict(Batch.objects.filter(pk__in={key for key, _ in named}).values_list("pk", "name"))
    for key, name in named:
        yield _file_in(key, name)
        # A batch is called after its first files: "a.pdf, b.pdf" or "a.pdf +9".
        own = re.escape(name.rpartition("/")[2])
        titles[key], found = re.subn(rf"(?:^|(?<=, )){own}(?=$|, | \+)", ERASED_NAME, titles[key])
        if found:
            Batch.objects.filter(pk=key).update(name=titles[key])


def _identities(rejection: Rejection) -> Iterator[str]:
    yield _file_in(rejection.batch_id, rejection.source)
    for _column, cell in rejection.cells:
        yield _file_in(rejection.batch_id, cell)
        with suppress(ValueError):
            yield case_number.parse(cell)
        with suppress(Unreadable):
            yield read_text(cell).text


def _file_in(batch: int, name: str) -> str:
    """A name such as inicial.pdf means the same file only within one batch."""
    return f"{batch}/{name.rpartition('/')[2].casefold()}"


def _fingerprint(value: str) -> str:
    return hashlib.sha256(value.encode(errors="replace")).hexdigest()
