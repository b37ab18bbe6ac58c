"""Believes what a trusted proxy says of a request, and nobody else."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin


class Forwarded(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        meta, public = request.META, settings.PUBLIC_ADDRESS
        peer, scheme = _address(meta.get("REMOTE_ADDR", "")), meta.get("HTTP_X_FORWARDED_PROTO")
        if not _trusted(peer):
            if scheme and public.scheme == "https" and not request.is_secure():
                # Or else the proxy would be redirected to itself for ever.
                advice = f"The proxy at {peer} is not listed in TRIAGEM_PROXIES."
                return HttpResponse(advice, status=400, content_type="text/plain")
            return None
        # Each proxy appends its own caller, so what stands before the last stranger is that stranger's word.
        for hop in map(_address, reversed(meta.get("HTTP_X_FORWARDED_FOR", "").split(","))):
            if hop:
                meta["REMOTE_ADDR"] = str(hop)
            if not _trusted(hop):
                break
        if scheme in ("http", "https"):
            meta["wsgi.url_scheme"] = scheme
            if public.host:
                meta["HTTP_HOST"] = public.host + public.port
        return None


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip().partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _trusted(address: IPv4Address | IPv6Address | None) -> bool:
    return address is not None and any(address in network for network in settings.PROXIES)
