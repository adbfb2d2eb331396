import os
from pathlib import Path

import pytest
from commands import TEST_DATA, run
from hypothesis import settings

# Before numpy loads, so that tests run on one thread as the executables do.
import m5c_tools.cli  # noqa: F401

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    """The public data sets, which are not part of the repository."""
    folder = os.environ.get("M5C_TEST_DATA")
    if not folder:
        pytest.skip("M5C_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def example_table(tmp_path_factory):
    """The made-up sites with 5 negatives each, at flank 20, from two tissues."""
    path = tmp_path_factory.mktemp("example") / "windows.tsv"
    sites = [f"--sites={TEST_DATA}/sites_{tissue}.bed" for tissue in ("liver", "brain")]
    options = ["--tissue=liver", "--tissue=brain", "--negative-ratio=5", "--flank=20"]
    run("fasta-to-windows", TEST_DATA / "transcripts.fa", *sites, *options, "-o", path)
    return path


@pytest.fixture(scope="session")
def forest_model(example_table):
    path = example_table.with_name("forest.joblib")
    options = ["--preset=rnam5cfinder", "--param=n_estimators=20"]
    run("train-model", example_table, *options, "-o", path)
    return path


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes in a new file."""

    def save(content, name="input"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
