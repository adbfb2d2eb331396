"""encode-features"""

import logging
import os

import click

from m5c_tools.cli import common
from m5c_tools.cli.progress import with_progress
from m5c_tools.cli.recipe_options import PRESET, encoding_option
from m5c_tools.encodings.features import FeatureSet
from m5c_tools.encodings.registry import ENCODINGS
from m5c_tools.encodings.table import encode_cross_fitted, encode_parts
from m5c_tools.errors import InputError
from m5c_tools.formats.columns import from_texts
from m5c_tools.formats.files import open_input, open_output
from m5c_tools.formats.table_writer import Columns, write_rendered, write_table
from m5c_tools.formats.window_table import WindowReader, join_parts
from m5c_tools.training.presets import PRESETS

log = logging.getLogger(__name__)


@common.command("encode-features")
@click.argument("table", type=common.INPUT, default="-")
@encoding_option
@click.option("--preset", type=PRESET, help="The encodings and flank of a published predictor.")
@click.option("--flank", type=common.FLANK, help="Crop the windows to this many nt on each side.")
@click.option(
    "--fit-on",
    type=common.INPUT,
    help="Labelled windows to fit psp on. Without it, psp is cross-fitted on the input.",
)
@click.option("--list", "list_encodings", is_flag=True, help="List the encodings and stop.")
@common.seed_option
@common.output_option
def main(
    table: str,
    encodings: tuple[str, ...],
    preset: str | None,
    flank: int | None,
    fit_on: str | None,
    list_encodings: bool,
    seed: int,
    output: str,
) -> None:
    """Add numeric features to a windows table.

    \b
    Example:
      fasta-to-windows rna.fa | encode-features -e onehot -e kmer:k=3 --flank 20
    """
    if list_encodings:
        with open_output(output) as out:
            write_table(out, [_encoding_list()])
        return
    if preset:
        encodings, flank = PRESETS[preset].encodings + encodings, flank or PRESETS[preset].flank
    if not encodings:
        raise click.UsageError(f"Give --preset, or -e with one of: {', '.join(ENCODINGS)}.")
    common.require_input(table)
    with open_input(table) as source, open_output(output) as out:
        reader = WindowReader(source)
        features = FeatureSet(encodings, flank or reader.width // 2)
        reader.warn_if_narrower(features.flank)
        replaced = set(features.names)
        names = [name for name in reader.names if name and name not in replaced]
        texts = [name for name in names if name not in ("position", "window")]
        if features.propensities and not fit_on:
            if "label" not in names:
                raise InputError("psp needs labels. Give --fit-on a labelled table.", source.name)
            whole = join_parts(reader.parts(labelled=True, texts=texts))
            whole.require_both_classes()
            parts = encode_cross_fitted(whole, features, names, seed)
        else:
            if fit_on:
                _fit(features, fit_on, table)
            parts = encode_parts(reader.parts(labelled=False, texts=texts), features, names)
        rows = write_rendered(out, with_progress(parts, source))
    log.info(f"Wrote {len(features.names):,} features for {rows:,} windows.")


def _fit(features: FeatureSet, path: str, encoded_path: str) -> None:
    if "-" not in (path, encoded_path) and os.path.samefile(path, encoded_path):
        log.warning(
            "--fit-on names the input itself, so each row's label is in its psp features. "
            "Leave --fit-on out to cross-fit."
        )
    with open_input(path) as source:
        training = join_parts(WindowReader(source).parts(labelled=True))
    training.require_both_classes()
    features.fit(training.windows, training.labels)


def _encoding_list() -> Columns:
    kinds = ENCODINGS.values()
    ranges = ["; ".join(f"{key}: {o}" for key, o in kind.options.items()) for kind in kinds]
    return {
        "encoding": from_texts(list(ENCODINGS)),
        "default": from_texts([kind({}).spec for kind in kinds]),
        "settings": from_texts(ranges),
        "description": from_texts([kind.summary for kind in kinds]),
    }
