"""Creating people and the secrets by which they first get in."""

import hashlib
import secrets
from collections.abc import Iterable

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from classifier.legal.folding import fold
from webapp.accounts.models import ApiToken, Court, Role, Unit, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.errors import Conflict, Refused


@transaction.atomic
def save_user(*, user: User, units: Iterable[Unit] = (), author: User | None = None) -> User:
    """Adds or changes a person. A new one has no password until they follow `password_link`."""
    if not user.password:
        user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from error
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    had_admin = admins.exists()
    user.save()
    if had_admin and not admins.exists():
        raise Refused(_("The court needs at least one active administrator."))
    user.units.set(list(units) or [Unit.default()])
    rights = f"role={user.role}, cleared={user.cleared}, active={user.is_active}"
    record(
        author,
        Action.CHANGED_PERSON,
        detail=f"{user.username}: {rights}, units={', '.join(map(str, user.units.all()))}",
    )
    return user


def unit_named(name: str) -> Unit:
    """The unit with this name, whatever its case or accents; a new one if there is none."""
    name = " ".join(name.split())[:120]
    default = Unit.default()
    if not name:
        return default
    known = (unit for unit in Unit.objects.all() if fold(unit.name) == fold(name))
    return next(known, None) or Unit.objects.create(name=name)


def password_link(user: User, *, author: User | None = None) -> str:
    """The path at which this person sets a password. It works once, for three days."""
    record(author, Action.CHANGED_PERSON, detail=f"{user.username}: password link")
    key = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("accounts:set-password", args=[key, default_token_generator.make_token(user)])


def issue_token(user: User, *, author: User | None = None) -> str:
    """A new API token, which replaces the person's earlier one."""
    record(author, Action.CHANGED_PERSON, detail=f"{user.username}: API token")
    token = secrets.token_hex(20)
    ApiToken.objects.update_or_create(user=user, defaults={"digest": _digest(token)})
    return token


def user_with_token(token: str) -> User | None:
    return User.objects.filter(apitoken__digest=_digest(token), is_active=True).first()


def needs_first_run() -> bool:
    """Whether no administrator can sign in yet."""
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    return not admins.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()


def first_run_link() -> str:
    """The path at which the first administrator is created. It works once, and replaces any earlier one."""
    code = secrets.token_urlsafe(16)
    Court.objects.filter(pk=Court.current().pk).update(first_run_code=code)
    return reverse("accounts:first-run", args=[code])


def is_first_run_code(code: str) -> bool:
    expected = Court.current().first_run_code
    return bool(expected) and secrets.compare_digest(code.encode(), expected.encode()) and needs_first_run()


@transaction.atomic
def create_first_admin(*, code: str, user: User) -> User:
    if not Court.objects.filter(first_run_code=code).update(first_run_code=""):
        raise Conflict(_("This link has already been used."))
    user.role = Role.ADMIN
    return save_user(user=user)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
