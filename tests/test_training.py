import random

import pytest
from commands import TEST_DATA, random_bases, random_window, refusal, rows, run, table

from m5c_tools import load_model, scan

HEADER = "seq_id\tposition\twindow\tlabel\n"
LOGISTIC = ("--classifier=logistic", "--encoding=onehot")


@pytest.fixture
def train(tmp_path):
    def trained(*arguments):
        run("train-model", *arguments, "-o", tmp_path / "model.joblib")
        return tmp_path / "model.joblib"

    return trained


def cross_validated_auc(path, *options):
    return float(table("evaluate-model", path, "--cv=5", *options)[0]["auc"])


def mutated(rng, window):
    shift = rng.randrange(2) * (window[21] == "C")
    letters = list(window[shift:] + random_bases(rng, shift))
    for position in rng.sample([*range(20), *range(21, 41)], 3):
        letters[position] = rng.choice("ACGU")
    return "".join(letters)


@pytest.fixture(scope="module")
def noise(tmp_path_factory):
    """Families of near-identical windows, each with a label that means nothing."""
    rng = random.Random(0)
    windows = [random_window(rng) for _ in range(400)]
    lines = (f"+s\t21\t{mutated(rng, w)}\t{n % 2}\n" for n, w in list(enumerate(windows)) * 2)
    path = tmp_path_factory.mktemp("noise") / "noise.tsv"
    path.write_text(HEADER + "".join(lines))
    return path


@pytest.mark.parametrize("options", [(), ("--preset=irna-m5c-svm",)], ids=["default", "svm"])
def test_random_labels_cross_validate_to_chance(noise, options):
    assert 0.4 < cross_validated_auc(noise, *options) < 0.6


def test_leaky_propensity_columns_are_never_trusted(noise, train, tmp_path):
    leaky, grid = tmp_path / "leaky.tsv", tmp_path / "grid.tsv"
    run("encode-features", noise, "-e", "psp", "--fit-on", noise, "-o", leaky)
    model = train(leaky, "--classifier=svm", "--search=C=1,10", "--search-output", grid)
    assert 0.4 < cross_validated_auc(leaky, "--model", model) < 0.6
    assert all(0.4 < float(row["auc"]) < 0.6 for row in rows(grid.read_text()))
    assert 0.33 < load_model(model).card["holdout_auc"] < 0.67


def test_folds_keep_a_transcript_together(train, write):
    rng = random.Random(1)
    lines = []
    for number in range(150):
        # Too short a stretch to make the windows near-identical, but enough to memorise.
        tag = random_bases(rng, 10)
        lines += [
            f"t{number}\t{p}\t{tag}{random_window(rng)[10:]}\t{number % 2}\n" for p in range(6)
        ]
    path = write(HEADER + "".join(lines))
    model = train(path, "--classifier=rf", "--encoding=onehot", "--param=n_estimators=30")
    assert cross_validated_auc(path, "--model", model) < 0.65


def test_features_table_gives_the_same_model_as_its_windows(example_table, train, write):
    direct = train(example_table, "--preset=irna-m5c-svm").read_bytes()
    encoded = write(run("encode-features", example_table, "--preset=irna-m5c-svm").stdout)
    assert train(encoded, "--preset=irna-m5c-svm").read_bytes() == direct


def test_column_names_alone_give_the_recipe(example_table, train, write):
    lines = run("encode-features", example_table, "-e", "kmer:k=1", "-e", "nv").stdout.splitlines()
    model = train(write("\n".join(line.rsplit("\t", 10)[0] for line in lines)), "--classifier=nb")
    assert load_model(model).recipe.columns[3:] == ("kmer:k=1/U", "nv/A_count", "nv/A_mean")
    assert (
        len(table("predict-sites", TEST_DATA / "cases/clean.fa", "--model", model, "--all")) == 93
    )
    edited = write("\n".join([lines[0], lines[1] + "1", lines[2].rsplit("\t", 1)[0] + "\t99"]))
    assert "is not what its window gives" in refusal("train-model", edited, "--classifier=nb")


def test_own_columns_are_features_only_right_of_the_encodings(noise, train, write):
    def with_hint(text):
        lines = text.splitlines()
        hints = ["hint", *(line.split("\t")[3] for line in lines[1:])]
        return write("\n".join(map("\t".join, zip(lines, hints, strict=True))))

    passed = run("encode-features", with_hint(noise.read_text()), "-e", "kmer:k=1").stdout
    assert not load_model(train(write(passed), "--classifier=tree")).recipe.own_columns
    added = with_hint(run("encode-features", noise, "-e", "kmer:k=1").stdout)
    model = train(added, "--classifier=tree")
    assert cross_validated_auc(added, "--model", model) == 1
    assert all(
        r["score"] == r["label"] for r in table("predict-sites", added, "--model", model, "--all")
    )
    assert "hint" in refusal("predict-sites", TEST_DATA / "transcripts.fa", "--model", model)


def test_search_reports_the_grid_and_keeps_the_best(example_table, train, tmp_path):
    options = ["--search=flank=1,10", "--search=negative-ratio=1,all", "--search=C=1"]
    model = train(example_table, *LOGISTIC, *options, "--search-output", tmp_path / "grid.tsv")
    grid = rows((tmp_path / "grid.tsv").read_text())
    assert len({row["auc"] for row in grid}) == 4
    [chosen] = [row for row in grid if row["chosen"] == "1"]
    assert chosen == max(grid, key=lambda row: float(row["auc"]))
    assert load_model(model).flank == int(chosen["flank"]) == 10


@pytest.mark.parametrize("options", [(), ("--preset=pea-m5c",)], ids=["default", "forest"])
def test_bytes_depend_on_the_seed_alone(example_table, train, options):
    first = train(example_table, *options).read_bytes()
    assert train(example_table, *options, "--threads=2").read_bytes() == first
    assert train(example_table, *options, "--seed=1").read_bytes() != first


def test_stringencies_hold_on_new_rna_and_on_short_windows(train, write):
    rng = random.Random(2)
    labelled = run(
        "fasta-to-windows", TEST_DATA / "transcripts.fa", "--sites", TEST_DATA / "sites.bed"
    )
    background = write("".join(f">b{n}\n{random_bases(rng, 2000)}\n" for n in range(300)), "b.fa")
    model = train(write(labelled.stdout), "--background", background)
    whole = scan(model, {f"n{n}": random_bases(rng, 2000) for n in range(200)}, max_fpr=1)
    short = scan(model, enumerate(whole["window"][::2]), max_fpr=1)
    for rates in whole["fpr"], short["fpr"][short["position"] == 21]:
        for nominal in 0.01, 0.05, 0.1:
            assert 0.7 < (rates <= nominal).mean() / nominal < 1.4


def test_a_forest_is_not_calibrated_on_rows_that_it_memorised(forest_model):
    found = scan(forest_model, {"new": random_bases(random.Random(3), 20_000)}, max_fpr=1)
    assert 0.03 < (found["fpr"] <= 0.1).mean() < 0.15


def test_writers_are_learnt_from_their_column(example_table, train, write):
    text = example_table.read_text().replace("tissue", "writer")
    model = train(write(text), *LOGISTIC)
    truth = {row["window"]: row["writer"] for row in rows(text) if row["label"] == "1"}
    calls = [
        row
        for row in table("predict-sites", example_table, "--model", model)
        if row["label"] == "1"
    ]
    assert len(calls) > 50
    assert all(row["writer"] == truth[row["window"]] for row in calls)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the input is empty"),
        (">a\nACGU\n", "this is FASTA"),
        (HEADER, "no rows"),
        ("seq_id\tposition\twindow\na\t1\tACG\n", "no 'label' column"),
        (HEADER + "a\t1\tACG\t1\nb\t1\tGCG\t1\n", "both classes are needed"),
        (HEADER + "a\t1\tACG\t1\n\nb\t1\tGGCGG\t0\n", "line 4: window 'GGCGG' is not 3 nt wide"),
        (HEADER + "a\t1\tACGU\t1\n", "line 2: the window is 4 nt wide"),
        (HEADER + "a\t1\tAGG\t1\n", "needs a C at its centre"),
        (HEADER + "a\t1\tAC!\t1\n", "'!' is not a nucleotide"),
        (HEADER + "a\t1\tACG\t2\n", "line 2: label '2' must be 1 or 0"),
        (HEADER + "a\t1\tACG\t1\textra\n", "line 2: this row has 5 cells"),
        (HEADER + "a\t1\tACG\t1\na\t2\tCCG\t0\n", "too few unrelated windows"),
    ],
)
def test_bad_tables(content, message, write):
    assert message in refusal("train-model", write(content))


def test_svm_preset_reaches_the_leak_free_figures(shared_data, train, tmp_path):
    for split in "train", "test":
        stem = shared_data / "windows" / f"arabidopsis_{split}"
        files = "--positive", f"{stem}_pos.fa.gz", "--negative", f"{stem}_neg.fa.gz"
        run("fasta-to-windows", *files, "-o", tmp_path / split)
    model = train(tmp_path / "train", "--preset=irna-m5c-svm")
    [row] = table("evaluate-model", tmp_path / "test", "--model", model)
    assert float(row["acc"]) == pytest.approx(0.761, abs=0.01)
    assert float(row["auc"]) == pytest.approx(0.841, abs=0.01)
