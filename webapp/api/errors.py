from typing import Any

from django.http import Http404
from rest_framework.exceptions import NotFound
from rest_framework.response import Response
from rest_framework.views import exception_handler

from webapp.errors import Refused


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status=error.status)
    return exception_handler(NotFound() if isinstance(error, Http404) else error, context)
