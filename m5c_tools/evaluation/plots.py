"""The plots of the evaluation report."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from m5c_tools.encodings.propensity import Propensity
from m5c_tools.evaluation.page import BASE_COLOURS, Plot, new_axes, plain
from m5c_tools.evaluation.results import WHOLE_TABLE, Result
from m5c_tools.formats.alphabet import BASES
from m5c_tools.formats.window_table import WindowTable
from m5c_tools.windows.contexts import SHOWN_FLANK, with_flank


def evaluation_plots(table: WindowTable, results: Sequence[Result], by: str | None) -> list[Plot]:
    whole = [result for result in results if result.subset == WHOLE_TABLE]
    plots = [
        Plot("roc", "ROC curves. The dotted line is chance.", _roc(whole)),
        Plot(
            "precision_recall",
            "Precision-recall curves. The dotted line is chance: the share of sites in this table.",
            _precision_recall(whole),
        ),
        Plot(
            "enrichment",
            "Each base's frequency around sites minus that around negatives, "
            "as in Figure 2 of Dou et al. 2020.",
            _enrichment(table),
        ),
    ]
    if parts := [result for result in results if result.subset != WHOLE_TABLE]:
        caption = f"AUC of each model by {by}, as in Figure 3 of Li et al. 2018."
        if by == "tissue":
            caption += " Only sites seen in that tissue alone count."
        plots.append(Plot("heat_map", caption, _heat_map(parts, by or "")))
    return plots


def _roc(results: Sequence[Result]) -> Figure:
    figure, axes = new_axes(4.8, 4.4 + 0.2 * len(results))
    for result in results:
        found, false = result.curve
        label = f"{plain(result.model)} (AUC {result.metrics['auc']:.3f})"
        axes.plot(np.r_[0, false / false[-1]], np.r_[0, found / found[-1]], label=label)
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.set(xlabel="False positive rate", ylabel="Sensitivity", xlim=(0, 1), ylim=(0, 1.01))
    figure.legend(loc="outside lower center", frameon=False)
    return figure


def _precision_recall(results: Sequence[Result]) -> Figure:
    figure, axes = new_axes(4.8, 4.4 + 0.2 * len(results))
    for result in results:
        found, false = result.curve
        steps = np.diff(found, prepend=0) > 0
        precision = found[steps] / (found + false)[steps]
        label = f"{plain(result.model)} (AP {result.metrics['ap']:.3g})"
        axes.step(np.r_[0, found[steps] / found[-1]], np.r_[precision[0], precision], label=label)
    chance = results[0].sites / (results[0].sites + results[0].negatives)
    axes.axhline(chance, linestyle=":", color="grey")
    axes.set(xlabel="Sensitivity (recall)", ylabel="Precision", xlim=(0, 1))
    if chance < 0.02:
        axes.set(yscale="log", ylabel="Precision (log scale)")
    else:
        axes.set_ylim(0, 1.01)
    figure.legend(loc="outside lower center", frameon=False)
    return figure


def _enrichment(table: WindowTable) -> Figure:
    flank = min(table.flank, SHOWN_FLANK)
    propensity = Propensity({"k": "1"}).fit(with_flank(table.windows, flank), table.labels)
    figure, axes = new_axes(9.8, 3.2)
    tops, bottoms = np.zeros((2, 2 * flank + 1))
    for base, colour, values in zip(BASES, BASE_COLOURS, 100 * propensity.table.T, strict=False):
        starts = np.where(values > 0, tops, bottoms)
        axes.bar(np.arange(-flank, flank + 1), values, bottom=starts, color=colour, label=base)
        tops, bottoms = tops + values.clip(min=0), bottoms + values.clip(max=0)
    axes.use_sticky_edges = False
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel="Position relative to the C", ylabel="Depleted / enriched (% points)")
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def _heat_map(results: Sequence[Result], by: str) -> Figure:
    models = list(dict.fromkeys(result.model for result in results))
    subsets = list(dict.fromkeys(result.subset for result in results))
    aucs = np.reshape([result.metrics["auc"] for result in results], (len(models), len(subsets)))
    figure, axes = new_axes(min(3.4 + 0.8 * len(subsets), 30), min(1.8 + 0.5 * len(models), 30))
    image = axes.imshow(aucs, cmap="Blues", vmin=0.5, vmax=1, aspect="auto")
    for (row, column), auc in np.ndenumerate(aucs):
        text = "NA" if np.isnan(auc) else f"{auc:.3f}"
        axes.text(column, row, text, ha="center", va="center", c="white" if auc > 0.8 else "black")
    axes.set_xticks(range(len(subsets)), map(plain, subsets), rotation=30, ha="right")
    axes.set_yticks(range(len(models)), map(plain, models))
    axes.set(xlabel=f"Tested on {plain(by)}", ylabel="Model")
    figure.colorbar(image, label="AUC")
    return figure
