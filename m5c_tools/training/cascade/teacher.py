"""The ensemble that learns from the labels. It is too slow to scan transcriptomes with."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes
from m5c_tools.scoring.cascade.network import Network
from m5c_tools.scoring.cascade.sites import TILE_STEP, Floats, Sites
from m5c_tools.training.cascade.examples import Examples
from m5c_tools.training.cascade.features import (
    CORE,
    BandFeatures,
    FeatureSet,
    MotifFeatures,
    cropped,
)
from m5c_tools.training.cascade.learner import Learner, logistic_slope, network_scores
from m5c_tools.training.cascade.settings import Settings
from m5c_tools.windows.groups import assign_parts

Progress = Callable[[str], None]

RATE = 0.008
DROPOUT = 0.2
# Over the rows of an epoch, this gives the weight decay: the same prior for every size of set.
PRIOR_STRENGTH = 100_000
MAX_DECAY = 20.0
PILOT_RADIUS = 8
PILOT_UNITS = 16
TRIAL_FOLDS = 3
TRIAL_SITES = 3000  # So many held-out sites settle a trial.


@dataclass(frozen=True)
class Teacher:
    members: list[Network]
    last: Learner  # The rescorer starts from here.

    def score(self, windows: Codes) -> Floats:
        scores: Floats = np.mean([network_scores(one, windows) for one in self.members], axis=0)
        return scores


def _fit_member(examples: Examples, features: list[FeatureSet], settings: Settings) -> Learner:
    learner = Learner(
        features,
        examples.sample(),
        units=settings.units,
        detectors=settings.detectors,
        intercept=np.log(examples.odds),
        rng=examples.rng,
    )
    steps = examples.steps(settings.epochs)
    decay = settings.decay * min(PRIOR_STRENGTH / examples.epoch_rows, MAX_DECAY)
    batches = examples.batches(steps)
    learner.fit(batches, steps, logistic_slope, peak_rate=RATE, decay=decay, dropout=DROPOUT)
    return learner


def _favour_hard_negatives(examples: Examples, settings: Settings) -> None:
    motif = MotifFeatures(-PILOT_RADIUS, PILOT_RADIUS, examples.flank)
    quick = replace(settings, units=PILOT_UNITS, detectors=0, epochs=settings.epochs // 8 + 1)
    pilot = Network(_fit_member(examples, [motif], quick).to_payload(), examples.flank)
    examples.favour(network_scores(pilot, cropped(examples.windows, PILOT_RADIUS)))


def _pairing_helps(
    examples: Examples, folds: NDArray[np.intp], features: list[FeatureSet], settings: Settings
) -> bool:
    """Whether helix detectors lower the held-out loss. Where they do not, they only add noise."""
    quick = replace(settings, epochs=settings.epochs // 4 + 1)
    gain, sites = 0.0, 0
    for fold in range(TRIAL_FOLDS):
        inside = folds == fold
        if sites >= TRIAL_SITES or any(examples.lacks_a_class(part) for part in (inside, ~inside)):
            continue
        fitted, held_out = examples.subset(~inside), examples.subset(inside)
        batch = held_out.labelled(held_out.hard_rows(2 * held_out.epoch_rows))
        for sign, trial in (1, replace(quick, detectors=0)), (-1, quick):
            network = Network(_fit_member(fitted, features, trial).to_payload(), examples.flank)
            odds = network_scores(network, batch.windows) + batch.offsets
            gain += sign * float(np.sum(np.logaddexp(0, odds) - batch.targets * odds))
        sites += len(held_out.positives)
    return gain > 0


def fit_teacher(
    examples: Examples, groups: NDArray[np.integer], settings: Settings, progress: Progress
) -> Teacher:
    if examples.epoch_rows < len(examples.windows):
        progress("finding hard negatives")
        _favour_hard_negatives(examples, settings)
    features: list[FeatureSet] = [MotifFeatures(-CORE, CORE, examples.flank)]
    if examples.flank >= CORE + TILE_STEP:
        features.append(BandFeatures(Sites.of_windows(examples.sample())))
    if settings.detectors:
        progress("trying base pairing")
        numbers = np.unique(groups, return_inverse=True)[1]
        folds = assign_parts(numbers, examples.labels, [1.0] * TRIAL_FOLDS, seed=0)
        if not _pairing_helps(examples, folds, features, settings):
            settings = replace(settings, detectors=0)
    members = []
    for number in range(1, settings.teachers + 1):
        progress(f"teacher {number} of {settings.teachers}")
        learner = _fit_member(examples, features, settings)
        members.append(Network(learner.to_payload(), examples.flank))
    return Teacher(members, learner)
