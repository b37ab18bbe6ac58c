"""Handing out an original."""

from django.http import FileResponse, Http404

from webapp.accounts.models import User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.petitions import originals
from webapp.petitions.models import Petition


def original_download(user: User, petition: Petition, *, inline: bool) -> FileResponse:
    """Only what the reader found to be a PDF or a picture opens in the browser. All else is a download."""
    if not petition.has_original or not originals.path_of(petition.digest).exists():
        raise Http404
    record(user, Action.DOWNLOADED, petition=petition.pk)
    return FileResponse(
        originals.opened(petition.digest),
        filename=petition.name.rpartition("/")[2],
        as_attachment=not (inline and petition.inline_type),
        content_type=petition.inline_type or "application/octet-stream",
    )
