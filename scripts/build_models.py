"""Rebuilds the bundled models with the executables, and writes their cards.

Each is fitted on training data alone. Test data is read last, for the figures on the card.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from benchmarks.datasets import CELL_LINES, benchmark_windows, real_windows
from benchmarks.harness import ROOT, Bench, Row, run_parts, with_interval
from benchmarks.held_out import balanced_test, cell_line_split
from m5c_tools import load_model
from m5c_tools.formats.files import open_output

BUNDLE = ROOT / "m5c_tools" / "models"
_TRANSCRIPTS = "Transcripts: public RefSeq, Ensembl and TAIR/Araport records."
_UNLISTED = "Every other C counts as unmodified, though some are surely methylated."
_BISULFITE = "Bisulfite calls favour abundant RNAs and Cs in stable structures."

CARDS = {
    "human": {
        "summary": "Human mRNA; also names the likely NSUN enzyme",
        "credit": f"Sites and writers: Saitto et al. 2025. {_TRANSCRIPTS}",
        "biases": "The sites were selected by the motifs of NSUN1, 2, 5 and 6, so the accuracy is "
        f"partly circular and sites of other enzymes are missed. {_BISULFITE} {_UNLISTED}",
    },
    "mouse": {
        "summary": "Mouse mRNA",
        "credit": f"Sites: the Staem5 benchmark (Chai et al. 2021). {_TRANSCRIPTS}",
        "biases": f"Few sites, so the accuracy is uncertain. {_BISULFITE} {_UNLISTED}",
    },
    "arabidopsis": {
        "summary": "Arabidopsis thaliana mRNA",
        "credit": f"Sites: Lv et al. 2020, from GEO GSE94065 (Cui et al. 2017). {_TRANSCRIPTS}",
        "biases": "Only sites on the sense strand were used. The signal is mostly a broad stretch "
        f"with few Cs, which may be a bias of how the sites were called, not biology. {_UNLISTED}",
    },
    **{
        name: {
            "summary": f"{species} RNA; its fpr is from a benchmark, not from transcripts",
            "credit": "The m5C-Seq benchmark (Abbas et al. 2024).",
            "biases": "No real transcripts were at hand, so fpr is the rate among the benchmark's "
            "negative windows, and the share of a transcriptome that is called may differ. "
            "Precision in a scan is far lower than on this balanced test.",
        }
        for name, species in {"zebrafish": "Zebrafish", "fly": "Drosophila"}.items()
    },
    **{
        f"human-{stem}": {
            "summary": f"Human {line} cells, from UBS-seq",
            "credit": f"Sites: UBS-seq, GEO GSE225614 (Dai et al. 2024). {_TRANSCRIPTS}",
            "biases": "Few sites, from one experiment. The negatives are Cs of other human mRNAs, "
            f"not Cs shown to be unmodified in {line}.",
        }
        for line, stem in CELL_LINES.items()
    },
}
# Options of fasta-to-windows, and parameters. Chosen by cross-validation within the train splits.
RECIPES = {
    "human": ("--flank 48 --positive $DATA/real/human_extra_pos.fa.gz", "teachers=4 rescored=0.07"),
    "mouse": (
        "--flank 100 --positive $DATA/real/mouse_extra_pos.fa.gz",
        "detectors=0 units=32 rescored=0.1",
    ),
    "arabidopsis": ("--flank 200", "detectors=0 units=32 epochs=64 rescored=0.07"),
}


def from_transcripts(name: str, bench: Bench) -> None:
    cutting, params = RECIPES[name]
    learning = " ".join(f"--param {param}" for param in params.split())
    windows = real_windows(name, "train", f"--negative-ratio all {cutting}")
    bench.run(f"{windows} | train-model {learning} -o {name}.joblib")
    test = real_windows(name, "test", "--negative-ratio all --flank 200")
    [row] = bench.rows(f"{test} | evaluate-model -q --model {name}.joblib")
    data = f"Known sites on {name} transcripts, against all their other Cs"
    data += ", and more sites as pre-cut windows." if "--positive" in cutting else "."
    accuracy = _accuracy(row, "all Cs of unseen genes, with no 20-mer of a site in training")
    _install(bench, name, {"data": data, "accuracy": accuracy})


def from_benchmark(name: str, bench: Bench) -> None:
    bench.run(f"{benchmark_windows(name, 'train')} | train-model -o {name}.joblib")
    [row] = bench.rows(f"evaluate-model -q {balanced_test(bench, name)} --model {name}.joblib")
    accuracy = _accuracy(row, "the test windows that share no 20-mer with a training window")
    _install(bench, name, {"data": "Balanced 41-nt training windows.", "accuracy": accuracy})


def from_cell_line(line: str, bench: Bench) -> None:
    name = f"human-{CELL_LINES[line]}"
    training, test = cell_line_split(bench, line)
    bench.run(f"train-model {training} -o {name}.joblib")
    own, general = bench.rows(f"evaluate-model -q {test} --model {name}.joblib --model human")
    better = float(own["ap_low"]) > float(general["ap"])
    facts = {
        "data": f"41-nt windows of the {line} sites in two thirds of the genes, against Cs of "
        "human transcripts.",
        "accuracy": _accuracy(own, "sites of the other genes, with no 20-mer in any training site"),
        "against_human": f"On the same test, the human model has {_figures(general)}. This model "
        + ("does better." if better else "is not shown to do better: prefer human."),
    }
    _install(bench, name, facts)


def _figures(row: Row) -> str:
    auc, ap = (with_interval(row, key, ".3g") for key in ("auc", "ap"))
    return f"AUC {auc} and average precision {ap}"


def _accuracy(row: Row, test: str) -> str:
    counts = f"{int(row['n_pos']):,} sites and {int(row['n_neg']):,} negatives"
    return f"{_figures(row)}, with 95% intervals, on {test}: {counts}."


def _install(bench: Bench, name: str, facts: dict[str, str]) -> None:
    model = load_model(bench.folder / f"{name}.joblib")
    with open_output(BUNDLE / f"{name}.joblib") as out:
        replace(model, card={**CARDS[name], **facts, **model.card}).save(out)
    print(name, *facts.values(), sep="\n  ", flush=True)


BUILDERS: dict[str, Callable[[Bench], None]] = {
    **{name: partial(from_transcripts, name) for name in RECIPES},
    **{name: partial(from_benchmark, name) for name in ("zebrafish", "fly")},
    **{f"human-{stem}": partial(from_cell_line, line) for line, stem in CELL_LINES.items()},
}

if __name__ == "__main__":
    run_parts(__doc__, BUILDERS)
