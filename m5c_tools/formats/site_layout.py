"""Working out which kind of site list a file is, and what its columns mean."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product

from m5c_tools.errors import InputError
from m5c_tools.formats.files import Block, Source
from m5c_tools.formats.table_reader import SEPARATORS, Header, find_header, plain_name, split_line
from m5c_tools.formats.window_table import LABELS

log = logging.getLogger(__name__)

_TRANSCRIPT = r"(ensembl_|refseq_)?(transcript|tx|mrna|rna|isoform)(_?(id|name))?|refseq(_?id)?"
_CHROM = r"chr(om(osome)?)?(_?(id|name))?|seqnames?|contig|scaffold"
_ANY_SEQUENCE = r"(ref(erence)?|sequence|seq)(_?(id|name))?|accession|id|name|gene(_id)?"
_BASE = r"(_[01]_?(based|indexed)|_nt|_bp)?"
_POSITION = r"(m5c_|site_|ref_?|c_)?(pos(ition)?|coord(inate)?|loc(ation)?|site)" + _BASE
_TRANSCRIPT_POSITION = rf"(transcript|tx|mrna)_?{_POSITION}|{_POSITION}_(in|on)_(transcript|mrna)"
_GENOME_POSITION = rf"(genom(e|ic)|chr(om(osome)?)?)_?{_POSITION}"
_START = r"(chrom_?)?start(_?pos(ition)?)?" + _BASE
_END = r"(chrom_?)?(end|stop)(_?pos(ition)?)?" + _BASE
_TISSUE = r"tissues?(_(type|name))?|cell_?(line|type)s?|organ"
_MODIFICATION = r"mod(ification)?_?(type|code)|modification"
_NOT_DATA = re.compile(rb'^[ "]*(?:#|(?:track|browser)[ \t]).*', re.MULTILINE | re.IGNORECASE)
_FIRST_LINES = 200

STRANDS = {
    **dict.fromkeys(["+", "'+", "1", "+1", "plus", "forward", "fwd", "f"], 1),
    **dict.fromkeys(["-", "'-", "\u2212", "\u2013", "-1", "minus", "reverse", "rev", "r"], -1),
    **dict.fromkeys([".", "", "*", "?", "na", "0"], 0),
}
# modkit's letter, MODOMICS and other names, and the ChEBI codes of the base and the nucleoside.
M5C_NAMES = frozenset(
    ("m", "m5c", "5mc", "5-methylcytosine", "5-methylcytidine", "27551", "20607", "m⁵c")
)


@dataclass(frozen=True)
class Layout:
    header: Header
    name: int
    position: int
    zero_based: bool
    end: int | None = None
    strand: int | None = None
    tissue: int | None = None
    label: int | None = None
    modification: int | None = None
    coverage: int | None = None  # the level is in the next column
    m5c_names: frozenset[str] = M5C_NAMES

    def data_blocks(self, source: Source) -> Iterator[Block]:
        """Comments and track lines become empty, so that line numbers stay true."""
        for line, data in source:
            # Single letters of "track" and "browser" are far quicker to seek than the pattern.
            if any(letter in data for letter in b"#kKwW"):
                data = _NOT_DATA.sub(b"", data)
            yield Block(line, data)


def detect_layout(source: Source, is_known: Callable[[str], bool]) -> Layout:
    """`is_known` says whether a name is one of the sequences."""
    header = find_header(source, lambda names: bool(_places(names)))
    lines = _NOT_DATA.sub(b"", source.peek()).decode().split("\n", _FIRST_LINES)[:_FIRST_LINES]
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip(" \t,;")]
    for number, line in filled:
        if header and number <= header.line:
            continue
        bed = _bed_layout(number, line, source.peek())
        if header:
            # modkit and bedRMod name their columns in several ways, but never move them.
            return bed if bed and bed.coverage else _table_layout(header, line, is_known)
        if bed:
            if number > filled[0][0]:
                log.warning(f"{source.name}: skipped what stands above line {number} as a title.")
            return bed
    if header or not filled:
        raise InputError("the file lists no sites.", source.name)
    raise InputError(
        "expected BED, bedMethyl, bedRMod, or a table whose header names the sequence and the "
        "1-based position, such as 'seq_id' and 'position'.",
        source.name,
        filled[0][0],
    )


def _bed_layout(number: int, line: str, head: bytes) -> Layout | None:
    for separator in (*SEPARATORS, " "):
        cells = split_line(line, separator)
        if len(cells) >= 3 and all(re.fullmatch(r"\d[\d.e+]*", cell) for cell in cells[1:3]):
            break
    else:
        return None
    # modkit's mixed style puts spaces between the columns after the ninth.
    if separator == "\t" and len(cells) in (10, 11) and len(cells[-1].split()) >= 8:
        separator, cells = " ", line.split()
    names = ["chrom", "start", "end", *(f"column {n + 1}" for n in range(3, len(cells)))]
    header = Header(number - 1, separator, names)
    signs = [n for n in (5, 4, 3) if n < len(cells) and cells[n].lstrip("'") in ("+", "-")]
    sixth = 5 if len(cells) > 5 and cells[5].lower() in STRANDS else None
    layout = Layout(
        header,
        name=0,
        position=1,
        zero_based=True,
        end=2,
        strand=signs[0] if signs else sixth,
    )
    is_bed12 = len(cells) == 12 and cells[9] == "1" and cells[11].rstrip(",") == "0"
    if len(cells) < 11 or is_bed12 or not all(cell[:1].isdigit() for cell in cells[6:11]):
        return layout
    names[3], names[9], names[10] = "modification", "coverage", "percent modified"
    return replace(layout, modification=3, coverage=9, m5c_names=M5C_NAMES | _declared_names(head))


def _declared_names(head: bytes) -> set[str]:
    """bedRMod's header maps each name in the rows to a short name and a base."""
    found = re.search(rb"^\"?#modification_names=([^\t\n\"]*)", head, re.MULTILINE)
    entries = (entry.split(":") for entry in found[1].decode().lower().split(",")) if found else ()
    return {entry[0].strip() for entry in entries if entry[1:2] == ["m5c"]}


def _table_layout(header: Header, first_row: str, is_known: Callable[[str], bool]) -> Layout:
    names = [plain_name(name) for name in header.names]
    cells = split_line(first_row, header.separator) + [""] * len(names)
    places = _places(names)
    name, position = next((place for place in places if is_known(cells[place[0]])), places[0])
    is_start = re.fullmatch(_START, names[position])
    end = _column(names, _END) if is_start else None
    if stated := re.search(r"_([01])_?(based|indexed)", names[position]):
        zero_based = stated[1] == "0"
    elif end is not None:
        # Equal ends are how R's GRanges and GFF write one base.
        zero_based = cells[end] != cells[position]
    else:
        zero_based = bool(is_start) and names[position].startswith("chrom")
    return Layout(
        header,
        name,
        position,
        zero_based,
        end,
        strand=_column(names, r"(ref_|gene_)?strand|orientation"),
        tissue=_column(names, _TISSUE),
        label=_column(names, "label") if cells[_column(names, "label") or 0] in LABELS else None,
        modification=_column(names, _MODIFICATION),
    )


def _places(names: list[str]) -> list[tuple[int, int]]:
    """The pairs of a sequence column and a position column, likeliest first."""
    patterns = [
        ("seq_?id", _POSITION),
        (_CHROM, _GENOME_POSITION),
        (_TRANSCRIPT, _TRANSCRIPT_POSITION),
        *product(("seq_?id", _CHROM, _TRANSCRIPT, _ANY_SEQUENCE), (_POSITION, _START)),
        *product(("seq_?id", _ANY_SEQUENCE), (_TRANSCRIPT_POSITION, _GENOME_POSITION)),
    ]
    pairs = ((_column(names, name), _column(names, position)) for name, position in patterns)
    return [(name, at) for name, at in pairs if name is not None and at is not None]


def _column(names: list[str], pattern: str) -> int | None:
    found = [n for n, name in enumerate(names) if re.fullmatch(pattern, name)]
    # `site` and `id` often hold a row's own name, so other spellings go first.
    return min(found, key=lambda n: names[n] in ("site", "id", "name", "gene"), default=None)
