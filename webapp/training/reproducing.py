"""Trains a model again from its snapshot, to show that it comes to the same scores. Nothing is kept."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from classifier.encoder.contract import Job, backend
from classifier.encoder.options import Options
from classifier.encoder.problems import EncoderProblem
from classifier.encoder.study import Study
from classifier.training.run import train
from webapp.accounts.models import Court
from webapp.errors import Refused
from webapp.training import data, forgetting, snapshots, verdicts
from webapp.training.models import Model, Snapshot
from webapp.training.serving import scope_of


class Score(NamedTuple):
    measure: str
    then: float | None
    now: float | None


def reproduce(model: Model) -> list[Score]:
    forgetting.forget_sealed()
    model.refresh_from_db()
    if not (model.snapshot and model.snapshot.digest):
        raise Refused(_("This model has no snapshot of its data here."))
    if model.lost_cases:
        raise Refused(_("Cases erased or sealed since this model was trained: %d.") % model.lost_cases)
    then: dict[str, float] = {}
    now: dict[str, float] = {}
    with TemporaryDirectory(dir=settings.HOME / "incoming") as folder:
        if model.court_wide:
            then |= _sparse_scores(model.card)
            now |= _sparse_again(_intact(model.snapshot), Path(folder))
        if model.encoder_snapshot and model.encoder_snapshot.digest:
            then |= _encoder_scores(model.card["encoder"])
            now |= _encoder_again(model, _intact(model.encoder_snapshot), Path(folder))
    return [Score(measure, then.get(measure), now.get(measure)) for measure in then | now]


def _intact(snapshot: Snapshot) -> Snapshot:
    if snapshots.digest(snapshot) != snapshot.digest:
        raise Refused(_("The snapshot no longer matches its hash."))
    return snapshot


def _sparse_again(snapshot: Snapshot, folder: Path) -> dict[str, float]:
    table = snapshots.table_of(snapshot)
    outcome = train(
        snapshots.examples(snapshot, table),
        table.subjects,
        into=folder / "sparse",
        champion=None,
        cache=settings.HOME / "cache",
    )
    return _sparse_scores(outcome.card)


def _sparse_scores(card: dict[str, Any]) -> dict[str, float]:
    return {"trained": card["counts"]["trained"], **card["scores"]["challenger"]}


def _encoder_again(model: Model, snapshot: Snapshot, folder: Path) -> dict[str, float]:
    table = snapshots.table_of(snapshot)
    study = Study(snapshots.examples(snapshot, table), table.subjects, scope_of(model))
    job = Job(
        options=Options(**model.card["encoder"]["options"] | {"encoder": model.recipe["encoder"]}),
        lessons=study.lessons(),
        checks=study.checks(),
        unlabelled=data.unlabelled(Court.current()),
        checkpoints=folder / "checkpoints",
        report=lambda _progress: None,
    )
    try:
        return _encoder_scores(backend().fit(job, folder / "encoder"))
    except EncoderProblem as problem:
        raise verdicts.refusal(problem) from problem


def _encoder_scores(facts: dict[str, Any]) -> dict[str, float]:
    return {
        f"encoder {stage['stage']}: {measure}": stage["checks"][-1][measure]
        for stage in facts["stages"]
        for measure in ("top1", "loss")
        if stage["checks"]
    }
