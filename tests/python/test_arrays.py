"""Each solver but the reservoir's, from arrays, against an analytic solution."""

import numpy as np
import pandas as pd
import pytest

import fluvia


def test_odes_broadcast_over_arrays(cpu):
    rate, start, times = np.array([[0.5], [1], [2]]), np.array([1, 2, 3, 4]), np.linspace(0, 2, 5)
    result = fluvia.ode.solve(
        "dx = supply - rate * x\ntwice = 2 * x",
        parameters={"rate": rate, "supply": 0},
        initial={"x": start},
        end=2,
        times=times,
        save=["x", "twice"],
        summaries={"x": ["min"]},
        rtol=1e-9,
        **cpu,
    )
    exact = start[:, None] * np.exp(-rate[..., None] * times)
    assert result.status.tolist() == [["ok"] * 4] * 3
    assert result.t == pytest.approx(times)
    assert result.series["twice"] == pytest.approx(2 * exact, rel=1e-7)
    assert result.final["x"] == pytest.approx(exact[..., -1], rel=1e-7)
    assert result.summaries["x_min"] == pytest.approx(exact[..., -1], rel=1e-7)
    assert result.to_frame().loc[5, ["rate", "x_initial"]].tolist() == [1, 2]
    assert result.plot("twice").axes[0].get_title() == "twice"


def test_one_ode_follows_a_series_until_an_event(cpu):
    ramp = {"file": pd.Series([0, 10], index=[0, 10]), "interpolation": "linear"}
    events = [{"name": "full", "when": "x > 2", "stop": True}]
    result = fluvia.ode.solve(
        "dx = ramp", initial={"x": 0}, drivers={"ramp": ramp}, events=events, end=9, **cpu
    )
    assert result.final["t"].shape == ()
    assert result.final["t"] == pytest.approx(2, rel=1e-6)


def test_both_formats_of_a_batch_give_the_same_arrays(cpu, examples):
    case = examples / "ode/neuron.toml"
    tables, binary = (fluvia.ode.run(case, settings={"output.format": f}, **cpu) for f in ("csv", "hdf5"))
    for group in "sweep", "final", "series", "summaries":
        np.testing.assert_equal(getattr(tables, group), getattr(binary, group))
    assert tables.series["v"].shape == (93, 701)
    assert (tables.t == binary.t).all() and (tables.status == binary.status).all()


def ritter(x, t):
    return np.clip((2 * np.sqrt(9.81) - (x - 50) / t) / (3 * np.sqrt(9.81)), 0, 1) ** 2


def test_a_dam_breaks_on_a_raster_whose_first_row_is_the_northern(cpu):
    y = np.repeat(np.arange(199.5, 0, -1)[:, None] / 2, 3, axis=1)
    result = fluvia.flood.solve(
        0 * y,
        cell_size=(2, 0.5),
        origin=(10, 0),
        manning=0 * y,
        initial={"depth": y < 50},
        end=5,
        gauges={"007": (11, 50.25)},
        **cpu,
    )
    assert np.abs(result.field("depth") - ritter(y, 5)).mean() < 3e-3
    assert result.field("max_depth")[-1, 0] == 1
    last = result.gauges.iloc[-1]
    assert (last["id"], last["v"]) == ("007", pytest.approx(2 / 3 * np.sqrt(9.81), rel=0.05))
    assert (result.gauges.attrs["units"]["v"], result.units["depth"]) == ("m/s", "m")


def test_a_dam_breaks_on_triangles_under_rain(cpu):
    mesh = fluvia.Mesh.box(np.linspace(0, 100, 201), [0, 0.5, 1], triangles=True)
    x = mesh.points[mesh.cells, 0].mean(axis=1)
    rain = {"mm_per_hour": pd.Series([0, 72], index=[0, 5])}
    result = fluvia.flood.solve(mesh, manning=0, initial={"depth": x < 50}, rain=rain, end=5, **cpu)
    assert np.abs(result.field("depth") - ritter(x, 5)).mean() < 4e-3
    assert result.balance["rain"].iloc[-1] == pytest.approx(100 * 5 * 1e-5)
    assert result.field("velocity").shape == (len(x), 3)


def test_a_density_wave_crosses_a_mesh(cpu):
    mesh = fluvia.Mesh.box(np.linspace(0, 1, 9), np.linspace(0, 1, 4), periodic="xy")
    sections = {
        "constants": {"gamma": 1.4},
        "solver": {"system": "euler", "order": 3},
        "solver-time-integrator": {"scheme": "rk4", "tend": 0.25, "dt": 1e-3},
        "solver-interfaces": {"riemann-solver": "hllc"},
        "soln-ics": {"rho": "2 + sin(2*pi*x)", "u": 1, "v": 0, "p": 1},
        "soln-plugin-sampler": {"nsteps": 250, "samp-pts": np.array([[0.3, 0.5]]), "file": "probe.csv"},
    }
    result = fluvia.cfd.solve(mesh, sections, **cpu)
    assert result.times == pytest.approx([0, 0.25])
    assert result.field("Density") == pytest.approx(2 - np.cos(2 * np.pi * result.points[:, 0]), abs=3e-3)
    assert result.table("probe")["rho"].iloc[-1] == pytest.approx(2 - np.cos(0.6 * np.pi), abs=1e-3)


def test_an_alfven_wave_starts_from_arrays(cpu):
    _, y = np.meshgrid(np.arange(8), (np.arange(64) + 0.5) / 64, indexing="ij")
    across, up = 0.1 * np.sin(2 * np.pi * y), 0.1 * np.cos(2 * np.pi * y)
    result = fluvia.mhd.solve(
        physics={"equations": "newtonian", "gamma": "5/3"},
        grid={"cells": [8, 64], "x": [0, 1], "y": [0, 1], "boundary": "periodic"},
        initial={"rho": 1 + 0 * y, "p": 1, "By": 1, "Bx": across, "Bz": up, "vx": -across, "vz": -up},
        end=0.25,
        **cpu,
    )
    assert result.field("Bx") == pytest.approx(-up, abs=1e-5)
    assert result.field("vz") == pytest.approx(-across, abs=1e-5)
    assert result.history["div_b"].max() < 1e-12


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: fluvia.ode.solve("dx = -k * x", initial={"x": 1}, end=1), r'^equations:1:\d+: .*"k"'),
        (
            lambda: fluvia.ode.solve("dx = k", initial={"x": [1, 2]}, parameters={"k": [1, 2, 3]}, end=1),
            r"k \(3,\)",
        ),
        (
            lambda: fluvia.ode.solve("dx = 1", initial={"x": [1, np.nan]}, end=1),
            "x has values that are not finite",
        ),
        (
            lambda: fluvia.flood.solve(np.ones((3, 4)), cell_size=1, manning=np.ones((4, 3)), end=1),
            r"\(4, 3\)",
        ),
        (
            lambda: fluvia.flood.solve(np.ones((3, 4)), cell_size=1, manning=0, end=1, initial={"dept": 1}),
            '"depth"',
        ),
        (lambda: fluvia.cfd.solve(fluvia.Mesh([[0, 0], [1, 0], [0, 1]], [[1, 2, 3]]), {}), "from 0 to 2"),
        (
            lambda: fluvia.mhd.solve(
                physics={"equations": "newtonian", "gamma": 2},
                grid={"cells": [4], "x": [0, 1], "boundary": "periodic"},
                initial={"p": [1, 2]},
            ),
            r"initial\.p has \(2\) cells",
        ),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(fluvia.InputError, match=message):
        attempt()


@pytest.mark.parametrize("start", [pd.Timedelta(0), pd.Timestamp("2024-05-01", tz="Europe/Oslo")])
def test_a_flood_takes_a_masked_terrain_and_a_storm_over_a_time_index(cpu, start):
    bed = np.ma.masked_equal(np.where(np.eye(4), -999, 5.0), -999)
    storm = pd.Series([0.0, 720.0, 0.0], index=start + pd.to_timedelta([0, 50, 100], unit="s"))
    result = fluvia.flood.solve(
        bed,
        cell_size=10,
        manning=0.03,
        rain={"mm_per_hour": storm},
        end=100,
        gauges={"# 1": (5, 5)},
        physics={"mixing": 0},
        **cpu,
    )
    np.testing.assert_allclose(result.field("depth"), np.where(np.eye(4), np.nan, 0.01), rtol=1e-6)
    assert list(result.peaks["id"]) == ["# 1"]


def test_a_flood_takes_structures_and_land_cover_over_subgrid_terrain(cpu):
    """A pump lifts 60 m3 over a levee that parts a basin into 220 and 580 m2."""
    result = fluvia.flood.solve(
        np.zeros((20, 40)),
        cell_size=1,
        coarsen=10,
        land_cover={"map": np.ones((20, 40)), "table": pd.DataFrame({"id": [1], "manning": [0.1]})},
        initial={"depth": 1},
        levee=[{"line": np.array([[11, 0, 3], [11, 20, 3]])}],
        pump=[{"name": "lift", "from": (35, 5), "to": (5, 5), "discharge": 0.1}],
        end=600,
        **cpu,
    )
    assert result.discharges["volume"].iloc[-1] == pytest.approx(60)
    expected = np.where(np.arange(40) < 11, 1 + 60 / 220, 1 - 60 / 580)
    np.testing.assert_allclose(result.field("depth"), np.tile(expected, (20, 1)), atol=0.005)
    assert set(result.audit["check"]) == {"wall"}


def test_a_flood_coarsens_a_dem_in_a_file(cpu, examples):
    dem = examples / "flood/valley.asc"
    fine = fluvia.flood.solve(dem, manning=0.03, end=1, **cpu)
    spacing = float(dem.read_text().split("cellsize")[1].split()[0])
    coarse = fluvia.flood.solve(dem, manning=0.03, end=1, cell_size=2 * spacing, **cpu)
    assert coarse.record["counts"]["cells"] == pytest.approx(fine.record["counts"]["cells"] / 4, rel=0.05)
    assert coarse.field("depth").shape == fine.field("depth").shape


def test_a_driver_over_dates_takes_the_models_units(cpu):
    feed = pd.Series([0.0, 2000.0], index=pd.to_datetime(["2024-05-01", "2024-05-03"]), name="feed (mg)")
    drivers = {"feed": {"file": feed, "unit": "g", "interpolation": "linear"}}
    result = fluvia.ode.solve(
        "dx = feed", initial={"x": 0}, drivers=drivers, time={"unit": "day"}, end=2, **cpu
    )
    assert result.final["x"] == pytest.approx(2)


def test_a_masked_value_is_no_parameter():
    with pytest.raises(fluvia.InputError, match="k has values that are not finite"):
        fluvia.ode.solve(
            "dx = k", initial={"x": 0}, parameters={"k": np.ma.masked_equal([1, -999], -999)}, end=1
        )
