from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from classifier.ranking.results import Query, Ranking
from classifier.taxonomy.tree import Branch
from webapp.accounts.models import Court
from webapp.commands import TriagemCommand
from webapp.errors import Refused
from webapp.filters import percent
from webapp.petitions.loose_files import Read, read_all
from webapp.petitions.rankings import ranking_json
from webapp.subjects.labels import Label
from webapp.training.serving import Served, branch_or_courts, current_engine, rank_with_encoders

AT_ONCE = 64


class Command(TriagemCommand):
    help = "Rank the subjects of petitions, from files or the rows of a table. Nothing is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--json", action="store_true", help="a JSON line for each document")
        parser.add_argument("--top", type=int, default=5, metavar="N", help="how many subjects (default: 5)")
        parser.add_argument("--root", metavar="CODE", help="rank only the subjects under this one")
        parser.add_argument(
            "--branch", choices=list(map(str, Branch)), help="default: the case number's, or the court's"
        )

    def handle(self, *, files: list[Path], json: bool, top: int, root: str | None, **options: Any) -> None:
        served, court = current_engine(), Court.current()
        if top < 1:
            raise Refused(_("--top must be at least 1."))
        if root is not None:
            served.table.require(root)

        reads = read_all(files)
        while chunk := list(islice(reads, AT_ONCE)):
            queries = [
                Query(read.document.text, branch_or_courts(options["branch"], court, read.number), root)
                for read in chunk
                if read.document
            ]
            answers = rank_with_encoders(served, queries, top)
            self._print(chunk, (answer.ranking for answer in answers), served, json)

    def _print(self, reads: list[Read], rankings: Iterator[Ranking], served: Served, json: bool) -> None:
        for read in reads:
            ranking = next(rankings) if read.document else None
            if json:
                outcome = ranking_json(asdict(ranking), served.table) if ranking else {"error": read.error}
                self.write_json({"id": read.id, **outcome})
                continue
            self.stdout.write(f"{read.id}: {read.error}")
            for suggestion in ranking.suggestions if ranking else []:
                label = Label(served.table, suggestion.code)
                path = " › ".join([*label.path, label.name])
                self.stdout.write(f"  {percent(suggestion.confidence):>4}  {label.code:>5}  {path}")
