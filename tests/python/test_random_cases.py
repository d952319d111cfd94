"""Seeded random cases must conserve what they hold, by their fields and not by the solvers' ledgers."""

import numpy as np
import pytest

import fluvia
from fluvia import reservoir as rs


@pytest.fixture(params=range(5))
def random(request):
    return np.random.default_rng(request.param)


@pytest.mark.parametrize("on_triangles", [False, True])
def test_water_between_walls(random, cpu, on_triangles):
    rows, columns = random.integers(2, 70, 2)
    if on_triangles:
        terrain = fluvia.Mesh.box(np.arange(columns + 1), 2 * np.arange(rows + 1), triangles=True)
        terrain.points = np.column_stack([terrain.points, random.normal(0, 0.5, len(terrain.points))])
        shape = len(terrain.cells)
    else:
        shape = (rows, columns)
        terrain = np.where(random.random(shape) < 0.05, np.nan, random.normal(0, 0.5, shape))
    depth = np.maximum(random.normal(0, 1, shape), 0)
    initial = {"depth": depth, "u": random.normal(0, 2, shape)}
    result = fluvia.flood.solve(
        terrain, cell_size=1, manning=random.uniform(0, 0.1), initial=initial, end=3, **cpu
    )
    final = result.field("depth")
    assert np.nanmin(final) >= 0 and np.nanmax(np.abs(final - depth)) > 0.1
    assert np.nansum(final) == pytest.approx(depth[np.isfinite(final)].sum(), rel=1e-7)


def test_oil_in_a_waterflood(random, cpu):
    shape = tuple(random.integers(2, 8, 3))
    porosity = random.uniform(0.05, 0.3, shape)
    model = rs.Model(
        rs.Grid(shape, (20, 20, 2), top=1000 + random.uniform(0, 1.5, shape[:2])),
        rs.Rock(porosity, random.lognormal(4, 2, shape)),
        rs.Fluid(rs.Liquid(1000, 0.5, 1e-4), rs.Liquid(800, random.uniform(1, 30))),
        rs.Equilibrium(100),
        [rs.Injector("I", 0, 0, rate=20, bhp=300), rs.Producer("P", shape[0] - 1, shape[1] - 1, bhp=80)],
        days=[30, 200],
    )
    result = rs.run(model, **cpu)
    displaced = np.sum(800 * porosity * result.field("SWAT"))
    assert displaced > 10 and result.summary.loc[200, "FOPT"] == pytest.approx(displaced, rel=1e-4)


def test_a_plasma_in_a_periodic_box(random, cpu):
    cells = random.integers(6, 30, 2)
    initial = {name: random.uniform(1, 2, cells) for name in ("rho", "p")}
    initial |= {name: random.normal(0, 0.3, cells) for name in ("vx", "vy", "Bz", "Az")}
    grid = {"cells": cells, "x": [0, cells[0]], "y": [0, cells[1]], "boundary": "periodic"}
    result = fluvia.mhd.solve(
        physics={"equations": "newtonian", "gamma": 1.4}, grid=grid, initial=initial, end=3, **cpu
    )
    assert result.field("rho").sum() == pytest.approx(initial["rho"].sum(), rel=1e-12)
    for name in "vx", "vy":
        momentum = np.sum(result.field("rho") * result.field(name))
        assert momentum == pytest.approx(np.sum(initial["rho"] * initial[name]), abs=1e-10)
    assert result.history["div_b"].max() < 1e-12


def test_a_network_of_reactions(random, cpu):
    rates = 10 ** random.uniform(-2, 5, (3, 200))
    equations = "da = k1 * c - k0 * a\ndb = k0 * a - k2 * b * b\ndc = k2 * b * b - k1 * c"
    start = dict(zip("abc", random.dirichlet(np.ones(3), 200).T, strict=True))
    parameters = {f"k{n}": rate for n, rate in enumerate(rates)}
    result = fluvia.ode.solve(equations, parameters=parameters, initial=start, end=10, **cpu)
    assert (result.status == "ok").all()
    assert sum(result.final[name] for name in "abc") == pytest.approx(1, abs=1e-10)
