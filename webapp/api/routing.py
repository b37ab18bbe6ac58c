"""A call is a function declared with `call`. The declaration drives both its view and its schema."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC
from functools import cached_property, partial
from types import ModuleType
from typing import Any, NamedTuple, cast

from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from django.utils import timezone
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import NotAuthenticated, PermissionDenied
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from webapp.accounts.models import Role
from webapp.api import rates
from webapp.api.access import Caller, TokenAuthentication
from webapp.api.exactness import require_exact


class Answer(NamedTuple):
    """What a call returns when its status is not the first that it declares."""

    value: object
    status: int
    headers: dict[str, str] | None = None


@dataclass(frozen=True)
class Call:
    method: str
    route: str
    function: Callable[..., Any]
    """Gets the request, the route's arguments and the fields of `takes`. Its docstring is published."""
    role: Role | None = Role.CLERK
    """The least that it needs. None opens it to anyone."""
    takes: type[Serializer[Any]] | None = None
    """The query of a GET, or else the body."""
    example: dict[str, object] | None = None
    """A body to start from, in the reference."""
    gives: type[Serializer[Any]] | None = None
    """Renders what the function returns. When that is None, the answer is 204."""
    statuses: Sequence[int] = (200,)
    downloads: Sequence[str] = ()
    """The media types of the file that it answers with instead."""
    rate: rates.Kind | None = None
    """The limit that it counts towards, if not that of reads or of changes."""
    limited: bool = True
    idempotent: bool = False
    """Whether it honours an `Idempotency-Key`."""
    authentication: Sequence[type[BaseAuthentication]] = (TokenAuthentication,)

    @cached_property
    def renderer(self) -> Serializer[Any]:
        """Built once: a serializer copies its fields each time, and rendering keeps no state."""
        assert self.gives
        return self.gives()

    def fields(self, request: Request) -> dict[str, Any]:
        if self.takes is None:
            return {}
        data = request.query_params if self.method == "GET" else request.data
        serializer = self.takes(data=data, partial=self.method == "PATCH", context={"request": request})
        serializer.is_valid(raise_exception=True)
        require_exact(serializer, data)
        return dict(serializer.validated_data)


def call(address: str, **declared: Any) -> Callable[[Callable[..., Any]], Call]:
    """`address` is a method and a route, as in `GET petitions/<int:pk>/`. The rest is as in `Call`."""
    method, route = address.split()
    return partial(Call, method, route, **declared)


admin_call = partial(call, role=Role.ADMIN)
reviewer_call = partial(call, role=Role.REVIEWER)


class Endpoint(APIView):
    """The calls of one route."""

    calls: dict[str, Call]

    @property
    def called(self) -> Call | None:
        return self.calls.get("GET" if self.request.method == "HEAD" else str(self.request.method))

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[BaseRenderer, str]:
        """Each call has one kind of answer, so a client that accepts only CSV still gets its errors."""
        return JSONRenderer(), JSONRenderer.media_type

    def check_permissions(self, request: Request) -> None:
        role, user = (self.called or next(iter(self.calls.values()))).role, cast(Caller, request).user
        if role and not user.is_authenticated:
            raise NotAuthenticated
        if (role == Role.ADMIN and not user.is_admin) or (role == Role.REVIEWER and not user.is_reviewer):
            raise PermissionDenied

    def check_throttles(self, request: Request) -> None:
        if (called := self.called) and called.limited:
            usual = rates.Kind.READS if called.method == "GET" else rates.Kind.CHANGES
            rates.count(cast(Caller, request).user, called.rate or usual)

    def answer(self, request: Request, **arguments: Any) -> HttpResponseBase:
        called = self.called
        assert called
        result = called.function(request, **arguments, **called.fields(request))
        if result is None:
            return Response(status=204)
        if isinstance(result, HttpResponseBase):
            return result
        value, status, headers = result if isinstance(result, Answer) else (result, called.statuses[0], None)
        with timezone.override(UTC):
            return Response(called.renderer.to_representation(value), status=status, headers=headers)


def patterns_of(*modules: ModuleType) -> list[URLPattern]:
    """A route is named after the first of its calls: `petition_list` gives `petition-list`."""
    routes: defaultdict[str, dict[str, Call]] = defaultdict(dict)
    for module in modules:
        for found in vars(module).values():
            if isinstance(found, Call):
                routes[found.route][found.method] = found
    return [_pattern(route, calls) for route, calls in routes.items()]


def _pattern(route: str, calls: dict[str, Call]) -> URLPattern:
    first = next(iter(calls.values()))
    members = {method.lower(): Endpoint.answer for method in calls}
    view: type[Endpoint] = type(
        first.function.__name__,
        (Endpoint,),
        {"calls": calls, "authentication_classes": first.authentication, **members},
    )
    return path(route, view.as_view(), name=first.function.__name__.replace("_", "-"))
