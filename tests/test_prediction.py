import csv
import io
import random

import pandas as pd
import pytest
from commands import CASES, TEST_DATA, places, random_bases, read_records, refusal, run, table

import m5c_tools

TRANSCRIPTS = TEST_DATA / "transcripts.fa"
SCAN = ("predict-sites", "--model=mouse")
LIMITS = {"high": 0.01, "medium": 0.05, "low": 0.1, "none": 1}


def test_calls_are_the_rows_of_all_within_the_limit():
    everything = table(*SCAN, TRANSCRIPTS, "--all")
    assert list(everything[0]) == ["seq_id", "position", "window", "score", "fpr", "stringency"]
    for row in everything:
        assert row["stringency"] == next(n for n, top in LIMITS.items() if float(row["fpr"]) <= top)
    options = {
        "--quiet": 0.01,
        "--stringency=medium": 0.05,
        "--stringency=LOW": 0.1,
        "--max-fpr=0.3": 0.3,
    }
    for option, limit in options.items():
        calls = table(*SCAN, TRANSCRIPTS, option)
        assert calls == [row for row in everything if float(row["fpr"]) <= limit] != []
    ranked = sorted((-float(row["score"]), float(row["fpr"])) for row in everything)
    assert [fpr for _, fpr in ranked] == sorted(fpr for _, fpr in ranked)


def test_tracks_count_from_zero():
    calls = table(*SCAN, TRANSCRIPTS)
    expected = [
        f"{r['seq_id']}\t{int(r['position']) - 1}\t{r['position']}\t{r['score']}" for r in calls
    ]
    assert run(*SCAN, TRANSCRIPTS, "--format=bedgraph").stdout.splitlines() == expected
    bed = [line.split("\t") for line in run(*SCAN, TRANSCRIPTS, "--format=bed").stdout.splitlines()]
    assert [(cells[0], int(cells[2])) for cells in bed] == places(calls)
    assert {(cells[3], cells[5]) for cells in bed} == {("m5C_high", "+")}


@pytest.mark.parametrize("model", ["human", "arabidopsis"])
def test_a_table_scores_like_its_fasta(model, write):
    windows = run("fasta-to-windows", CASES / "short_record.fa", "--flank=200").stdout
    command = "predict-sites", "--model", model, "--all"
    expected = run(*command, CASES / "short_record.fa").stdout
    assert run(*command, write(windows)).stdout == expected
    saved = "Windows;;\r\n" + windows.replace("\t", ";").replace("\n", "\r\n;;\r\n").lower()
    assert run(*command, write(saved)).stdout == expected.replace("noC", "noc")


def test_threads_and_neighbours_change_nothing(write):
    rng = random.Random(0)
    records = [f">r{n}\n{random_bases(rng, rng.randrange(20, 30_000))}\n" for n in range(200)]
    path = write("".join(records))
    whole = run(*SCAN, path).stdout
    assert run(*SCAN, path, "--threads=3").stdout == whole
    assert whole.endswith(run(*SCAN, write("".join(records[-7:]))).stdout.split("\n", 1)[1])


def test_only_human_calls_name_a_writer():
    found = table("predict-sites", "--model=human", TRANSCRIPTS, "--all")
    assert all((row["writer"] == "NA") == (row["stringency"] == "none") for row in found)
    by_place = dict(zip(places(found), found, strict=True))
    for tissue, writer in ("liver", "NSUN2"), ("brain", "NSUN6"):
        sites = [
            line.split() for line in (TEST_DATA / f"sites_{tissue}.bed").read_text().splitlines()
        ]
        named = [by_place[cells[0], int(cells[2])]["writer"] for cells in sites]
        assert named.count(writer) > 0.9 * len(sites)


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "+cmd|x", "-2+3", '"open', 'a"b"', "a,b;c"])
def test_ids_neither_break_a_table_nor_become_formulas(name, write):
    windows = run("fasta-to-windows", write(f">{name}\nAACAA\n>b\nACA\n")).stdout
    for text in windows, run(*SCAN, "--all", write(windows)).stdout:
        cells = [row[0] for row in csv.reader(io.StringIO(text), delimiter="\t")]
        assert cells == ["seq_id", "'" + name if name[0] in "=@+-" else name, "b"]
    assert m5c_tools.scan("mouse", write(windows), max_fpr=1)["seq_id"].tolist() == [name, "b"]


def test_conflicting_options_are_refused():
    assert "only one of --max-fpr and --all" in refusal(
        *SCAN, TRANSCRIPTS, "--all", "--max-fpr=0.1"
    )
    assert "--max-fpr" in refusal(*SCAN, TRANSCRIPTS, "--max-fpr=nan")
    assert "Give --model" in refusal("predict-sites", TRANSCRIPTS)


def test_api_gives_the_command_s_table():
    expected = pd.read_csv(
        io.StringIO(run("predict-sites", "--model=human", TRANSCRIPTS).stdout), sep="\t"
    )
    model = m5c_tools.load_model("human")
    for sequences in TRANSCRIPTS, read_records(TRANSCRIPTS):
        pd.testing.assert_frame_equal(pd.DataFrame(m5c_tools.scan(model, sequences)), expected)
    found = m5c_tools.scan(
        model, CASES / "clean.fa", max_fpr=1, annotation=CASES / "annotation.gtf"
    )
    assert pd.DataFrame(found)["genome_position"].isna().sum() == 20
    assert pd.DataFrame(m5c_tools.scan(model, {"a": "AAA"})).columns.tolist() == [*expected.columns]


@pytest.mark.parametrize(
    ("sequences", "options", "message"),
    [
        ("ACGUACGU", {}, "no file"),
        ({"p": "MKLE"}, {}, "protein"),
        ({"a": "C"}, {"stringency": "best"}, "high, medium, low"),
        ({"a": "C"}, {"max_fpr": 5}, "fraction"),
    ],
)
def test_api_errors(sequences, options, message):
    with pytest.raises(m5c_tools.InputError, match=message):
        m5c_tools.scan("mouse", sequences, **options)
