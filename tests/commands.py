"""Running the executables in tests."""

import csv
import importlib
import io
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

ROOT = Path(__file__).parents[1]
TEST_DATA = ROOT / "test-data"
CASES = TEST_DATA / "cases"
BIN = Path(sys.executable).parent


def attempt(name, *arguments):
    """Runs in this process, which is quick. A traceback fails the test."""
    command = importlib.import_module("m5c_tools.cli." + name.replace("-", "_")).main
    return CliRunner().invoke(command, [str(a) for a in arguments], catch_exceptions=False)


def run(name, *arguments):
    result = attempt(name, *arguments)
    assert result.exit_code == 0, result.stderr
    return result


def refusal(name, *arguments):
    """The message of a run that must fail without output."""
    result = attempt(name, *arguments)
    assert result.exit_code != 0
    assert result.stdout_bytes == b""
    return result.stderr


def shell(script, folder):
    """Real processes and pipes."""
    script = f'set -eo pipefail; export PATH="{BIN}:$PATH"\n{script}'
    return subprocess.run(["bash", "-c", script], cwd=folder, capture_output=True, text=True)


def rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def table(name, *arguments):
    return rows(run(name, *arguments).stdout)


def places(found):
    return [(row["seq_id"], int(row["position"])) for row in found]


def labelled(found, label):
    return places(row for row in found if row["label"] == str(label))


def random_bases(random, count):
    return "".join(random.choices("ACGU", k=count))


def random_window(random, flank=20):
    return random_bases(random, flank) + "C" + random_bases(random, flank)


def read_records(path):
    chunks = (chunk.split("\n", 1) for chunk in path.read_text().split(">")[1:])
    return {header.split()[0]: bases.replace("\n", "") for header, bases in chunks}


def reverse_complement(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))
