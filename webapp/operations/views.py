from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe

from webapp.accounts.access import SignedIn, admins_only
from webapp.operations.problems import BACKLOGS
from webapp.operations.status import current_status


@admins_only
def status(request: SignedIn) -> HttpResponse:
    now = current_status()
    context = {"status": now, "backlogs": [(BACKLOGS[one.name], one) for one in now.backlogs]}
    page = "operations/report.html" if "HX-Request" in request.headers else "operations/status.html"
    return render(request, page, context)


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    """For whoever has the metrics token, which opens nothing else, and for administrators."""
    offered = request.headers.get("Authorization", "")
    if settings.METRICS_TOKEN and constant_time_compare(offered, f"Bearer {settings.METRICS_TOKEN}"):
        return _metrics(request)
    if request.user.is_authenticated:
        return admins_only(_metrics)(request)  # type: ignore[return-value]
    advice = "Set TRIAGEM_METRICS_TOKEN, and send it as a bearer token.\n"
    return HttpResponse(advice, status=401, content_type="text/plain", headers={"WWW-Authenticate": "Bearer"})


@require_safe
def _metrics(request: HttpRequest) -> HttpResponse:
    from webapp.operations.metrics import exposition

    return HttpResponse(exposition(current_status()), content_type="text/plain; version=0.0.4; charset=utf-8")
