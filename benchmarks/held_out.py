"""Test tables from which everything that overlaps the training data is removed."""

from collections.abc import Iterable

from benchmarks.datasets import (
    Seen,
    benchmark_windows,
    cell_line_sites,
    is_test_site,
    real_windows,
    sequences,
    write_sites,
)
from benchmarks.harness import Bench, Row
from m5c_tools.formats.alphabet import encode


def balanced_test(bench: Bench, species: str) -> str:
    """A benchmark's test windows, less those that share a 20-mer with its training windows."""
    seen = Seen(_windows(bench.rows(benchmark_windows(species, "train"))))
    header, *lines = bench.run(benchmark_windows(species, "test")).splitlines(keepends=True)
    fresh = [line for line in lines if line.split("\t")[2] not in seen]
    (bench.folder / f"{species}_fresh.tsv").write_text("".join([header, *fresh]))
    return f"{species}_fresh.tsv"


def human_training_sites(bench: Bench) -> list[bytes]:
    rows = bench.rows(real_windows("human", "train", "--flank 20 --negative-ratio 1"))
    extra = sequences(bench.data / "real" / "human_extra_pos.fa.gz")
    return _windows(row for row in rows if row["label"] == "1") + extra


def cell_line_split(bench: Bench, line: str) -> tuple[str, str]:
    """A training table, and a test table that is also new to the `human` model."""
    sites = [site for site in cell_line_sites(bench) if line in site["tissue"].split(",")]
    training = [site for site in sites if not is_test_site(site)]
    seen = Seen(human_training_sites(bench) + _windows(training))
    test = [site for site in sites if is_test_site(site) and site["window"] not in seen]
    for split, chosen in ("train", training), ("test", test):
        write_sites(bench.folder / "sites.fa", chosen)
        bench.run(
            f"fasta-to-windows -q $DATA/real/human_{split}.fa.gz --positive sites.fa "
            f"--negative-ratio 300 -o {line}_{split}.tsv"
        )
    return f"{line}_train.tsv", f"{line}_test.tsv"


def _windows(rows: Iterable[Row]) -> list[bytes]:
    return [encode(row["window"].encode()) for row in rows]
