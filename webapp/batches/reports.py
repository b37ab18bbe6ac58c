"""What a batch's sender is shown before and after its tables load."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from classifier.history.reading import Preview, preview
from classifier.tabular.source import Format
from classifier.tabular.writing import write_table
from webapp.accounts.models import User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.batches.models import Batch, Item, Stage
from webapp.petitions import originals


def previews(batch: Batch) -> list[tuple[Item, Preview]]:
    tables = batch.items.filter(kind=Item.Kind.TABLE, done=False) if batch.stage == Stage.MAPPING else []
    return [(item, preview(originals.path_of(item.digest))) for item in tables]


def rejected_rows(*, user: User | None, batch: Batch) -> Iterator[bytes]:
    """A CSV of the rows as they came, with the reason added, that can be corrected and imported."""
    record(user, Action.EXPORTED, detail=f"rejected #{batch.pk}")
    rows = batch.rejections.values_list("cells", flat=True)
    columns = list(dict.fromkeys(column for cells in rows.iterator(200) for column, _cell in cells))
    table = (
        [*map(dict(rejection.cells).get, columns), rejection.source, rejection.message]
        for rejection in batch.rejections.iterator(200)
    )
    return write_table(Format.CSV, [*columns, _("came from"), _("why it was rejected")], table)
