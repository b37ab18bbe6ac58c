"""The few views that belong to no app: health, appearance and errors."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.middleware import came_from, wants_page


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return JsonResponse({"status": "ok"})


@login_not_required
@require_POST
def appearance(request: HttpRequest) -> HttpResponse:
    response = redirect(came_from(request))
    choices = {settings.LANGUAGE_COOKIE_NAME: dict(settings.LANGUAGES), "theme": ("light", "dark", "auto")}
    for name, allowed in choices.items():
        if (value := request.POST.get(name, "")) in allowed:
            response.set_cookie(name, value, max_age=settings.LANGUAGE_COOKIE_AGE, samesite="Lax")
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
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
    title, advice = _("Something went wrong"), _("Try again. If it keeps happening, tell an administrator.")
    if not wants_page(request):
        return JsonResponse({"detail": f"{title}. {advice}"}, status=500)
    # Without the request, as looking up its user may be what failed.
    return HttpResponse(render_to_string("error.html", {"title": title, "advice": advice}), status=500)


def _error(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    if not wants_page(request):
        return JsonResponse({"detail": f"{title}. {advice}"}, status=status)
    return render(request, "error.html", {"title": title, "advice": advice}, status=status)
