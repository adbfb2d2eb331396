import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    """The public data sets, which are not part of the repository."""
    folder = os.environ.get("M5C_TEST_DATA")
    if not folder:
        pytest.skip("M5C_TEST_DATA is not set")
    return Path(folder)
