"""Fills the accuracy tables of docs/benchmarks.md from the test splits."""

from collections import Counter

import numpy as np

from benchmarks.datasets import CELL_LINES, Seen, benchmark_windows, real_windows
from benchmarks.harness import ROOT, Bench, markdown, publish, run_parts, with_interval
from benchmarks.held_out import balanced_test, cell_line_split, human_training_sites
from m5c_tools import load_model
from m5c_tools.evaluation.page import BASE_COLOURS, Plot, new_axes
from m5c_tools.formats.alphabet import encode
from m5c_tools.formats.files import open_input
from m5c_tools.formats.window_table import WindowReader, WindowTable, join_parts
from m5c_tools.scoring.calibration import STRINGENCIES
from m5c_tools.scoring.metrics import Ranking, interval
from m5c_tools.windows.groups import transcript_numbers

PAGE = "benchmarks.md"
# The least gain in average precision that the project aims for.
TARGETS = {"arabidopsis": 4, "mouse": 2, "human": 2}
BALANCED_TARGETS = {"arabidopsis": 0.845, "mouse": 0.797, "human": 0.982}


def real_transcripts(bench: Bench) -> None:
    lines, gains = [], {}
    for species, target in TARGETS.items():
        table = _test_table(bench, species, 200)
        groups = transcript_numbers(table)
        figures, samples = [], []
        for model in species, bench.folder / baseline_forest(bench, species):
            ranking = Ranking(load_model(model).score_table(table), table.labels)
            figures.append(ranking.metrics())
            samples.append(ranking.resampled(groups, seed=0)["ap"])
        ours, forest = figures
        gains[species] = ours["ap"] / forest["ap"], *interval(samples[0] / samples[1])
        lines.append(
            [
                f"`{species}`",
                f"{table.labels.sum():,} / {len(table):,}",
                *(
                    "{:.4f} ({:.4f} to {:.4f})".format(figure["ap"], *interval(sample))
                    for figure, sample in zip(figures, samples, strict=True)
                ),
                "**{:.2f}** ({:.2f} to {:.2f})".format(*gains[species]),
                f"{target}: {'met' if gains[species][0] >= target else 'missed'}",
                f"{ours['auc']:.3f} / {forest['auc']:.3f}",
                f"{ours['sn_at_fpr1']:.2f} / {forest['sn_at_fpr1']:.2f}",
            ]
        )
    header = ["Model", "Sites / Cs", "Our AP", "Forest's AP", "Ratio", "Target"]
    header += ["AUC, ours / forest", "Sensitivity at 1% FPR, ours / forest"]
    publish(PAGE, "real", markdown(header, lines))
    _plot_gains(gains)


def stringencies(bench: Bench) -> None:
    lines = []
    for species in TARGETS:
        model = load_model(species)
        cells = []
        for flank in 200, 20:
            table = _test_table(bench, species, flank)
            scores = model.score_table(table)
            fprs = model.curve.fpr(scores[~table.labels])
            cells.append(
                " / ".join(f"{100 * (fprs <= top).mean():.2f}" for top in STRINGENCIES.values())
            )
        extra = (
            "" if species == "arabidopsis" else f"--positive $DATA/real/{species}_extra_pos.fa.gz"
        )
        training = real_windows(species, "train", f"--flank 20 --negative-ratio 100 {extra}")
        bench.run(f"{training} | train-model -q -o narrow.joblib")
        narrow = load_model(bench.folder / "narrow.joblib").score_table(table)
        aucs = (Ranking(found, table.labels).metrics()["auc"] for found in (scores, narrow))
        lines.append([f"`{species}`", *cells, *(f"{auc:.3f}" for auc in aucs)])
    header = ["Model", "% called, in transcripts", "% called, as 41-nt windows"]
    publish(
        PAGE, "stringencies", markdown([*header, "AUC there", "AUC of a flank-20 model"], lines)
    )


def balanced(bench: Bench) -> None:
    lines = []
    for species, target in BALANCED_TARGETS.items():
        bench.run(f"{benchmark_windows(species, 'train')} | train-model -q -o balanced.joblib")
        test = benchmark_windows(species, "test")
        [row] = bench.rows(f"{test} | evaluate-model -q --model balanced.joblib")
        verdict = "met" if float(row["auc"]) >= target else "missed"
        lines.append([species, with_interval(row, "auc", ".4f"), f"{target}: {verdict}"])
    publish(PAGE, "balanced", markdown(["Benchmark", "Test AUC", "Target"], lines))


def other_models(bench: Bench) -> None:
    tests = [
        (species, balanced_test(bench, species), [species]) for species in ("zebrafish", "fly")
    ]
    for line, stem in CELL_LINES.items():
        tests.append((line, cell_line_split(bench, line)[1], [f"human-{stem}", "human"]))
    lines = []
    for title, table, models in tests:
        options = " ".join(f"--model {model}" for model in models)
        for row in bench.rows(f"evaluate-model -q {table} {options} 2>/dev/null"):
            counts = f"{int(row['n_pos']):,} / {int(row['n_neg']):,}"
            called = " / ".join(
                f"{100 * float(row[f'neg_called_{name}']):.2f}" for name in STRINGENCIES
            )
            figures = with_interval(row, "auc"), with_interval(row, "ap")
            lines.append([title, counts, f"`{row['model']}`", *figures, called])
    header = ["Test", "Sites / negatives", "Model", "AUC", "AP", "% of negatives called"]
    publish(PAGE, "other-models", markdown(header, lines))


def writers(bench: Bench) -> None:
    seen = Seen(human_training_sites(bench))
    rows = bench.rows("fasta-to-windows -q --positive $DATA/windows/human_test_pos.fa.gz")
    rows = [row for row in rows if row["window"] not in seen]
    codes = np.frombuffer(encode("".join(row["window"] for row in rows).encode()), np.uint8)
    model = load_model("human").writers
    named = [model.names[number] for number in model.predict(codes.reshape(len(rows), -1))]
    counts = Counter(zip((row["writer"] for row in rows), named, strict=True))
    names = sorted(model.names)
    lines = [[label, *(counts[label, name] for name in names)] for label in names]
    publish(PAGE, "writers", markdown(["Labelled", *(f"Named {name}" for name in names)], lines))


def baseline_forest(bench: Bench, species: str) -> str:
    name = f"{species}_forest.joblib"
    if not (bench.folder / name).exists():
        windows = real_windows(species, "train", "--flank 10")
        bench.run(f"{windows} | train-model -q --preset rnam5cfinder --threads 0 -o {name}")
    return name


def _test_table(bench: Bench, species: str, flank: int) -> WindowTable:
    bench.run(real_windows(species, "test", f"--negative-ratio all --flank {flank} -o test.tsv"))
    with open_input(bench.folder / "test.tsv") as source:
        return join_parts(WindowReader(source).parts(labelled=True))


def _plot_gains(gains: dict[str, tuple[float, float, float]]) -> None:
    figure, axes = new_axes(7, 2.4)
    ratio, low, high = np.array(list(gains.values())).T
    axes.barh(list(gains), ratio, 0.55, xerr=[ratio - low, high - ratio], color=BASE_COLOURS[1])
    axes.plot(list(TARGETS.values()), list(TARGETS), "D", color=BASE_COLOURS[2], label="Target")
    axes.axvline(1, color="grey", linestyle=":", label="RNAm5Cfinder's recipe")
    axes.set_xlabel("Average precision on unseen transcripts, as a multiple of the forest's")
    axes.invert_yaxis()
    axes.legend(frameon=False, loc="lower right")
    (ROOT / "docs" / "images" / "precision.png").write_bytes(Plot("", "", figure).png)


PARTS = {
    "real": real_transcripts,
    "stringencies": stringencies,
    "balanced": balanced,
    "other-models": other_models,
    "writers": writers,
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
