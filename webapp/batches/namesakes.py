"""A name such as Roubo fits both an adult's crime and a child's offence, and only the second is sealed."""

from dataclasses import asdict

from classifier.ranking.results import Query
from webapp.accounts.models import Court
from webapp.petitions.models import Petition
from webapp.petitions.sealing import clearly_public
from webapp.subjects.table import Table
from webapp.training.serving import branch_or_courts, current_engine

RANKED = 30


def place_among_namesakes(petition: Petition, text: str, namesakes: tuple[str, ...], table: Table) -> None:
    """Gives it a first suggestion, for `sealing` to go by, if the text clearly is on no sealed subject."""
    if len(set(map(table.subjects.is_sealed, namesakes))) < 2:
        return
    served = current_engine()
    (ranking,) = served.engine.rank([Query(text, branch_or_courts(petition.branch, Court.current()))], RANKED)
    known = [found for found in ranking.suggestions if found.code in table.subjects]
    if known and clearly_public([asdict(found) for found in known], table.subjects):
        petition.suggested = known[0].code
