"""Refuses what the schema does not allow but the fields would convert, such as 0 for false."""

from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _
from rest_framework import fields
from rest_framework.exceptions import ValidationError
from rest_framework.serializers import Serializer

_JSON_TYPES: dict[type, str] = {bool: "boolean", int: "integer", float: "number", str: "string"}
_TAKEN = {
    fields.BooleanField: ["boolean"],
    fields.CharField: ["string"],
    fields.IntegerField: ["integer", "number"],  # It refuses a fraction by itself.
    fields.FloatField: ["integer", "number"],
}


def require_exact(serializer: Serializer[Any], data: object) -> None:
    if isinstance(data, QueryDict):
        single = (
            name for name, field in serializer.fields.items() if not isinstance(field, fields.ListField)
        )
        errors = {name: [_("Send only one.")] for name in single if len(data.getlist(name)) > 1}
    else:
        errors = _mistyped(serializer, data)
    if errors:
        raise ValidationError(errors)


def _mistyped(field: Any, value: Any) -> Any:
    """A field's `also` lists the schemas of the other forms that it takes."""
    if (sent := _JSON_TYPES.get(type(value))) is not None:
        taken = next((types for kind, types in _TAKEN.items() if isinstance(field, kind)), [sent])
        if sent not in [*taken, *(other["type"] for other in getattr(field, "also", []))]:
            return [_("This must be of the JSON type %s.") % taken[0]]
        return None
    inner = dict(enumerate(value)) if isinstance(value, list) else value or {}
    children = getattr(field, "fields", {})
    found = {
        key: _mistyped(child, one)
        for key, one in inner.items()
        if (child := getattr(field, "child", None) or children.get(key))
    }
    return {key: errors for key, errors in found.items() if errors}
