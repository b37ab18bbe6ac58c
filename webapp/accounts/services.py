"""Creating people and the secrets by which they first get in."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import datetime

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from classifier.legal.folding import fold
from webapp.accounts.models import Admission, ApiToken, Court, Identity, Role, Unit, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.errors import Conflict, Refused


@transaction.atomic
def save_user(*, user: User, units: Iterable[Unit] = (), author: User | None = None) -> User:
    """Adds or changes a person. A new one has no password until they follow `password_link`."""
    if not user.password:
        user.set_unusable_password()
    _validate(user)
    was_active = User.objects.filter(pk=user.pk, is_active=True).exists()
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    had_admin = admins.exists()
    user.save()
    if had_admin and not admins.exists():
        raise Refused(_("The court needs at least one active administrator."))
    user.units.set(list(units) or [Unit.default()])
    Identity.objects.filter(user=user, admission=Admission.WAITING).update(admission=Admission.BY_ADMIN)
    if was_active != user.is_active:  # Being let in again revives nothing either.
        _end_sessions(user)
        revoke_token(user, author=author)
    rights = f"role={user.role}, cleared={user.cleared}, active={user.is_active}"
    record(
        author,
        Action.CHANGED_PERSON,
        detail=f"{user.username}: {rights}, units={', '.join(map(str, user.units.all()))}",
    )
    return user


def set_password(*, user: User, password: str) -> None:
    """It ends the person's sessions, as each is tied to the password with which it began."""
    user.set_password(password)
    user.save(update_fields=["password"])
    record(user, Action.CHANGED_PERSON, detail=f"{user.username}: password")


def unlink(user: User, *, author: User | None = None) -> None:
    """Frees the person's single sign-on, for another account."""
    if not Identity.objects.filter(user=user).delete()[0]:
        raise Refused(_("This account has no single sign-on."))
    _end_sessions(user)
    record(author, Action.CHANGED_PERSON, detail=f"{user.username}: single sign-on unlinked")


def save_unit(*, unit: Unit, author: User) -> Unit:
    _validate(unit)
    unit.save()
    record(author, Action.CHANGED_SETTINGS, detail=f"unit={unit}")
    return unit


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
    _require_active(user)
    record(author, Action.CHANGED_PERSON, detail=f"{user.username}: password link")
    key = urlsafe_base64_encode(str(user.pk).encode())
    return _path("set-password", key, default_token_generator.make_token(user))


def issue_token(user: User, *, author: User | None = None) -> str:
    """A new API token, which replaces the person's earlier one."""
    _require_active(user)
    record(author, Action.CHANGED_PERSON, detail=f"{user.username}: API token")
    token = secrets.token_hex(20)
    ApiToken.objects.update_or_create(user=user, defaults={"digest": _digest(token)})
    return token


def revoke_token(user: User, *, author: User | None = None) -> bool:
    """Returns whether there was one."""
    if revoked := bool(ApiToken.objects.filter(user=user).delete()[0]):
        record(author, Action.CHANGED_PERSON, detail=f"{user.username}: API token revoked")
    return revoked


def token_issued_at(user: User) -> datetime | None:
    return ApiToken.objects.filter(user_id=user.pk).values_list("issued_at", flat=True).first()


def user_with_token(token: str) -> User | None:
    return User.objects.filter(apitoken__digest=_digest(token), is_active=True).first()


def needs_first_run() -> bool:
    """Whether no administrator can sign in."""
    can_sign_in = ~Q(password__startswith=UNUSABLE_PASSWORD_PREFIX) | Q(identity__isnull=False)
    return not User.objects.filter(can_sign_in, role=Role.ADMIN, is_active=True).exists()


def first_run_link() -> str:
    """The path at which the first administrator is created. It works once, and replaces any earlier one."""
    code = secrets.token_urlsafe(16)
    Court.objects.filter(pk=Court.current().pk).update(first_run_code=code)
    return _path("first-run", code)


def is_first_run_code(code: str) -> bool:
    expected = Court.current().first_run_code
    return bool(expected) and secrets.compare_digest(code.encode(), expected.encode()) and needs_first_run()


@transaction.atomic
def create_first_admin(*, code: str, user: User) -> User:
    if not Court.objects.filter(first_run_code=code).update(first_run_code=""):
        raise Conflict(_("This link has already been used."))
    user.role = Role.ADMIN
    return save_user(user=user)


def _path(route: str, *arguments: str) -> str:
    """From this app's routes alone, which are at the root, so that a command need not import every view."""
    return reverse(route, urlconf="webapp.accounts.urls", args=arguments)


def _validate(row: Model) -> None:
    try:
        row.full_clean()
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from error


def _require_active(user: User) -> None:
    if not user.is_active:
        raise Refused(_("This person may not sign in."))


def _end_sessions(user: User) -> None:
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
