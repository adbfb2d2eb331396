"""The default learner and its scorer, on windows with a planted signal."""

import copy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import A, C, G, N, U
from m5c_tools.scoring.cascade import Cascade
from m5c_tools.scoring.cascade.composition import band_counts, box_sums
from m5c_tools.scoring.cascade.helices import STEPS_PER_DOUBLING, HelixScorer, triples
from m5c_tools.scoring.cascade.network import Network
from m5c_tools.scoring.cascade.sites import Sites
from m5c_tools.scoring.payload import DamagedModelError
from m5c_tools.training.cascade import Settings, fit_cascade
from m5c_tools.training.cascade.detectors import FAMILIES
from m5c_tools.training.cascade.features import BandFeatures, BoxFeatures, MotifFeatures
from m5c_tools.training.cascade.learner import Learner, network_scores

FLANK = 48
QUICK = Settings(teachers=1, epochs=12, units=16)


def random_windows(count, flank, seed, letters=4):
    windows = np.random.default_rng(seed).integers(0, letters, (count, 2 * flank + 1), np.uint8)
    windows[:, flank] = C
    return windows


def hairpins(sites, others, seed):
    """Each site is at the foot of a stem of random bases, with a loop of random length."""
    windows = random_windows(sites + others, FLANK, seed)
    for row, window in enumerate(windows[:sites]):
        start = FLANK + 13 + row % 12
        window[start : start + 8] = U - window[FLANK + 1 : FLANK + 9][::-1]
    return windows, np.arange(len(windows)) < sites


def fit(windows, labels, settings=QUICK, seed=0):
    groups = np.arange(len(labels))
    return fit_cascade(windows, labels, groups, settings=settings, seed=seed, progress=len)


def score(model, windows):
    width = windows.shape[1]
    return model.score(windows.ravel(), np.arange(width // 2, windows.size, width))


def rescorer_inputs(model):
    return {entry["kind"] for entry in model.to_payload()["rescorer"]["inputs"]}


@pytest.fixture(scope="module")
def model():
    return fit(*hairpins(1200, 4000, seed=1))


def test_learns_base_pairing(model):
    windows, labels = hairpins(300, 300, seed=2)
    assert "helices" in rescorer_inputs(model)
    rescorer = Network(model.to_payload()["rescorer"], model.flank)
    assert roc_auc_score(labels, network_scores(rescorer, windows)) > 0.95


def test_learns_a_rare_motif_as_log_odds():
    windows, labels = random_windows(8200, 10, seed=3), np.arange(8200) < 200
    windows[labels, 11:13] = A, G
    fresh = random_windows(4000, 10, seed=4)
    has_motif = (fresh[:, 11:13] == (A, G)).all(axis=1)
    scores = score(fit(windows, labels, Settings(teachers=2, units=16, detectors=0)), fresh)
    assert roc_auc_score(has_motif, scores) > 0.99
    assert np.median(scores[has_motif]) == pytest.approx(np.log(200 / 500), abs=0.6)


def test_padding_says_nothing_about_the_label():
    def padded(seed):
        windows = random_windows(2000, FLANK, seed)
        windows[:800, : FLANK - 20] = windows[:800, FLANK + 21 :] = N
        return windows

    labels = np.arange(2000) < 1000
    found = roc_auc_score(labels, score(fit(padded(5), labels), padded(6)))
    assert found == pytest.approx(0.5, abs=0.15)  # Reading the padding would give 0.9.


def test_a_score_depends_on_its_window_alone(model):
    codes = np.random.default_rng(7).choice(5, 300_000, p=[0.24] * 4 + [0.04]).astype(np.uint8)
    centres = np.flatnonzero(codes[FLANK:-FLANK] == C) + FLANK
    scores = model.score(codes, centres)
    assert len(np.unique(scores)) > len(scores) / 2
    for row in range(0, len(centres), 499):
        window = codes[None, centres[row] - FLANK : centres[row] + FLANK + 1]
        assert score(model, window)[0] == scores[row]
    with ThreadPoolExecutor(2) as pool:
        halves = list(pool.map(lambda half: model.score(codes, centres[half::2]), (0, 1)))
    assert np.array_equal(halves[0], scores[::2])
    assert np.array_equal(halves[1], scores[1::2])
    assert len(model.score(codes, centres[:0])) == 0


@pytest.mark.parametrize("flank", [1, 7, 60])
def test_whole_numbers_give_the_fitted_function(flank):
    windows = random_windows(300, flank, seed=8, letters=5)
    windows[:4] = np.arange(4)[:, None]  # The most extreme counts must not overflow.
    features = [MotifFeatures(-20, 20, flank), BoxFeatures(windows, windows[:, 0] * 1.0)]
    if flank > 24:
        features.append(BandFeatures(Sites.of_windows(windows)))
    rng = np.random.default_rng(0)
    learner = Learner(features, windows, units=16, detectors=4, intercept=-1, rng=rng)
    expected = np.maximum(learner._forward(windows)[1], 0) @ learner._output - 1
    found = network_scores(Network(learner.to_payload(), flank), windows)
    assert np.abs(found - expected).max() < expected.std() / 20


def test_counts_and_pairs_match_their_definitions():
    windows = random_windows(20, FLANK, seed=9, letters=5)
    sites, window = Sites.of_windows(windows), windows[7].tolist()
    pairs = [(window[FLANK + at], window[FLANK + at + 1]) for at in range(-32, -20)]
    counts = band_counts(sites, [(20, 48), (-32, -20)])[7, 16:]
    assert counts.tolist() == [pairs.count((a, b)) for a in range(4) for b in range(4)]
    values = np.array([15, 0, 9, 14, 8], np.uint8)
    assert box_sums(sites, values, [4, 32])[1][7] == values[window[FLANK - 32 : FLANK + 32]].sum()
    states = {frozenset((G, U)): 1, frozenset((A, U)): 2, frozenset((G, C)): 3}
    for family in FAMILIES:
        for (step, register), found in np.ndenumerate(triples(family.pairs(sites))[:, :, 7]):
            expected = 0
            for i in range(family.arm_start + step, family.arm_start + step + 3):
                j = family.first_register + register - i
                bases = [window[FLANK + i], window[FLANK + j]] if i + 3 < j <= FLANK else []
                expected = 4 * expected + states.get(frozenset(bases), 0)
            assert found == expected


@pytest.mark.parametrize("family", FAMILIES)
def test_a_detector_reports_the_log_of_its_partners_summed_odds(family):
    rng = np.random.default_rng(11)
    weights = rng.integers(-200, 200, (family.arm_length - 2, 4, 4, 4, 3), np.int16)
    bias = rng.integers(-200, 200, (family.registers, 3), np.int16)
    pairs = family.pairs(Sites.of_windows(random_windows(700, FLANK, seed=12)))
    steps = [table[tuple(pairs[at : at + 3])] for at, table in enumerate(weights)]
    doublings = (sum(steps) + bias[:, None]) / STEPS_PER_DOUBLING
    found = HelixScorer(weights, bias).scores(pairs) / STEPS_PER_DOUBLING
    assert found == pytest.approx(np.logaddexp2.reduce(doublings), abs=0.1)


@pytest.mark.parametrize("flank", [1, 500])
def test_ten_rows_of_any_width_fit_reproducibly(flank):
    windows, labels = random_windows(10, flank, seed=10), np.arange(10) < 3
    first, again = fit(windows, labels), fit(windows, labels)
    assert first.flank == min(flank, 200)
    assert np.isfinite(score(first, windows)).all()
    assert np.array_equal(score(first, windows), score(again, windows))


def leaves(node, path=()):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield (*path, key), value
        if isinstance(value, dict | list):
            yield from leaves(value, (*path, key))


def test_a_damaged_payload_is_refused_or_still_scores(model):
    windows = random_windows(8, 500, seed=11)
    payload = model.to_payload() | {"gate": -1e9}
    refused = 0
    for path, value in leaves(payload):
        damages = [None, "x", [], {}, 0, -7, 10**9, -(10**30), 1e300, float("nan")]
        if isinstance(value, np.ndarray):
            largest = np.full_like(value, np.iinfo(value.dtype).max)
            damages += [value[:0], value[1:], value[..., 1:], value[::-1], value + 1, largest]
        for damage in damages:
            damaged = node = copy.deepcopy(payload)
            for key in path[:-1]:
                node = node[key]
            node[path[-1]] = damage
            try:
                opened = Cascade.from_payload(damaged)
            except DamagedModelError:
                refused += 1
            else:
                assert np.isfinite(score(opened, windows)).all(), (path, damage)
    assert refused > 300


@pytest.mark.parametrize("bad", [{"units": 0}, {"epochs": 1.5}, {"rescored": float("nan")}])
def test_bad_settings_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Settings(**bad)
