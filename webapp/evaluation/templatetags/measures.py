"""Figures and names, as the evaluation's pages show them."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.template.defaultfilters import floatformat
from django.utils.html import format_html

from classifier.evaluation.plan import Level
from webapp import charts
from webapp.evaluation import selectors, wording

_OVER = '{} <span class="path">{}</span>'

register = template.Library()
register.filter("group_name", wording.group_name)


@register.filter
def grouped(count: object) -> str:
    """An imported model's card may lack any figure."""
    return charts.number(count) if isinstance(count, int) else "–"


@register.filter
def share(value: object) -> str:
    return charts.share(value, 1) if isinstance(value, int | float) else "–"


@register.filter
def estimated(estimate: Mapping[str, float] | None) -> str:
    """The value, over its interval. An F1 over cases that are all right has no width, and shows none."""
    if not estimate:
        return "–"
    low, high = (round(100 * estimate[end]) for end in ("low", "high"))
    return format_html(_OVER, share(estimate["value"]), f"{low}–{high}" if low < high else "")


@register.filter
def difference(estimate: Mapping[str, float]) -> str:
    """In signed percentage points."""
    value, low, high = (
        ("−" if estimate[end] < 0 else "+") + floatformat(100 * abs(estimate[end]), 1)
        for end in ("value", "low", "high")
    )
    return format_html(_OVER, value, f"{low} … {high}")


@register.filter
def level_name(level: str) -> str:
    return str(wording.LEVELS[Level(level)])


@register.filter
def system_name(system: str) -> str:
    return str(wording.SYSTEMS[system])


@register.filter
def is_few(cases: int) -> bool:
    return cases < selectors.FEW_CASES


@register.filter
def of(values: Mapping[str, Any], key: str) -> Any:
    return values.get(key, []) if values else []
