"""Who is calling."""

from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from webapp.accounts.models import User
from webapp.accounts.services import user_with_token


class Caller(Request):
    """The type of a request whose token was accepted."""

    user: User


def owner_of(token: str) -> User:
    if user := user_with_token(token):
        return user
    raise exceptions.AuthenticationFailed(_("This token is not valid."))


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        return owner_of(key), None


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"


class BasicAuthentication(authentication.BasicAuthentication):
    """The password is an API token, never the person's own password. The user name is not looked at."""

    www_authenticate_realm = "Triagem"

    def authenticate_credentials(
        self, userid: str, password: str, request: Request | None = None
    ) -> tuple[User, None]:
        return owner_of(password), None
