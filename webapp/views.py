"""The few views that belong to no app: health, appearance and errors."""

import errno
import logging
import sqlite3
import sys

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.jobs.outages import is_outage
from webapp.middleware import came_from, wants_page

logger = logging.getLogger(__name__)

RETRY_SECONDS = 5


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("select 1")
    return JsonResponse({"status": "ok"})


@login_not_required
@require_POST
def appearance(request: HttpRequest) -> HttpResponse:
    response = redirect(came_from(request))
    choices = {settings.LANGUAGE_COOKIE_NAME: dict(settings.LANGUAGES), "theme": ("light", "dark", "auto")}
    for name, allowed in choices.items():
        if (value := request.POST.get(name, "")) in allowed:
            age = settings.LANGUAGE_COOKIE_AGE
            response.set_cookie(name, value, max_age=age, samesite="Lax", secure=settings.HTTPS)
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django takes a session that could not be saved for the caller's fault, whatever the reason.
    cause: BaseException | None = exception
    while cause and not is_outage(cause):
        cause = cause.__context__
    if cause:
        return _unavailable(request, cause)
    advice = _("It may carry too many files or fields, or name a host that is not in TRIAGEM_HOSTS.")
    return _error(request, 400, _("This request cannot be served"), advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 403, _("Your role does not allow this"), _("Ask an administrator if you need it."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """401 tells a page's script to keep what it was sending until the person has signed in again."""
    status = 403 if wants_page(request) else 401
    return _error(request, status, _("This page has expired"), _("Go back, reload it and try again."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 404, _("Not found"), _("It does not exist, or you may not see it."))


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls it while it handles the error, from whichever view or middleware."""
    if (error := sys.exception()) and is_outage(error):
        return _unavailable(request, error)
    logger.exception("A request failed")
    title, advice = _("Something went wrong"), _("Try again. If it keeps happening, tell an administrator.")
    return _error(request, 500, title, advice)


def _unavailable(request: HttpRequest, error: BaseException) -> HttpResponse:
    logger.error("A request met an outage: %s", error)
    if _for_lack_of_room(error):
        advice = _("This could not be saved. Tell an administrator, and try again once there is room.")
        response = _error(request, 507, _("Triagem's disk is full"), advice)
    else:
        advice = _("Its database or its disk is not answering. Try again in a moment.")
        response = _error(request, 503, _("Triagem is unavailable for now"), advice)
    response["Retry-After"] = RETRY_SECONDS
    return response


def _for_lack_of_room(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == "53100"
        or _for_lack_of_room(error.__cause__)
    )


def _error(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    if not wants_page(request):
        return JsonResponse({"detail": f"{title}. {advice}"}, status=status)
    # After a failure, without the request, as looking up its user may be what failed.
    page = render_to_string(
        "error.html", {"title": title, "advice": advice}, request if status < 500 else None
    )
    return HttpResponse(page, status=status)
