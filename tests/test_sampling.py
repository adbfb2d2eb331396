import random
from itertools import combinations

import numpy as np
import pytest
from commands import (
    CASES,
    TEST_DATA,
    labelled,
    random_bases,
    random_window,
    read_records,
    refusal,
    rows,
    run,
    table,
)
from hypothesis import given
from hypothesis import strategies as st

from m5c_tools.formats.alphabet import encode
from m5c_tools.windows.contexts import Contexts
from m5c_tools.windows.similarity import similar_pairs

EXAMPLE = ("fasta-to-windows", TEST_DATA / "transcripts.fa", "--sites", TEST_DATA / "sites.bed")
PRECUT = ("--positive", TEST_DATA / "positive.fa", "--negative", TEST_DATA / "negative.fa")


def split(tmp_path, *command):
    kept = table(*command, "--holdout=0.25", "--holdout-output", tmp_path / "held.tsv")
    return kept, rows((tmp_path / "held.tsv").read_text())


def test_negatives_follow_the_ratio_and_the_seed():
    found = table(*EXAMPLE)
    assert (len(labelled(found, 1)), len(set(labelled(found, 0)))) == (180, 5400)
    assert len(found[0]["window"]) == 201
    assert table(*EXAMPLE) == found != table(*EXAMPLE, "--seed=1")


def test_holdout_takes_whole_transcripts_with_all_their_cs(tmp_path):
    kept, held = split(tmp_path, *EXAMPLE)
    names = {row["seq_id"] for row in held}
    assert names.isdisjoint(row["seq_id"] for row in kept)
    assert (len(labelled(held, 1)), len(labelled(kept, 0))) == (45, 30 * 135)
    records = read_records(TEST_DATA / "transcripts.fa")
    assert len(held) == sum(records[name].count("C") for name in names)


@pytest.fixture
def isoforms(write):
    """Twelve genes. Isoform b holds two sites; isoform a ends before the second."""
    rng = random.Random(0)
    fasta, bed = "", ""
    for gene in range(12):
        bases = random_window(rng, 50) + random_window(rng, 50)
        fasta += f">a{gene} gene=g{gene}\n{bases[:120]}\n>b{gene} gene=g{gene}\n{bases}\n"
        bed += f"b{gene}\t50\t51\nb{gene}\t151\t152\n"
    return "fasta-to-windows", write(fasta, "i.fa"), "--sites", write(bed, "i.bed")


def test_isoforms_stay_on_one_side_and_never_negate_a_site(isoforms, tmp_path):
    kept, held = split(tmp_path, *isoforms, "--negative-ratio=all")
    assert {row["gene"] for row in kept}.isdisjoint(row["gene"] for row in held)
    assert 51 not in {position for _, position in labelled(kept + held, 0)}
    assert any(row["seq_id"].startswith("a") for row in kept)


def test_one_per_gene_keeps_the_transcript_with_most_sites(isoforms):
    found = table(*isoforms, "--one-per-gene")
    assert {row["seq_id"] for row in found} == {f"b{gene}" for gene in range(12)}
    arguments = CASES / "clean.fa", "--sites", CASES / "sites_bed3.bed", "--one-per-gene"
    assert "needs genes" in refusal("fasta-to-windows", *arguments)


def test_precut_windows_keep_their_width_unless_told():
    found = table("fasta-to-windows", *PRECUT)
    assert (len(labelled(found, 1)), len(labelled(found, 0))) == (180, 180)
    assert {(row["position"], len(row["window"])) for row in found} == {("21", 41)}
    [padded, *_] = table("fasta-to-windows", *PRECUT, "--flank=22")
    assert padded["window"] == "NN" + found[0]["window"] + "NN"


def test_precut_sites_take_negatives_from_transcripts():
    found = table(
        "fasta-to-windows", TEST_DATA / "transcripts.fa", *PRECUT[:2], "--negative-ratio=all"
    )
    sites = {row["window"] for row in found if row["label"] == "1"}
    assert len(found) == 6825
    assert sites.isdisjoint(row["window"] for row in found if row["label"] == "0")


def test_windows_that_share_an_id_are_split_but_copies_are_not(write, tmp_path):
    rng = random.Random(0)
    files = [
        write("".join(f">+sample\n{random_window(rng)}\n" * 2 for _ in range(40)), name)
        for name in ("pos", "neg")
    ]
    kept, held = split(tmp_path, "fasta-to-windows", "--positive", files[0], "--negative", files[1])
    assert (len(labelled(held, 1)), len(labelled(held, 0))) == (20, 20)
    assert {row["window"] for row in kept}.isdisjoint(row["window"] for row in held)


def test_max_identity_removes_copies_mutants_and_shifts(write):
    first = "ACGUUGCAAGUCCAUGGAUACCUAGGCAUUCGAGACUGUAC"
    mutant, shifted = "GGAC" + first[4:], first[1:] + "A"
    other = random_window(random.Random(0))
    path = write("".join(f">w\n{window}\n" for window in (first, first, mutant, shifted, other)))
    command = "fasta-to-windows", "--positive", path, "--max-identity"
    assert [row["window"] for row in table(*command, 0.8)] == [first, other]
    assert [row["window"] for row in table(*command, 0.95)] == [first, mutant, other]


def identity(one, other):
    def matches(left, right):
        return sum(a == b != "N" for a, b in zip(left, right, strict=False))

    return max(max(matches(one[s:], other), matches(one, other[s:])) for s in range(9)) / len(one)


@given(st.integers(), st.sampled_from([0.8, 0.9]), st.sampled_from([21, 41]))
def test_similar_pairs_equal_a_comparison_of_all_pairs(seed, limit, width):
    rng = random.Random(seed)
    parent = random_bases(rng, width + 6)
    windows = {
        "".join(rng.choice("ACGUN") if rng.random() < 0.08 else base for base in parent[s:][:width])
        for s in rng.choices(range(7), k=10)
    }
    windows = sorted(windows)
    codes = np.frombuffer(encode("".join(windows).encode()), np.uint8).reshape(-1, width)
    found = set(zip(*similar_pairs(Contexts.of_windows(codes), limit), strict=True))
    pairs = combinations(range(len(windows)), 2)
    assert found == {(a, b) for a, b in pairs if identity(windows[a], windows[b]) >= limit}


@pytest.mark.parametrize(
    ("content", "message"),
    [(">a\nACG\n>b\nAACGG\n", "line 3: 'b' has 5 nt"), (">a\nAGG\n", "no C at its centre")],
)
def test_bad_precut_windows(content, message, write):
    assert message in refusal("fasta-to-windows", "--positive", write(content))


def test_options_that_would_do_nothing_are_refused():
    assert "needs --holdout-output" in refusal(*EXAMPLE, "--holdout=0.2")
    assert "needs --sites" in refusal(*EXAMPLE[:2], "--negative-ratio=3")
    assert "whole number" in refusal(*EXAMPLE, "--negative-ratio=0")
    assert run(*EXAMPLE, "--negative-ratio=ALL", "--flank=1").stdout.count("\n") == 6826
