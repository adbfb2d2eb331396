"""Running the executables for a measurement, and putting the figures into the docs."""

import argparse
import csv
import io
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
Row = dict[str, str]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


@dataclass(frozen=True)
class Bench:
    """A scratch folder in which `$DATA` names the data sets."""

    data: Path
    folder: Path

    def run(self, script: str) -> str:
        with self._start(script, subprocess.PIPE) as process:
            output = process.communicate()[0]
        self._check(process.returncode, script)
        return output

    def rows(self, script: str) -> list[Row]:
        return list(csv.DictReader(io.StringIO(self.run(script)), delimiter="\t"))

    def cost(self, script: str, repeats: int = 1) -> Cost:
        """The least of some runs, since noise only ever adds. Memory is the largest process's."""
        costs = []
        for _ in range(repeats):
            start = time.perf_counter()
            with self._start(script, subprocess.DEVNULL, measured=True) as process:
                _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            self._check(status, script)
            kilobytes = int((self.folder / "peak").read_text())
            costs.append(Cost(usage.ru_utime + usage.ru_stime, wall, kilobytes / 1024))
        return Cost(*map(min, zip(*costs, strict=True)))

    def _start(self, script: str, out: int, *, measured: bool = False) -> subprocess.Popen[str]:
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        # A child's own peak would count the memory of this process, from which it forks.
        timer = ["/usr/bin/time", "-f", "%M", "-o", "peak"] if measured else []
        return subprocess.Popen(
            [*timer, "bash", "-eo", "pipefail", "-c", script],
            cwd=self.folder,
            env=os.environ | {"PATH": path, "DATA": str(self.data)},
            stdout=out,
            text=True,
        )

    @staticmethod
    def _check(status: int, script: str) -> None:
        if status:
            sys.exit(f"This failed: {script}")


def run_parts(description: str | None, parts: Mapping[str, Callable[[Bench], None]]) -> None:
    """The command line of a script that is made of named parts."""
    names = list(parts)
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data sets: see docs/development.md")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--keep", type=Path, help="work in this folder, and leave its files")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for name in options.only:
            parts[name](Bench(options.data.resolve(), folder))


def with_interval(row: Row, key: str, style: str = ".3f") -> str:
    value, low, high = (format(float(row[key + end]), style) for end in ("", "_low", "_high"))
    return f"{value} ({low} to {high})"


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def publish(page: str, name: str, text: str) -> None:
    """Replaces what stands between `<!-- name -->` and `<!-- end -->` in a page of the docs."""
    path = ROOT / "docs" / page
    place = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    filled, count = place.subn(lambda _: f"\n{text}\n\n", path.read_text(), count=1)
    if not count:
        sys.exit(f"{path} has no place for '{name}'.")
    path.write_text(filled)
    print(f"{name}\n{text}\n", flush=True)
