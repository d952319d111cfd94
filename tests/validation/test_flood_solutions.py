"""The flood solver against exact solutions of the shallow-water equations."""

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import cumulative_trapezoid
from scipy.optimize import brentq

G = 9.81


def grid(values, size, west=0.0, south=0.0):
    rows, columns = values.shape
    header = f"ncols {columns}\nnrows {rows}\nxllcorner {west}\nyllcorner {south}\ncellsize {size}\n"
    return header + "\n".join(" ".join(f"{value:.9f}" for value in row) for row in values) + "\n"


def gauges(x, y):
    return "id,x,y\n" + "".join(f"g{k},{at},{y}\n" for k, at in enumerate(x))


def last_depths(out):
    table = pd.read_csv(out / "gauges.csv")
    return table[table["t"] == table["t"].max()]["depth"].to_numpy()


def relative_l1(found, exact):
    return np.abs(found - exact).sum() / exact.sum()


def dam_break(speed, behind, ahead):
    """The depth at x / t = `speed`: Ritter's (1892) on a dry bed, and Stoker's (1957) on a wet one."""
    celerity = np.sqrt(G * behind)
    fan = np.clip(2 * celerity - speed, 0, 3 * celerity) ** 2 / (9 * G)
    if ahead == 0:
        return fan

    def velocity(depth):
        return 2 * (celerity - np.sqrt(G * depth))

    plateau = brentq(
        lambda h: velocity(h) - (h - ahead) * np.sqrt(G / 2 * (1 / h + 1 / ahead)), ahead, behind
    )
    bore = plateau * velocity(plateau) / (plateau - ahead)
    return np.where(speed > bore, ahead, np.maximum(fan, plateau))


@pytest.mark.parametrize("ahead", [0, 1], ids=["dry", "wet"])
def test_dam_break(solve, hold, ahead):
    x = np.arange(1000) - 499.5
    files = {
        "case.toml": "terrain = { dem = 'bed.asc', manning = 0 }\ninitial.depth = 'depth.asc'\n"
        "time.end = 20\ngauges.file = 'gauges.csv'\noutput.formats = []\n",
        "bed.asc": grid(np.zeros((3, 1000)), 1, west=-500),
        "depth.asc": grid(np.tile(np.where(x < 0, 10, ahead), (3, 1)), 1, west=-500),
        "gauges.csv": gauges(x, 1.5),
    }
    hold(
        "relative L1 of the depth",
        relative_l1(last_depths(solve("flood", files)), dam_break(x / 20, 10, ahead)),
        2e-3,
    )


def test_water_swinging_in_a_paraboloid(solve, hold):
    """Thacker (1981), after one period."""
    middle, radius, swing = 1000.0, 2500.0, 0.2
    centres = (np.arange(200) - 99.5) * 40
    squared = (centres[:, None] ** 2 + centres[None, :] ** 2) / radius**2
    bed = -middle * (1 - squared)
    root = np.sqrt(1 - swing**2)
    level = middle * (root / (1 - swing) - 1 - squared * (root**2 / (1 - swing) ** 2 - 1))
    depth = np.maximum(level - bed, 0)
    period = 2 * np.pi * radius / np.sqrt(8 * G * middle)
    files = {
        "case.toml": "terrain = { dem = 'bed.asc', manning = 0 }\ninitial.depth = 'depth.asc'\n"
        f"time.end = {period}\ngauges.file = 'gauges.csv'\noutput.formats = []\n",
        "bed.asc": grid(bed, 40, -4000, -4000),
        "depth.asc": grid(depth, 40, -4000, -4000),
        "gauges.csv": gauges(centres, 20),
    }
    hold("relative L1 of the depth", relative_l1(last_depths(solve("flood", files)), depth[100]), 0.02)


def test_a_channel_with_rain(solve, hold):
    """By the method of MacDonald et al. (1997): the bed is that on which a chosen depth is steady."""
    manning, rain, size = 0.033, 1e-3, 5
    x = np.linspace(0, 1000, 20001)
    depth = 1 + 0.4 * np.exp(-16 * (x / 1000 - 0.5) ** 2)
    discharge = 1 + rain * x
    slope = (
        (discharge**2 / (G * depth**3) - 1) * np.gradient(depth, x)
        - 2 * discharge * rain / (G * depth**2)
        - manning**2 * discharge**2 / depth ** (10 / 3)
    )
    bed = cumulative_trapezoid(slope, x, initial=0)
    bed -= bed[-1]
    centres = (np.arange(200) + 0.5) * size
    files = {
        "case.toml": f"terrain = {{ dem = 'bed.asc', manning = {manning} }}\ninitial.depth = 1.0\n"
        f"boundary = {{ west = {{ discharge = {3.0 * size} }}, east = {{ level = {depth[-1]} }} }}\n"
        f"rain.mm_per_hour = {rain * 3.6e6}\ntime.end = 4000\n"
        "gauges.file = 'gauges.csv'\noutput.formats = []\n",
        "bed.asc": grid(np.tile(np.interp(centres, x, bed), (3, 1)), size),
        "gauges.csv": gauges(centres, 1.5 * size),
    }
    exact = np.interp(centres, x, depth)
    hold("relative L1 of the depth", relative_l1(last_depths(solve("flood", files)), exact), 4e-3)
