from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from webapp.accounts import services
from webapp.accounts.models import Role, User
from webapp.commands import TriagemCommand
from webapp.errors import Refused


class Command(TriagemCommand):
    help = "Add a person, or give one a password link or an API token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="add a person and print the link at which they set a password")
        add.add_argument("name")
        add.add_argument("--role", choices=Role.values, default=Role.CLERK)
        add.add_argument("--unit", action="append", default=[], help="a unit's name; may be repeated")
        add.add_argument("--cleared", action="store_true", help="may see sealed cases")
        add.add_argument("--token", action="store_true", help="also print an API token, as the last line")
        actions.add_parser("password", help="print a new password link").add_argument("name")
        actions.add_parser("token", help="print a new API token, revoking the earlier one").add_argument(
            "name"
        )

    def handle(self, *, action: str, name: str, **options: Any) -> None:
        user = User.objects.filter(username__iexact=name).first()
        if action == "add":
            if user:
                raise Refused(_("Someone already has this user name."))
            user = services.save_user(
                user=User(username=name, role=options["role"], cleared=options["cleared"]),
                units=map(services.unit_named, options["unit"]),
            )
        if user is None:
            raise Refused(_("Nobody has the user name %(name)s.") % {"name": name})
        if action != "token":
            self.stdout.write(
                _("%(name)s sets a password at this path of the server, once, within three days:")
                % {"name": name}
            )
            self.stdout.write(services.password_link(user))
        if action == "token" or options.get("token"):
            self.stdout.write(services.issue_token(user))
