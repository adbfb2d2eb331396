"""Writes the made-up example files beside this script: random genes with planted sites."""

import random
from pathlib import Path

HERE = Path(__file__).parent
GENES = 60
TISSUES = ("liver", "brain")

rng = random.Random(0)


def bases(count, letters="ACGT"):
    return "".join(rng.choices(letters, k=count))


def reverse_complement(sequence):
    return sequence[::-1].translate(str.maketrans("ACGT", "TGCA"))


def motif(tissue):
    """A hairpin and the offset of its site: at its foot (liver), or in its loop (brain)."""
    if tissue == "liver":
        stem = bases(1, "AG") + "GGG" + bases(2, "GC")
        return "C" + stem + bases(7) + reverse_complement(stem), 0
    stem = bases(6, "GC")
    return stem + bases(3, "AT") + "CTCCA" + reverse_complement(stem), 9


def transcript():
    sequence, sites = bases(60), {}
    for tissue in rng.sample(TISSUES * 2, 3):
        hairpin, offset = motif(tissue)
        sites[len(sequence) + offset] = tissue
        sequence += hairpin + bases(rng.randrange(70, 130))
    return sequence, sites


def pileup_row(position, strand, modified, coverage):
    cells = ["chr1", position, position + 1, "m", coverage, strand, position, position + 1]
    cells += ["255,0,0", coverage, f"{100 * modified / coverage:.2f}", modified]
    return position, "\t".join(map(str, [*cells, coverage - modified, 0, 0, 0, 0, 0]))


def main():
    names = ["transcripts.fa", "sites.bed", "annotation.gtf", "positive.fa", "negative.fa"]
    files = {name: [] for name in names + [f"sites_{tissue}.bed" for tissue in TISSUES]}
    genome, pileup, variants = bases(100), [], []
    for number in range(1, GENES + 1):
        name, strand = f"rna{number}", rng.choice("+-")
        sequence, sites = transcript()
        files["transcripts.fa"].append(f">{name} gene=gene{number}\n{sequence}")

        forward = sequence if strand == "+" else reverse_complement(sequence)
        cut, places = rng.randrange(50, len(sequence) - 50), []
        for exon in forward[:cut], forward[cut:]:
            cells = ["chr1", "made_up", "exon", len(genome) + 1, len(genome) + len(exon), "."]
            ids = f'gene_id "gene{number}"; transcript_id "{name}";'
            files["annotation.gtf"].append("\t".join(map(str, [*cells, strand, ".", ids])))
            places += range(len(genome), len(genome) + len(exon))
            genome += exon + bases(60)
        places = places if strand == "+" else places[::-1]

        others = [i for i in range(20, len(sequence) - 20) if sequence[i] == "C" and i not in sites]
        for site, other in zip(sites, rng.sample(others, len(sites)), strict=True):
            for bed in "sites.bed", f"sites_{sites[site]}.bed":
                files[bed].append(f"{name}\t{site}\t{site + 1}\tm5C\t0\t+")
            for fasta, centre in ("positive.fa", site), ("negative.fa", other):
                files[fasta].append(f">{name}_{centre + 1}\n{sequence[centre - 20 : centre + 21]}")
            pileup.append(pileup_row(places[site], strand, rng.randrange(10, 30), 40))
        for other in rng.sample(others, 20):
            pileup.append(pileup_row(places[other], strand, 0, rng.randrange(5, 60)))
        if number <= 10:
            place = places[min(sites) + number % 2 * 2]
            alt = "A" if genome[place] != "A" else "T"
            variants.append(f"chr1\t{place + 1}\tvar{number}\t{genome[place]}\t{alt}\t.\tPASS\t.")

    files["genome.fa"] = [">chr1", *(genome[i : i + 80] for i in range(0, len(genome), 80))]
    files["pileup.bedmethyl"] = [row for _, row in sorted(pileup)]
    columns = "\t".join(["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"])
    files["variants.vcf"] = ["##fileformat=VCFv4.2", columns, *variants]
    for name, lines in files.items():
        (HERE / name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
