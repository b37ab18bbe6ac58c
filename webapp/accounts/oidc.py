"""The OpenID Connect protocol, through Authlib: discovery, and the code flow with PKCE, state and nonce."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from webapp.errors import Refused
from webapp.operations.redaction import Plain

if TYPE_CHECKING:
    from authlib.integrations.django_client import DjangoOAuth2App

logger = logging.getLogger(__name__)

_ERROR_CODES = (
    "access_denied", "invalid_client", "invalid_grant", "invalid_request", "invalid_scope",
    "unauthorized_client", "mismatching_state",
)  # fmt: skip


def sign_in_url(request: HttpRequest, **parameters: str) -> str:
    with _provider() as provider:
        back = request.build_absolute_uri(reverse("accounts:sso-return"))
        return provider.authorize_redirect(request, back, **parameters).url


def verified_claims(request: HttpRequest) -> tuple[dict[str, Any], str]:
    """The claims of the person whom the provider sent back, and the ID token that holds them."""
    with _provider() as provider:
        token = provider.authorize_access_token(request)
        return dict(token["userinfo"]), token["id_token"]


def sign_out_url(request: HttpRequest, id_token: str) -> str:
    """Empty if the provider offers none."""
    with _provider() as provider:
        if "end_session_endpoint" not in provider.load_server_metadata():
            return ""
        back = request.build_absolute_uri(reverse("accounts:sign-in"))
        return str(provider.create_logout_url(back, id_token)["url"])


@contextmanager
def _provider() -> Iterator["DjangoOAuth2App"]:
    from authlib.common.errors import AuthlibBaseError
    from joserfc.errors import JoseError
    from requests import RequestException

    assert settings.SIGN_ON
    try:
        yield _client(settings.SIGN_ON.issuer, settings.SIGN_ON.client_id, settings.SIGN_ON.client_secret)
    except RequestException as error:
        logger.error("The identity provider was not reached: %s", error)
        raise Refused(_("The court's sign-on service is not answering. Try again in a moment.")) from error
    except (AuthlibBaseError, JoseError, KeyError, ValueError) as error:
        code = getattr(error, "error", "")  # It may come from the address bar.
        logger.warning("A single sign-on failed: %s %s", error, Plain(code if code in _ERROR_CODES else ""))
        raise Refused(_("The single sign-on was not completed. Try again.")) from error


@cache
def _client(issuer: str, client_id: str, secret: str) -> "DjangoOAuth2App":
    from authlib.integrations.django_client import OAuth

    client: DjangoOAuth2App = OAuth().register(
        "court",
        client_id=client_id,
        client_secret=secret,
        issuer=issuer,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid profile", "code_challenge_method": "S256", "default_timeout": 10},
    )
    return client
