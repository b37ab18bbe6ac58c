"""Limits password guessing. Attempts are rows, so the limits hold across processes and machines.

A browser in which a person has signed in before is counted apart, so no stranger can shut them out of it.
"""

import logging
import secrets
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from webapp.accounts.models import SignInAttempt, User
from webapp.audit.models import Action
from webapp.audit.trail import record

logger = logging.getLogger(__name__)

WINDOW = timedelta(minutes=10)
FOR_NAME_AT_ONE_PLACE = 5
FOR_NAME = 25
FOR_ADDRESS = 100
KNOWN_FOR = timedelta(days=180)


class Attempt:
    """One try at a password. It counts as failed until `succeeded` says otherwise."""

    def __init__(self, request: HttpRequest, name: str) -> None:
        self._name, self._address = name, request.META.get("REMOTE_ADDR", "")
        self._key = name.upper().casefold()  # Every spelling that the database takes for one name.
        self._cookie = f"triagem_known_{_bucket(self._key)[:16]}"
        browser = request.get_signed_cookie(self._cookie, "", salt=self._key, max_age=KNOWN_FOR)
        self._own = _bucket("place", self._key, browser or self._address)
        self._limits = {self._own: FOR_NAME_AT_ONE_PLACE}
        if not browser:
            self._limits[_bucket("name", self._key)] = FOR_NAME
            self._limits[_bucket("address", self._address)] = FOR_ADDRESS

    def allowed(self) -> bool:
        """Stores the attempt before it counts them, so that guesses sent at once cannot all pass."""
        attempts = SignInAttempt.objects
        attempts.filter(at__lt=timezone.now() - WINDOW).delete()
        rows = attempts.bulk_create(SignInAttempt(bucket=bucket) for bucket in self._limits)
        self._rows = attempts.filter(pk__in=[row.pk for row in rows])
        self._left = min(most - attempts.filter(bucket=key).count() for key, most in self._limits.items())
        if self._left < 0:
            self._rows.delete()  # Insisting does not make the wait longer.
        return self._left >= 0

    def failed(self) -> None:
        if self._left == 0:
            logger.warning("Sign-ins were stopped after too many failures")
            if user := User.objects.filter(username__iexact=self._name).first():
                record(user, Action.THROTTLED, detail=self._address)

    def succeeded(self, response: HttpResponse) -> None:
        (self._rows | SignInAttempt.objects.filter(bucket=self._own)).delete()
        response.set_signed_cookie(
            self._cookie,
            secrets.token_hex(8),
            salt=self._key,
            max_age=KNOWN_FOR,
            path="/sign-in/",
            secure=settings.HTTPS,
            httponly=True,
            samesite="Strict",
        )


def _bucket(*parts: str) -> str:
    """Keyed, as people sometimes type their password as their name."""
    return salted_hmac(__name__, repr(parts), algorithm="sha256").hexdigest()
