import pytest
from commands import CASES, read_records, refusal, rows, run, table

EXPECTED = rows((CASES / "expected/variant_effects.tsv").read_text())
VCF = (CASES / "variants.vcf").read_text()
GENOME = (CASES / "genome.fa", "--annotation", CASES / "annotation.gtf")
SCAN = ("predict-sites", "--model=arabidopsis")


def scores(fasta):
    return {int(r["position"]): (r["score"], r["fpr"]) for r in table(*SCAN, "--all", fasta)}


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda row: row["variant"])
def test_effects_equal_a_scan_of_the_edited_transcript(expected, write):
    found = table(*SCAN, "--all", *GENOME, "--variants", CASES / "variants.vcf")
    found = {int(row["position"]): row for row in found if row["variant"] == expected["variant"]}
    if expected["seq_id"] == "NA":
        assert not found
        return
    for effect, column in ("destroyed", "c_lost"), ("created", "c_gained"):
        changed = [str(position) for position, row in found.items() if row["effect"] == effect]
        assert (changed or ["NA"]) == [expected[column]]
    at = int(expected["position"])
    near = [position for position in found if 0 < abs(position - at) <= 20]
    assert ",".join(map(str, near)) == expected["other_c_within_20"]
    bases = read_records(CASES / "transcripts.fa")[expected["seq_id"]]
    before = scores(write(f">a\n{bases}"))
    after = scores(write(f">a\n{bases[: at - 1]}{expected['alt']}{bases[at:]}"))
    for position, row in found.items():
        assert (row["score_before"], row["fpr_before"]) == before.get(position, ("NA", "NA"))
        assert (row["score_after"], row["fpr_after"]) == after.get(position, ("NA", "NA"))
        assert int(row["distance"]) == at - position
    assert all(before[position] == after[position] for position in before.keys() - found.keys())


def test_a_limit_keeps_the_calls_that_change():
    arguments = *SCAN, *GENOME, "--variants", CASES / "variants.vcf"
    names = {(True, False): "destroyed", (False, True): "created", (True, True): "changed"}
    expected = []
    for row in table(*arguments, "--all"):
        called = tuple(
            float(row[f"fpr_{when}"].replace("NA", "1")) <= 0.4 for when in ("before", "after")
        )
        if any(called) and row["effect"] != "unchanged":
            expected.append(row | {"effect": names[called]})
    assert expected
    assert table(*arguments, "--max-fpr=0.4") == expected


def test_odd_variants_are_scored_or_reported():
    result = run(*SCAN, "--all", *GENOME, "--variants", CASES / "variants_odd.vcf")
    lost = [row for row in rows(result.stdout) if row["effect"] == "destroyed"]
    assert [(row["alt"], row["position"]) for row in lost] == [("A", "45"), ("T", "45")]
    assert "first 'wrong_ref' on line 5" in result.stderr
    assert "deletions and the like), first on line 7" in result.stderr


def test_transcript_coordinates_need_no_annotation(write):
    vcf = write("tx1\t44\t.\tgc\tgt\n")
    found = table(*SCAN, "--all", CASES / "clean.fa", "--variants", vcf)
    assert [row["position"] for row in found if row["effect"] == "destroyed"] == ["45"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VCF.replace("\nchr", "\nNC_"), "no name matches"),
        (VCF.replace("\t95\t", "\tx\t"), "line 5: expected"),
        ("chr1\t71\t.\tA\tG\n", "REF that is not the sequence's base"),
        ("##fileformat=VCFv4.2\n", "no single-base substitution"),
    ],
    ids=["names", "position", "assembly", "empty"],
)
def test_refusals(content, message, write):
    assert message in refusal(*SCAN, *GENOME, "--variants", write(content))
