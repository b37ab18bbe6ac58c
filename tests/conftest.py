import pytest
from hypothesis import settings

from tests.reference import SHARED

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("shared_data") and not (SHARED / "tpu").is_dir():
        pytest.skip("the reference data is not here")
