"""Fills docs/reproduction.md: the tables of Dou et al. 2020 and Li et al. 2018, beside ours."""

import re
import shutil
from collections.abc import Callable

from benchmarks.datasets import (
    CELL_LINES,
    benchmark_windows,
    cell_line_sites,
    real_windows,
    write_sites,
)
from benchmarks.harness import ROOT, Bench, Row, markdown, publish, run_parts, with_interval

PAGE = "reproduction.md"
PSP, KMER = "psp:k=1 psp:k=2 psp:k=3", "kmer:k=1 kmer:k=2 kmer:k=3"
MM2 = "kgap:kind=monoMono,gap=2"
BEST = f"{PSP} {KMER} pseeiip pc-psednc"

# Name, encodings, then the paper's Acc, MCC, Sn and Sp in cross-validation and on the test set.
TABLE_2 = [
    ("PSNP", "psp:k=1", "65.48 0.31 57.78 73.19", "65.05 0.32 49.60 80.50"),
    ("PSDP", "psp:k=2", "65.07 0.31 56.78 73.36", "67.52 0.36 57.54 77.50"),
    ("PSTP", "psp:k=3", "67.29 0.35 61.30 73.28", "74.98 0.51 65.87 84.10"),
    ("NAC", "kmer:k=1", "64.96 0.30 61.32 68.60", "68.75 0.38 69.70 67.80"),
    ("DNC", "kmer:k=2", "68.74 0.38 64.17 73.30", "72.60 0.45 70.40 74.80"),
    ("TNC", "kmer:k=3", "69.26 0.39 61.92 76.59", "72.55 0.45 68.90 76.20"),
    ("ENAC", "enac", "69.11 0.38 64.53 73.68", "71.90 0.44 71.90 71.90"),
    ("mM1Gap", "kgap:kind=monoMono,gap=1", "68.11 0.36 62.94 73.28", "71.45 0.43 69.50 73.40"),
    ("mM2Gap", MM2, "68.80 0.38 63.32 74.29", "77.20 0.55 80.60 73.80"),
    ("mM3Gap", "kgap:kind=monoMono,gap=3", "69.09 0.38 63.75 74.42", "73.50 0.47 71.40 75.60"),
    ("mD1Gap", "kgap:kind=monoDi,gap=1", "67.57 0.36 60.33 74.82", "72.15 0.44 68.80 75.50"),
    ("mD2Gap", "kgap:kind=monoDi,gap=2", "68.33 0.37 60.92 75.74", "72.10 0.44 68.00 76.20"),
    ("mD3Gap", "kgap:kind=monoDi,gap=3", "68.38 0.37 60.41 76.35", "72.70 0.46 68.60 76.80"),
    ("dM1Gap", "kgap:kind=diMono,gap=1", "68.05 0.37 60.52 75.57", "72.95 0.46 69.00 76.90"),
    ("dM2Gap", "kgap:kind=diMono,gap=2", "68.39 0.37 60.37 76.40", "72.10 0.44 68.10 76.10"),
    ("dM3Gap", "kgap:kind=diMono,gap=3", "68.43 0.37 60.35 76.52", "73.10 0.46 68.10 78.10"),
]
TABLE_3 = [
    ("EIIP", "eiip", "66.65 0.34 59.27 74.02", "70.85 0.42 68.40 73.30"),
    ("PseEIIP", "pseeiip", "69.24 0.39 62.03 76.44", "72.60 0.45 68.80 76.40"),
    ("PC-PseDNC", "pc-psednc", "68.63 0.37 63.47 73.79", "72.65 0.45 70.00 75.30"),
    ("BE", "onehot", "64.37 0.29 57.48 71.26", "66.55 0.33 63.60 69.50"),
    ("NCP + ND", "ncp nd", "66.67 0.34 60.92 72.41", "70.25 0.41 69.30 71.20"),
]
TABLE_4 = [
    ("PSP", PSP, "67.39 0.35 60.88 73.89", "73.30 0.48 63.30 83.30"),
    ("Kmer", KMER, "69.13 0.39 63.41 74.85", "73.85 0.48 71.80 75.90"),
    ("PSP + Kmer", f"{PSP} {KMER}", "71.47 0.43 67.01 75.93", "77.60 0.56 71.60 83.60"),
    ("+ ENAC", f"{PSP} {KMER} enac", "71.27 0.43 66.50 76.04", "76.80 0.54 72.20 81.40"),
    (
        "+ ENAC + mM2Gap",
        f"{PSP} {KMER} enac {MM2}",
        "71.72 0.44 67.86 75.59",
        "78.15 0.56 74.10 82.20",
    ),
    ("PseEIIP + PseDNC", "pseeiip pc-psednc", "69.38 0.39 63.26 75.50", "72.45 0.45 70.10 74.80"),
    ("PSP + Kmer + PseEIIP + PseDNC", BEST, "71.77 0.44 67.56 75.99", "78.30 0.57 73.90 82.70"),
    ("+ mM2Gap", f"{BEST} {MM2}", "71.73 0.44 67.86 75.60", "78.18 0.57 74.10 82.25"),
    ("+ ENAC", f"{BEST} enac", "72.06 0.44 68.05 76.08", "76.75 0.54 73.40 80.10"),
    ("+ ENAC + mM2Gap", f"{BEST} enac {MM2}", "71.74 0.44 67.44 76.04", "77.00 0.54 74.50 79.48"),
    (
        "All",
        f"{BEST} enac {MM2} eiip onehot ncp nd",
        "71.93 0.44 68.18 75.69",
        "75.71 0.51 74.50 76.92",
    ),
]
# Name and options, then the same figures and the AUC.
_SVM = "--preset irna-m5c-svm"
TABLE_5 = [
    ("RF", f"{_SVM} --classifier rf", "71.77 0.44 75.99 67.56 0.79", "78.30 0.57 73.90 82.70 0.85"),
    ("SVM", f"{_SVM} --param C=1", "72.72 0.46 65.46 79.98 0.80", "79.90 0.60 79.40 80.40 0.88"),
    (
        "AdaBoost",
        f"{_SVM} --classifier adaboost",
        "71.19 0.42 68.33 74.04 0.78",
        "80.45 0.61 77.10 83.80 0.88",
    ),
    ("NB", f"{_SVM} --classifier nb", "66.60 0.34 55.08 78.12 0.71", "69.82 0.40 73.00 66.63 0.77"),
]
TABLE_6 = [
    ("PEA-m5C", "--preset pea-m5c", "- - - - -", "44.30 -0.11 43.20 45.40 -"),
    ("iRNA-m5C", "--preset irna-m5c", "70.70 0.42 65.70 75.70 0.77", "74.00 0.48 72.40 75.60 -"),
    ("iRNA-m5C_SVM", _SVM, "73.06 0.47 66.42 79.70 0.80", "80.15 0.60 79.40 80.90 0.88"),
]
_TREE = "--classifier tree --param min_samples_split=35 --param max_depth=30"
LI_TABLE_3 = [
    ("Logistic regression, one-hot", "--preset rnam5cfinder --classifier logistic", "0.700"),
    ("Naive Bayes, one-hot", "--preset rnam5cfinder --classifier nb", "0.686"),
    ("Decision tree, one-hot", f"--preset rnam5cfinder {_TREE}", "0.726"),
    ("Random forest, one-hot", "--preset rnam5cfinder", "0.773"),
    (
        "Random forest, Feng's encoding",
        "--classifier rf --param n_estimators=300 -e ncp -e nd --flank 10",
        "slightly lower",
    ),
]
_FIGURES = {"acc": "Acc", "mcc": "MCC", "sn": "Sn", "sp": "Sp", "auc": "AUC"}


def dou_table(name: str, rows: list[tuple[str, str, str, str]]) -> Callable[[Bench], None]:
    def fill(bench: Bench) -> None:
        _arabidopsis(bench)
        lines = []
        for title, recipe, paper_cv, paper_test in rows:
            if not recipe.startswith("--"):
                recipe = "--classifier rf " + " ".join(f"-e {spec}" for spec in recipe.split())
            bench.run(f"train-model -q train.tsv {recipe} -o model.joblib")
            [cv] = bench.rows("evaluate-model -q train.tsv --model model.joblib --cv 10")
            [test] = bench.rows("evaluate-model -q test.tsv --model model.joblib")
            lines.append([title, *_beside(cv, paper_cv), *_beside(test, paper_test)])
        figures = list(_FIGURES.values())[: len(rows[0][2].split())]
        header = ["", *(f"{kind} {figure}" for kind in ("CV", "Test") for figure in figures)]
        publish(PAGE, name, markdown(header, lines))

    return fill


def leak(bench: Bench) -> None:
    """Runs the very commands that the page shows."""
    _arabidopsis(bench)
    page = (ROOT / "docs" / PAGE).read_text()
    [script] = re.findall(r"```sh\n(encode\(\).*?)```", page, re.DOTALL)
    honest, _, leaked = bench.rows(script)
    lines = [
        ["The training set", *(_ours(honest, key) for key in _FIGURES)],
        ["The test set's own labels", *(_ours(leaked, key) for key in _FIGURES)],
        ["Paper", *TABLE_6[-1][3].split()],
    ]
    publish(PAGE, "leak", markdown(["Test windows' PSP fitted on", *_FIGURES.values()], lines))


def li_classifiers(bench: Bench) -> None:
    bench.run(real_windows("mouse", "train", "--flank 10 --one-per-gene -o train.tsv"))
    bench.run(
        real_windows("mouse", "test", "--flank 10 --one-per-gene --negative-ratio all -o test.tsv")
    )
    lines = []
    for title, recipe, paper in LI_TABLE_3:
        bench.run(f"train-model -q train.tsv {recipe} -o model.joblib")
        [row] = bench.rows("evaluate-model -q test.tsv --model model.joblib")
        lines.append([title, with_interval(row, "auc"), paper])
    publish(PAGE, "li-table-3", markdown(["", "Our AUC (95% interval)", "Paper"], lines))


def tissues(bench: Bench) -> None:
    write_sites(bench.folder / "cells.fa", cell_line_sites(bench))
    bench.run(
        "fasta-to-windows -q $DATA/real/human_train.fa.gz --positive cells.fa --holdout 0.25 "
        "--holdout-negative-ratio 100 --holdout-output test.tsv -o train.tsv"
    )
    names = ["comprehensive", *CELL_LINES]
    for name in names:
        tissue = f"--tissue {name}" if name in CELL_LINES else ""
        bench.run(f"train-model -q train.tsv --preset rnam5cfinder {tissue} -o {name}.joblib")
    models = " ".join(f"--model {name}.joblib" for name in names)
    rows = bench.rows(
        f"evaluate-model -q test.tsv {models} --by tissue --plots plots --report tissues.html"
    )
    cells = {(row["model"], row["subset"]): row for row in rows}
    header = [
        "Model",
        *(f"{line} only ({cells[line, line]['n_pos']} sites)" for line in CELL_LINES),
    ]
    lines = [
        [name, *(with_interval(cells[name, line], "auc") for line in CELL_LINES)] for name in names
    ]
    publish(PAGE, "tissues", markdown(header, lines))


def figures(bench: Bench) -> None:
    _arabidopsis(bench)
    bench.run("evaluate-model -q train.tsv --cv 2 --preset pea-m5c --plots plots")
    shutil.copy(bench.folder / "plots" / "enrichment.png", ROOT / "docs" / "images")


def _arabidopsis(bench: Bench) -> None:
    for split in ("train", "test"):
        bench.run(f"{benchmark_windows('arabidopsis', split)} -o {split}.tsv")


def _ours(row: Row, key: str) -> str:
    value = float(row[key])
    return {"mcc": f"{value:.2f}", "auc": f"{value:.3f}"}.get(key, f"{100 * value:.2f}")


def _beside(row: Row, paper: str) -> list[str]:
    pairs = zip(_FIGURES, paper.split(), strict=False)
    return [f"{_ours(row, key)} ({theirs})" for key, theirs in pairs]


PARTS = {
    "leak": leak,
    **{
        f"dou-table-{number}": dou_table(f"dou-table-{number}", rows)
        for number, rows in enumerate([TABLE_2, TABLE_3, TABLE_4, TABLE_5, TABLE_6], 2)
    },
    "dou-figure-2": figures,
    "li-table-3": li_classifiers,
    "tissues": tissues,
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
