"""The OpenAPI schema, from the calls' declarations. Only a request for the schema imports this."""

import inspect
from functools import cache
from importlib.metadata import version
from threading import Lock
from typing import Any, cast

from django.utils import translation
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.settings import patched_settings
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import Direction, OpenApiExample, OpenApiParameter, OpenApiResponse
from rest_framework.fields import FileField

from webapp.accounts.models import Role
from webapp.api import access, idempotency
from webapp.api.routing import Call, Endpoint
from webapp.api.urls import SECTIONS

ABOUT = """\
Everything that Triagem's pages do, with the same roles. Send `Authorization: Token …`, with a token from \
**Minha conta** or `triagem user token NAME`.

A list answers with `results` and the `next` page's address. A petition that the caller may not see is a \
404. Confidences run from 0 to 1. Messages are in the court's language, so act on the status.
"""
ROLES = {Role.REVIEWER: "For reviewers and administrators.", Role.ADMIN: "For administrators."}
ERRORS = {
    400: "The input is wrong. A refused field has a list of messages under its name.",
    401: "There is no valid token.",
    403: "The caller's role does not allow this.",
    404: "It does not exist, or the caller may not see it.",
    409: "Things have moved on, or someone else holds it.",
    413: "The request is past a size limit.",
    415: "The body is neither JSON nor a form.",
    422: "The `Idempotency-Key` was already used for another request.",
    429: "A rate limit was reached.",
    503: "The database is not answering.",
    507: "The disk is full.",
}
SUCCESSES = {200: "Done.", 201: "Created.", 202: "Queued for a worker.", 204: "Done, with nothing to give."}
ERROR = {
    "type": "object",
    "properties": {"detail": {"type": "string"}},
    "additionalProperties": {"oneOf": [{"type": "array", "items": {"type": "string"}}, {"type": "boolean"}]},
}
SCHEMES = {
    access.TokenAuthentication: (
        "Token",
        {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token ` and the token."},
    ),
    access.BearerAuthentication: (
        "Bearer",
        {"type": "http", "scheme": "bearer", "description": "Only for Sinapses. The API token."},
    ),
    access.BasicAuthentication: (
        "Basic",
        {"type": "http", "scheme": "basic", "description": "Only for Sinapses. The password is the token."},
    ),
}
_patching = Lock()
"""The library's settings are global, and two threads may get the first request together."""


@cache
def document() -> dict[str, Any]:
    settings = {
        "TITLE": "Triagem",
        "VERSION": version("triagem"),
        "DESCRIPTION": ABOUT,
        "TAGS": [{"name": _section(module.__name__), "description": module.__doc__} for module in SECTIONS],
        "APPEND_COMPONENTS": {"schemas": {"Error": ERROR}},
        "COMPONENT_SPLIT_REQUEST": True,
        "SORT_OPERATIONS": False,
        "POSTPROCESSING_HOOKS": [],  # Enums stay in their fields, and need no names.
        "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    }
    with _patching, patched_settings(settings), translation.override("en"):
        found: dict[str, Any] = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return found


class Scheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    """Registers itself for each of our kinds of authentication."""

    target_class, match_subclasses, priority = "rest_framework.authentication.BaseAuthentication", True, 1

    def __init__(self, target: Any) -> None:
        self.target = target
        self.name, self.definition = SCHEMES[type(target)]

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return self.definition


class CallSchema(AutoSchema):
    @property
    def call(self) -> Call:
        return cast(Endpoint, self.view).calls[self.method]

    def get_operation_id(self) -> str:
        return self.call.function.__name__

    def get_tags(self) -> list[str]:
        return [_section(self.call.function.__module__)]

    def get_summary(self) -> str:
        return self._documentation[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        return "\n\n".join(filter(None, [self._documentation[2], ROLES.get(self.call.role or Role.CLERK)]))

    def get_auth(self) -> list[Any]:
        return super().get_auth() if self.call.role else []

    def get_override_parameters(self) -> list[Any]:
        found: list[Any] = [
            OpenApiParameter("Retry-After", int, "header", True, "Seconds to wait.", response=[429, 503, 507])
        ]
        if self.call.takes and self.method == "GET":
            found.append(self.call.takes)
        if self.call.idempotent:
            key = {"type": "string", "maxLength": idempotency.LONGEST_KEY}
            about = (
                f"Any text. For {idempotency.KEPT.days} days, a repeat gets the first answer's status and id."
            )
            found.append(OpenApiParameter(idempotency.HEADER, key, "header", description=about))
            found += [
                OpenApiParameter(name, str, "header", description="On a repeat.", response=[200, 201])
                for name in idempotency.REPLAYED
            ]
        return found

    def get_examples(self) -> list[OpenApiExample]:
        example = self.call.example
        return [OpenApiExample("Usual", example, request_only=True)] if example else []

    def get_request_serializer(self) -> Any:
        if self.call.takes is None:
            return None
        fields = self.call.takes().fields.values()
        files = any(isinstance(getattr(field, "child", field), FileField) for field in fields)
        return {"multipart/form-data" if files else "application/json": self.call.takes}

    def get_response_serializers(self) -> Any:
        call, error = self.call, {"$ref": "#/components/schemas/Error"}
        successes: dict[object, OpenApiResponse] = {
            status: OpenApiResponse(None if status == 204 else call.gives, SUCCESSES[status])
            for status in (call.statuses if call.gives else [204])
        }
        if call.downloads:
            successes = {(200, *call.downloads): OpenApiResponse(OpenApiTypes.BINARY, "The file.")}
        errors = {status: OpenApiResponse(error, ERRORS[status]) for status in self._errors}
        return successes | errors | {414: OpenApiResponse(description="The address is longer than 4 KB.")}

    @property
    def _errors(self) -> list[int]:
        call, changes = self.call, self.method != "GET"
        absent = {
            403: not (changes or call.takes or call.role in ROLES),  # A query may name a barred lane.
            404: not (call.takes or "<" in call.route),
            409: not changes,
            413: not changes,
            415: not (changes and call.takes),
            422: not call.idempotent,
            429: not call.limited,
        }
        return [status for status in ERRORS if not absent.get(status)]

    @property
    def _documentation(self) -> tuple[str, str, str]:
        return (inspect.getdoc(self.call.function) or "").partition("\n\n")

    def _get_parameters(self) -> list[Any]:
        """A query parameter that is empty counts as absent."""
        return [
            one | {"allowEmptyValue": True} if one["in"] == "query" and not one.get("required") else one
            for one in super()._get_parameters()
        ]

    def _map_basic_serializer(self, serializer: Any, direction: Direction) -> Any:
        """An answer always has all its fields."""
        mapped = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        return mapped | {"required": list(mapped["properties"])} if direction == "response" else mapped

    def _map_serializer_field(self, field: Any, direction: Direction, bypass_extensions: bool = False) -> Any:
        mapped = super()._map_serializer_field(field, direction, bypass_extensions)  # type: ignore[no-untyped-call]
        if hasattr(field, "example") and direction == "request" and self.method != "GET":
            mapped["example"] = field.example
        if hasattr(field, "also") and direction == "request" and self.method != "GET":
            about = {
                name: mapped.pop(name) for name in ("description", "default", "example") if name in mapped
            }
            return about | {"anyOf": [mapped, *field.also]}
        return mapped


def _section(module: str) -> str:
    return module.rpartition(".")[2]
