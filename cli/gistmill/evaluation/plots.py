"""The report's plots, each as an SVG file's bytes."""

import math
from collections.abc import Sequence
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure

from gistmill.evaluation.findings import Standing
from gistmill.evaluation.metrics import METRICS

_INK = "#1f5f8b"
_WIDTH = 11
_MATRICES_ACROSS = 5


def scores_plot(standings: Sequence[Standing]) -> bytes:
    figure = Figure((_WIDTH, 0.9 + 0.3 * len(standings)), layout="constrained")
    names = [standing.method for standing in standings]
    *panels, timing = figure.subplots(1, len(METRICS) + 1, sharey=True, squeeze=False)[0]
    for panel, metric in zip(panels, METRICS, strict=True):
        estimates = [standing.metrics[metric] for standing in standings]
        panel.plot([each.mean for each in estimates], names, "o", color=_INK)
        lows, highs = [each.low for each in estimates], [each.high for each in estimates]
        panel.hlines(names, lows, highs, color=_INK)
        panel.set_title(metric)
    timing.barh(names, [standing.milliseconds for standing in standings], 0.5, color="#8a949c")
    timing.set_title("ms/document")
    timing.set_ylim(len(names) - 0.5, -0.5)
    for panel in figure.axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.locator_params("x", nbins=4)
    return _svg(figure)


def confusion_plot(standings: Sequence[Standing]) -> bytes:
    """Shaded by each column's share, since nearly all sentences are neither chosen nor best."""
    rows = math.ceil(len(standings) / _MATRICES_ACROSS)
    figure = Figure((_WIDTH, 2 * rows), layout="constrained")
    for place, standing in enumerate(standings, 1):
        panel = figure.add_subplot(rows, _MATRICES_ACROSS, place)
        counts = np.reshape(standing.confusion, (2, 2))
        shares = counts / np.maximum(counts.sum(axis=0), 1)
        panel.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.6 else "black"
            panel.text(column + 0.5, row + 0.5, f"{count:,}", ha="center", va="center", c=colour)
        panel.set_xticks([0.5, 1.5], ["best", "other"])
        panel.set_yticks([0.5, 1.5], ["chosen", "not\nchosen"])
        panel.set(title=standing.method, ylim=(2, 0))
    return _svg(figure)


def _svg(figure: Figure) -> bytes:
    output = BytesIO()
    figure.savefig(output, format="svg", metadata={"Date": None})
    return output.getvalue()
