"""Role checks for pages. Signing in is required everywhere by the middleware."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from webapp.accounts.models import User

View = Callable[..., HttpResponseBase]


class SignedIn(HttpRequest):
    """The type of a request that the middleware has let through."""

    user: User


def _only(allowed: Callable[[User], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: SignedIn, **arguments: Any) -> HttpResponseBase:
            if not allowed(request.user):
                raise PermissionDenied
            return view(request, **arguments)

        return guarded

    return decorate


admins_only = _only(lambda user: user.is_admin)
reviewers_only = _only(lambda user: user.is_reviewer)
