from argparse import ArgumentParser
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from webapp.audit.models import Action
from webapp.batches.models import Item
from webapp.commands import TriagemCommand
from webapp.errors import Refused
from webapp.petitions.facts import typed_number
from webapp.petitions.models import Petition
from webapp.upkeep.erasing import erase_some
from webapp.upkeep.scrubbing import scrub

LONGEST_ID = 12


class Command(TriagemCommand):
    help = "Erase petitions for good, with their files, decisions and comments."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "wanted", nargs="*", metavar="PETITION", help="an id, or a case number for all its petitions"
        )
        parser.add_argument("--preview", action="store_true", help="list them, and erase nothing")
        parser.add_argument(
            "--compact",
            action="store_true",
            help="compact a large SQLite file now and not at night, though writers wait meanwhile",
        )

    def handle(self, *, wanted: list[str], preview: bool, compact: bool, **options: Any) -> None:
        if not (wanted or compact):
            raise Refused(_("Give a petition's id or a case number."))
        petitions = Petition.objects.filter(pk__in=[found.pk for one in wanted for found in _find(one)])
        for petition in petitions.order_by("pk"):
            self.stdout.write(f"#{petition.pk} {petition.name} {petition.case_number}".rstrip())
        if preview:
            return
        count = 0
        while erased := erase_some(petitions, Action.DELETED):
            count += len(erased)
        self.stdout.write(_("Petitions erased: %d") % count)
        if not scrub(compact_now=compact):
            self.stdout.write(
                _("Pieces may stay in the database until tonight. `triagem erase --compact` clears them.")
            )
        unread = Item.objects.filter(done=False).exclude(kind=Item.Kind.DOCUMENT)
        if batches := sorted(set(unread.values_list("batch", flat=True))):
            self.stdout.write(
                _("These unfinished batches keep tables or ZIPs, which were not searched: %s")
                % ", ".join(f"#{key}" for key in batches)
            )


def _find(text: str) -> QuerySet[Petition]:
    key = text.removeprefix("#")
    if key.isdecimal() and len(key) <= LONGEST_ID:
        found = Petition.objects.filter(pk=int(key))
    else:
        # Most petitions have a blank number, and a blank argument must not mean all of those.
        found = Petition.objects.filter(case_number=typed_number(text)).exclude(case_number="")
    if not found:
        raise Refused(_("No petition matches “%s”, so nothing was erased.") % text)
    return found
