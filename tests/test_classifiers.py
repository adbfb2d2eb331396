import numpy as np
import pytest
from commands import refusal, rows, run
from scipy.special import expit

from m5c_tools import WindowEncoder, load_model, scan
from m5c_tools.scoring import trees
from m5c_tools.training.classifiers import CLASSIFIERS

SPECS = ["psp:k=2", "kmer:k=2", "onehot", "pc-psednc"]


@pytest.mark.parametrize(
    ("name", "params"),
    [
        *((name, {}) for name in CLASSIFIERS),
        ("svm", {"C": "3", "gamma": "0.05", "class_weight": "balanced"}),
        ("svm", {"gamma": "auto"}),
        ("rf", {"n_estimators": "7", "max_depth": "3", "class_weight": "balanced"}),
        ("tree", {"min_samples_split": "100000"}),
    ],
)
def test_saved_model_scores_like_its_estimator(name, params, example_table, tmp_path):
    options = [f"--param={key}={value}" for key, value in params.items()]
    options += [f"--encoding={spec}" for spec in SPECS]
    run("train-model", example_table, "--classifier", name, *options, "-o", tmp_path / "m.joblib")
    training = rows(example_table.read_text())
    windows, labels = [r["window"] for r in training], [int(r["label"]) for r in training]
    encoder = WindowEncoder(SPECS).fit(windows, labels)
    dtype = CLASSIFIERS[name].dtype
    estimator = CLASSIFIERS[name].build(params, seed=0)
    estimator.fit(encoder.transform(windows).astype(dtype), labels)

    sequence = "".join(window[::-1] if n % 2 else window for n, window in enumerate(windows[:60]))
    found = scan(load_model(tmp_path / "m.joblib"), {"new": sequence}, max_fpr=1)
    features = encoder.transform(found["window"]).astype(dtype)
    if name == "svm":
        expected = expit(estimator.decision_function(features))
    else:
        expected = estimator.predict_proba(features)[:, 1]
    np.testing.assert_allclose(found["score"], expected, atol=1e-5 if name == "svm" else 1e-6)


def test_trees_with_many_thresholds_and_rows(monkeypatch):
    monkeypatch.setattr(trees, "_ROWS", 64)
    rng = np.random.default_rng(0)
    features, labels = rng.normal(size=(3000, 2)).astype(np.float32), rng.random(3000) < 0.5
    forest = CLASSIFIERS["rf"].build({"n_estimators": "5"}, seed=0).fit(features, labels)
    scores = CLASSIFIERS["rf"].export(forest, features).score(features)
    np.testing.assert_allclose(scores, forest.predict_proba(features)[:, 1], atol=1e-7)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--classifier=knn", "'svm', 'rf'"),
        ("--preset=best", "'irna-m5c-svm'"),
        ("--preset=irna-m5c-svm --param kernel=poly", "Choose from: C, gamma"),
        ("--preset=irna-m5c-svm --param C=-1", "'C' parameter"),
        ("--preset=irna-m5c-svm --search C=1,x", "'C' parameter"),
        ("--preset=rnam5cfinder --param n_estimators=99999", "limit of 5,000 trees"),
        ("--param trees=3", "unknown parameter 'trees'. Choose from: "),
        ("--param C", "KEY=VALUE"),
        ("-e onehot", "need --classifier"),
    ],
)
def test_bad_settings_are_refused_before_the_table_is_read(options, message, write):
    assert message in refusal("train-model", write("not a table"), *options.split())


def test_a_huge_svm_is_refused(write):
    path = write("seq_id\tposition\twindow\tlabel\n" + "a\t1\tACG\t1\nb\t1\tGCG\t0\n" * 26_000)
    assert "--negative-ratio" in refusal("train-model", path, "--preset=irna-m5c-svm")
