"""Options that name encodings and recipes."""

import click

from m5c_tools.encodings.registry import parse_encoding
from m5c_tools.errors import InputError
from m5c_tools.training.presets import PRESETS

PRESET = click.Choice(list(PRESETS), case_sensitive=False)


def _full_specs(_: click.Context, __: click.Parameter, specs: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return tuple(parse_encoding(spec).spec for spec in specs)
    except InputError as error:
        raise click.BadParameter(str(error)) from None


encoding_option = click.option(
    "-e",
    "--encoding",
    "encodings",
    metavar="SPEC",
    multiple=True,
    callback=_full_specs,
    help="An encoding, such as onehot or kmer:k=3; repeatable. See encode-features --list.",
)
