"""Each tutorial is followed as typed, and what it says of its result is checked."""

import os

import numpy as np
import pytest
import tutorial
from scipy.spatial import KDTree


def check_reservoir(names):
    summary = names["result"].summary
    assert summary["FWIT"].iloc[-1] == pytest.approx(50 * 3600)
    breakthrough = summary.index[summary["FWCT"] > 0.01][0]
    assert 1.5 * 365 < breakthrough < 2.5 * 365
    saturation = names["result"].field("SWAT")[:, :, 0]
    assert saturation.min() == pytest.approx(saturation[0, -1], abs=1e-3)


def check_forecast(names):
    assert names["uniform"].index[-1] == pytest.approx(20 * 182.625)
    observed = names["observed"].set_index("TIME")["WOPR:P4"]

    def miss(rates):
        return np.sqrt(np.mean((np.interp(observed.index, rates.index, rates) - observed) ** 2))

    noise = 3
    assert miss(names["band"].set_index("TIME")["WOPR:P4:P50"]) < 2 * noise
    assert miss(names["uniform"]["WOPR:P4"]) > 4 * noise


def check_flood(names):
    result = names["result"]
    wave = np.trapezoid([5, 100, 20, 5], [0, 600, 1500, 2400])
    assert result.balance["boundary_in"].iloc[-1] == pytest.approx(wave, rel=1e-6)
    peaks = result.table("gauges").pivot(index="t", columns="id", values="depth").idxmax()
    assert 120 < peaks["downstream"] - peaks["upstream"] < 900


def check_ode(names):
    """The final size and the peak follow from the model's first integral."""
    result, reproduction = names["result"], names["reproduction"]
    final = result.final
    assert final["S"] == pytest.approx(0.999 * np.exp(-reproduction * final["R"]), rel=1e-3)
    peak = np.where(reproduction > 1, 1 - (1 + np.log(0.999 * reproduction)) / reproduction, 0.001)
    assert result.summaries["I_max"] == pytest.approx(peak, abs=1e-4)
    assert np.interp(2, reproduction, final["R"]) == pytest.approx(0.80, abs=0.005)


def check_cfd(names):
    result = names["result"]
    pressure = result.field("Pressure").ravel()
    assert pressure / result.field("Density").ravel() ** 1.4 == pytest.approx(1, abs=1e-3)
    assert abs(result.points[pressure.argmin()][0]) < 0.02
    _, mirrored = KDTree(result.points).query(result.points * [-1, 1, 1])
    assert np.abs(pressure - pressure[mirrored]).mean() < 0.01 * (1 - pressure.min())


def check_mhd(names):
    history = names["result"].history
    assert history["energy"].to_numpy() == pytest.approx(history["energy"].iloc[0], rel=1e-10)
    assert history["magnetic_energy"].iloc[0] == pytest.approx(2 * np.pi**2, rel=1e-2)
    assert history["magnetic_energy"].iloc[-1] > 1.2 * history["magnetic_energy"].iloc[0]


# These need a kernel of their own, or many runs.
SLOW = {"forecast", "ode"}


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.slow] * (page.stem in SLOW), id=page.stem)
        for page in tutorial.PAGES
    ],
)
def test_a_tutorial_works_as_typed(page, program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    globals()[f"check_{page.stem}"](tutorial.follow(page))
