"""The conda recipe says what setup.cfg says."""

import configparser
import re

from commands import ROOT

from m5c_tools.version import VERSION

RECIPE = (ROOT / "recipe/meta.yaml").read_text()
SETUP = configparser.ConfigParser()
SETUP.read(ROOT / "setup.cfg")


def listed(key):
    block = re.search(rf"^  {key}:\n((?:    - .*\n)+)", RECIPE, re.M)[1]
    return [line.removeprefix("    - ") for line in block.splitlines()]


def test_version():
    assert f'{{% set version = "{VERSION}" %}}' in RECIPE


def test_dependencies():
    wanted = [
        "python" + SETUP["options"]["python_requires"],
        *SETUP["options"]["install_requires"].replace("matplotlib", "matplotlib-base").split(),
    ]
    assert sorted(line.replace(" ", "") for line in listed("run")) == sorted(wanted)


def test_every_executable_is_installed_and_tested():
    scripts = SETUP["options.entry_points"]["console_scripts"].strip().splitlines()
    assert listed("entry_points") == scripts
    for name in (script.split()[0] for script in scripts):
        assert f"{name} --version" in listed("commands")
        assert name in (ROOT / "recipe/run_test.sh").read_text()
