import gzip
from collections import Counter

import numpy as np
import pytest
from commands import CASES, places, refusal, rows, run, table
from hypothesis import given
from hypothesis import strategies as st

from m5c_tools import InputError
from m5c_tools.formats import files
from m5c_tools.formats.alphabet import decode, encode
from m5c_tools.formats.fasta import Record, read_fasta
from m5c_tools.windows.batches import batches

COMMANDS = [("fasta-to-windows", "--flank=20"), ("predict-sites", "--model=human", "--all")]
both_commands = pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])


def full_windows(found):
    return sum("N" not in (row["window"][0], row["window"][-1]) for row in found)


@both_commands
def test_clean_file_gives_the_expected_windows(command):
    found = table(*command, CASES / "clean.fa")
    expected = rows((CASES / "expected/clean_windows.tsv").read_text())
    assert places(found) == places(expected)
    windows = ["NA" if "N" in row["window"] else row["window"] for row in found]
    assert windows == [row["window41"] for row in expected]
    assert found[0]["window"] == "N" * 20 + "CAAUGGGCGGUGUCAAGAGGC"


@both_commands
@pytest.mark.parametrize(
    "name",
    [
        *("bom.fa", "crlf.fa", "lowercase.fa", "softmasked.fa", "rna.fa", "no_c_record.fa"),
        *("wrapped_blank_lines.fa", "no_final_newline.fa", "clean.fa.gz", "empty_record.fa"),
        *("gzip_no_extension.dat", "comment_first.fa", "hash_comment_first.fa"),
    ],
)
def test_same_result_as_the_clean_file(command, name):
    assert run(*command, CASES / name).stdout == run(*command, CASES / "clean.fa").stdout


@both_commands
def test_ambiguous_bases_become_n_in_place(command):
    found = table(*command, CASES / "iupac.fa")
    assert Counter(row["seq_id"] for row in found) == {"tx1": 32, "tx2": 38, "tx3": 20}
    assert sum("N" not in row["window"] for row in found) == 44
    assert set(places(found)) < set(places(table(*command, CASES / "clean.fa")))


@both_commands
@pytest.mark.parametrize(
    ("name", "count", "warning"),
    [
        ("duplicate_ids.fa", 93, "duplicate id, such as 'tx1'"),
        ("empty_record.fa", 93, "2 empty record(s), first 'empty'"),
        ("short_record.fa", 97, ""),
    ],
)
def test_odd_records(command, name, count, warning):
    result = run(*command, CASES / name, "--quiet")
    assert (len(rows(result.stdout)), full_windows(rows(result.stdout))) == (count, 68)
    assert warning in result.stderr if warning else result.stderr == ""


@both_commands
def test_ids_with_pipes_stay_whole(command):
    found = table(*command, CASES / "pipe_ids.fa")
    assert {row["seq_id"] for row in found} == {"tx1|g1|0|180|", "tx2|g2|1|150|", "gi|3|ref|tx3|"}
    assert len(found) == 93
    assert "label" not in found[0]


@both_commands
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("empty.fa", "empty.fa: no sequences"),
        ("no_header.fa", "no_header.fa, line 1: expected a FASTA header"),
        ("protein.fa", "line 2: 'Q' is not a nucleotide. This looks like protein"),
        ("reads.fastq", "line 1: this looks like FASTQ"),
    ],
)
def test_refused_files(command, name, message):
    assert message in refusal(*command, CASES / name)


@both_commands
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b">a\n" + b"ACGU" * 500, mtime=0)[:-12], "cut short"),
        (gzip.compress(b">a\nACGU", mtime=0)[:10] + b"\xff" * 30, "damaged"),
        (">a\nACGU\n".encode("utf-16"), "not UTF-8"),
        (">a\nACGU\n\nAC-GU\n", "line 4: '-' is not a nucleotide"),
        (">a\nACGU>b\nAC\n", "line 2: '>'"),
        (">a\nACGU\nAC\n>\nAC\n", "line 4: this header has no id"),
    ],
)
def test_damaged_files(command, content, message, write):
    assert message in refusal(*command, write(content))


def test_plain_text_under_a_gzip_name(write):
    assert places(table("fasta-to-windows", write(">a\rAC\r", "a.fa.gz"))) == [("a", 2)]


def test_a_chromosome_is_called_out(write):
    result = run("fasta-to-windows", write(">chr1\nC" + "A" * 600_000))
    assert "A chromosome is not RNA" in result.stderr


def read(path):
    with files.open_input(path) as source:
        return list(read_fasta(source))


@given(
    st.lists(st.text("ACGTUNacgtn", min_size=1, max_size=60), min_size=1, max_size=5),
    st.integers(1, 30),
    st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
    st.integers(1, 50),
)
def test_any_layout_and_block_size(tmp_path_factory, sequences, wrap, end, block_size):
    lines = []
    for number, bases in enumerate(sequences):
        lines += [f">s{number} A>G", *(bases[i : i + wrap] for i in range(0, len(bases), wrap))]
    path = tmp_path_factory.getbasetemp() / "layout.fa"
    path.write_bytes(end.join(lines).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK_SIZE", block_size)
        records = read(path)
    letters = [decode(np.frombuffer(record.codes, np.uint8)).decode() for record in records]
    assert letters == [bases.upper().replace("T", "U") for bases in sequences]
    text = path.read_text().split("\n")
    assert [text[record.line - 1].split()[0] for record in records] == [f">{r.id}" for r in records]


@given(st.binary(max_size=40) | st.text(">AC\n\r ;#@é", max_size=30).map(str.encode))
def test_any_bytes_are_read_or_refused(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any.fa"
    path.write_bytes(content)
    try:
        records = read(path)
    except InputError:
        return
    assert all(record.id and max(record.codes) <= 4 for record in records)


@given(st.lists(st.text("ACGN", min_size=1, max_size=50), max_size=6), st.integers(1, 60))
def test_batches_give_every_window_once(sequences, size):
    records = [Record(str(n), encode(bases.encode())) for n, bases in enumerate(sequences)]
    found = []
    for batch in batches(records, 7, size):
        cytosines = batch.cytosines()
        numbers, positions = batch.locate(cytosines.centres)
        for number, position, window in zip(numbers, positions, cytosines.windows(7), strict=True):
            found.append((int(batch.ids[number]), position, decode(window).decode()))
    assert found == [
        (number, position, ("N" * 7 + bases + "N" * 7)[position : position + 15])
        for number, bases in enumerate(sequences)
        for position in range(len(bases))
        if bases[position] == "C"
    ]
