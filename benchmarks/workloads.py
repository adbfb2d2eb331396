"""Large inputs for the speed benchmarks, made from the public data."""

import gzip
from collections.abc import Iterable

import numpy as np

from benchmarks.harness import Bench
from m5c_tools.formats.alphabet import C, decode
from m5c_tools.formats.columns import from_choices, from_numbers
from m5c_tools.formats.fasta import Record
from m5c_tools.formats.files import open_input
from m5c_tools.formats.table_writer import write_table
from m5c_tools.windows.splicing import load_genome, read_transcripts
from m5c_tools.windows.transcriptome import Transcriptome

CHROMOSOME = "$DATA/genome/arabidopsis_chr1.fa.gz"
ANNOTATED = f"{CHROMOSOME} --annotation $DATA/genome/arabidopsis_chr1.gtf.gz"


def records(bench: Bench, path: str) -> list[Record]:
    with open_input(bench.folder / path.replace("$DATA", str(bench.data))) as source:
        return list(read_transcripts(source, None))


def count_cs(found: Iterable[Record]) -> int:
    return sum(record.codes.count(C) for record in found)


def write_fasta(bench: Bench, name: str, found: Iterable[Record]) -> None:
    text = b"".join(
        b">%s\n%s\n" % (record.id.encode(), decode(np.frombuffer(record.codes, np.uint8)))
        for record in found
    )
    (bench.folder / name).write_bytes(gzip.compress(text, 1) if name.endswith(".gz") else text)


def transcriptomes(bench: Bench) -> list[Record]:
    """Writes all.fa.gz (the three species), ten.fa.gz (ten times that) and one.fa."""
    bench.run("cat $DATA/transcripts/*.fa.gz > all.fa.gz")
    bench.run("for copy in $(seq 10); do cat all.fa.gz; done > ten.fa.gz")
    found = records(bench, "all.fa.gz")
    write_fasta(bench, "one.fa", found[:1])
    return found


def short_records(bench: Bench, found: list[Record]) -> int:
    """Writes short.fa.gz, half a million records of 41 nt. Returns its Cs."""
    codes = b"".join(record.codes for record in found)
    pieces = [Record(f"s{n}", codes[41 * n : 41 * n + 41]) for n in range(500_000)]
    write_fasta(bench, "short.fa.gz", pieces)
    return count_cs(pieces)


def chromosome_transcripts(bench: Bench) -> Transcriptome:
    genome = load_genome(bench.data / "genome" / "arabidopsis_chr1.gtf.gz")
    with open_input(bench.data / "genome" / "arabidopsis_chr1.fa.gz") as source:
        return Transcriptome(list(read_transcripts(source, genome)), genome, 1)


def write_pileup(bench: Bench, transcriptome: Transcriptome, rows: int) -> None:
    """Writes pileup.bed: m5C rows on the transcripts' Cs, one in 500 of them a site."""
    random = np.random.default_rng(0)
    cytosines = transcriptome.batch.cytosines().centres
    with (bench.folder / "pileup.bed").open("wb") as out:
        for _ in range(rows // 1_000_000):
            _, starts, strands = transcriptome.places(np.sort(random.choice(cytosines, 1_000_000)))
            coverage = from_numbers(random.integers(1, 200, len(starts)))
            levels = np.where(random.random(len(starts)) < 0.002, 50.25, 0.0)
            zeros = np.zeros(len(starts), int)
            span = [from_numbers(starts), from_numbers(starts + 1)]
            cells = [from_choices(transcriptome.genome.annotation.chroms, zeros), *span]
            cells += [from_choices(["m"], zeros), coverage, from_choices("+-", strands < 0), *span]
            cells += [from_choices(["255,0,0"], zeros), coverage, from_numbers(levels), coverage]
            cells += [from_numbers(zeros)] * 6
            write_table(out, [{str(n): cell for n, cell in enumerate(cells)}], header=False)


def write_variants(bench: Bench, transcriptome: Transcriptome, count: int) -> None:
    """Writes variants.vcf: substitutions that all lie in exons, the costly case."""
    random = np.random.default_rng(0)
    codes = transcriptome.batch.codes
    indices = random.choice(np.flatnonzero(codes < 4), count, replace=False)
    _, positions, strands = transcriptome.places(indices)
    refs = np.where(strands < 0, 3 - codes[indices], codes[indices])
    alts = (refs + random.integers(1, 4, count)) % 4
    chrom = transcriptome.genome.annotation.chroms[0]
    changes = sorted(zip(positions.tolist(), refs.tolist(), alts.tolist(), strict=True))
    lines = (f"{chrom}\t{p + 1}\t.\t{'ACGT'[r]}\t{'ACGT'[a]}\t.\tPASS\t.\n" for p, r, a in changes)
    (bench.folder / "variants.vcf").write_text("".join(lines))
