"""What every response tells the browser to forbid."""

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

_NOTHING = "default-src 'none'; object-src 'none'; base-uri 'none'"
PAGE_POLICY = (
    f"{_NOTHING}; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'"
)
FILE_POLICY = f"{_NOTHING}; style-src 'unsafe-inline'; img-src 'self'; form-action 'none'"
"""For all that is not a page. The browser's own viewers of pictures and PDFs style themselves inline."""


class PrivatePages(MiddlewareMixin):
    """Pages load nothing from elsewhere, run no inline code, and stay out of caches and others' frames."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        is_page = response.get("Content-Type", "").startswith("text/html")
        framed_by = "'self'" if response.get("X-Frame-Options") == "SAMEORIGIN" else "'none'"
        policy = f"{PAGE_POLICY if is_page else FILE_POLICY}; frame-ancestors {framed_by}"
        response.headers.setdefault("Content-Security-Policy", policy)
        response.headers.setdefault("Cross-Origin-Resource-Policy", "same-origin")
        response.headers.setdefault("Cache-Control", "no-store")
        return response
