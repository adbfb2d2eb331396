"""The public data sets, as input for the executables."""

import csv
import zlib
from collections.abc import Iterable
from pathlib import Path

from benchmarks.harness import Bench
from m5c_tools.formats.alphabet import N, encode
from m5c_tools.formats.fasta import read_fasta
from m5c_tools.formats.files import open_input

CELL_LINES = {"HeLa": "hela", "HEK293T": "hek293t"}
_OVERLAP = 20


def benchmark_windows(species: str, split: str) -> str:
    """The command that writes a balanced benchmark's table."""
    stem = f"$DATA/windows/{species}_{split}"
    return f"fasta-to-windows -q --positive {stem}_pos.fa.gz --negative {stem}_neg.fa.gz"


def real_windows(species: str, split: str, options: str) -> str:
    """The command that writes a table from transcripts with known sites."""
    stem = f"$DATA/real/{species}_{split}"
    return f"fasta-to-windows -q {stem}.fa.gz --sites {stem}.bed {options}"


def cell_line_sites(bench: Bench) -> list[dict[str, str]]:
    """One entry per genomic site, with the cell lines that have it as `tissue`."""
    sites: dict[tuple[str, str], dict[str, str]] = {}
    for line, stem in CELL_LINES.items():
        with (bench.data / "cell_lines" / f"{stem}_ubsseq_dai2024.tsv").open() as file:
            for row in csv.DictReader(file, delimiter="\t"):
                site = sites.setdefault((row["chrom"], row["position"]), row)
                site["tissue"] = f"{site['tissue']},{line}" if "tissue" in site else line
    return list(sites.values())


def is_test_site(site: dict[str, str]) -> bool:
    """A third of the genes, the same for both cell lines."""
    return zlib.crc32(site["gene"].encode()) % 3 == 0


def write_sites(path: Path, sites: Iterable[dict[str, str]]) -> None:
    records = (
        f">{s['chrom']}:{s['position']} gene={s['gene']} tissue={s['tissue']}\n{s['window']}\n"
        for s in sites
    )
    path.write_text("".join(records))


def sequences(path: Path) -> list[bytes]:
    with open_input(path) as source:
        return [record.codes for record in read_fasta(source, warn_of_repeats=False)]


class Seen:
    """Tells whether a window shares a 20-mer with the central 41 nt of any training window."""

    def __init__(self, training: Iterable[bytes]) -> None:
        self._words = {word for window in training for word in _words(window)}

    def __contains__(self, window: str) -> bool:
        return not self._words.isdisjoint(_words(encode(window.encode())))


def _words(window: bytes) -> list[bytes]:
    middle = len(window) // 2
    words = (window[start : start + _OVERLAP] for start in range(middle - 20, middle + 2))
    return [word for word in words if N not in word]
