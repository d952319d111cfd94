"""Sources, sides of formulas, fans, poles and spheres in whole runs, against exact solutions.

Each formula is compiled, so most of these are left to `make check-fluids`.
"""

import math

import numpy as np
import pandas as pd
import pytest

from fluvia import mhd

CPU = {"device": "cpu", "threads": 1}
NEWTONIAN = {"equations": "newtonian", "gamma": 1.4}
LINE = {"cells": [32], "x": [0, 1], "boundary": "periodic"}
CENTRES = (np.arange(32) + 0.5) / 32


def bisect(function, low, high):
    rises = function(high) > function(low)
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (low, middle) if (function(middle) > 0) == rises else (middle, high)
    return middle


@pytest.mark.parametrize(
    ("example", "cells", "ranks"), [("jet", [24, 24], 4), ("disc", [24, 16], 3)], ids=["jet", "disc"]
)
def test_an_example_is_the_same_on_ranks_and_after_a_stop(
    fluvia, mpi, examples, tmp_path, example, cells, ranks
):
    settings = [f"--set=grid.cells={cells}", "--set=time.end=2", "--set=output.csv=true", "--device=cpu"]
    options = ["mhd", examples / f"mhd/{example}.toml", *settings, "--out"]
    fluvia(*options, tmp_path / "one", "--threads=1")
    mpi(ranks, *options, tmp_path / "many", "--steps=7")
    mpi(2, *options, tmp_path / "many", "--resume")
    for name in ("final.csv", "history.csv"):
        one, many = (pd.read_csv(tmp_path / folder / name) for folder in ("one", "many"))
        pd.testing.assert_frame_equal(many, one, check_dtype=False, rtol=1e-9, atol=1e-11)
    assert one[["mass_error", "energy_error", "div_b"]].abs().max().max() < 1e-11


@pytest.mark.parametrize(
    ("example", "old", "new", "message"),
    [
        ("disc", '"-1/x"', '"-rho/x"', "may not depend on the state"),
        ("disc", 'rho = "density"', 'rho = "density + t"', "may not depend on t"),
        ("disc", "potential =", "potentail =", 'did you mean "potential"'),
        ("disc", 'potential = "-1/x"', "Bx = 1", "would give the field a divergence"),
        ("disc", "{ x = 4.0 }", '{ x = "sin(3*s)" }', "must rise"),
        ("jet", 'eos = "taub"', 'gamma = 1.4\neos = "taub"', "whose index varies"),
        ("jet", 'eos = "taub"', 'resistivity = 0.1\neos = "taub"', 'needs equations = "newtonian"'),
        ("jet", '["beam"]', '["rho"]', "has a meaning already"),
        ("jet", 'Bx = "where', 'By = "where', "is the field through the side"),
        ("jet", "[boundaries.y_min]", "[boundaries.x_max]", 'needs the condition "formulas"'),
    ],
)
def test_a_fault_is_named_with_its_line(fluvia, examples, tmp_path, example, old, new, message):
    text = (examples / f"mhd/{example}.toml").read_text()
    (tmp_path / "case.toml").write_text(text.replace(old, new))
    said = fluvia("mhd", tmp_path / "case.toml", "--check", status=2).stderr
    assert message in said
    assert f"case.toml:{len(text[: text.index(old) + 1].splitlines())}:" in said


@pytest.mark.slow
def test_parkers_wind_blows_through_every_sphere():
    """Sound has unit speed and the sonic point lies at r = 1, so v^2 - ln v^2 = 4 ln r + 4 / r - 3."""

    def speed(r):
        branch = (1e-6, 1) if r < 1 else (1, 10)
        return bisect(lambda v: v * v - 2 * math.log(v) - 4 * math.log(r) - 4 / r + 3, *branch)

    wind = mhd.solve(
        physics={"equations": "newtonian", "gamma": 1.0001, "metric": "formulas"},
        metric={"gyy": "x**2", "gzz": "x**2"},
        grid={"cells": [128], "x": [0.5, 4], "stretch": {"x": 8}, "boundary": {"x": ["formulas", "outflow"]}},
        definitions={"base": f"exp(2/x - 4 + ({speed(0.5)}**2 - vx**2) / 2)"},
        boundaries={"x_min": {"rho": "base", "p": "base", "vx": f"{speed(0.5)} * x / 0.5"}},
        initial={"rho": "0.25 / x**3", "p": "0.25 / x**3", "vx": "x / 2"},
        sources={"potential": "-2/x"},
        spheres={"radius": "x", "radii": [0.8, 3]},
        output={"csv": True},
        end=30,
        **CPU,
    )
    final = wind.table("final")
    assert final["vx"].to_numpy()[4:-4] == pytest.approx([speed(r) for r in final["x"][4:-4]], rel=5e-3)
    last = wind.history.iloc[-1]
    assert last["mass_flux_1"] == pytest.approx(last["mass_flux_2"], rel=1e-3)
    assert last["mass_flux_2"] == pytest.approx(0.25 * speed(0.5), rel=0.02)
    assert abs(last["energy_error"]) < 1e-11


@pytest.mark.slow
def test_sources_of_time_and_state_follow_their_equations():
    result = mhd.solve(
        physics=NEWTONIAN | {"scalars": ["fuel"]},
        grid=LINE,
        initial={"rho": 1, "p": 1, "fuel": 1},
        sources={"mass": "2*t", "cooling": "500 * p**2", "fuel": "-3 * fuel", "By": "0.001 * cos(t)"},
        scheme={"cfl": 0.4},  # The cold gas would take steps of half the fuel's life.
        end=1,
        **CPU,
    )
    assert result.field("rho") == pytest.approx(2, rel=1e-12)
    assert result.field("p") == pytest.approx(1 / (1 + 0.4 * 500), rel=5e-3)
    assert result.field("fuel") == pytest.approx(math.exp(-3), rel=1e-3)
    assert result.field("By") == pytest.approx(0.001 * math.sin(1), rel=1e-6)
    assert result.history["mass_supplied"].iloc[-1] == pytest.approx(1)


@pytest.mark.slow
def test_heating_of_cold_magnetised_gas_takes_the_steps_of_its_waves():
    """Alfven waves cross 32 cells in unit time, which takes 80 steps."""
    result = mhd.solve(
        physics=NEWTONIAN,
        grid=LINE,
        initial={"rho": 1, "p": 1e-14, "Bx": 1},
        sources={"cooling": -0.1},
        end=1,
        **CPU,
    )
    assert result.field("p") == pytest.approx(0.04)
    assert result.history["step"].iloc[-1] <= 81


@pytest.mark.slow
def test_an_atmosphere_takes_in_no_gas_through_its_top():
    history = mhd.solve(
        physics=NEWTONIAN,
        grid=LINE | {"boundary": {"x": ["reflecting", "outflow"]}},
        initial={"rho": "exp(-3*x)", "p": "exp(-3*x)"},
        sources={"gx": -3},
        end=10,
        **CPU,
    ).history
    assert history["mass"].max() <= history["mass"][0] * (1 + 1e-12)
    assert history["mass"].iloc[-1] > 0.8 * history["mass"][0]


@pytest.mark.slow
def test_a_side_that_changes_in_time_sends_its_wave():
    wave = mhd.solve(
        physics=NEWTONIAN,
        grid=LINE | {"boundary": {"x": ["formulas", "outflow"]}},
        definitions={"swing": "1e-3 * sin(2*pi * (x - t))"},
        boundaries={"x_min": {"vy": "swing", "By": "-swing"}},
        initial={"rho": 1, "p": 1, "Bx": 1},
        end=3,
        **CPU,
    )
    assert wave.field("vy")[:24] == pytest.approx(1e-3 * np.sin(2 * np.pi * CENTRES[:24]), abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["hllc", "hlld"])
def test_cold_taub_gas_shocks_at_a_wall(solver):
    """Each particle keeps its energy, so e = (W - 1) rho behind the shock, where the density is 4 W."""
    lorentz = 5
    result = mhd.solve(
        physics={"eos": "taub"},
        grid={"cells": [200], "x": [0, 1], "boundary": {"x": ["reflecting", "fixed"]}},
        initial={"rho": 1, "p": 1e-5, "vx": -math.sqrt(1 - lorentz**-2)},
        scheme={"riemann": solver},
        end=2,
        **CPU,
    )
    assert result.field("rho")[30:90].mean() == pytest.approx(4 * lorentz, rel=5e-3)
    assert result.field("p")[30:90].mean() == pytest.approx(4 / 3 * (lorentz**2 - 1), rel=5e-3)


@pytest.mark.slow
@pytest.mark.parametrize("equations", ["newtonian", "relativistic"])
def test_every_fan_converges_on_one_solution_of_brio_and_wus_tube(equations):
    def density(solver, cells):
        return mhd.solve(
            physics={"equations": equations, "gamma": 2},
            grid={"cells": [cells], "x": [-0.5, 0.5], "boundary": "outflow"},
            definitions={"left": "x < 0"},
            initial={"rho": "0.125 + 0.875*left", "p": "0.1 + 0.9*left", "Bx": 0.75, "By": "2*left - 1"},
            scheme={"riemann": solver},
            end=0.1 if equations == "newtonian" else 0.4,
            **CPU,
        ).field("rho")

    fine = density("hll", 1600).reshape(-1, 8).mean(axis=1)
    errors = {solver: abs(density(solver, 200) - fine).mean() for solver in ("hll", "hllc", "hlld")}
    assert max(errors["hllc"], errors["hlld"]) < errors["hll"] < 0.01, errors


@pytest.mark.slow
def test_hlld_holds_michel_accretion():
    flow = mhd.solve(
        physics={"metric": "schwarzschild", "gamma": "4/3"},
        problem={"name": "michel", "field": 2},
        grid={"cells": [64, 8], "r": [1.8, 20], "boundary": "fixed"},
        scheme={"riemann": "hlld"},
        spheres={"radii": [5]},
        output={"frames": 1},
        end=20,
        **CPU,
    )
    assert flow.field("rho") == pytest.approx(flow.field("rho", 0), rel=0.01)
    # At the sonic radius, 8, the density is 1 and u^2 = 1 / 16.
    assert flow.history["mass_flux_1"].iloc[-1] == pytest.approx(-4 * math.pi * 64 / 4, rel=0.01)
    assert flow.history["magnetic_flux_1"].iloc[-1] == pytest.approx(2 * math.pi * 2, rel=0.01)


@pytest.mark.slow
def test_a_sphere_cuts_through_a_cartesian_grid():
    first = mhd.solve(
        physics=NEWTONIAN,
        grid={"cells": [24] * 3, "x": [-1, 1], "y": [-1, 1], "z": [-1, 1], "boundary": "outflow"},
        initial={"rho": 2, "p": 1, "vx": "x", "vy": "y", "vz": "z", "Bz": 0.1},
        spheres={"radii": [0.7]},
        end=1e-6,
        **CPU,
    ).history.iloc[0]
    flow = 4 * math.pi * 0.7**3
    assert first["mass_flux_1"] == pytest.approx(2 * flow, rel=0.01)
    assert first["energy_flux_1"] == pytest.approx((0.49 + 3.5 + 0.01 * 2 / 3) * flow, rel=0.015)
    assert first["magnetic_flux_1"] == pytest.approx(0.1 * math.pi * 0.49, rel=0.01)


@pytest.mark.slow
def test_a_field_in_a_cylinder_decays_as_a_bessel_function():
    """The toroidal field is J1(k r) with J1(k) = 0, and the axial one J0(k r), so there is no force."""
    k = 3.8317059702
    terms = [(m, (-1) ** m * (k / 2) ** (2 * m) / math.factorial(m) ** 2) for m in range(14)]
    history = mhd.solve(
        physics=NEWTONIAN | {"metric": "formulas", "resistivity": 0.02},
        metric={"gyy": "x**2"},
        grid={"cells": [32], "x": [0, 1], "boundary": {"x": ["axis", "formulas"]}},
        boundaries={"x_max": {"vx": "-vx", "By": "-By * (2 - x)**1.5 / x**1.5"}},
        initial={
            "rho": 1,
            "p": 100,
            "By": "+".join(f"({c * k / 2 / (m + 1)}) * x**{2 * m}" for m, c in terms),
            "Bz": "+".join(f"({c}) * x**{2 * m}" for m, c in terms),
        },
        end=1,
        **CPU,
    ).history
    energy = history["magnetic_energy"]
    assert math.log(energy[0] / energy.iloc[-1]) == pytest.approx(2 * 0.02 * k**2, rel=0.01)


ACROSS_THE_POLES = """
[physics]
equations = "newtonian"
gamma = 1.4
metric = "formulas"
scalars = ["dye"]
[metric]
gyy = "x**2"
gzz = "(x*sin(y))**2"
[grid]
cells = [8, 16, 16]
x = [1, 2]
y = [0, "pi"]
z = [0, "2*pi"]
boundary = { x = "fixed", y = "axis", z = "periodic" }
[initial]
rho = 1
p = 1
vx = "sin(y) * cos(z)"
vy = "cos(y) * cos(z) / x"
vz = "-sin(z) / (x * sin(y))"
Ax = "0.3 * x * sin(y) * cos(y) * cos(z - 1)"
Ay = "-0.3 * x**2 * sin(y)**2 * cos(z - 1)"
dye = "x * sin(y) * cos(z)"
[scheme]
riemann = "hlld"
[time]
end = 0.15
[output]
csv = true
"""


@pytest.mark.slow
def test_a_uniform_stream_crosses_the_poles_of_a_sphere_on_any_ranks(fluvia, mpi, tmp_path):
    (tmp_path / "case.toml").write_text(ACROSS_THE_POLES)
    options = ["mhd", tmp_path / "case.toml", "--device=cpu", "--out"]
    fluvia(*options, tmp_path / "one", "--threads=1")
    one = pd.read_csv(tmp_path / "one/final.csv")
    assert abs(one["rho"] - 1).max() < 0.03
    ring = one.query("y < 0.1 and 1.3 < x < 1.7")
    assert ring["dye"].mean() == pytest.approx(-0.15, rel=0.05)
    assert pd.read_csv(tmp_path / "one/history.csv")["div_b"].max() < 1e-12
    mpi(4, *options, tmp_path / "many", "--steps=3")
    mpi(2, *options, tmp_path / "many", "--resume")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "many/final.csv"), one, rtol=1e-10, atol=1e-11)
