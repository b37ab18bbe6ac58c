"""Decides whether a checkpoint belongs to a job."""

import hashlib
import json
import shutil
from dataclasses import asdict, replace

from classifier.encoder.contract import Job

_MANIFEST = "manifest.json"


def keep_or_clear(job: Job) -> tuple[Job, str]:
    """The job to carry out, and a digest of its data.

    A job that is resumed leaves out what has arrived since it began. If one of its cases has since been
    erased, sealed or corrected, its checkpoint is thrown away.
    """
    lessons = {_digest(lesson): lesson for lesson in job.lessons}
    unlabelled = {_digest(text): text for text in job.unlabelled} if job.options.pretrain_epochs else {}
    now = {"options": asdict(job.options), "lessons": sorted(lessons), "unlabelled": sorted(unlabelled)}
    file = job.checkpoints / _MANIFEST
    begun = json.loads(file.read_bytes()) if file.exists() else {}
    # An undecided petition may have been decided meanwhile.
    texts = unlabelled | {_digest(lesson.text): lesson.text for lesson in [*job.lessons, *job.checks]}
    if not (
        begun.get("options") == now["options"]
        and lessons.keys() >= set(begun["lessons"])
        and texts.keys() >= set(begun["unlabelled"])
    ):
        shutil.rmtree(job.checkpoints, ignore_errors=True)
        job.checkpoints.mkdir(parents=True)
        draft = file.with_suffix(".draft")
        draft.write_text(json.dumps(begun := now), encoding="utf-8")
        draft.replace(file)
    job = replace(
        job,
        lessons=[lessons[key] for key in begun["lessons"]],
        unlabelled=[texts[key] for key in begun["unlabelled"]],
    )
    return job, _digest([begun["lessons"], begun["unlabelled"]])


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
