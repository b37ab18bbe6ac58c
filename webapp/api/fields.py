"""The parts that many calls take or give."""

from typing import Any, TypeVar

from django.db.models import Model
from django.forms import BaseForm
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.fields import CharField, IntegerField, ListField

from webapp.accounts.models import Unit
from webapp.errors import Refused

LARGEST_ID = 2**63 - 1

Row = TypeVar("Row", bound=Model)
Form = TypeVar("Form", bound=BaseForm)


class Shape(serializers.Serializer[Any]):
    pass


class Whole(IntegerField):
    also = [{"type": "string", "pattern": "^[0-9]+$"}]


class Id(Whole):
    example = 1

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=LARGEST_ID, **{"required": False, **options})


class Code(CharField):
    """A subject's code."""

    also = [{"type": "integer"}]
    example = "7779"

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=30, **options)


class Strings(ListField):
    child = CharField()


class OrNull(CharField):
    """A blank is given as null."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)

    def to_representation(self, value: object) -> Any:
        return str(value) or None


class Person(OrNull):
    """Someone's user name, or null for the system."""

    def to_representation(self, value: Any) -> Any:
        return value.username


class UnitByName(CharField):
    example = ""

    def __init__(self) -> None:
        super().__init__(required=False, allow_blank=True, allow_null=True, help_text="The unit's name.")

    def run_validation(self, data: Any = None) -> Any:
        name = super().run_validation(data)
        if name and (unit := Unit.objects.filter(name=name).first()):
            return unit
        if name:
            raise serializers.ValidationError(_("There is no such unit."))
        return None


class OneFile(Shape):
    file = serializers.FileField()


class NamedSubject(Shape):
    code = CharField()
    name = CharField()
    path = Strings(help_text="The names of its ancestors, root first.")


def changed(row: Row, fields: dict[str, Any]) -> Row:
    """The row with these fields set, for a service to save."""
    for name, value in fields.items():
        setattr(row, name, value)
    return row


def checked(form: Form) -> Form:
    """For the rules that a page's form holds."""
    if not form.is_valid():
        raise Refused(" ".join(str(errors[0]) for errors in form.errors.values()))
    return form
