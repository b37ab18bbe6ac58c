from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from classifier.archives import ArchiveError, Problem, open_archive
from classifier.history.columns import Field
from webapp.accounts.services import unit_named
from webapp.batches import services
from webapp.batches.console import Console
from webapp.batches.models import Batch, Item, Stage
from webapp.batches.reports import previews
from webapp.commands import TriagemCommand


def column_choice(text: str) -> tuple[Field, str]:
    field, equals, heading = text.partition("=")
    if not equals or field not in list(Field):
        raise ArgumentTypeError(f"write FIELD=HEADING, with FIELD among {', '.join(Field)}")
    return Field(field), heading


class Command(TriagemCommand):
    help = (
        "Import petitions, folders, ZIPs, or tables (CSV, XLSX, JSON Lines) of a court's cases, as one batch."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--unit", default="", help="the unit of the rows that name none")
        parser.add_argument("--sealed", action="store_true", help="mark every case as sealed")
        parser.add_argument(
            "--preview", action="store_true", help="show which column holds what, and import nothing"
        )
        parser.add_argument(
            "--column",
            action="append",
            type=column_choice,
            default=[],
            metavar="FIELD=HEADING",
            help="choose a field's column; FIELD= ignores the field",
        )
        parser.add_argument(
            "--wait", action="store_true", help="follow the workers until the batch is finished"
        )

    def handle(
        self, *, files: list[Path], preview: bool, column: list[tuple[Field, str]], **options: Any
    ) -> None:
        batch = services.open_batch(
            sender=None,
            name=", ".join(path.absolute().name for path in files[:3]),
            unit=unit_named(options["unit"]),
            sealed=options["sealed"],
            check_columns=bool(column),
            dry_run=preview,
        )
        console = Console(batch, self.stdout)
        for path in files:
            self._add(batch, path)
        services.start(batch=batch, in_background=False)
        console.work()
        if batch.stage == Stage.MAPPING:
            chosen = {item.pk: found.columns | dict(column) for item, found in previews(batch)}
            if preview:
                self._show(batch, chosen)
                return
            services.confirm_columns(batch=batch, columns=chosen, in_background=False)
            console.work()
        if options["wait"]:
            console.wait()
        progress = console.report()
        if progress.rejected == progress.total > 0:
            raise CommandError(_("Nothing was imported."))

    def _add(self, batch: Batch, path: Path) -> None:
        try:
            if path.is_dir():
                with open_archive(path) as folder:
                    for entry in folder:
                        services.add_entry(batch=batch, entry=entry)
            else:
                with path.open("rb") as file:
                    services.add_file(batch=batch, file=file, name=path.name)
        except ArchiveError as error:
            services.reject_file(batch, path.name, error.problem)
        except (FileNotFoundError, PermissionError):
            services.reject_file(batch, path.name, Problem.INACCESSIBLE)

    def _show(self, batch: Batch, chosen: dict[int, dict[Field, str]]) -> None:
        for item, found in previews(batch):
            self.stdout.write(item.name)
            fields = {heading: field for field, heading in chosen[item.pk].items()}
            for heading in found.headings:
                sample = " ".join(found.rows[0].cells.get(heading, "").split())[:50] if found.rows else ""
                self.stdout.write(f"  {heading:24} {fields.get(heading, '-'):14} {sample}")
        for rejection in batch.rejections.all():
            self.stdout.write(f"{rejection.source}: {rejection.message}")
        self.stdout.write(_("Petition files: %d") % batch.items.filter(kind=Item.Kind.DOCUMENT).count())
        services.withdraw(user=None, batch=batch, in_background=False)
        Console(batch, self.stdout).work()
        batch.delete()
