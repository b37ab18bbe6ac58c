"""Parsing for the requests that have no form to show again."""

from typing import Any

from django import forms
from django.http import QueryDict

from webapp.errors import Refused


class Id(forms.IntegerField):
    def __init__(self) -> None:
        super().__init__(min_value=0, max_value=2**63 - 1, required=False)


class Many(forms.Field):
    """A repeated parameter, each value cleaned by `item`."""

    widget = forms.MultipleHiddenInput

    def __init__(self, item: forms.Field) -> None:
        super().__init__(required=False)
        self.item = item

    def to_python(self, value: Any) -> list[Any]:
        return [self.item.clean(one) for one in value or [] if one]


def parsed(form_class: type[forms.Form], data: QueryDict) -> dict[str, Any]:
    form = form_class(data)
    if not form.is_valid():
        raise Refused(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data
