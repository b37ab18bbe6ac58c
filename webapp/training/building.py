"""Builds the model that a run asks for: the sparse part, then its encoder if it has one."""

import json
import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings

from classifier.encoder.combined import Combined, Encoder
from classifier.encoder.contract import FOLDER, Job, Progress, backend
from classifier.encoder.options import resolve
from classifier.encoder.problems import EncoderProblem, Reason
from classifier.encoder.study import Study, carry_over
from classifier.ranking.engine import Engine
from classifier.ranking.model import CARD
from classifier.training.run import train
from webapp.accounts.models import Court
from webapp.subjects.table import Table
from webapp.training import data, snapshots, verdicts
from webapp.training.models import Model, Run, in_use
from webapp.training.serving import current_engine, encoder_of, scope_of

logger = logging.getLogger(__name__)


class Builder:
    def __init__(self, run: Run, court: Court, table: Table, report: Callable[[Progress], None]) -> None:
        self._run, self._court, self._table, self._report = run, court, table, report
        assert run.snapshot
        self._snapshot = run.snapshot
        self._previous = in_use().filter(**run.scope).first()

    def build(self, folder: Path, *, checkpoints: Path) -> tuple[str, Model | None]:
        """The verdict, and the unsaved row of the model if one was written to the new `folder`."""
        run, previous = self._run, self._previous
        model = Model(run=run, folder=folder.name, card={"scope": run.scope}, **run.scope)
        model.snapshot, model.champion = self._snapshot, previous
        keeps_encoder = bool(run.recipe is None and previous and previous.encoder)
        if run.court_wide:
            outcome = train(
                snapshots.examples(self._snapshot, self._table),
                self._table.subjects,
                into=folder,
                champion=previous.path if previous else None,
                cache=settings.HOME / "cache",
            )
            if not outcome.written:
                return outcome.verdict, None
            verdict, model.card, run.report = outcome.verdict.value, outcome.card, outcome.report
        elif run.recipe or keeps_encoder:
            verdict = verdicts.NOT_WORSE
        else:
            raise EncoderProblem(Reason.CANCELLED)

        if run.recipe or keeps_encoder:
            standing = self._add_encoder(model, folder, checkpoints)
            if verdict in verdicts.PASSING and standing:
                verdict = verdicts.BETTER if standing > 0 else verdicts.WORSE
        if verdict == verdicts.NOT_WORSE and self._knows_less_than_an_import(model):
            verdict = verdicts.FEWER_CASES
        if verdict in verdicts.PASSING and model.card.get("counts", {}).get("subjects") == 1:
            verdict = verdicts.ONE_SUBJECT
        if verdict in verdicts.PASSING and keeps_encoder and not model.encoder:
            verdict = verdicts.ENCODER_DROPPED
        model.card |= {"verdict": verdict, "snapshot": self._snapshot.digest}
        (folder / CARD).write_text(json.dumps(model.card, indent=2), encoding="utf-8")
        return verdict, model

    def _add_encoder(self, model: Model, folder: Path, checkpoints: Path) -> int:
        """Returns 1 or -1 if the model is then clearly better or worse than what serves its petitions now."""
        subjects, previous = self._table.subjects, self._previous
        study = Study(
            snapshots.examples(self._snapshot, self._table), subjects, scope_of(model), self._report
        )
        model.recipe = self._run.recipe or (previous.recipe if previous else {})
        if facts := self._trained(study, model.recipe, folder / FOLDER, checkpoints):
            model.encoder_snapshot = self._snapshot
            rival = Combined(current_engine().engine, subjects, self._encoders_in_its_place())
        elif self._must_forget():
            model.recipe = {}
            shutil.rmtree(folder / FOLDER, ignore_errors=True)
            return 0
        else:
            assert previous
            model.encoder_snapshot = previous.encoder_snapshot
            carry_over(previous.path / FOLDER, folder / FOLDER)
            facts, rival = previous.card["encoder"] | {"carried_over": True}, None
        engine = (
            Engine(subjects, model=folder, cache=settings.HOME / "cache")
            if model.court_wide
            else current_engine().engine
        )
        judgement = study.judge(folder / FOLDER, engine, rival)
        model.encoder, model.card["encoder"] = facts["name"], facts | judgement
        return int(judgement["against_rival"])

    def _trained(self, study: Study, recipe: dict[str, Any], into: Path, checkpoints: Path) -> dict[str, Any]:
        """A routine run trains it on a GPU, or to forget a case. Its failure holds back no sparse model."""
        routine, gpu = self._run.recipe is None, backend().has_gpu()
        if routine and not (recipe and (gpu or self._must_forget())):
            return {}
        try:
            job = Job(
                options=resolve(recipe, gpu=gpu),
                lessons=study.lessons(),
                checks=study.checks(),
                unlabelled=data.unlabelled(self._court),
                checkpoints=checkpoints,
                report=self._report,
            )
            return backend().fit(job, into)
        except EncoderProblem as problem:
            nothing_left = self._must_forget() and not self._run.court_wide
            if not routine or nothing_left or problem.reason == Reason.CANCELLED:
                raise
            logger.warning("The encoder was not trained again: %s", problem)
            return {}

    def _must_forget(self) -> bool:
        """Whether the encoder in use learned from a case that has since been erased or sealed."""
        taught_by = self._previous.encoder_snapshot if self._previous else None
        return bool(taught_by and taught_by.lost)

    def _encoders_in_its_place(self) -> list[Encoder]:
        models = in_use().exclude(encoder="").filter(root__in=["", self._run.root])
        return [encoder_of(model) for model in models.filter(branch__in=["", self._run.branch])]

    def _knows_less_than_an_import(self, model: Model) -> bool:
        """A machine that only serves has too few cases to show that the imported model is the better one."""
        previous = self._previous
        if not (previous and previous.run and model.court_wide and self._run.recipe is None):
            return False
        imported = previous.run.trigger == Run.Trigger.IMPORT
        return imported and bool(model.card["counts"]["cases"] < previous.card["counts"]["cases"])
