"""An error has `detail`, or a list of messages for each field."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import Http404
from rest_framework.exceptions import NotFound, ParseError, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from webapp.errors import Refused
from webapp.limits import MAX_FORM_BYTES, too_large


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case Refused():
            return Response({"detail": str(error)}, status=error.status)
        case RequestDataTooBig():  # JSON sent to a call that takes large files.
            return handle(too_large(MAX_FORM_BYTES), context)
        case ValidationError(detail=dict(fields)):
            return Response({name: list(_messages(found)) for name, found in fields.items()}, status=400)
        case Http404():
            error = NotFound()
        case RecursionError():  # JSON nested thousands deep.
            error = ParseError()
    return exception_handler(error, context)


def _messages(found: Any, place: str = "") -> Iterator[str]:
    """An error inside a list or an object starts with where it is."""
    if isinstance(found, dict):
        for key, inner in found.items():
            yield from _messages(inner, f"{place}{key}: ")
    elif isinstance(found, list):
        for inner in found:
            yield from _messages(inner, place)
    else:
        yield f"{place}{found}"
