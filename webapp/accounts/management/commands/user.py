from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.accounts import services
from webapp.accounts.models import Role, User
from webapp.commands import TriagemCommand
from webapp.errors import Refused

FOR_ONE = {
    "password": "print a new password link",
    "token": "print a new API token, revoking the earlier one",
    "revoke": "revoke the API token",
    "block": "bar the person from signing in, end their sessions and revoke their token",
    "allow": "let the person sign in",
    "unlink": "untie the account from its single sign-on",
}


class Command(TriagemCommand):
    help = "Add a person, or manage one's password link, API token or single sign-on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="add a person and print the link at which they set a password")
        add.add_argument("name")
        add.add_argument("--role", choices=Role.values, default=Role.CLERK)
        add.add_argument("--unit", action="append", default=[], help="a unit's name; may be repeated")
        add.add_argument("--cleared", action="store_true", help="may see sealed cases")
        add.add_argument("--token", action="store_true", help="also print an API token, as the last line")
        for action, purpose in FOR_ONE.items():
            actions.add_parser(action, help=purpose).add_argument("name")
        actions.add_parser("list", help="list the people, with when each one's API token was issued")
        actions.add_parser("first", help="print the link that creates the first administrator")

    def handle(self, *, action: str, name: str = "", **options: Any) -> None:
        user = User.objects.filter(username__iexact=name).first()
        if action == "list":
            self._list()
        elif action == "first":
            if not services.needs_first_run():
                raise Refused(_("There already is an administrator."))
            self._write_link(
                _("Create the first administrator here (the link works once):"), services.first_run_link()
            )
        elif action == "add":
            if user:
                raise Refused(_("Someone already has this user name."))
            user = services.save_user(
                user=User(username=name, role=options["role"], cleared=options["cleared"]),
                units=map(services.unit_named, options["unit"]),
            )
            self._act("password", user)
            if options["token"]:
                self._act("token", user)
        elif user:
            self._act(action, user)
        else:
            raise Refused(_("Nobody has the user name %(name)s.") % {"name": name})

    def _act(self, action: str, user: User) -> None:
        if action == "password":
            told = _("%(name)s sets a password here, once, within three days:") % {"name": user.username}
            self._write_link(told, services.password_link(user))
        elif action == "token":
            self.stdout.write(services.issue_token(user))
        elif action == "revoke":
            revoked = services.revoke_token(user)
            self.stdout.write(_("The token was revoked.") if revoked else _("There is no token."))
        else:
            if action == "unlink":
                services.unlink(user)
            else:
                user.is_active = action == "allow"
                services.save_user(user=user, units=user.units.all())
            self.stdout.write(_("Saved."))

    def _list(self) -> None:
        for user in User.objects.select_related("identity", "apitoken"):
            notes = [] if user.is_active else [_("blocked")]
            if hasattr(user, "identity"):
                notes = [_("waits for access")] if user.identity.waiting else [*notes, _("single sign-on")]
            if hasattr(user, "apitoken"):
                notes.append(
                    _("API token") + f" {timezone.localtime(user.apitoken.issued_at):%d/%m/%Y %H:%M}"
                )
            self.stdout.write(f"{user.username:<24} {user.role:<9} {', '.join(notes)}".rstrip())

    def _write_link(self, told: str, path: str) -> None:
        """Only its path, unless `TRIAGEM_URL` gives the address."""
        self.stdout.write(f"{told}\n{settings.PUBLIC_ADDRESS}{path}")
