import copy
import gzip
import io
import os
import pickle

import joblib
import numpy as np
import pytest
from commands import CASES, TEST_DATA, refusal, rows, run, table
from hypothesis import given, settings
from hypothesis import strategies as st

from m5c_tools import InputError, bundled_models, load_model, scan
from m5c_tools.scoring import model_file
from m5c_tools.scoring.model import BUNDLE

SCAN = ("predict-sites", CASES / "clean.fa", "--model")
SAVED = sorted((TEST_DATA / "saved_models").glob("*/*.joblib"))


class Trap:
    def __init__(self, folder):
        self.folder = folder

    def __reduce__(self):
        return os.mkdir, (str(self.folder),)


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    yield path, value


def as_npy(values):
    buffer = io.BytesIO()
    np.save(buffer, values)
    return buffer.getvalue()


@pytest.mark.parametrize("name", bundled_models())
def test_bundled_models_are_small_plain_data_with_a_card(name):
    path = BUNDLE / f"{name}.joblib"
    assert path.stat().st_size < 2_000_000
    payload = joblib.load(path)
    assert {type(value) for _, value in leaves(payload)} <= {
        dict,
        list,
        str,
        int,
        float,
        bool,
        bytes,
    }
    assert {"summary", "data", "credit", "biases", "accuracy", "fpr_measured_on"} <= set(
        payload["card"]
    )


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_models_saved_by_a_release_still_give_their_scores(path):
    expected = rows(path.with_suffix(".tsv").read_text())
    found = table(*SCAN, path, "--all")
    for row, saved in zip(found, expected, strict=True):
        assert float(row["score"]) == pytest.approx(float(saved["score"]), abs=2e-5)
        assert float(row["fpr"]) == pytest.approx(float(saved["fpr"]), abs=0.01)
        assert row.get("writer") == saved.get("writer")


@pytest.mark.parametrize("protocol", [0, 2, 4, 5])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_pickle_that_names_code_is_refused_unrun(protocol, pack, write, tmp_path):
    path = write(pack(pickle.dumps({"scorer": Trap(tmp_path / "ran")}, protocol)))
    assert "names a Python class or function" in refusal(*SCAN, path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "content",
    [
        b"",
        (CASES / "clean.fa").read_bytes(),
        (CASES / "clean.fa.gz").read_bytes(),
        pickle.dumps({"format": "other"}),
        # Asks the unpickler for a memo of two billion entries.
        b"\x80\x04}r\xff\xff\xff\x7f.",
    ],
    ids=["empty", "fasta", "gzip", "other", "memo"],
)
def test_other_files_are_not_models(content, write):
    assert "not an m5c-tools model" in refusal(*SCAN, write(content))


def test_truncated_newer_and_missing_models(forest_model, write, tmp_path):
    assert "cut short" in refusal(*SCAN, write(forest_model.read_bytes()[:-100]))
    joblib.dump(joblib.load(forest_model) | {"format_version": 99}, tmp_path / "newer")
    assert "Upgrade m5c-tools" in refusal(*SCAN, tmp_path / "newer")
    assert "arabidopsis, fly, human" in refusal(*SCAN, "yeast")


def test_a_model_past_the_size_limit_is_refused(forest_model, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_MODEL_BYTES", 1000)
    assert "unpacks to more than the limit" in refusal(*SCAN, forest_model)


def test_a_tree_that_loops_is_refused(forest_model, write):
    payload = joblib.load(forest_model)
    trees = payload["scorer"]["classifier"]
    trees["sizes"], trees["features"] = as_npy(np.int32([3])), as_npy(np.int16([-1, 0, -1]))
    trees["values"] = as_npy(np.float32([0, 0, 0]))
    assert "a tree has a loop" in refusal(*SCAN, write(pickle.dumps(payload, 4)))


def test_describe_shows_the_recipe_and_the_card(forest_model):
    card = {
        row["field"]: row["value"]
        for row in table("predict-sites", "--describe", "--model", forest_model)
    }
    assert (card["classifier"], card["flank"], card["sites"]) == ("rf", "10", "180")
    assert "human-hela" in run("predict-sites", "--list-models").stdout


@settings(max_examples=300)
@given(st.sampled_from(SAVED), st.data())
def test_a_damaged_part_gives_scores_or_a_message(tmp_path_factory, source, data):
    payload = joblib.load(source)
    path, old = data.draw(st.sampled_from([leaf for leaf in leaves(payload) if leaf[0]]))
    choices = [None, -1, 0, 3, 10**9, 1e300, "x", [], {}, b"x"]
    if isinstance(old, bytes):
        values = np.load(io.BytesIO(old))
        edits = [values[:-1], values[::-1], values * 0, -values, values * 100, values[None]]
        choices = [old[:-1], *map(as_npy, edits), as_npy(values.astype(object))]
    holder = payload
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = copy.copy(data.draw(st.sampled_from(choices)))
    file = tmp_path_factory.getbasetemp() / "damaged.joblib"
    file.write_bytes(pickle.dumps(payload, 4))
    try:
        found = scan(load_model(file), CASES / "short_record.fa", max_fpr=1)
    except InputError:
        return
    assert len(found["score"]) == 97
    assert ((found["score"] >= 0) & (found["score"] <= 1)).all()
