"""The caller's own account."""

from django.contrib.auth.forms import PasswordChangeForm
from rest_framework.fields import CharField

from webapp.accounts import services
from webapp.accounts.models import User
from webapp.api.access import Caller
from webapp.api.calls.people import Account
from webapp.api.fields import Shape, checked
from webapp.api.rates import Kind
from webapp.api.routing import call


class PasswordChange(Shape):
    old_password = CharField(trim_whitespace=False)
    new_password = CharField(trim_whitespace=False, min_length=8, help_text="Not a common one.")


class Token(Shape):
    token = CharField(help_text="It is shown only this once.")


@call("GET account/", gives=Account)
def account_detail(request: Caller) -> User:
    """Get the caller's role and units."""
    return request.user


@call("POST account/password/", takes=PasswordChange, rate=Kind.COSTLY)
def account_password(request: Caller, *, old_password: str, new_password: str) -> None:
    """Change the password, which signs the person out of every browser."""
    twice = dict.fromkeys(["new_password1", "new_password2"], new_password)
    checked(PasswordChangeForm(request.user, {"old_password": old_password, **twice}))
    services.set_password(user=request.user, password=new_password)


@call("POST account/token/", gives=Token, statuses=[201])
def account_token(request: Caller) -> dict[str, str]:
    """Replace the token. The present one stops working."""
    return {"token": services.issue_token(request.user, author=request.user)}


@call("DELETE account/token/")
def account_revoke(request: Caller) -> None:
    """Revoke the token."""
    services.revoke_token(request.user, author=request.user)
