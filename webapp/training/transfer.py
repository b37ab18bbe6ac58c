"""Exports a model as one file, and imports such a file."""

import shutil
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.http import FileResponse
from django.utils import timezone

from classifier.encoder.problems import EncoderProblem, Reason
from classifier.ranking.results import Query
from webapp.accounts.models import User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.subjects.table import current_table
from webapp.training import verdicts
from webapp.training.models import Model, Run


def export_model(*, model: Model, into: IO[bytes], user: User | None = None) -> None:
    from classifier.encoder.archive import write_archive

    model.require_files()
    write_archive(model.path, model.card, into)
    record(user, Action.EXPORTED_MODEL, detail=f"#{model.pk}")


def model_download(*, model: Model, user: User) -> FileResponse:
    file = TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115  (The response closes it.)
    export_model(model=model, into=file, user=user)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"triagem-model-{model.pk}.zip")


def import_model(*, source: IO[bytes], user: User | None = None) -> Model:
    """The model is not put in use."""
    from classifier.encoder.archive import read_archive

    model = Model(folder=uuid4().hex)
    try:
        model.card = read_archive(source, model.path)
        model.root, model.branch = (model.card.get("scope", {}).get(name, "") for name in model.scope)
        model.encoder = model.card.get("encoder", {}).get("name", "")
        if model.root:
            current_table().require(model.root)
        if model.court_wide:
            _try_out(model.path)
        _save(model, user)
    except BaseException as error:
        shutil.rmtree(model.path, ignore_errors=True)
        if isinstance(error, EncoderProblem):
            raise verdicts.refusal(error) from error
        raise
    return model


def _try_out(folder: Path) -> None:
    from classifier.ranking.engine import Engine

    subjects = current_table().subjects
    try:
        Engine(subjects, model=folder, cache=settings.HOME / "cache").rank([Query("Ação de cobrança.")])
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise EncoderProblem(Reason.NOT_A_MODEL) from error


@transaction.atomic
def _save(model: Model, user: User | None) -> None:
    model.run = Run.objects.create(
        state=Run.State.FINISHED,
        trigger=Run.Trigger.IMPORT,
        requested_by=user,
        verdict=verdicts.IMPORTED,
        finished_at=timezone.now(),
        **model.scope,
    )
    model.save()
    record(user, Action.IMPORTED_MODEL, detail=f"#{model.pk}")
