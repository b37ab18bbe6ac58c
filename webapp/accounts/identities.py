"""Who the provider's people are here. Only the issuer and the subject say so, and never a name or e-mail."""

import re
from itertools import count
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from webapp.accounts.models import Admission, Identity, Role, User
from webapp.accounts.services import save_user
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.errors import Conflict, Refused

Claims = dict[str, Any]


def admit(claims: Claims) -> User:
    """The account to sign in to. Someone unknown gets one that waits, unless a role of theirs is mapped."""
    with transaction.atomic():
        identity = _known(claims) or _enrol(claims)
        _follow_role(identity, _mapped_role(claims))
    if identity.admission == Admission.WAITING:
        raise Refused(
            _("You have no access to Triagem yet. Ask an administrator to let in the account %(name)s.")
            % {"name": identity.user.username}
        )
    if not identity.user.is_active:
        raise Refused(_("Your account is blocked. Ask an administrator."))
    return identity.user


@transaction.atomic
def link(user: User, claims: Claims) -> None:
    """Ties an account to the provider, and drops its password so that the provider's rules bind it."""
    if taken := _known(claims):
        if taken.admission != Admission.WAITING or taken.user.last_login:
            raise Conflict(_("This single sign-on already belongs to an account."))
        taken.user.delete()  # Left by their own try at signing in, and never used.
    Identity.objects.update_or_create(user=user, defaults=_key(claims) | {"admission": Admission.BY_ADMIN})
    user.set_unusable_password()
    user.save(update_fields=["password"])
    record(user, Action.CHANGED_PERSON, detail=f"{user.username}: single sign-on linked")


def _key(claims: Claims) -> dict[str, str]:
    return {"issuer": claims["iss"], "subject": claims["sub"]}


def _known(claims: Claims) -> Identity | None:
    return Identity.objects.filter(**_key(claims)).select_related("user").first()


def _enrol(claims: Claims) -> Identity:
    wanted = re.sub(r"[^\w.@+-]", "", User.normalize_username(str(claims.get("preferred_username", ""))))
    wanted = wanted[:140] or "sso"
    names = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
    user = User(
        username=next(name for name in names if not User.objects.filter(username__iexact=name).exists()),
        full_name="".join(filter(str.isprintable, str(claims.get("name") or "")))[:150],
        is_active=False,
    )
    return Identity.objects.create(user=save_user(user=user), **_key(claims))


def _mapped_role(claims: Claims) -> str | None:
    assert settings.SIGN_ON
    found: Any = claims
    for step in settings.SIGN_ON.roles_claim.split("."):
        found = found.get(step) if isinstance(found, dict) else None
    held = {settings.SIGN_ON.roles.get(str(name)) for name in (found if isinstance(found, list) else [found])}
    return next((role for role in reversed(Role.values) if role in held), None)


def _follow_role(identity: Identity, role: str | None) -> None:
    """Access that a role gave goes with that role. Whoever an administrator blocked stays blocked."""
    user = identity.user
    if not user.is_active and identity.admission != Admission.WAITING:
        return
    if not role and identity.admission != Admission.BY_ROLE:
        return
    if (user.role, user.is_active) != (role, True):
        user.role, user.is_active = role or user.role, bool(role)
        save_user(user=user, units=user.units.all())
    identity.admission = Admission.BY_ROLE if role else Admission.WAITING
    identity.save(update_fields=["admission"])
