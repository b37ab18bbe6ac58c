"""Reads the variables whose form matters, so that a slip stops the start with one clear line."""

import os
import re
import sys
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import NamedTuple, NoReturn

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9.-]+|\[[0-9a-f:]+\])(?P<port>:\d+)?(?P<path>/\S*)?", re.IGNORECASE
)


class Address(NamedTuple):
    scheme: str = ""
    host: str = ""
    port: str = ""
    """With its colon. Empty for the scheme's own, which browsers leave out."""

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}{self.port}" if self.host else ""


class SignOn(NamedTuple):
    issuer: str
    client_id: str
    client_secret: str
    roles_claim: str
    roles: dict[str, str]
    """Triagem's role for each of the provider's."""


def words(name: str, default: str = "") -> list[str]:
    return (os.environ.get(name) or default).replace(",", " ").split()


def choice(name: str, *allowed: str) -> str:
    value = os.environ.get(name) or allowed[0]
    return value if value in allowed else _refuse(name, " or ".join(allowed))


def networks(name: str, default: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(word, strict=False) for word in words(name, default)]
    except ValueError:
        _refuse(name, "IP addresses or networks, such as 10.0.0.5,10.1.0.0/16")


def public_address() -> Address:
    if not (given := os.environ.get("TRIAGEM_URL")):
        return Address()
    url = _URL.fullmatch(given.lower())
    if not url or url["path"] not in (None, "/"):
        _refuse("TRIAGEM_URL", "an address with no path, such as https://triagem.example.jus.br")
    usual = url["port"] in (None, {"http": ":80", "https": ":443"}[url["scheme"]])
    return Address(url["scheme"], url["host"], "" if usual else url["port"])


def sign_on() -> SignOn | None:
    if not (issuer := os.environ.get("TRIAGEM_OIDC_ISSUER")):
        return None
    url = _URL.fullmatch(issuer)
    if not url or (url["scheme"] != "https" and url["host"] not in LOOPBACK):
        _refuse("TRIAGEM_OIDC_ISSUER", "an https address, such as https://sso.example.jus.br/realms/court")
    roles = {}
    for pair in filter(str.strip, os.environ.get("TRIAGEM_OIDC_ROLES", "").split(",")):
        ours, _, theirs = map(str.strip, pair.partition("="))
        if ours not in ("clerk", "reviewer", "admin") or not theirs:
            _refuse("TRIAGEM_OIDC_ROLES", "pairs such as clerk=NAME,reviewer=NAME,admin=NAME")
        roles[theirs] = ours
    return SignOn(
        issuer,
        os.environ.get("TRIAGEM_OIDC_CLIENT_ID") or "triagem",
        os.environ.get("TRIAGEM_OIDC_CLIENT_SECRET") or _refuse("TRIAGEM_OIDC_CLIENT_SECRET", "set too"),
        os.environ.get("TRIAGEM_OIDC_ROLES_CLAIM") or "realm_access.roles",
        roles,
    )


def _refuse(name: str, expected: str) -> NoReturn:
    sys.exit(f"{name} must be {expected}.")
