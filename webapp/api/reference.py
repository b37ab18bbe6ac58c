"""The OpenAPI schema, and the page that browses it. Neither holds any of the court's data."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from webapp.headers import PAGE_POLICY


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    from webapp.api.openapi import document  # slow to import

    return JsonResponse(document())


@login_not_required
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    response = render(request, "api/docs.html")
    # Swagger UI's style sheet carries its icons.
    policy = PAGE_POLICY.replace("img-src 'self'", "img-src 'self' data:")
    response["Content-Security-Policy"] = f"{policy}; frame-ancestors 'none'"
    return response
