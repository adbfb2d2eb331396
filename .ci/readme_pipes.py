"""Prints the commands of the README's `sh` blocks that call one of the executables."""

import configparser
import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

setup = configparser.ConfigParser()
setup.read(ROOT / "setup.cfg")
names = re.findall(r"(\S+) =", setup["options.entry_points"]["console_scripts"])
calls_one = re.compile(rf"(^|\|)\s*({'|'.join(names)})\b")

blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
commands = re.split(r"(?<![|\\&])\n", "".join(blocks))
wanted = [command for command in commands if calls_one.search(command)]
if not any("|" in command for command in wanted):
    sys.exit("The README shows no pipe in an `sh` block.")
print("\n".join(wanted))
