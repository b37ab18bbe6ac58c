"""The court's settings, and how the installation is doing."""

from typing import Any

from rest_framework.fields import IntegerField
from rest_framework.serializers import ModelSerializer
from rest_framework_dataclasses.serializers import DataclassSerializer

from webapp.accounts.court import save_court
from webapp.accounts.forms import CourtForm
from webapp.accounts.models import Court
from webapp.api import models, rates
from webapp.api.access import Caller
from webapp.api.fields import Shape, Strings, changed
from webapp.api.routing import admin_call
from webapp.operations.status import Status, current_status
from webapp.upkeep import retention
from webapp.upkeep.models import RETENTION_FIELDS, Retention


class CourtSettings(ModelSerializer[Court]):
    class Meta:
        model = Court
        fields = CourtForm.Meta.fields


class RateLimits(ModelSerializer[models.RateLimits]):
    """How many calls of each kind one person may make in a minute. Null is no limit."""

    class Meta:
        model = models.RateLimits
        fields = [kind.value for kind in rates.Kind]


class RetentionRule(ModelSerializer[Retention]):
    """For how many days each kind of petition is kept. Null keeps it for ever."""

    class Meta:
        model = Retention
        fields = RETENTION_FIELDS


class WouldErase(Shape):
    """How many petitions are past each period. One may count under two, and once in `total`."""

    def get_fields(self) -> dict[str, Any]:
        return {name: IntegerField() for name in [*RETENTION_FIELDS, "total", "rejected_rows"]}


class Health(DataclassSerializer[Status]):
    problems = Strings(help_text="What needs an administrator. Empty when all is well.")

    class Meta:
        dataclass = Status


@admin_call("GET court/", gives=CourtSettings)
def court_detail(request: Caller) -> Court:
    """Get the court's settings."""
    return Court.current()


@admin_call("PATCH court/", takes=CourtSettings, gives=CourtSettings)
def court_change(request: Caller, **fields: Any) -> Court:
    """Change the court's settings."""
    save_court(author=request.user, court=(court := changed(Court.current(), fields)))
    return court


@admin_call("GET rate-limits/", gives=RateLimits, limited=False)
def limits_detail(request: Caller) -> models.RateLimits:
    """Get the rate limits."""
    return models.RateLimits.current()


@admin_call("PATCH rate-limits/", takes=RateLimits, gives=RateLimits, limited=False)
def limits_change(request: Caller, **fields: Any) -> models.RateLimits:
    """Change the rate limits. They apply at once, in every process."""
    rates.save_limits(author=request.user, limits=(limits := changed(models.RateLimits.current(), fields)))
    return limits


@admin_call("GET retention/", gives=RetentionRule)
def retention_detail(request: Caller) -> Retention:
    """Get the retention rule."""
    return Retention.current()


@admin_call("PATCH retention/", takes=RetentionRule, gives=RetentionRule)
def retention_change(request: Caller, **fields: Any) -> Retention:
    """Change the retention rule.

    What is past it is soon erased for good, so preview the change first."""
    retention.set_rule(user=request.user, rule=(rule := changed(Retention.current(), fields)))
    return rule


@admin_call("POST retention/preview/", takes=RetentionRule, gives=WouldErase)
def retention_preview(request: Caller, **fields: Any) -> dict[str, int]:
    """Count what the rule would erase today, with this change to it."""
    return retention.preview(changed(Retention.current(), fields))


@admin_call("GET status/", gives=Health)
def status(request: Caller) -> Status:
    """See the workers, their queues and the model in use."""
    return current_status()
