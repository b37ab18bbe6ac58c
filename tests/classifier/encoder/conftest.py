import pytest

from tests.classifier.encoder import tiny


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    return tiny.build(tmp_path_factory.mktemp("bert"))
