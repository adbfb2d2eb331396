"""What all five executables share: options, logging and the one error boundary."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click

from m5c_tools.errors import InputError
from m5c_tools.formats.files import STANDARD_STREAM
from m5c_tools.limits import MAX_FLANK
from m5c_tools.version import VERSION

INPUT = click.Path(exists=True, dir_okay=False, allow_dash=True)
OUTPUT = click.Path(dir_okay=False, writable=True, readable=False, allow_dash=True)
FLANK = click.IntRange(1, MAX_FLANK)
MODEL = click.types.StringParamType()
_ONE_PIPE = "Only one input can come from standard input."

annotation_option = click.option(
    "--annotation",
    type=INPUT,
    help="GTF or GFF3. Splices a genome, or gives transcripts their genome coordinates.",
)
output_option = click.option(
    "-o",
    "--output",
    type=OUTPUT,
    default=STANDARD_STREAM,
    help="Write here, not to standard output.",
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Seed for every random choice."
)
threads_option = click.option(
    "--threads",
    type=click.IntRange(0, 256),
    default=1,
    callback=lambda _context, _option, threads: threads or os.cpu_count() or 1,
    help="CPU cores to use; 0 takes all. The result is the same for any number.",
)


def command(name: str) -> Callable[[Callable[..., None]], click.Command]:
    """Makes an executable, with --quiet, --version and the error boundary."""

    def decorate(function: Callable[..., None]) -> click.Command:
        function = click.version_option(VERSION, prog_name=name, message="%(prog)s %(version)s")(
            function
        )
        function = click.option("-q", "--quiet", is_flag=True, help="Print only problems.")(
            function
        )
        settings = {"help_option_names": ["-h", "--help"], "show_default": True}
        return click.command(name, cls=_Command, context_settings=settings)(function)

    return decorate


class Fraction(click.FloatRange):
    """A range that also refuses NaN, which compares false with both ends."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return number if number == number else self.fail("give a number.", param, ctx)


def require_input(path: str, *others: str | None) -> None:
    """Stops a command from waiting silently for a keyboard, or reading a pipe twice."""
    if path == STANDARD_STREAM and STANDARD_STREAM in others:
        raise click.UsageError(_ONE_PIPE)
    if path == STANDARD_STREAM and os.isatty(0):
        raise click.UsageError("Give an input file, or pipe one in.")


def refuse_together(*names: str) -> None:
    if len(given := [name for name in names if _is_given(name)]) > 1:
        raise click.UsageError(f"Give only one of {' and '.join(map(_flag, given))}.")


def require_companions(needs: Mapping[str, Sequence[str]]) -> None:
    """Refuses an option that would do nothing without one of its companions."""
    for name, companions in needs.items():
        if _is_given(name) and not any(map(_is_given, companions)):
            raise click.UsageError(f"{_flag(name)} needs {' or '.join(map(_flag, companions))}.")


def _is_given(name: str) -> bool:
    source = click.get_current_context().get_parameter_source(name)
    return source is click.core.ParameterSource.COMMANDLINE


def _flag(name: str) -> str:
    return next(p.opts[-1] for p in click.get_current_context().command.params if p.name == name)


def _refuse_overwriting(inputs: list[str], outputs: list[str]) -> None:
    taken = {os.path.realpath(path) for path in inputs if path != STANDARD_STREAM}
    for path in outputs:
        if path != STANDARD_STREAM and os.path.exists(path) and not os.path.isfile(path):
            continue
        if os.path.realpath(path) in taken:
            raise click.UsageError(f"'{path}' is named twice. Give each output a name of its own.")
        taken.add(os.path.realpath(path))


class _Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        gc.freeze()
        gc.enable()
        _start_logging(quiet=ctx.params.pop("quiet"))
        inputs, outputs = self._paths(ctx, INPUT), self._paths(ctx, OUTPUT)
        if inputs.count(STANDARD_STREAM) > 1:
            raise click.UsageError(_ONE_PIPE, ctx)
        models = [name for name in self._paths(ctx, MODEL) if os.path.isfile(name)]
        _refuse_overwriting(inputs + models, outputs)
        # Unwind as for Ctrl-C, so that unfinished files are removed.
        for stop in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, lambda number, _frame: sys.exit(128 + number))
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has what it wanted. Keep the last flush quiet too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from None
        except MemoryError:
            raise click.ClickException("out of memory. Use less input or more memory.") from None

    def _paths(self, ctx: click.Context, kind: object) -> list[str]:
        values = [ctx.params[p.name] for p in self.params if p.type is kind and p.name]
        groups = (value if isinstance(value, tuple) else (value,) for value in values)
        return [path for group in groups for path in group if path is not None]


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return ("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage()


def _start_logging(*, quiet: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    log = logging.getLogger("m5c_tools")
    log.handlers = [handler]
    log.setLevel(logging.WARNING if quiet else logging.INFO)
