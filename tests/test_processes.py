"""What only shows in real processes: pipes, signals, terminals and imports."""

import configparser
import gzip
import os
import pty
import re
import signal
import subprocess
import sys
import termios

import pytest
from commands import BIN, CASES, ROOT, TEST_DATA, refusal, rows, run, shell

from m5c_tools import __version__

_SETUP = configparser.ConfigParser()
_SETUP.read(ROOT / "setup.cfg")
EXECUTABLES = re.findall(r"(\S+) =", _SETUP["options.entry_points"]["console_scripts"])
_EXAMPLE = (TEST_DATA / "transcripts.fa").read_bytes()
LONG_FASTA = b"".join(_EXAMPLE.replace(b">", b">%d_" % copy) for copy in range(100))


@pytest.mark.parametrize("name", EXECUTABLES)
def test_version_and_help(name, tmp_path):
    assert shell(f"{name} --version", tmp_path).stdout == f"{name} {__version__}\n"
    assert "Example:" in run(name, "-h").stdout


def test_all_five_work_through_pipes(tmp_path):
    result = shell(
        f"""
        gzip -c {TEST_DATA}/transcripts.fa | fasta-to-windows -q --sites {TEST_DATA}/sites.bed |
          encode-features -q -e onehot --flank 5 | train-model -q --classifier nb > model
        fasta-to-windows -q {CASES}/clean.fa | predict-sites -q --model model --all -o sites.gz
        fasta-to-windows -q {CASES}/clean.fa --sites <(cat {CASES}/sites_bed3.bed) |
          evaluate-model -q --model model
        """,
        tmp_path,
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert rows(result.stdout)[0]["n_pos"] == "8"
    assert gzip.decompress((tmp_path / "sites.gz").read_bytes()).count(b"\n") == 94


@pytest.mark.parametrize(
    "command", ["fasta-to-windows", "predict-sites --model fly --all --threads 2"]
)
def test_head_ends_quietly(command, write, tmp_path):
    result = shell(f"{command} {write(LONG_FASTA)} | head -n 1", tmp_path)
    assert (result.returncode, result.stderr, result.stdout[:6]) == (0, "", "seq_id")


def test_a_late_failure_keeps_the_earlier_output(write, tmp_path):
    fasta, earlier = write(LONG_FASTA + b">bad\nEFG\n"), write("earlier", "out.tsv")
    assert "line 12002" in refusal("predict-sites", "--model=fly", fasta, "-o", earlier)
    assert earlier.read_text() == "earlier"
    assert sorted(os.listdir(tmp_path)) == ["input", "out.tsv"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_file(stop, tmp_path):
    with subprocess.Popen(
        [BIN / "fasta-to-windows", "-o", tmp_path / "out.tsv"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # More than a pipe holds, so the command is at work by the time this returns.
        process.stdin.write(LONG_FASTA[:500_000])
        process.stdin.flush()
        assert os.listdir(tmp_path)
        process.send_signal(stop)
        errors = process.communicate()[1]
    assert process.returncode == 128 + stop
    assert b"Traceback" not in errors
    assert not os.listdir(tmp_path)


def test_inputs_are_never_overwritten(write, forest_model, tmp_path):
    fasta = write(">a\nACA\n")
    assert "named twice" in refusal("fasta-to-windows", fasta, "-o", fasta)
    assert "named twice" in refusal(
        "predict-sites", fasta, "--model", forest_model, "-o", forest_model
    )
    assert "cannot write here" in refusal("fasta-to-windows", fasta, "-o", tmp_path / "no" / "out")


def test_a_terminal_gets_a_progress_bar():
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [BIN / "predict-sites", "--model=fly", CASES / "clean.fa"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"%|" in os.read(screen, 10_000)


def test_a_scan_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", BIN / "predict-sites", "--model=human"]
    imports = subprocess.run([*command, CASES / "clean.fa"], capture_output=True, text=True).stderr
    assert " numpy\n" in imports
    assert not re.search(r" (sklearn|scipy|pandas|matplotlib|joblib)\n", imports)


def test_the_tutorial_runs(tmp_path):
    (tmp_path / "test-data").symlink_to(TEST_DATA)
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    result = shell("".join(blocks), tmp_path)
    assert result.returncode == 0, result.stderr
    assert float(rows((tmp_path / "metrics.tsv").read_text())[0]["auc"]) > 0.9
    assert (tmp_path / "sites.bedgraph").read_text().startswith("chr1\t")
