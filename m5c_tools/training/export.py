"""Fitted scikit-learn estimators as the plain arrays that `scoring` uses."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.encodings.base import Matrix
from m5c_tools.scoring.forms import Quadratic, RbfKernel
from m5c_tools.scoring.trees import LEAF, Trees

# One tree, breadth first: each node's feature, and its threshold or leaf value.
_Tree = tuple[NDArray[np.int16], NDArray[np.float32]]


def export_svm(svm: Any, features: Matrix) -> RbfKernel:
    gamma = svm.gamma
    if isinstance(gamma, str):
        gamma = 1 / features.shape[1] / (features.var() if gamma == "scale" else 1)
    vectors = svm.support_vectors_.astype(np.float32)
    return RbfKernel(vectors, svm.dual_coef_[0], float(gamma), float(svm.intercept_[0]))


def export_logistic(model: Any, features: Matrix) -> Quadratic:
    weights = model.coef_[0].astype(np.float64)
    return Quadratic(np.zeros_like(weights), weights, float(model.intercept_[0]))


def export_bayes(model: Any, features: Matrix) -> Quadratic:
    mean, variance = model.theta_, model.var_
    constants = -0.5 * (np.log(variance) + mean**2 / variance)
    intercept = np.diff(constants, axis=0).sum() + np.diff(np.log(model.class_prior_))[0]
    squares, weights = np.diff([-0.5 / variance, mean / variance], axis=1)[:, 0]
    return Quadratic(squares, weights, float(intercept))


def export_forest(model: Any, features: Matrix) -> Trees:
    trees = [estimator.tree_ for estimator in getattr(model, "estimators_", [model])]
    return _ensemble((_classic(tree, tree.value[:, 0, 1]) for tree in trees), 0.0, boosted=False)


def export_adaboost(model: Any, features: Matrix) -> Trees:
    # SAMME's decision value is twice the weighted mean of votes of -1 and 1.
    weights = 2 * model.estimator_weights_ / model.estimator_weights_.sum()
    trees = (
        _classic(estimator.tree_, weight * (2 * estimator.tree_.value[:, 0].argmax(1) - 1))
        for estimator, weight in zip(model.estimators_, weights, strict=False)
    )
    return _ensemble(trees, 0.0, boosted=True)


def export_boosted(model: Any, features: Matrix) -> Trees:
    # scikit-learn has no public view of these trees. A test compares the scores.
    tables = [predictor.nodes for (predictor,) in model._predictors]
    trees = (
        _breadth_first(
            np.where(nodes["is_leaf"], LEAF, nodes["feature_idx"]),
            np.column_stack([nodes["left"], nodes["right"]]),
            nodes["num_threshold"],
            nodes["value"],
        )
        for nodes in tables
    )
    return _ensemble(trees, float(model._baseline_prediction.item()), boosted=True)


def _classic(tree: Any, leaves: Matrix) -> _Tree:
    children = np.column_stack([tree.children_left, tree.children_right])
    tested = np.where(tree.children_left < 0, LEAF, tree.feature)
    return _breadth_first(tested, children, tree.threshold, leaves)


def _breadth_first(tested: Matrix, children: Matrix, thresholds: Matrix, leaves: Matrix) -> _Tree:
    levels = [np.zeros(1, np.intp)]
    while len(level := levels[-1]):
        levels.append(children[level[tested[level] != LEAF]].ravel().astype(np.intp))
    order = np.concatenate(levels)
    # Rounded down, a threshold splits float32 features just as it did before.
    limits = thresholds.astype(np.float32)
    limits = np.where(limits > thresholds, np.nextafter(limits, -np.inf), limits)
    values = np.where(tested == LEAF, leaves, limits)
    return tested[order].astype(np.int16), values[order].astype(np.float32)


def _ensemble(trees: Iterable[_Tree], intercept: float, *, boosted: bool) -> Trees:
    tested, values = zip(*trees, strict=True)
    sizes = np.array([len(tree) for tree in tested], np.int32)
    return Trees(sizes, np.concatenate(tested), np.concatenate(values), intercept, boosted)
