"""Who is calling, and whether their role allows the call."""

from typing import Any, cast

from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from webapp.accounts.models import User
from webapp.accounts.services import user_with_token


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := user_with_token(key):
            return user, None
        raise exceptions.AuthenticationFailed(_("This token is not valid."))


class IsAdmin(permissions.IsAuthenticated):
    def has_permission(self, request: Request, view: Any) -> bool:
        return super().has_permission(request, view) and caller(request).is_admin


def caller(request: Request) -> User:
    return cast(User, request.user)
