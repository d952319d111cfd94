"""Draws what the report shows, with Matplotlib."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib.dates
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import _core
from ._core import InputError
from ._types import Array, pick

FIRST_CHARTS = 6
LONGEST_LEGEND = 10
MOST_WELL_NAMES = 60


def plain(name: str) -> str:
    """Keep Matplotlib from reading a user's name as mathematics."""
    return name.replace("$", r"\$")


def _add_dates(axes: Axes, start: float) -> None:
    """The curves keep their days, and the upper edge gets the dates. `start` is in days since 1970."""
    shift = start + matplotlib.dates.date2num(np.datetime64("1970-01-01"))  # type: ignore[no-untyped-call]
    top = axes.secondary_xaxis("top", functions=(lambda x: np.add(x, shift), lambda x: np.subtract(x, shift)))
    locator = matplotlib.dates.AutoDateLocator(minticks=3, maxticks=7)  # type: ignore[no-untyped-call]
    top.xaxis.set_major_locator(locator)
    top.xaxis.set_major_formatter(matplotlib.dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]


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
    for number, (_, title, x_label, dots, start, curves) in enumerate(chosen, 1):
        axes = figure.add_subplot(rows, columns, number, title=plain(title), xlabel=plain(x_label))
        colours = {"observed": "black"}
        lines = []
        for place, (_, x, y, marks, low, high, family) in enumerate(curves):
            colour = colours.setdefault(family or f"curve {place}", f"C{len(colours) - 1}")
            lines += axes.plot(x, y, "." if dots or marks or len(x) == 1 else "-", color=colour)
            if len(low):
                axes.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
        if 1 < len(curves) <= LONGEST_LEGEND:
            axes.legend(lines, [plain(curve[0]) for curve in curves], fontsize="small")
        if start is not None:
            _add_dates(axes, start)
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
    views, fields, wells = _core.atlas(folder)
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
    for well, injects, points in (wells[k] for k in view.wells):
        x, y = points.reshape(-1, 3).T[list(view.axes())]
        _draw_well(axes, well if len(view.wells) <= MOST_WELL_NAMES else "", injects, x, y)
    return axes


def _draw_well(axes: Axes, name: str, injects: bool, x: Array, y: Array) -> None:
    colour, marker = ("#0b57d0", "v") if injects else ("#c9211e", "o")
    axes.plot(
        x, y, color=colour, marker=marker, markevery=[0], markeredgecolor="white", scalex=False, scaley=False
    )
    box = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 1}
    axes.annotate(plain(name), (x[0], y[0]), (6, 3), textcoords="offset points", fontsize="small", bbox=box)
