import json

import pytest
from django.core.management import call_command

from tests.classifier.encoder import tiny
from tests.classifier.encoder.conftest import bert  # noqa: F401
from tests.webapp.conftest import _database, admin, clerk, person, reader, ready, starter_table, work  # noqa: F401
from webapp.batches.loading import work_on_next
from webapp.training.models import Model


@pytest.fixture
def history(tmp_path):
    call_command("import", str(tiny.write_history(tmp_path)))
    assert not work_on_next()


@pytest.fixture
def train(bert, history):  # noqa: F811
    def train(*arguments, **options):
        settings = [
            f"--set={name}={json.dumps(value)}"
            for name, value in (tiny.QUICK | {"epochs": 1} | options).items()
        ]
        call_command("train", "--encoder", bert, *settings, *arguments)
        return Model.objects.last()

    return train
