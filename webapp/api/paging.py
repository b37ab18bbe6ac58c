"""Every list comes a page at a time, with the next page's address. There is no total, which costs a scan."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypedDict

from django.db.models import QuerySet
from rest_framework.fields import IntegerField, URLField
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.utils.urls import replace_query_param

from webapp.api.fields import Id, Shape

MOST_PER_PAGE = 1000


class Page(TypedDict):
    next: str | None
    results: Sequence[Any]


class Sized(Shape):
    page_size = IntegerField(default=50, min_value=1, help_text=f"More than {MOST_PER_PAGE} is cut to that.")

    def validate_page_size(self, size: int) -> int:
        return min(size, MOST_PER_PAGE)


class Newest(Sized):
    before = Id(help_text="Only those with a lower `id`. `next` sets it.")


class InOrder(Sized):
    offset = IntegerField(default=0, min_value=0, max_value=10**9, help_text="`next` sets it.")


@cache
def page_of(row: type[Serializer[Any]]) -> type[Shape]:
    members = {"next": URLField(allow_null=True), "results": row(many=True)}
    return type(f"{row.__name__}Page", (Shape,), members)


def newest(request: Request, rows: QuerySet[Any], *, page_size: int, before: int | None = None) -> Page:
    """By id, so that a page costs the same anywhere in a long table, and new rows shift none."""
    found = list((rows.filter(pk__lt=before) if before else rows).order_by("-pk")[: page_size + 1])
    last = found[page_size - 1].pk if len(found) > page_size else None
    return page(request, found[:page_size], "before", last)


def in_order(request: Request, rows: Sequence[Any] | QuerySet[Any], *, page_size: int, offset: int) -> Page:
    """For the short lists that have an order of their own."""
    found = list(rows[offset : offset + page_size + 1])
    return page(request, found[:page_size], "offset", offset + page_size if len(found) > page_size else None)


def page(request: Request, results: Sequence[object], parameter: str, start: int | None) -> Page:
    following = replace_query_param(request.build_absolute_uri(), parameter, start) if start else None
    return {"next": following, "results": results}
