"""The Galaxy wrappers and workflows are in step with the package. .ci/galaxy runs them."""

import copy
import importlib
import json
import re
from xml.etree import ElementTree

import click
import pytest
from commands import ROOT

from m5c_tools.encodings.base import Choice
from m5c_tools.encodings.registry import ENCODINGS
from m5c_tools.scoring.model import bundled_models, load_model
from m5c_tools.training.presets import PRESETS
from m5c_tools.version import VERSION

TOOLS = ROOT / "galaxy_tools"
MACROS = ElementTree.parse(TOOLS / "macros.xml").getroot()
TOKENS = {token.get("name"): token.text for token in MACROS.findall("token")}
EXECUTABLES = re.findall(r"m5c_tools\.cli\.(\w+):main", (ROOT / "setup.cfg").read_text())
# A form has its own help and lists, and a job's log should hold the summary.
NOT_IN_A_FORM = {"--version", "--quiet", "--list", "--list-models", "--describe"}


def expanded(element, macros):
    """An element's descendants, and those of the macros that it expands."""
    for child in element.iter():
        if child.tag == "expand":
            given = {f"@{key.upper()}@": value for key, value in child.items()}
            for inner in expanded(macros[child.get("macro")], macros):
                filled = copy.copy(inner)
                filled.attrib = {key: given.get(value, value) for key, value in inner.items()}
                yield filled
        else:
            yield child


def macros_of(*roots):
    return {macro.get("name"): macro for root in (MACROS, *roots) for macro in root.iter("xml")}


def choices(element, macros):
    return {e.get("value") for e in expanded(element, macros) if e.tag == "option"}


def wrapper(name):
    tool = ElementTree.parse(TOOLS / f"{name}.xml").getroot()
    options = importlib.import_module(f"m5c_tools.cli.{name}").main.params
    return tool, {option.opts[-1]: option for option in options if isinstance(option, click.Option)}


def fields(name):
    """Each field of a form that stands for an option, with that option."""
    tool, options = wrapper(name)
    macros = macros_of(tool)
    for field in expanded(tool.find("inputs"), macros):
        if field.tag == "param" and field.get("argument"):
            yield field, options[field.get("argument")], macros


def test_version():
    assert TOKENS["@TOOL_VERSION@"] == VERSION


def test_the_model_that_the_wrappers_tests_upload_still_loads():
    """To remake it: train-model windows.tsv --classifier logistic -e onehot --flank 5"""
    assert load_model(TOOLS / "test-data/model.joblib").flank == 5


def test_bundled_models_and_presets():
    macros = macros_of()
    assert choices(macros["bundled_models"], macros) == set(bundled_models())
    assert choices(macros["presets"], macros) == set(PRESETS)


@pytest.mark.parametrize("name", EXECUTABLES)
def test_every_option_is_offered_and_none_is_unknown(name):
    tool, options = wrapper(name)
    command = re.sub(r"@\w+@", lambda token: TOKENS[token[0]], tool.find("command").text)
    used = set(re.findall(r"--[a-z][a-z-]+", re.sub("weasyprint.*", "", command)))
    if name == "train_model":  # It also has predict-sites write the card.
        used -= {"--model", "--describe"}
    used |= {field.get("argument") for field, _, _ in fields(name)}
    assert used == options.keys() - NOT_IN_A_FORM


@pytest.mark.parametrize("name", EXECUTABLES)
def test_choices_are_the_commands(name):
    # A conditional offers the default learner and --variants.
    elsewhere = {"network", "variants"}
    for field, option, macros in fields(name):
        if isinstance(option.type, click.Choice):
            assert choices(field, macros) - elsewhere == set(option.type.choices) - elsewhere


@pytest.mark.parametrize("name", EXECUTABLES)
def test_numbers_have_the_commands_defaults_and_stay_in_its_bounds(name):
    for field, option, _ in fields(name):
        if field.get("type") in ("integer", "float"):
            for bound in ("min", "max"):
                option.type.convert(field.attrib[bound], option, None)
            if re.fullmatch(r"[\d.]+", str(option.default)):
                assert float(field.get("value")) == float(option.default), option.name


def test_encodings_have_their_settings_with_defaults_and_bounds():
    macros, renamed = macros_of(), {"lags": "lambda", "measure": "values"}
    assert choices(macros["encodings"].find(".//param"), macros) == ENCODINGS.keys()
    for when in macros["encodings"].iter("when"):
        offered = {e.get("name"): e for e in expanded(when, macros) if e.tag == "param"}
        settings = ENCODINGS[when.get("value")].options
        assert {renamed.get(name, name) for name in offered} == settings.keys()
        for name, field in offered.items():
            assert f"'{name}'" in TOKENS["@ENCODINGS@"]
            setting = settings[renamed.get(name, name)]
            if isinstance(setting, Choice):
                assert tuple(option.get("value") for option in field) == setting.words
            else:
                shown = [float(field.get(key)) for key in ("value", "min", "max")]
                assert shown == [setting.default, setting.low, setting.high]


@pytest.mark.parametrize("path", sorted(TOOLS.glob("workflows/*/*.ga")), ids=lambda path: path.stem)
def test_workflows_call_this_release(path):
    steps = json.loads(path.read_text())["steps"].values()
    versions = {step["tool_version"] for step in steps if step["type"] == "tool"}
    assert versions == {f"{VERSION}+galaxy{TOKENS['@VERSION_SUFFIX@']}"}
