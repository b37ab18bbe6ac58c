"""The trained models, and which are in use."""

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework.fields import BooleanField, DateTimeField, DictField, IntegerField

from webapp.api import paging
from webapp.api.access import Caller
from webapp.api.fields import Id, OneFile, OrNull, Shape
from webapp.api.rates import Kind
from webapp.api.routing import admin_call
from webapp.training import discarding, runs, transfer
from webapp.training.models import Model


class ModelSummary(Shape):
    id = IntegerField()
    active = BooleanField()
    encoder = OrNull()
    root = OrNull(help_text="With `branch`, what a narrower model covers.")  # type: ignore[assignment]
    branch = OrNull()
    run = IntegerField(allow_null=True)
    champion = IntegerField(allow_null=True, help_text="The model that it was judged against.")
    snapshot = OrNull(help_text="The hash of what it learned from.")
    reproducible = BooleanField(help_text="False once one of its cases was erased or sealed.")
    discarded = BooleanField(help_text="Its files are gone.")
    created_at = DateTimeField()

    def to_representation(self, instance: Model) -> dict[str, object]:
        links = {"run": instance.run_id, "champion": instance.champion_id, "created_at": instance.created_at}
        return super().to_representation(instance.as_json() | links)


class ModelDetail(ModelSummary):
    card = DictField(help_text="What it was trained on, and how it scored.")


class ModelChoice(Shape):
    model = Id(required=True, allow_null=True, help_text="Null leaves the subject guide alone in use.")


@admin_call("GET models/", takes=paging.Newest, gives=paging.page_of(ModelSummary))
def model_list(request: Caller, **wanted: int) -> paging.Page:
    """List the models, newest first."""
    return paging.newest(request, _models(), **wanted)


@admin_call("GET models/<int:pk>/", gives=ModelDetail)
def model_detail(request: Caller, pk: int) -> Model:
    """Get a model, with its card."""
    return get_object_or_404(_models(), pk=pk)


@admin_call("POST models/use/", takes=ModelChoice)
def model_use(request: Caller, *, model: int | None) -> None:
    """Put a model in use, or roll back to an earlier one.

    The undecided petitions are then ranked again."""
    runs.activate(model=None if model is None else get_object_or_404(Model, pk=model), user=request.user)


@admin_call("POST models/<int:pk>/retire/")
def model_retire(request: Caller, pk: int) -> None:
    """Take a model out of use."""
    runs.retire(model=get_object_or_404(Model, pk=pk), user=request.user)


@admin_call("POST models/<int:pk>/discard/")
def model_discard(request: Caller, pk: int) -> None:
    """Delete the files of a model that is not in use."""
    discarding.discard(model=get_object_or_404(Model, pk=pk), user=request.user)


@admin_call("GET models/<int:pk>/export/", downloads=["application/zip"], rate=Kind.COSTLY)
def model_export(request: Caller, pk: int) -> FileResponse:
    """Download a model, for another installation."""
    return transfer.model_download(model=get_object_or_404(Model, pk=pk), user=request.user)


@admin_call("POST models/import/", takes=OneFile, gives=ModelDetail, statuses=[201], rate=Kind.COSTLY)
def model_import(request: Caller, *, file: "UploadedFile[bytes]") -> Model:
    """Import an exported model. It is not put in use."""
    return transfer.import_model(source=file, user=request.user)


def _models() -> QuerySet[Model]:
    return Model.objects.select_related("snapshot", "encoder_snapshot")
