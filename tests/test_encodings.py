import random

import numpy as np
import pytest
from commands import TEST_DATA, random_window, read_records, refusal, rows, run, table
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from m5c_tools import InputError, WindowEncoder
from m5c_tools.encodings.registry import ENCODINGS

REFERENCE = TEST_DATA / "reference"
WINDOWS = read_records(REFERENCE / "windows.fa")
LABELS = [row["label"] for row in rows((REFERENCE / "labels.tsv").read_text())]
SPECS = {
    **{f"kmer{k}": f"kmer:k={k}" for k in (1, 2, 3)},
    **{f"ps{letter}p": f"psp:k={k}" for k, letter in enumerate("ndt", 1)},
    **{
        f"{kind.lower()}_kgap{gap}": f"kgap:kind={kind},gap={gap}"
        for kind in ("monoMono", "monoDi", "diMono")
        for gap in (1, 2, 3)
    },
    **{name: name for name in ("ncp", "eiip", "pseeiip", "psednc")},
    "enac5": "enac:window=5",
    "binary": "onehot",
    "anf": "nd",
    "cksnap_gap0to5": "cksnap:gap=5",
    "pseknc3": "pseknc:k=3",
    "pc_psednc_general_raw": "pc-psednc:lambda=3,w=0.2",
    "pc_psednc_general_zscore": "pc-psednc:scale=zscore",
    "pc_psednc_general_zscore_rounded": "pc-psednc:scale=rounded",
}


def as_table(labels=LABELS):
    lines = (f"{n}\t21\t{w}\t{y}\n" for (n, w), y in zip(WINDOWS.items(), labels, strict=True))
    return "seq_id\tposition\twindow\tlabel\n" + "".join(lines)


def features(found):
    return np.array([[float(value) for key, value in row.items() if "/" in key] for row in found])


def encode(spec, window):
    return WindowEncoder(spec).fit_transform([window])[0]


@pytest.mark.parametrize("name", SPECS)
def test_values_match_the_reference_programs(name, write):
    path = write(as_table())
    found = features(table("encode-features", path, "-e", SPECS[name], "--fit-on", path))
    expected = [list(row.values())[1:] for row in rows((REFERENCE / f"{name}.tsv").read_text())]
    rounded = name.endswith(("raw", "rounded"))
    np.testing.assert_allclose(found, np.array(expected, float), 0, 1e-8 if rounded else 1e-12)
    assert (WindowEncoder(SPECS[name]).fit_transform(list(WINDOWS.values()), LABELS) == found).all()


def test_natural_vector_by_its_definition():
    # A stands at 1 and 4, C at 3, G at 2, and U nowhere.
    assert encode("nv", "AGCAN").tolist() == [2, 2.5, 4.5 / (2 * 5), 1, 3, 0, 1, 2, 0, 0, 0, 0]


def test_gap_frequencies_equal_spaced_pairs():
    gapped = encode("kgap:gap=5,values=frequencies", WINDOWS["w01"])
    assert (gapped == encode("cksnap", WINDOWS["w01"])[16:]).all()


@pytest.mark.parametrize("spec", ["kmer", "pseeiip", "kgap", "cksnap", "pc-psednc", "pseknc"])
def test_padding_leaves_compositions_unchanged(spec):
    padded = encode(spec, "NNN" + WINDOWS["w01"] + "NNN")
    np.testing.assert_allclose(padded, encode(spec, WINDOWS["w01"]))


@pytest.mark.parametrize("spec", ["onehot", "ncp", "eiip", "nd", "enac"])
def test_n_gives_zeros_at_its_position(spec):
    assert not encode(spec, "NNNNN").any()


@given(st.sampled_from(list(ENCODINGS)), st.integers(3, 40), st.randoms(use_true_random=False))
def test_any_odd_width_gives_finite_named_features(name, flank, rng):
    windows = ["".join(rng.choices("ACGUN", k=2 * flank + 1)) for _ in range(2)]
    encoder = WindowEncoder(name).fit(windows, [0, 1])
    values = encoder.transform(windows)
    assert values.shape == (2, len(set(encoder.get_feature_names_out())))
    assert np.isfinite(values).all()


def test_propensity_in_a_pipeline_does_not_leak():
    rng = random.Random(0)
    windows = [random_window(rng) for _ in range(600)]
    pipeline = make_pipeline(WindowEncoder(["psp:k=3"]), LogisticRegression())
    assert 0.4 < cross_val_score(pipeline, windows, [0, 1] * 300, scoring="roc_auc").mean() < 0.6


def test_cross_fitted_propensity_ignores_the_row_s_own_label(write):
    flipped = [1 - int(LABELS[0]), *LABELS[1:]]
    one, other = (
        features(table("encode-features", write(as_table(labels)), "-e", "psp"))
        for labels in (LABELS, flipped)
    )
    assert (one[0] == other[0]).all()
    assert (one[1:] != other[1:]).any()


def test_transformer_reads_windows_as_people_type_them():
    typed, clean = ["ga ctt\n", "aacgg"], ["GACUU", "AACGG"]
    assert (WindowEncoder().fit_transform(typed) == WindowEncoder().fit_transform(clean)).all()


@pytest.mark.parametrize(
    ("windows", "message"),
    [
        (["ACG", "A|G"], r"window 1: '\|' is not a nucleotide"),
        (["ACG", "A", "GGCGG"], r"have \[1, 3, 5\]"),
        (["ACGU"], "one odd length"),
        ([], "one odd length"),
    ],
)
def test_transformer_refuses_bad_windows(windows, message):
    with pytest.raises(InputError, match=message):
        WindowEncoder().fit(windows)


def test_preset_crops_and_passes_columns_through(example_table):
    assert (
        features(table("encode-features", example_table, "--preset=irna-m5c-svm")).shape[1] == 287
    )
    [first, *_] = table("encode-features", example_table, "--preset=rnam5cfinder")
    assert list(first)[:6] == ["seq_id", "position", "window", "label", "tissue", "onehot/p1_A"]
    assert (len(first["window"]), len(first)) == (21, 5 + 84)


def test_every_listed_default_is_a_valid_spec(write):
    listed = table("encode-features", "--list")
    assert [row["encoding"] for row in listed] == list(ENCODINGS)
    run("encode-features", write(as_table()), *(f"--encoding={row['default']}" for row in listed))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-e kmers", "Choose from: onehot, ncp"),
        ("-e kmer:n=3", "Choose from: k."),
        ("-e kmer:k=30", "k must be 1 to 6"),
        ("-e kgap:kind=x", "monoMono or monoDi or diMono"),
        ("-e enac:window=9 --flank=2", "at least 9 nt"),
        ("-e onehot --flank=100000", "1<=x<=500"),
        (" ".join(f"-e pseknc:k=6,lambda={n}" for n in range(1, 7)), "limit of 20,000 features"),
    ],
)
def test_bad_encodings_are_refused(options, message, example_table):
    assert message in refusal("encode-features", example_table, *options.split())
