import re
from html import escape

import numpy as np
import pytest
from commands import TEST_DATA, refusal, rows, run, table
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from m5c_tools import load_model, scan
from m5c_tools.evaluation.scan_report import score_changes
from m5c_tools.formats.alphabet import encode
from m5c_tools.scoring.metrics import Ranking, interval

HOSTILE = "<script>alert('$x^')</script>$"
CONTRACT = "model subset n_pos n_neg acc mcc sn sp auc ap sn_at_fpr1 sn_at_fpr5 sn_at_fpr10"


@given(st.integers(0, 1000), st.integers(1, 3))
def test_metrics_equal_scikit_learn_s_with_ties(seed, decimals):
    rng = np.random.default_rng(seed)
    labels = np.r_[True, False, rng.random(300) < 0.3]
    scores = (0.8 * rng.random(302) + 0.2 * labels).round(decimals)
    fpr, tpr, _ = metrics.roc_curve(labels, scores, drop_intermediate=False)
    assert Ranking(scores, labels).metrics() == pytest.approx(
        {
            "acc": metrics.accuracy_score(labels, scores > 0.5),
            "mcc": metrics.matthews_corrcoef(labels, scores > 0.5),
            "sn": metrics.recall_score(labels, scores > 0.5),
            "sp": metrics.recall_score(~labels, scores <= 0.5),
            "auc": metrics.roc_auc_score(labels, scores),
            "ap": metrics.average_precision_score(labels, scores),
            **{f"sn_at_fpr{n}": tpr[fpr <= n / 100].max() for n in (1, 5, 10)},
        }
    )


def test_intervals_count_transcripts_not_rows():
    rng = np.random.default_rng(0)
    labels = np.arange(200) % 2 == 0
    ranking = Ranking((rng.random(200) + 0.3 * labels).repeat(16), labels.repeat(16))
    by_row, by_group = (
        np.ptp(interval(ranking.resampled(groups, 0)["auc"]))
        for groups in (np.arange(3200), np.arange(200).repeat(16))
    )
    assert by_group / by_row == pytest.approx(4, rel=0.2)


def test_metrics_table_agrees_with_the_scores(example_table, forest_model, tmp_path):
    models = "--model", forest_model, "--model=human"
    result = run("evaluate-model", example_table, *models, "--scores", tmp_path / "scores")
    assert "forest was trained on this very table" in result.stderr
    found, scores = rows(result.stdout), rows((tmp_path / "scores").read_text())
    assert list(found[0])[:13] == CONTRACT.split()
    assert [(row["model"], row["subset"]) for row in found] == [("forest", "all"), ("human", "all")]
    human = [row for row in scores if row["model"] == "human"]
    auc = metrics.roc_auc_score(
        [row["label"] for row in human], [float(row["score"]) for row in human]
    )
    assert (
        float(found[1]["auc_low"])
        < float(found[1]["auc"])
        == round(auc, 6)
        < float(found[1]["auc_high"])
    )
    called = np.mean([float(row["fpr"]) <= 0.1 for row in human if row["label"] == "0"])
    assert float(found[1]["neg_called_low"]) == round(called, 6)


def test_tissue_matrix_counts_only_tissue_specific_sites(example_table, write, tmp_path):
    models = []
    for tissue in "liver", "brain":
        models += ["--model", tmp_path / f"{tissue}.joblib"]
        options = "--classifier=logistic", "-e", "onehot", "--tissue", tissue
        run("train-model", example_table, *options, "-o", models[-1])
    text = example_table.read_text()
    # Three sites list both tissues, and one more stands once for each.
    twin = re.findall(r".*\tliver\n", text)[-1].replace("liver", "brain")
    shared = write(text.replace("\tliver\n", "\tliver,brain\n", 3) + twin)
    found = {
        (r["model"], r["subset"]): r
        for r in table("evaluate-model", shared, *models, "--by=tissue")
    }
    assert (found["liver", "liver"]["n_pos"], found["liver", "brain"]["n_pos"]) == ("89", "87")
    for own, other in ("liver", "brain"), ("brain", "liver"):
        assert float(found[own, own]["auc"]) > 0.95 > 0.8 > float(found[own, other]["auc"])
    assert "Choose from: brain, liver" in refusal("train-model", example_table, "--tissue=gut")
    assert "no 'organ' column" in refusal("evaluate-model", example_table, *models, "--by=organ")


def assert_inert(page):
    assert "<script" not in page
    assert escape(HOSTILE, quote=False).replace("'", "&#39;") in page
    assert all(
        link.startswith("data:image/png") for link in re.findall(r'(?:src|href)="(.*?)"', page)
    )


def test_evaluation_report_is_self_contained(example_table, forest_model, write, tmp_path):
    path = write(example_table.read_text().replace("liver", HOSTILE))
    outputs = "--report", tmp_path / "report.html", "--plots", tmp_path / "plots"
    run("evaluate-model", path, "--model", forest_model, "--name", HOSTILE, "--by=tissue", *outputs)
    page = (tmp_path / "report.html").read_text()
    assert_inert(page)
    assert page.count("<img") == 4
    names = sorted(file.stem for file in (tmp_path / "plots").iterdir())
    assert names == ["enrichment", "heat_map", "precision_recall", "roc"]


def test_scan_report_counts_the_calls(forest_model, write, tmp_path):
    records = (TEST_DATA / "transcripts.fa").read_text().split("\n")[:4]
    path = write("\n".join(records).replace(">rna", ">" + HOSTILE))
    command = "predict-sites", path, "--model", forest_model
    assert run(*command, "--report", tmp_path / "page.html").stdout == run(*command).stdout
    page = (tmp_path / "page.html").read_text()
    assert_inert(page)
    assert page.count("<img") >= 4
    low = re.search(r"<td>low</td>.*?10%</td>\s*<td[^>]*>(\d+)<", page, re.DOTALL)
    assert int(low[1]) == len(table(*command, "--stringency=low"))


def test_score_changes_equal_scans_of_the_mutants():
    window = "ACGUUGCAAGUCCAUGGAUACAGGGCAUUCGAGACUGCCCU"
    model = load_model("human")
    codes = np.frombuffer(encode(window.encode()), np.uint8)
    changes = score_changes(model, codes, {})
    found = scan(model, {"wild": window, "mutant": window[:23] + "U" + window[24:]}, max_fpr=1)
    wild, mutant = found["score"][found["position"] == 21]
    assert changes[3, 23] == pytest.approx(mutant - wild, abs=2e-6)
    assert changes[3, 23] != 0 == changes[2, 23]
    assert np.isnan(changes[:, 20]).all()
