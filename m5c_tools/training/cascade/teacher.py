"""The ensemble that learns from the labels. It is too slow to scan transcriptomes with."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from m5c_tools.formats.alphabet import Codes
from m5c_tools.scoring.cascade.network import Network
from m5c_tools.scoring.cascade.sites import TILE_STEP, Floats, Sites
from m5c_tools.training.cascade.examples import Examples, cropped
from m5c_tools.training.cascade.features import CORE, BandFeatures, FeatureSet, MotifFeatures
from m5c_tools.training.cascade.learner import Learner, logistic_slope, network_scores
from m5c_tools.training.cascade.settings import Settings

DECAY = 300
DROPOUT = 0.2
PILOT_RADIUS = 8
PILOT_UNITS = 16


@dataclass(frozen=True)
class Teacher:
    members: list[Network]
    last: Learner  # The rescorer starts from here.

    def score(self, windows: Codes) -> Floats:
        scores: Floats = np.mean([network_scores(one, windows) for one in self.members], axis=0)
        return scores


def _fit_member(
    examples: Examples, features: list[FeatureSet], settings: Settings, steps: int
) -> Learner:
    learner = Learner(
        features,
        examples.sample(),
        units=settings.units,
        detectors=settings.detectors,
        intercept=np.log(examples.odds),
        rng=examples.rng,
    )
    decay = settings.decay * DECAY / np.sqrt(min(len(examples.positives), len(examples.negatives)))
    learner.fit(examples.batches(steps), steps, logistic_slope, decay=decay, dropout=DROPOUT)
    return learner


def _favour_hard_negatives(examples: Examples, steps: int) -> None:
    motif = MotifFeatures(min(examples.flank, PILOT_RADIUS))
    pilot = _fit_member(examples, [motif], Settings(units=PILOT_UNITS, detectors=0), steps)
    network = Network(pilot.to_payload(), motif.radius)
    examples.favour(network_scores(network, cropped(examples.windows, motif.radius)))


def fit_teacher(examples: Examples, settings: Settings, progress: Callable[[str], None]) -> Teacher:
    steps = examples.steps(settings.epochs)
    if examples.epoch_rows < len(examples.windows):
        progress("Finding hard negatives")
        _favour_hard_negatives(examples, steps // 3)
    features: list[FeatureSet] = [MotifFeatures(min(examples.flank, CORE))]
    if examples.flank >= CORE + TILE_STEP:
        features.append(BandFeatures(Sites.of_windows(examples.sample())))
    members = []
    for number in range(1, settings.teachers + 1):
        progress(f"Fitting teacher {number} of {settings.teachers}")
        learner = _fit_member(examples, features, settings, steps)
        members.append(Network(learner.to_payload(), examples.flank))
    return Teacher(members, learner)
