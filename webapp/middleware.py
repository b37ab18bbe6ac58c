"""What holds for every request."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils import translation
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from webapp.errors import Held, Refused
from webapp.limits import body_limit, too_large

View = Callable[..., HttpResponseBase]


def wants_page(request: HttpRequest) -> bool:
    """Whether a browser is navigating, as opposed to a script asking for JSON."""
    return not request.path.startswith("/api/") and request.accepts("text/html")


def came_from(request: HttpRequest) -> str:
    origin = request.headers.get("Referer", "")
    return origin if url_has_allowed_host_and_scheme(origin, {request.get_host()}) else "/"


class ChosenLanguage(MiddlewareMixin):
    """The court's language unless the person picked another: a browser set up in English is no choice."""

    def process_request(self, request: HttpRequest) -> None:
        chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
        translation.activate(chosen if chosen in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE)


class SignInRequired(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, view_func: View, *arguments: Any) -> Any:
        """A page left open must not act in the name of whoever has signed in on that browser since."""
        if "X-Person" in request.headers and request.headers["X-Person"] != str(request.user.pk):
            return self.handle_no_permission(request, view_func)
        return super().process_view(request, view_func, *arguments)

    def handle_no_permission(self, request: HttpRequest, view_func: View) -> Any:
        """A page's own background requests get 401, on which it reloads and so reaches the sign-in form."""
        if "HX-Request" in request.headers or not wants_page(request):
            return JsonResponse(
                {"detail": translation.gettext("Your session has ended. Sign in again.")}, status=401
            )
        return super().handle_no_permission(request, view_func)


class BodyLimit(MiddlewareMixin):
    """Refuses an oversized request by its declared length, before any of it is stored."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponseBase | None:
        assert request.resolver_match
        limit = body_limit(request.resolver_match.view_name)
        declared = request.headers.get("Content-Length", "")
        if declared.isdecimal() and int(declared) > limit + 2**16:  # The form around the file is not counted.
            return _refuse(request, too_large(limit))
        return None


class RefusalsAsMessages(MiddlewareMixin):
    """A service's refusal goes back to the page that asked, so that views need not catch it."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponseBase | None:
        return _refuse(request, exception) if isinstance(exception, Refused) else None


def _refuse(request: HttpRequest, refusal: Refused) -> HttpResponseBase:
    if not wants_page(request):
        return JsonResponse(
            {"detail": str(refusal), "later": isinstance(refusal, Held)}, status=refusal.status
        )
    messages.error(request, str(refusal))
    return redirect(came_from(request) if request.method == "POST" else "/")
