"""Each solver can be stepped and forked in memory, and gives what a whole run into files does."""

import pickle
import tempfile

import numpy as np
import pandas as pd
import pytest

import fluvia as package
from fluvia import flood
from fluvia import reservoir as rs

CPU = {"device": "cpu", "threads": 1, "progress": False}


def waterflood():
    return rs.Model(
        rs.Grid(shape=(5, 4, 2), size=(25, 25, 5), top=2000, active=np.arange(40).reshape(5, 4, 2) != 12),
        rs.Rock(porosity=0.2, permeability=100),
        rs.Fluid(water=rs.Liquid(1000, 0.5, 4e-5), oil=rs.Liquid(850, 3, 1e-4)),
        rs.Equilibrium(pressure=200),
        [rs.Injector("I", 0, 0, rate=20), rs.Producer("P", 4, 3, bhp=180)],
        days=[10, 20, 30],
    )


def pond(**more):
    """Flat ground of 12 by 8 m."""
    usual = {"output": {"every": 2}, "gauges": {"bank": (1, 1)}, "initial": {"depth": 1 + np.eye(4, 6)}}
    return flood.Model(np.zeros((4, 6)), cell_size=2, manning=0.03, end=6, **usual | more)


def wave():
    edges = np.linspace(0, 1, 4)
    sections = {
        "constants": {"gamma": 1.4},
        "solver": {"system": "euler", "order": 3},
        "solver-time-integrator": {"scheme": "rk4", "tend": 0.03, "dt": 1e-3},
        "solver-interfaces": {"riemann-solver": "hllc"},
        "soln-ics": {"rho": "2 + sin(2*pi*x)", "u": 1, "v": 0, "p": 1},
        "soln-plugin-sampler": {"nsteps": 5, "samp-pts": [(0.3, 0.5)], "file": "probe.csv"},
        "soln-plugin-writer": {"dt-out": 0.01, "basename": "wave-{n}"},
    }
    return package.cfd.Model(package.Mesh.box(edges, edges, periodic="xy"), sections)


def plasma():
    return package.mhd.Model(
        physics={"equations": "newtonian", "gamma": "5/3"},
        grid={"cells": [8, 6], "x": [0, 1], "y": [0, 1], "boundary": "periodic"},
        initial={"rho": 1 + np.eye(8, 6), "p": 1, "vx": 1},
        output={"every": 0.05},
        end=0.15,
    )


CASES = {
    "reservoir": (waterflood, "summary", "SWAT"),
    "flood": (pond, "gauges", "depth"),
    "cfd": (wave, "probe", "Density"),
    "mhd": (plasma, "history", "rho"),
}


def to_the_end(simulation):
    while not simulation.finished:
        simulation.step()
    return simulation.finish()


@pytest.mark.parametrize("solver", CASES)
def test_a_fork_in_memory_equals_the_whole_run_and_writes_no_file(solver, monkeypatch, tmp_path):
    module, (model, table, field) = getattr(package, solver), CASES[solver]
    whole = module.run(model(), **CPU)
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        patch.setattr(tempfile, "mkdtemp", None)
        with module.Simulation(model(), **CPU) as first:
            first.step()
            branch = first.fork()
            assert branch.values == first.values
            np.testing.assert_equal(branch.field(field), whole.field(field, 1))
        assert first.finish().record["status"] == "stopped"
        result = to_the_end(branch)
        assert result.record["status"] == "finished" and not list(tmp_path.iterdir())
    for found in result, module.Result(result.save(tmp_path / "saved")), pickle.loads(pickle.dumps(result)):
        pd.testing.assert_frame_equal(found.table(table), whole.table(table), check_exact=True)
        np.testing.assert_equal(found.times, whole.times)
        for frame in range(len(whole.times)):
            np.testing.assert_equal(found.field(field, frame), whole.field(field, frame))
    assert result.report.exists() and result.plot_field(field).images


def test_a_batch_is_stepped_by_chunks():
    rates = np.linspace(0, 1, 6).reshape(2, 3)
    model = package.ode.Model("dx = -k * x", initial={"x": 1}, parameters={"k": rates}, end=1)
    model["solver.chunk"] = 4
    first = package.ode.Simulation(model, **CPU)
    assert first.step()["runs"] == 4
    assert to_the_end(first.fork()).final["x"] == pytest.approx(np.exp(-rates), rel=1e-5)


def test_a_reservoir_in_memory_is_saved_with_all_its_files(tmp_path):
    saved = to_the_end(rs.Simulation(waterflood(), **CPU)).save(tmp_path / "saved")
    rs.run(waterflood(), out=tmp_path / "whole", **CPU)
    for name in "MODEL.EGRID", "MODEL.INIT", "MODEL.SMSPEC", "MODEL.UNSMRY", "MODEL.UNRST":
        assert (saved / name).read_bytes() == (tmp_path / "whole" / name).read_bytes(), name


def test_a_command_changes_only_its_own_branch():
    first = rs.Simulation(waterflood(), **CPU)
    first.step(5)
    first.apply(rs.SetTarget("I", water_rate=10))
    first.step(1)
    branch = first.fork()
    branch.apply("WELOPEN\n I SHUT /\n/")
    assert to_the_end(branch).summary.loc[30, "FWIT"] == pytest.approx(5 * 20 + 10)
    assert to_the_end(first).summary.loc[30, "FWIT"] == pytest.approx(5 * 20 + 25 * 10)


@pytest.mark.parametrize("stop", [10, 12])
def test_a_run_that_was_given_commands_can_be_resumed_and_branched(tmp_path, stop):
    with rs.Simulation(waterflood(), out=tmp_path / "first", **CPU) as first:
        first.step(stop)
        first.apply(rs.SetTarget("I", water_rate=5))
        branch = first.fork(tmp_path / "branch")
    resumed = rs.run(waterflood(), out=tmp_path / "first", resume=True, **CPU)
    for result in resumed, to_the_end(branch):
        assert result.summary.loc[30, "FWIT"] == pytest.approx(stop * 20 + (30 - stop) * 5)


@pytest.mark.parametrize(
    ("instruction", "message"),
    [
        (rs.SetTarget("I", oil_rate=1), "an injector's rate"),
        (rs.SetTarget("P", bhp=np.inf), "needs a limit"),
        (rs.SetTarget("P", oil_rate=-1), "negative"),
        ("TSTEP\n 1 /", "cannot be applied"),
        ("WELOPEN\n I SHUT /\n/\nWELSPECS\n Q G 1 1 1* OIL /\n/", 'the keywords:5: .*no room for a well "Q"'),
    ],
)
def test_a_refused_command_changes_nothing(instruction, message):
    simulation = rs.Simulation(waterflood(), **CPU)
    with pytest.raises(package.InputError, match=message):
        simulation.apply(instruction)
    assert simulation.step()["FWIT"] == pytest.approx(200)


def test_a_model_takes_commands_between_its_reports_and_writes_them(tmp_path):
    model = waterflood()
    model.schedule.add(14, rs.SetTarget("I", water_rate=5))
    model.schedule.add(20, rs.SetStatus("I", "shut"))
    for given in model, model.write(tmp_path / "A.DATA"):
        injected = rs.run(given, **CPU).summary["FWIT"]
        assert injected.to_dict() == pytest.approx({10: 200, 14: 280, 20: 310, 30: 310})


def test_any_array_can_be_read_and_set(tmp_path):
    model = waterflood()
    assert model["PORV"][0, 0, 0] == pytest.approx(25 * 25 * 5 * 0.2)
    assert model["TRANX"][0, 0, 0] == pytest.approx(0.00852702 * 100 * 25 * 5 / 25, rel=1e-5)
    assert np.diff(model["PRESSURE"][0, 0]) == pytest.approx(850 * 9.80665 * 5 / 1e5, rel=1e-3)
    assert (model["FIPNUM"] == 1).all()
    model["TRANX"][1] = 0
    model["PORV"][0, 0, 0] *= 2
    model["FIPNUM"][2:] = 2
    model["SWAT"][4] = 0.5
    model.schedule.add(0, rs.SetStatus("I", "shut"))
    for given in model, model.write(tmp_path / "A.DATA"):
        result = rs.run(given, **CPU)
        assert result.field("PORV")[0, 0] == pytest.approx([1250, 625])
        assert result.field("FIPNUM")[:, 0, 0].tolist() == [1, 1, 2, 2, 2]
        assert result.field("SWAT", 0)[3:, 0, 0].tolist() == [0, 0.5]
        # The wall keeps the producer from draining the first two columns.
        assert result.field("PRESSURE")[:, 0, 0] == pytest.approx([200, 200, 180, 180, 180], abs=1)


def test_a_floods_forcing_is_changed_and_survives_a_checkpoint(tmp_path):
    model = pond(boundary={"west": {"discharge": 0}}, inflow=[{"x": 5, "y": 5, "discharge": 1}])
    with flood.Simulation(model, out=tmp_path, **CPU) as simulation:
        before = simulation.step()["stored"]
        simulation.apply(flood.SetBoundary("west", discharge=2))
        simulation.apply(flood.SetInflow(0, 0.5))
        simulation.apply(flood.SetRain(3600))
        with pytest.raises(package.InputError, match='"west" must have one condition of that kind'):
            simulation.apply(flood.SetBoundary("west", level=2))
    stored = flood.run(model, out=tmp_path, resume=True, **CPU).balance["stored"].iloc[-1]
    assert stored - before == pytest.approx(4 * (2 + 0.5 + 96e-3))


def test_a_file_takes_arrays_and_keys(examples):
    model = flood.read(examples / "flood/valley.toml")
    depth = np.where(np.arange(70)[:, None] < 3, 0.25, np.zeros((70, 120)))
    model["initial"] = {"depth": depth}
    model["initial.depth"][0] = 0.5
    found = flood.Simulation(model, **CPU).field("depth")
    np.testing.assert_equal(found, np.where(np.isnan(found), np.nan, depth))
    assert np.nanmax(found) == 0.5


def test_a_fork_notices_that_a_file_has_changed(tmp_path):
    deck = waterflood().write(tmp_path / "A.DATA")
    simulation = rs.Simulation(deck, **CPU)
    deck.write_text(deck.read_text().replace("180", "170"))
    with pytest.raises(package.InputError, match=r"A\.DATA differs"):
        simulation.fork()


def edited(model, key, value):
    model[key] = value
    return model


@pytest.mark.parametrize(
    ("module", "model", "message"),
    [
        (flood, edited(pond(), "terrain.manning", -1), "^terrain.manning must be a number, 0 or more"),
        (flood, pond(initial={"depth": -np.eye(4, 6)}), "^initial.depth: the value -1 in"),
        (flood, pond(rain={"mm_per_hour": pd.Series([1, 2], index=[5, 3])}), "^rain.mm_per_hour:2: times"),
        (package.mhd, edited(plasma(), "initial.p", "2 * q"), '^initial.p: .*"q"'),
        (package.cfd, edited(wave(), "solver.order", -1), "^solver.order: "),
        (rs, edited(waterflood(), "PORO", -1), "^the model's array PORO: "),
    ],
)
def test_an_error_names_the_argument(module, model, message):
    with pytest.raises(package.InputError, match=message):
        module.Simulation(model, **CPU)


def test_an_error_in_a_reservoirs_parts_names_the_argument():
    parts = [
        rs.Grid((2, 1, 1), (1, 1, 1)),
        rs.Rock(0.2, [[[1]], [[-1]]]),
        rs.Fluid(rs.Liquid(1000, 1), rs.Liquid(850, 3)),
        rs.Equilibrium(200),
    ]
    with pytest.raises(package.InputError, match=r"^rock\.permeability: PERMX is -1"):
        rs.run(rs.Model(*parts, [], days=1), **CPU)
    parts[1] = rs.Rock(0.2, 1)
    with pytest.raises(package.InputError, match=r"^wells\[0\]: WCONPROD"):
        rs.run(rs.Model(*parts, [rs.Producer("P", 0, 0, oil_rate=-5)], days=1), **CPU)
