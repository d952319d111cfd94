"""Draws what the report shows, with Matplotlib."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import _core
from ._core import InputError
from ._types import pick

FIRST_CHARTS = 6
LONGEST_LEGEND = 10


def plain(name: str) -> str:
    """Keep Matplotlib from reading a user's name as mathematics."""
    return name.replace("$", r"\$")


def charts(folder: Path, names: Sequence[str]) -> Figure:
    found = [chart for chart in _core.charts(folder) if chart[-1]]
    by_name = {re.split(r":| \(", chart[1])[0]: chart for chart in reversed(found)}
    by_name |= {chart[1]: chart for chart in found if chart[1] in names}
    chosen = [pick(by_name, name, "curve") for name in names] or found[:FIRST_CHARTS]
    if not chosen:
        raise InputError(f"{folder}: this run has written no curves")
    columns = min(len(chosen), 2 if len(chosen) == 4 else 3)
    rows = -(-len(chosen) // columns)
    figure = plt.figure(figsize=(4.6 * columns, 3.3 * rows), layout="constrained")
    for number, (_, title, x_label, dots, curves) in enumerate(chosen, 1):
        axes = figure.add_subplot(rows, columns, number, title=plain(title), xlabel=plain(x_label))
        lines = [axes.plot(x, y, "." if dots or len(x) == 1 else "-")[0] for _, x, y in curves]
        if 1 < len(curves) <= LONGEST_LEGEND:
            axes.legend(lines, [plain(name) for name, _, _ in curves], fontsize="small")
    return figure


def field(
    folder: Path,
    name: str,
    unit: str | None,
    frame: int,
    number: int,
    axes: Axes | None,
    style: Mapping[str, Any],
) -> Axes:
    views, fields = _core.atlas(folder)
    chosen = pick({each.name: each for each in fields}, name, "field")
    view = views[number]
    pixels = view.pixels().reshape(view.height, -1)
    values = chosen.read(range(len(chosen.times))[frame] if chosen.times else 0)
    image = np.where(pixels < 0, np.nan, values[pixels])
    label = plain(f"{name} ({unit})" if unit else name)
    axes = axes or plt.figure(layout="constrained").add_subplot()
    axes.set(title=f"t = {chosen.times[frame]:.6g}" if chosen.times else "", xlabel=view.x_label)
    if view.height == 1:
        edges = np.linspace(*view.extent()[:2], image.size + 1)
        axes.plot((edges[1:] + edges[:-1]) / 2, image[0], **style)
        axes.set_ylabel(label)
        return axes
    defaults: dict[str, Any] = {"aspect": "auto" if view.stretched else "equal"}
    picture = axes.imshow(image, origin="lower", extent=view.extent(), **{**defaults, **style})
    axes.figure.colorbar(picture, cax=axes.inset_axes((1.03, 0, 0.035, 1)), label=label)
    axes.set_ylabel(view.y_label)
    return axes
