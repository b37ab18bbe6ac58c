"""Prints digests of an installation's rows and files, with none of the backup's own code."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import django


def digest(rows: Iterable[Any]) -> str:
    """The same in any order, as the two databases sort text differently."""
    lines = (json.dumps(row, sort_keys=True, default=str).encode() for row in rows)
    return f"{sum(int.from_bytes(hashlib.sha256(line).digest()[:8]) for line in lines):x}"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def state() -> dict[str, Any]:
    from django.apps import apps

    from webapp.audit.models import Event
    from webapp.petitions.models import Petition
    from webapp.petitions.originals import path_of
    from webapp.training.models import Model

    tables = {model._meta.db_table: model._base_manager.all() for model in apps.get_models(True)}
    tables["audit_event"] = Event.objects.exclude(action__in=["backed_up", "restored"])
    uploads = Petition.objects.filter(has_original=True)
    return {
        "rows": {name: digest(rows.values_list().iterator()) for name, rows in tables.items()},
        "models": {
            model.pk: digest(sha256(path) for path in model.path.rglob("*") if path.is_file())
            for model in Model.objects.filter(discarded=False)
        },
        "active": Model.objects.get(active=True).pk,
        "uploads": {one.pk: [one.digest, sha256(path_of(one.digest)), one.state] for one in uploads},
        "trail": {
            action: list(
                Event.objects.filter(action=action).order_by("pk").values_list("petition", flat=True)
            )
            for action in ("uploaded", "decided", "deleted")
        },
    }


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()
    print(json.dumps(state()))
