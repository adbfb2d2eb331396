import gzip
import random

import pytest
from commands import (
    CASES,
    TEST_DATA,
    labelled,
    places,
    read_records,
    refusal,
    reverse_complement,
    rows,
    run,
    table,
)
from hypothesis import given
from hypothesis import strategies as st

GTF = (CASES / "annotation.gtf").read_text()
GFF3 = (CASES / "annotation.gff3").read_text()
GENOME = (CASES / "genome.fa", "--annotation", CASES / "annotation.gtf")
SCAN = ("predict-sites", "--model=arabidopsis", "--all")
SITES = [("tx1", 21), ("tx1", 45), ("tx1", 70), ("tx1", 160), ("tx2", 5), ("tx2", 61), ("tx2", 110)]
GENOME_SITES = (CASES / "genome_sites.bed").read_text()
# A second isoform of tx1 that skips its middle exon.
ISOFORMS = GTF + "".join(
    f'chr1\tx\texon\t{start}\t{end}\t.\t+\t.\tgene_id "g1"; transcript_id "tx1b";\n'
    for start, end in [(51, 120), (251, 305)]
)
ENSEMBL = GFF3.replace("=tx", "=transcript:tx").replace("=g", "=gene:g")
REFSEQ = GFF3.replace("=tx", "=rna-tx").replace("=g", "=gene-g") + "##FASTA\n>chr1\nACGT\n"


def genome_place(row):
    return row["chrom"], int(row["genome_position"]), row["strand"]


@pytest.mark.parametrize("command", [SCAN, ("fasta-to-windows",)], ids=lambda c: c[0])
@pytest.mark.parametrize("fasta", ["genome.fa", "transcripts.fa", "transcripts_versioned.fa"])
@pytest.mark.parametrize(
    "annotation",
    [GTF, GFF3, ENSEMBL, REFSEQ, GTF.replace("\n", "\r\n").replace("\t", " ")],
    ids=["gtf", "gff3", "ensembl", "refseq", "spaces"],
)
def test_spliced_rows_have_both_coordinates(command, fasta, annotation, write):
    found = table(*command, CASES / fasta, "--annotation", write(annotation))
    plain = table(*command, CASES / "transcripts.fa")
    assert len(found) == 73
    expected = rows((CASES / "expected/transcript_to_genome.tsv").read_text())
    expected = [row for row in expected if row["base"] == "C"]
    for row, same, mapped in zip(found, plain, expected, strict=True):
        assert (row | {"seq_id": row["seq_id"][:3]}).items() >= same.items()
        assert genome_place(row) == (
            mapped["chrom"],
            int(mapped["chrom_position"]),
            mapped["strand"],
        )
        assert row["gene"] == "g" + row["seq_id"][2]


@pytest.mark.parametrize("fasta", ["genome.fa", "transcripts.fa"])
@pytest.mark.parametrize("name", ["genome_sites", "genome_sites_bed5", "genome_sites_nochr"])
def test_genome_sites_on_both_strands(fasta, name):
    found = table("fasta-to-windows", CASES / fasta, *GENOME[1:], "--sites", CASES / f"{name}.bed")
    assert labelled(found, 1) == SITES


def test_sites_without_strands_take_the_transcript_s(write):
    bed3 = "\n".join(line.rsplit("\t", 3)[0] for line in GENOME_SITES.split("\n"))
    assert labelled(table("fasta-to-windows", *GENOME, "--sites", write(bed3)), 1) == SITES


def test_unmappable_sites_are_reported():
    message = refusal("fasta-to-windows", *GENOME, "--sites", CASES / "genome_sites_unmappable.bed")
    assert "0 of 3" in message
    assert "2: on no transcript" in message
    assert "1: on the other strand from its transcript; first chr2:171, line 3" in message


def test_swapped_strands_and_a_missing_annotation_are_named(write):
    swapped = write(GENOME_SITES.translate(str.maketrans("+-", "-+")))
    assert "other strand fits all" in refusal("fasta-to-windows", *GENOME, "--sites", swapped)
    for fasta in "genome.fa", "transcripts.fa":
        arguments = CASES / fasta, "--sites", CASES / "genome_sites.bed"
        assert "--annotation" in refusal("fasta-to-windows", *arguments)


@pytest.mark.parametrize(
    ("annotation", "message"),
    [
        (GTF.replace("chr", "NC_00"), "The FASTA has 'chr1', 'chr2'"),
        (GTF.replace("\t305\t", "\t999\t"), "Use the annotation of this assembly"),
        (GTF.replace("\t51\t120", "\t120\t51"), "line 4"),
        (GENOME_SITES, "line 1: expected the 9 tab-separated columns"),
        ("", "no transcript with exons"),
    ],
    ids=["names", "assembly", "order", "bed", "empty"],
)
def test_annotations_that_do_not_fit(annotation, message, write):
    assert message in refusal(*SCAN, CASES / "genome.fa", "--annotation", write(annotation))


def test_transcripts_outside_the_annotation_are_kept_without_coordinates():
    result = run(*SCAN, CASES / "clean.fa", *GENOME[1:])
    assert {row["chrom"] for row in rows(result.stdout) if row["seq_id"] == "tx3"} == {"NA"}
    assert "no genome coordinates: 'tx3'" in result.stderr


@pytest.mark.parametrize("sites", [GENOME_SITES, "tx1\t20\t21\ntx2\t4\t5\n"])
def test_a_site_shared_by_isoforms_stands_once(sites, write):
    arguments = (
        CASES / "genome.fa",
        "--annotation",
        write(ISOFORMS, "a.gtf"),
        "--sites",
        write(sites),
    )
    found = table("fasta-to-windows", *arguments, "--negative-ratio=all")
    assert len({genome_place(row) for row in found}) == len(found) == 73
    assert [row["label"] for row in found if genome_place(row) == ("chr1", 71, "+")] == ["1"]


@pytest.mark.parametrize("kind", ["bed", "bedgraph"])
def test_tracks_are_sorted_with_the_best_isoform_s_score(kind, write):
    arguments = *SCAN, CASES / "genome.fa", "--annotation", write(ISOFORMS)
    best = {}
    for row in table(*arguments):
        best[genome_place(row)] = max(float(row["score"]), best.get(genome_place(row), 0))
    lines = [line.split("\t") for line in run(*arguments, "--format", kind).stdout.splitlines()]
    assert len(lines) == len(best) == 73
    for cells, ((chrom, position, strand), score) in zip(lines, sorted(best.items()), strict=True):
        assert cells[:3] == [chrom, str(position - 1), str(position)]
        if kind == "bed":
            assert cells[4:] == [str(round(1000 * score)), strand]
        else:
            assert [float(cell) for cell in cells[3:]] == [score]


@given(
    st.lists(
        st.tuples(st.sets(st.integers(0, 120), min_size=2, max_size=8), st.sampled_from("+-")),
        min_size=1,
        max_size=3,
    )
)
def test_any_exons_map_both_ways(tmp_path_factory, transcripts):
    folder = tmp_path_factory.getbasetemp()
    chromosome = "".join(random.Random(0).choices("ACGT", k=120))
    lines, expected = [], []
    for number, (edges, strand) in enumerate(transcripts):
        exons = list(zip(sorted(edges)[::2], sorted(edges)[1::2], strict=False))
        lines += [f"c\t.\texon\t{a + 1}\t{b}\t.\t{strand}\t.\tParent=t{number}" for a, b in exons]
        spots = [spot for start, end in exons for spot in range(start, end)]
        bases = "".join(chromosome[spot] for spot in spots)
        if strand == "-":
            spots, bases = spots[::-1], reverse_complement(bases)
        cs = [at for at, base in enumerate(bases) if base == "C"]
        expected += [((f"t{number}", at + 1), ("c", spots[at] + 1, strand)) for at in cs]
    (folder / "g.fa").write_text(f">c\n{chromosome}")
    (folder / "g.gff3").write_text("\n".join(lines))
    command = "fasta-to-windows", folder / "g.fa", "--annotation", folder / "g.gff3", "--flank=2"
    found = table(*command)
    assert list(zip(places(found), map(genome_place, found), strict=True)) == expected
    distinct = sorted({place for _, place in expected})
    if sites := distinct[1::2]:
        (folder / "g.bed").write_text("".join(f"c\t{p - 1}\t{p}\t.\t0\t{s}\n" for _, p, s in sites))
        found = table(*command, "--sites", folder / "g.bed", "--negative-ratio=all")
        assert sorted(genome_place(row) for row in found if row["label"] == "1") == sites
        assert sorted(map(genome_place, found)) == distinct


def test_example_genome_gives_its_transcripts_sites():
    spliced = table(*SCAN, TEST_DATA / "genome.fa", "--annotation", TEST_DATA / "annotation.gtf")
    plain = table(*SCAN, TEST_DATA / "transcripts.fa")
    assert [list(row.values())[:6] for row in spliced] == [list(row.values()) for row in plain]


def test_arabidopsis_chromosome_gives_its_mrnas_sites(shared_data, write):
    fasta, gtf = (shared_data / f"genome/arabidopsis_chr1.{kind}.gz" for kind in ("fa", "gtf"))
    transcripts = shared_data / "transcripts/arabidopsis.fa.gz"
    records = read_records(write(gzip.decompress(transcripts.read_bytes())))
    mrnas = {name for name in records if name.startswith("NM_")}
    assert len(mrnas) == 12_624
    spliced = table(*SCAN[:2], fasta, "--annotation", gtf)
    plain = [tuple(row.values()) for row in table(*SCAN[:2], transcripts) if row["seq_id"] in mrnas]
    assert sorted(tuple(r.values())[:6] for r in spliced if r["seq_id"] in mrnas) == sorted(plain)
    [chromosome] = read_records(write(gzip.decompress(fasta.read_bytes()))).values()
    bases = {chromosome[int(r["genome_position"]) - 1].upper() + r["strand"] for r in spliced}
    assert bases == {"C+", "G-"}
