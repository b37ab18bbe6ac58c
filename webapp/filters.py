"""Template filters and tags that every page has."""

from typing import TYPE_CHECKING, Any

from django import template

from webapp.subjects.labels import Label
from webapp.training.alerts import alerts

if TYPE_CHECKING:
    from webapp.accounts.models import User
    from webapp.subjects.table import Table

register = template.Library()


@register.filter
def percent(share: float) -> str:
    """A share is shown as 0% or 100% only if it is exactly that."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


@register.filter
def label(code: str, table: "Table") -> Label:
    return Label(table, code)


@register.filter
def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"


@register.inclusion_tag("training/alerts.html")
def training_alerts(user: "User") -> dict[str, Any]:
    return {"alerts": alerts() if user.is_admin else []}
