"""The one exception for problems that the user can fix."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad data or a bad setting. The message gives the cause and the remedy."""

    def __init__(self, problem: str, source: str | None = None, line: int | None = None) -> None:
        place = f"{source}, line {line}" if source and line else source
        super().__init__(f"{place}: {problem}" if place else problem)


def unknown(kind: str, name: str, valid: Iterable[str]) -> InputError:
    choices = ", ".join(valid)
    remedy = f"Choose from: {choices}." if choices else "There is none to set."
    return InputError(f"unknown {kind} '{name}'. {remedy}")
