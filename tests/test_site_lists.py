import pytest
from commands import CASES, attempt, labelled, refusal, rows, run, table
from hypothesis import given
from hypothesis import strategies as st

SITES = [("tx1", 21), ("tx1", 45), ("tx1", 70), ("tx1", 160)]
SITES += [("tx2", 5), ("tx2", 61), ("tx2", 110), ("tx3", 30)]
THIN = {("tx1", 100), ("tx2", 30)}
UNMODIFIED = {("tx1", 120), ("tx1", 130), ("tx2", 80)}
CLEAN = ("fasta-to-windows", CASES / "clean.fa", "--sites")
BEDMETHYL = (CASES / "sites.bedmethyl").read_text()
BEDRMOD = (CASES / "sites.bedrmod").read_text()


def listing(header, row):
    lines = (row.format(id=name, pos=position, start=position - 1) for name, position in SITES)
    return header + "".join(line + "\n" for line in lines)


@pytest.mark.parametrize(
    "name",
    [
        *("sites_bed3.bed", "sites_bed6.bed", "sites_bed5_score.bed", "sites_bed5_strand.bed"),
        *("sites_track.bed", "sites_1based.tsv", "sites_excel.csv", "sites_bad_rows.bed"),
    ],
)
def test_the_eight_sites_and_all_other_cs(name):
    found = table(*CLEAN, CASES / name, "--negative-ratio=all")
    assert labelled(found, 1) == SITES
    assert len(labelled(found, 0)) == 85


@pytest.mark.parametrize(
    "content",
    [
        listing("chrom\tstart\tend\n", "{id}\t{start}\t{pos}"),
        listing("#chrom\tchromStart\tchromEnd\n", "{id}\t{start}\t{pos}"),
        listing("seqnames,start,end,width,strand\n", "{id},{pos},{pos},1,*"),
        listing("", "{id}  {start} {pos}"),
        listing("seq_id   position\n", " {id}   {pos}"),
        listing("Transcript position of sites\n", "{id}\t{start}\t{pos}"),
        listing("My sites\n\n", "{id},{start},{pos}"),
        listing("Table S1. m5C sites;;\n;;\nTranscript ID;;Position\n", "{id};;{pos}") + ";;\n",
        listing("Site,Chr,Position (1-based),Strand,Level\r\n", "x{pos},{id},{pos},plus,0.5\r"),
        listing("transcript\tpos_0based\n", "{id}\t{start}"),
        listing('"ID","POS","note"\n', '"{id}", {pos}.0 ,"two\nlines"'),
        listing("seq_id\tposition\tnote\n", "{id}\t{pos}"),
        listing("seq_id\tposition\n", "{id}\t{pos}\t\t").upper(),
        listing("chrom\ttranscript_id\tposition\n", "chr7\t{id}.4\t{pos}"),
        listing("seq_id,position,label\ntx1,1,0\n", "{id},{pos},1"),
        listing("", "{id}\t{start}\t{pos}\tm5C site\t0\t-"),
    ],
)
def test_lists_as_people_save_them(content, write):
    assert labelled(table(*CLEAN, write(content)), 1) == SITES


@pytest.mark.parametrize(
    "content",
    [
        BEDMETHYL,
        "\n".join(" ".join(line.rsplit("\t", 8)) for line in BEDMETHYL.split("\n")),
        "chrom\tchromStart\tchromEnd\tname\tscore\tstrand\n" + BEDMETHYL,
        BEDMETHYL.replace("\tm\t", "\t27551\t"),
        BEDMETHYL.replace("\tm\t", "\tm,CG,0\t"),
        BEDMETHYL.replace("\t", ";").replace(".", ","),
        BEDRMOD,
        BEDRMOD.replace("\t", " "),
        BEDRMOD.replace("\tm5C\t", "\t999\t").replace("m5C:m5C", "999:m5C"),
    ],
    ids=["tabs", "mixed", "header", "chebi", "motif", "semicolons", "rmod", "spaces", "declared"],
)
def test_pileups_keep_well_covered_m5c(content, write):
    found = table(*CLEAN, write(content), "--negative-ratio=all")
    assert labelled(found, 1) == SITES
    assert len(labelled(found, 0)) == 85 - len(THIN)
    assert not THIN & set(labelled(found, 0))


@pytest.mark.parametrize("seed", range(3))
def test_covered_cs_are_the_first_negatives(seed):
    found = table(*CLEAN, CASES / "sites.bedmethyl", "--negative-ratio=1", "--seed", seed)
    assert len(labelled(found, 0)) == 8
    assert set(labelled(found, 0)) > UNMODIFIED


def test_thresholds_and_covered_only():
    options = ["--min-level=70", "--min-coverage=30", "--covered-only"]
    found = table(*CLEAN, CASES / "sites.bedmethyl", *options)
    assert labelled(found, 1) == [("tx1", 21), ("tx1", 45), ("tx2", 61), ("tx2", 110)]
    assert set(labelled(found, 0)) == UNMODIFIED


def test_each_unused_row_is_reported_even_when_quiet():
    report = run(*CLEAN, CASES / "sites_bad_rows.bed", "--quiet").stderr
    assert "8 of 12 sites" in report
    assert "repeats an earlier row; first tx1:45, line 9" in report
    assert "unknown sequence name; first tx9:30, line 10" in report
    assert "intergenic); first tx3:61, line 11" in report
    assert "not a C; first tx1:110, line 12" in report


def test_off_by_one_is_named_and_can_be_shifted():
    assert "A shift of -1 fits all" in refusal(*CLEAN, CASES / "sites_off_by_one.bed")
    assert labelled(table(*CLEAN, CASES / "sites_off_by_one.bed", "--shift=-1"), 1) == SITES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "lists no sites"),
        ("seq_id\tposition\n", "lists no sites"),
        ('id\tpos\tnote\ntx1\t21\t"open\ntx1\t45\tx\n', "line 2: a quote is not closed"),
        ("tx1\t21\n", "line 1: expected BED"),
        ("tx1\t20\t21\n\ntx1\tx\t45\n", "line 3: start 'x' is not a whole number"),
        ("seq_id;position\ntx1;1.000\n", "line 2: position '1.000' is not a whole number"),
        ("tx1\t20\t21\tn\t0\t+\ntx1\t44\t45\tn\t0\tx\n", "line 2"),
        (listing("", "{id}\t{pos}\t{pos}"), "not one base wide"),
        (listing("seq_id,position\n", "{id},{start}"), "A shift of +1 fits all"),
        (listing("", "other_{id}\t{start}\t{pos}"), "'other_tx3', but the sequences are 'tx1'"),
        (BEDMETHYL.replace("\tm\t", "\th\t"), "It holds 'h'"),
        ("tx1\t20\t21\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_refusals_name_the_cause(content, message, write):
    assert message in refusal(*CLEAN, write(content))


def test_a_mostly_unusable_list_needs_consent(write):
    path = write("tx1\t20\t21\ntx8\t1\t2\ntx9\t1\t2\n")
    assert "--min-usable" in refusal(*CLEAN, path)
    assert labelled(table(*CLEAN, path, "--min-usable=0.3"), 1) == SITES[:1]


def test_sites_on_a_duplicate_id_are_refused():
    arguments = CASES / "duplicate_ids.fa", "--sites", CASES / "sites_bed3.bed"
    assert "'tx1' fits more than one sequence" in refusal("fasta-to-windows", *arguments)


def test_tissues_from_files_or_from_a_column(write):
    liver = write("tx1\t20\t21\ntx1\t44\t45\n", "liver.bed")
    brain = write("tx1\t44\t45\n", "brain.bed")
    column = write("id,pos,Cell line\ntx1,21,liver\ntx1,45,liver\ntx1,45,brain\n")
    by_files = table(*CLEAN, liver, "--sites", brain)
    assert by_files == table(*CLEAN, column)
    assert [row["tissue"] for row in by_files if row["label"] == "1"] == ["liver", "brain,liver"]


CELLS = st.sampled_from(["tx1", "20", "21", "-1", "+", "-", "m", "", '"', "position", "id", "1e9"])


@given(st.lists(st.lists(CELLS, max_size=12), max_size=4), st.sampled_from("\t,; "))
def test_any_cells_give_sites_on_cs_or_a_message(tmp_path_factory, lines, separator):
    path = tmp_path_factory.getbasetemp() / "any.bed"
    path.write_text("\n".join(map(separator.join, [["tx1", "20", "21"], *lines])))
    result = attempt(*CLEAN, path, "--flank=1")
    if result.exit_code:
        assert "Error: " in result.stderr
    else:
        assert {row["window"][1] for row in rows(result.stdout)} == {"C"}
