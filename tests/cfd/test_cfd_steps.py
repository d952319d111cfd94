"""Implicit and steady steps, steps that find themselves, and the loads on walls."""

import configparser
import functools
import json
import math

import meshio
import numpy as np
import pandas as pd
import pytest
from cfd_box import POINT_SETS, box

from fluvia import cfd

# A density wave that the flow carries unchanged. Its kernels are those of test_cfd.py.
WAVE = f"""
[constants]
gamma = 1.4
[solver]
system = euler
order = 2
[solver-time-integrator]
tend = 1
[solver-interfaces]
riemann-solver = hllc
[soln-ics]
rho = 1 + 0.1*sin(x + y)
u = 1
v = 0.5
p = 1
[soln-plugin-writer]
dt-out = 1
basename = flow-{{n}}
[soln-plugin-dtstats]
file = steps.csv
{POINT_SETS}"""

# Flow between a wall at x = 0 and one at x = 2 pi, which slides at 0.5.
COUETTE = f"""
[constants]
gamma = 1.4
mu = 0.5
Pr = 0.7
[solver]
system = navier-stokes
order = 2
[solver-time-integrator]
formulation = steady
[solver-interfaces]
riemann-solver = roem
ldg-beta = 0.5
ldg-tau = 0.1
[soln-bcs-still]
type = no-slp-isot-wall
cpTw = 3.5
[soln-bcs-sliding]
type = no-slp-isot-wall
cpTw = 3.5
v = 0.5
[soln-ics]
rho = 1
u = 0
v = 0
p = 1
[reference]
rho = 1
v = 0.5
p = 1
area = 2*pi
[soln-plugin-writer]
dt-out = 1000
basename = flow-{{n}}
{POINT_SETS}"""
GAP = box("quad", 4).replace("periodic_0_l", "still").replace("periodic_0_r", "sliding")


def stepping(**keys):
    return [f"--set=solver-time-integrator.{key.replace('_', '-')}={value}" for key, value in keys.items()]


@pytest.fixture
def run(fluvia, mpi, tmp_path):
    """Runs into tmp_path/out, and returns the record."""

    def go(mesh, case, *options, ranks=1):
        (tmp_path / "mesh.msh").write_text(mesh)
        (tmp_path / "case.ini").write_text(case)
        fresh = [] if "--resume" in options else ["--force"]
        start = functools.partial(mpi, ranks) if ranks > 1 else lambda *words: fluvia(*words, "--threads=1")
        files = [tmp_path / "mesh.msh", tmp_path / "case.ini", "--out", tmp_path / "out"]
        start("cfd", *files, "--device=cpu", *fresh, *options)
        return json.loads((tmp_path / "out/run.json").read_text())

    return go


@pytest.fixture
def density(tmp_path):
    return lambda: meshio.read(tmp_path / "out/flow-1.vtu").point_data["Density"].ravel()


@pytest.fixture
def wing(examples):
    return [(examples / "cfd" / name).read_text() for name in ("wing.msh", "wing.ini")]


@pytest.mark.parametrize(
    ("scheme", "order"), [("euler", 1), ("trapezium", 2), ("trbdf2", 2), ("kvaerno43", 3)]
)
def test_an_implicit_scheme_has_its_order_and_keeps_the_mass(run, density, scheme, order):
    run(box("quad", 6), WAVE, *stepping(dt=0.005))
    exact = density()
    errors = []
    for step in (0.05, 0.025):
        keys = stepping(formulation="implicit", scheme=scheme, dt=step, newton_rtol=1e-8, newton_atol=1e-12)
        assert abs(run(box("quad", 6), WAVE, *keys)["figures"]["mass_balance_error"]) < 1e-13
        errors.append(abs(density() - exact).max())
    assert math.log2(errors[0] / errors[1]) == pytest.approx(order, abs=0.2)


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"scheme": "tvd-rk3"},
        {"formulation": "implicit"},
        {"formulation": "implicit", "krylov_precond": "none"},
        {"formulation": "implicit", "controller": "throughput", "dt": 0.05, "dt_update_interval": 3},
    ],
    ids=str,
)
def test_a_run_finds_its_step(run, density, keys):
    run(box("quad", 6), WAVE, *stepping(dt=0.005))
    exact = density()
    assert run(box("quad", 6), WAVE, *stepping(**keys))["counts"]["steps"] < 50
    assert density() == pytest.approx(exact, abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["tri", "hex", "pri", "tet", "pyr"])
def test_the_step_that_a_run_finds_is_stable_on_every_shape(run, shape):
    three = [] if shape == "tri" else ["--set=soln-ics.w=0.25"]
    record = run(box(shape, 3), WAVE, *three, *stepping(tend=20), "--set=soln-plugin-writer.dt-out=20")
    assert record["figures"]["time"] == 20
    assert record["counts"]["retries"] == 0


def test_the_exact_flux_carries_a_contact_as_hllc_does(run, density):
    """Both are upwind where pressure and velocity are uniform."""
    run(box("quad", 6), WAVE, *stepping(dt=0.01))
    approximate = density()
    run(box("quad", 6), WAVE, *stepping(dt=0.01), "--set=solver-interfaces.riemann-solver=exact")
    assert density() == pytest.approx(approximate, abs=1e-12)


def test_python_finds_a_steady_flow_and_keeps_its_first_and_last_state(tmp_path):
    (tmp_path / "mesh.msh").write_text(GAP)
    case = configparser.ConfigParser()
    case.optionxform = str
    case.read_string(COUETTE)
    sections = {name: dict(case[name]) for name in case.sections() if name != "soln-plugin-writer"}
    flow = cfd.solve(tmp_path / "mesh.msh", sections, device="cpu", threads=1)
    assert len(flow.times) == 2
    assert flow.field("Velocity")[:, 1] == pytest.approx(flow.points[:, 0] / (4 * math.pi), abs=1e-4)
    assert flow.table("wall-loads")["drag"].abs().to_numpy() == pytest.approx(1 / math.pi, rel=1e-3)


def test_cfl_has_the_meaning_that_pyfr_gives_it(run, tmp_path):
    run(box("quad", 6), WAVE, "--set=soln-ics.rho=1.4", *stepping(controller="cfl", cfl=2))
    crossings = (1 + 0.5 + 2) / (math.pi / 6)  # Both speeds and twice that of sound, over half an element.
    assert pd.read_csv(tmp_path / "out/steps.csv")["dt"][0] == pytest.approx(2 / (5 * crossings))


def test_a_lost_solution_is_retried_and_leaves_no_trace_in_the_tables(run, density, tmp_path):
    keys = stepping(controller="cfl", cfl=12, tend=20)
    record = run(box("quad", 6), WAVE, *keys, "--set=soln-plugin-writer.dt-out=20")
    assert record["counts"]["retries"] > 0
    assert abs(record["figures"]["mass_balance_error"]) < 1e-13
    assert abs(density() - 1).max() < 0.11
    steps = pd.read_csv(tmp_path / "out/steps.csv")
    assert steps["dt"].sum() == pytest.approx(20)
    assert steps["t"].is_monotonic_increasing


@pytest.mark.parametrize(
    "options",
    [
        [],
        stepping(formulation="implicit", tend=1000, dt=10, scheme="euler", steady_tol=1e-7),
        stepping(formulation="explicit", tend=1000, steady_tol=1e-7),
        pytest.param(["--set=solver.start-order=1"], marks=pytest.mark.slow),
        pytest.param(["--precision=single"], marks=pytest.mark.slow),
    ],
    ids=["steady", "implicit", "explicit", "rising order", "single"],
)
def test_a_run_stops_at_couette_flow_with_its_friction(run, tmp_path, options):
    record = run(GAP, COUETTE, *options)
    assert record["figures"]["time"] < 1000
    friction = 0.5 * 0.5 / (2 * math.pi) / (0.5**2 / 2)  # mu V / gap, over the dynamic pressure.
    assert record["figures"]["drag_still"] == pytest.approx(friction, rel=1e-3)
    assert record["figures"]["drag_sliding"] == pytest.approx(-friction, rel=1e-3)
    wall = pd.read_csv(tmp_path / "out/wall-profiles.csv").query("boundary == 'still'")
    assert wall["Cf"].to_numpy() == pytest.approx(friction, rel=1e-3)
    # The mass is kept, while friction warms the gas by Pr V^2 / 12 in the mean.
    pressure = 1 + 0.7 * 0.25 / 12 / 3.5
    assert wall["Cp"].to_numpy() == pytest.approx((pressure - 1) * 8, rel=0.02)
    first_point = (1 - math.sqrt(0.6)) * math.pi / 4
    assert wall["y_plus"].to_numpy() == pytest.approx(
        first_point * math.sqrt(friction / 8 * pressure) / 0.5, rel=2e-3
    )
    assert "drag coefficient" in (tmp_path / "out/report.html").read_text()


@pytest.mark.slow
def test_gas_at_rest_is_not_steady_while_a_wall_gathers_speed(run):
    keys = stepping(formulation="explicit", tend=1000, steady_tol=1e-5)
    assert run(GAP, COUETTE, *keys, "--set=soln-bcs-sliding.v=0.5*tanh(t)")["figures"]["drag_still"] > 0.3


def test_a_mean_load_leaves_out_the_start_and_has_an_interval(run):
    forces = "[soln-plugin-fluidforce-still]\nnsteps = 10\nfile = forces.csv\n"
    figures = run(GAP, COUETTE + forces, *stepping(formulation="explicit", tend=120))["figures"]
    assert figures["drag_still"] == pytest.approx(1 / math.pi, rel=2e-3)
    assert 0 < figures["drag_interval_still"] < 1e-3


@pytest.mark.parametrize(
    "keys", [{}, {"formulation": "implicit", "tend": 5}, {"formulation": "explicit", "tend": 5}], ids=str
)
def test_a_stopped_run_resumes_to_the_bit_and_ranks_agree(run, tmp_path, keys):
    def friction():
        return pd.read_csv(tmp_path / "out/wall-profiles.csv")["Cf"].to_numpy()

    run(GAP, COUETTE, *stepping(**keys))
    whole = friction()
    run(GAP, COUETTE, *stepping(**keys), "--steps=3")
    run(GAP, COUETTE, *stepping(**keys), "--resume")
    assert np.array_equal(friction(), whole)
    run(GAP, COUETTE, *stepping(**keys), "--steps=3", ranks=3)
    run(GAP, COUETTE, *stepping(**keys), "--resume", ranks=2)
    assert friction() == pytest.approx(whole, abs=1e-5)


def test_a_symmetric_wing_has_opposite_lifts_at_opposite_angles(run, wing):
    up, down = (run(*wing, f"--set=constants.angle={angle}*pi/180") for angle in (2, -2))
    assert up["counts"]["steps"] < 60
    assert up["figures"]["lift_wing"] == pytest.approx(-down["figures"]["lift_wing"], rel=0.03)
    # By Blasius a plate has 2 * 1.328 / sqrt(500); the trailing edge and the thickness add to that.
    assert 1.2 < up["figures"]["drag_wing"] / (2 * 1.328 / math.sqrt(500)) < 1.6


@pytest.mark.parametrize(
    ("kind", "target"), [("mass-flow", "mass-flow-rate = 3\np = 1"), ("pressure", "pressure = 0.95")]
)
@pytest.mark.slow
def test_an_outlet_is_steered_to_its_target(run, tmp_path, kind, target):
    mesh = box("quad", 2).replace("periodic_0_l", "in").replace("periodic_0_r", "out")
    stream = "rho = 1\nu = 0.4\nv = 0\n"
    case = WAVE.replace("rho = 1 + 0.1*sin(x + y)\nu = 1\nv = 0.5\n", stream).replace(
        "dt-out = 1", "dt-out = 9e9"
    )
    case += f"[soln-bcs-in]\ntype = char-riem-inv\n{stream}p = 1\n"
    case += (
        f"[soln-bcs-out]\ntype = char-riem-inv-{kind}\n{stream}{target}\nalpha = 1\neta = 0.02\nnsteps = 5\n"
    )
    keys = stepping(tend=5000, steady_tol=1e-6)
    assert run(mesh, case, *keys)["figures"]["time"] < 5000
    flow = meshio.read(tmp_path / "out/flow-1.vtu").point_data
    if kind == "pressure":
        assert flow["Pressure"] == pytest.approx(0.95, rel=1e-5)
    else:
        assert flow["Density"].ravel() * flow["Velocity"][:, 0] == pytest.approx(3 / (2 * math.pi), rel=1e-5)
    run(mesh, case, *keys, "--steps=52")
    run(mesh, case, *keys, "--resume", ranks=2)
    resumed = meshio.read(tmp_path / "out/flow-1.vtu").point_data
    assert resumed["Pressure"] == pytest.approx(flow["Pressure"], rel=1e-9)
