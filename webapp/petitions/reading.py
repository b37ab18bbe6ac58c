"""The workers' first step: from the original to clean text."""

import logging
import time

from django.db import transaction
from django.db.models import QuerySet

from classifier.reading.document import Document
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.sandbox import Reader
from classifier.reading.tools import missing_tools
from webapp.jobs.leases import MAX_ATTEMPTS, RELEASED, free, lease
from webapp.jobs.queues import Queue, wake
from webapp.petitions import originals
from webapp.petitions.facts import with_document
from webapp.petitions.models import Content, Petition, State, Step, Turn
from webapp.petitions.reasons import GAVE_UP
from webapp.petitions.sealing import sealed_state
from webapp.subjects.table import current_table

logger = logging.getLogger(__name__)


def unclaimed() -> QuerySet[Petition]:
    return free(Petition.objects.filter(step=Step.READ)).order_by("turn", "pk")


def read_next(reader: Reader, *, express: bool = False) -> bool:
    """Reads the petition whose turn it is. Returns whether there was one."""
    waiting = unclaimed().filter(turn__lt=Turn.EXPRESS) if express else unclaimed()
    with lease(waiting, state=State.PROCESSING) as held:
        if held is None:
            return False
        for key, digest, attempts in held.values_list("pk", "digest", "attempts"):
            if attempts > MAX_ATTEMPTS:
                fail(held, GAVE_UP)
                continue
            try:
                _save(held, _read(reader, key, digest))
            except Unreadable as problem:
                logger.info("Petition %s was not read: %s", key, problem)
                if problem.reason == Reason.OCR_NOT_INSTALLED:
                    held.update(state=State.QUEUED, step=Step.AWAIT_TOOL, reason=problem.reason, **RELEASED)
                else:
                    fail(held, problem.reason)
    return True


def resume_scans() -> None:
    """Queues the scans that waited for Tesseract, if it is here now."""
    waiting = Petition.objects.filter(step=Step.AWAIT_TOOL)
    if waiting.exists() and Reason.OCR_NOT_INSTALLED not in missing_tools():
        waiting.update(step=Step.READ, reason="")


def fail(petitions: QuerySet[Petition], reason: str) -> int:
    return petitions.update(state=State.FAILED, step=Step.NONE, reason=reason, **RELEASED)


def _read(reader: Reader, key: int, digest: str) -> Document:
    """A file is not blamed for a reading process that was killed once, nor for storage that is away."""
    path, start = originals.path_of(digest), time.monotonic()
    try:
        document = reader.read(path)
    except Unreadable as problem:
        if problem.reason not in (Reason.CRASHED, Reason.INACCESSIBLE):
            raise
        originals.require_storage(digest)
        document = reader.read(path)
    counts = (document.pages, document.ocr_pages, time.monotonic() - start)
    logger.info("Petition %s was read: %s pages, %s by OCR, in %.2f s", key, *counts)
    return document


def _save(held: QuerySet[Petition], document: Document) -> None:
    table = current_table()
    with transaction.atomic():
        for petition in held.select_for_update(no_key=True):
            with_document(petition, document)
            if petition.decision_id:
                petition.state, petition.step = State.DECIDED, Step.NONE
            else:
                petition.step = Step.CLASSIFY
                wake(Queue.CLASSIFY)
            petition.release()
            petition.sealed = sealed_state(petition, table)
            petition.save()
            Content.objects.filter(petition=petition).update(text=document.text)
