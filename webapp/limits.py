"""How much a request may carry."""

from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from classifier.encoder.limits import MAX_MODEL_BYTES
from classifier.reading.limits import MAX_FILE_BYTES
from webapp.errors import TooLarge

MAX_FORM_BYTES = 2 * 2**20
MAX_TABLE_BYTES = 100 * 2**20
MAX_BULK_BYTES = 20 * 2**30

_BY_VIEW = {
    "accounts:first-run": MAX_TABLE_BYTES,
    "subjects:import": MAX_TABLE_BYTES,
    "training:import": MAX_MODEL_BYTES,
    "petitions:upload": MAX_FILE_BYTES,
    "api:petition-list": MAX_FILE_BYTES,
    "batches:add-files": MAX_BULK_BYTES,
    "api:subject-import": MAX_TABLE_BYTES,
    "api:model-import": MAX_MODEL_BYTES,
    "api:batch-list": MAX_BULK_BYTES,
    "api:batch-files": MAX_BULK_BYTES,
}


def body_limit(view_name: str) -> int:
    return _BY_VIEW.get(view_name, MAX_FORM_BYTES)


def too_large(limit: int) -> TooLarge:
    return TooLarge(_("The file is larger than the limit of %(limit)s.") % {"limit": filesizeformat(limit)})
