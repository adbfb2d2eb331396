"""Fills the speed tables of docs/benchmarks.md. Each ratio is measured within one run."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import workloads
from benchmarks.accuracy import PAGE, TARGETS, baseline_forest
from benchmarks.datasets import benchmark_windows, real_windows
from benchmarks.harness import Bench, Cost, markdown, publish, run_parts
from benchmarks.workloads import ANNOTATED, CHROMOSOME, count_cs
from m5c_tools.formats.files import open_input
from m5c_tools.formats.window_table import WindowReader, join_parts
from m5c_tools.training.classifiers import CLASSIFIERS
from m5c_tools.training.presets import PRESETS
from m5c_tools.windows.batches import join_records

# Windows per CPU-second, stated for another machine: iLearn is in no package registry.
ILEARN = {
    "kmer:k=3": 42_000,
    "enac": 8_600,
    "pseeiip": 46_000,
    "onehot": 96_000,
    "pc-psednc": 2_100,
}
HUMAN = "$DATA/transcripts/human.fa.gz"
PREDICT = "predict-sites -q --model"
READ_PILEUP = """
from m5c_tools.formats import files, sites
with files.open_input('pileup.bed') as source:
    sites.read_sites(source, sites.Thresholds(), lambda name: True)
"""
ROUNDS = 7
COST = ["CPU s", "Peak MB"]


def scan_rate(bench: Bench) -> None:
    found = workloads.transcriptomes(bench)
    lines = []
    for species in TARGETS:
        windows = real_windows(species, "train", "--flank 10")
        rounds = []
        # The machine's pace drifts, so each ratio is of runs that follow one another.
        for _ in range(ROUNDS):
            peer = _peer_rate(bench, "rnam5cfinder", windows, 50_000)
            one, two = (
                bench.cost(f"{PREDICT} {species} all.fa.gz --threads {n}", 2) for n in (1, 2)
            )
            rate = count_cs(found) / one.cpu
            rounds.append([rate, peer, rate / peer, one.wall / two.wall])
        rate, peer, ratio, gain = np.median(rounds, axis=0)
        ratios = np.array(rounds)[:, 2]
        spread = f"**{ratio:.0f}** ({ratios.min():.0f} to {ratios.max():.0f})"
        lines.append([f"`{species}`", f"{rate:,.0f}", f"{peer:,.0f}", spread, f"{gain:.2f}"])
    header = ["Model", "Our Cs per CPU-s", "Forest's", "Ratio (range)", "Gain from 2 threads"]
    publish(PAGE, "scan-rate", markdown(header, lines))


def scan_shapes(bench: Bench) -> None:
    found = workloads.transcriptomes(bench)
    one, everything = count_cs(found[:1]), count_cs(found)
    short = workloads.short_records(bench, found)
    long = count_cs(workloads.records(bench, CHROMOSOME))
    api = "python -c \"import m5c_tools; m5c_tools.scan('human', '{}')\""
    scan = f"{PREDICT} human"
    jobs = [
        ("`import numpy`, for comparison", "python -c 'import numpy'", 0),
        ("One record", f"{scan} one.fa", one),
        ("One record, Python API", api.format("one.fa"), one),
        ("Three transcriptomes", f"{scan} all.fa.gz -o sites.tsv", everything),
        ("The same through pipes", f"cat all.fa.gz | {scan} | cat", everything),
        ("The same, Python API", api.format("all.fa.gz"), everything),
        ("The same with `--all`", f"{scan} all.fa.gz --all", everything),
        ("The same with `--report`", f"{scan} all.fa.gz --report page.html", everything),
        ("Ten times that", f"{scan} ten.fa.gz 2>/dev/null", 10 * everything),
        ("500,000 records of 41 nt", f"{scan} short.fa.gz", short),
        ("One record of 30 Mnt", f"{scan} {CHROMOSOME} 2>/dev/null", long),
    ]
    lines, start_up = [], None
    for title, script, cs in jobs:
        cost = bench.cost(script, 15 if cs <= one else 2)
        start_up = start_up or cost.wall
        pace = f"{cs / cost.cpu / 1e6:.1f} million Cs per CPU-s"
        lines.append(
            [title, *_cells(cost), pace if cs > one else f"{cost.wall / start_up:.1f} x start-up"]
        )
    publish(PAGE, "scan-shapes", markdown(["Input", *COST, "Pace"], lines))


def classifiers(bench: Bench) -> None:
    svm_windows = benchmark_windows("arabidopsis", "train")
    bench.run(f"{svm_windows} | train-model -q --preset irna-m5c-svm -o svm.joblib")
    jobs = [("irna-m5c-svm", "svm.joblib", svm_windows, 5_000)]
    for species in "mouse", "human":
        windows = real_windows(species, "train", "--flank 10")
        jobs.append(("rnam5cfinder", baseline_forest(bench, species), windows, 100_000))
    sample = workloads.records(bench, HUMAN)[:500]
    workloads.write_fasta(bench, "sample.fa", sample)
    lines = []
    for preset, model, windows, rows in jobs:
        peer = _peer_rate(bench, preset, windows, rows)
        rate = count_cs(sample) / bench.cost(f"{PREDICT} {model} sample.fa", 2).cpu
        lines.append(
            [
                model.split(".")[0].replace("_", " "),
                f"{rate:,.0f}",
                f"{peer:,.0f}",
                f"{rate / peer:.1f}",
            ]
        )
    publish(
        PAGE,
        "classifiers",
        markdown(["Model", "Our Cs per CPU-s", "scikit-learn's", "Ratio"], lines),
    )


def encodings(bench: Bench) -> None:
    bench.run(f"fasta-to-windows -q {HUMAN} --flank 20 | head -n 100001 > windows.tsv")
    lines = []
    for spec, peer in ILEARN.items():
        rate = (
            100_000 / bench.cost(f"encode-features -q windows.tsv -e {spec} -o features.tsv", 5).cpu
        )
        lines.append([f"`{spec}`", f"{rate:,.0f}", f"{peer:,}", f"{rate / peer:.1f}"])
    header = ["Encoding", "Our windows per CPU-s", "iLearn's, as stated", "Ratio"]
    publish(PAGE, "encodings", markdown(header, lines))


def genome(bench: Bench) -> None:
    transcriptome = workloads.chromosome_transcripts(bench)
    mrnas = workloads.records(bench, "$DATA/transcripts/arabidopsis.fa.gz")
    workloads.write_fasta(bench, "chr1.fa.gz", (r for r in mrnas if r.id.startswith("NM_")))
    scan = f"{PREDICT} arabidopsis"
    plain = bench.cost(f"{scan} chr1.fa.gz", 3)
    costs = {
        "Its 12,624 mRNAs as FASTA": plain,
        "Genome and GTF": bench.cost(f"{scan} {ANNOTATED}", 3),
    }
    for count in 100_000, 1_000_000:
        workloads.write_variants(bench, transcriptome, count)
        costs[f"{count:,} exonic variants"] = bench.cost(
            f"{scan} {ANNOTATED} --variants variants.vcf"
        )
    lines = [
        [title, *_cells(cost), f"{cost.cpu / plain.cpu:.1f} x the mRNAs"]
        for title, cost in costs.items()
    ]
    steps = {
        "reading alone": f'python -c "{READ_PILEUP}"',
        "`fasta-to-windows`": f"fasta-to-windows -q {ANNOTATED} --sites pileup.bed 2>/dev/null",
    }
    for rows in 1_000_000, 10_000_000:
        workloads.write_pileup(bench, transcriptome, rows)
        for step, script in steps.items():
            cost = bench.cost(script, 3)
            pace = f"{rows / cost.cpu / 1e6:.2f} million rows per CPU-s"
            lines.append([f"{rows:,} bedMethyl rows, {step}", *_cells(cost), pace])
    publish(PAGE, "genome", markdown(["Arabidopsis chromosome 1", *COST, "Pace"], lines))


def other_steps(bench: Bench) -> None:
    workloads.transcriptomes(bench)
    bench.run(real_windows("arabidopsis", "train", "-o train.tsv"))
    bench.run(real_windows("human", "test", "--negative-ratio all -o test.tsv"))
    bench.run("fasta-to-windows -q one.fa -o one.tsv; head -n 3000 train.tsv > small.tsv")
    cut = f"fasta-to-windows -q {HUMAN} --flank 20"
    evaluate = "evaluate-model -q --model human"
    encoder = (
        "import m5c_tools; windows = [line.split()[2] for line in open('test.tsv')][1:]; "
        "m5c_tools.WindowEncoder('kmer', 20).fit_transform(windows)"
    )
    jobs = {
        "`fasta-to-windows`, one record": "fasta-to-windows -q one.fa",
        "`fasta-to-windows`, 7.3 million Cs at flank 20": cut,
        "The same, 205 million Cs": "fasta-to-windows -q ten.fa.gz --flank 20 2>/dev/null",
        "`fasta-to-windows --sites`, 7,117 sites": real_windows("human", "train", ""),
        "The same with `--max-identity 0.8`, 107,000 windows": real_windows(
            "human", "train", "--negative-ratio 14 --max-identity 0.8"
        ),
        "`fasta-to-windows` piped into `predict-sites`, 7.3 million Cs": f"{cut} | {PREDICT} fly",
        "The same into `encode-features -e kmer`": f"{cut} | encode-features -q -e kmer",
        "`encode-features -e kmer`, one record": "encode-features -q one.tsv -e kmer",
        "`WindowEncoder('kmer')` in Python, 808,000 windows": f'python -c "{encoder}"',
        "`train-model`, 3,000 windows": "train-model -q small.tsv 2>/dev/null",
        "`train-model`, 1,306 sites with 30 negatives each": "cat train.tsv | train-model -q",
        "`evaluate-model`, 3,000 windows": f"{evaluate} small.tsv",
        "`evaluate-model --report`, 808,000 windows": f"{evaluate} test.tsv --report r.html",
    }
    lines = [[title, *_cells(bench.cost(script))] for title, script in jobs.items()]
    publish(PAGE, "other-steps", markdown(["Job", *COST], lines))


def _cells(cost: Cost) -> list[str]:
    return [f"{cost.cpu:.2f}", f"{cost.megabytes:,.0f}"]


@cache
def _peer(bench: Bench, preset: str, windows: str) -> tuple[Any, Callable[[Any], Any]]:
    bench.run(f"{windows} -o peer.tsv")
    with open_input(bench.folder / "peer.tsv") as source:
        table = join_parts(WindowReader(source).parts(labelled=True))
    recipe = PRESETS[preset]
    features = recipe.feature_set(table.flank).fit(table.windows, table.labels)
    estimator = CLASSIFIERS[recipe.classifier].build(recipe.params, seed=0, threads=-1)
    estimator.fit(features.transform(table.windows), table.labels)
    if recipe.classifier == "svm":
        return features, estimator.decision_function
    return features, estimator.set_params(n_jobs=1).predict_proba


def _peer_rate(bench: Bench, preset: str, windows: str, rows: int) -> float:
    """Cs per CPU-second of scikit-learn's scoring call alone, on features made beforehand."""
    features, score = _peer(bench, preset, windows)
    cytosines = join_records(workloads.records(bench, HUMAN)[:500], 20).cytosines()[:rows]
    dtype = CLASSIFIERS[PRESETS[preset].classifier].dtype
    values = np.ascontiguousarray(features.transform(cytosines.windows(20)), dtype)
    seconds = []
    with threadpool_limits(1):
        for _ in range(2):
            start = time.process_time()
            score(values)
            seconds.append(time.process_time() - start)
    return len(values) / min(seconds)


PARTS = {
    "scan-rate": scan_rate,
    "scan-shapes": scan_shapes,
    "classifiers": classifiers,
    "encodings": encodings,
    "genome": genome,
    "other-steps": other_steps,
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
