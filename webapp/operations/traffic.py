"""Logs and times each request by its route. Its path and query may hold a secret or a party's name."""

import logging
import secrets
import time
from collections.abc import Callable
from functools import cache
from http import HTTPMethod
from typing import TYPE_CHECKING

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.functional import empty

from webapp.operations.logs import request_id

if TYPE_CHECKING:
    from prometheus_client import Histogram

logger = logging.getLogger(__name__)

SECONDS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)


class RequestLog:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self.durations = _durations() if settings.METRICS_TOKEN else None

    def __call__(self, request: HttpRequest) -> HttpResponse:
        started, earlier = time.perf_counter(), request_id.set(secrets.token_hex(8))
        try:
            response = self.get_response(request)
            response["X-Request-ID"] = request_id.get()
            self._note(request, response.status_code, time.perf_counter() - started)
            return response
        finally:
            request_id.reset(earlier)

    def _note(self, request: HttpRequest, status: int, seconds: float) -> None:
        match = request.resolver_match
        route = match.view_name if match else "none"
        method = request.method if request.method in HTTPMethod.__members__ else "OTHER"
        if self.durations:
            self.durations.labels(route, method, f"{status // 100}xx").observe(seconds)
        if route in ("health", "operations:metrics") and status == 200:
            return
        key = str(match.kwargs.get("pk")) if match else ""
        user = getattr(request, "user", None)
        fields = {
            "method": method,
            "route": route,
            "id": int(key) if key.isdecimal() and len(key) < 11 else None,
            "status": status,
            "ms": round(seconds * 1000, 1),
            # Left out if nothing has looked them up, as the database may be down.
            "user": None if getattr(user, "_wrapped", None) is empty else getattr(user, "pk", None),
            "client": request.META.get("REMOTE_ADDR"),
        }
        logger.info("request", extra={"fields": fields})


@cache
def _durations() -> "Histogram":
    from prometheus_client import Histogram

    return Histogram(
        "triagem_request_seconds",
        "Time until a response's first byte is ready, on this web server",
        ["route", "method", "status"],
        buckets=SECONDS,
        registry=None,
    )
