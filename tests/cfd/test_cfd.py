import csv
import functools
import json
import math
import runpy
import signal
import subprocess
import time
from pathlib import Path

import meshio
import pytest
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

BOXES = runpy.run_path(str(Path(__file__).parents[2] / "bench" / "cfd_box.py"))
box = functools.partial(BOXES["box"], mirrored=True)

# A density wave that the flow carries unchanged.
WAVE = """
[constants]
gamma = 1.4
[solver]
system = euler
order = 2
[solver-time-integrator]
scheme = rk4
tend = 1
dt = 0.01
[solver-interfaces]
riemann-solver = hllc
[soln-ics]
rho = 1 + 0.1*sin(x + y)
u = 1
v = 0.5
w = 0.25
p = 1
[soln-plugin-integrate]
nsteps = 25
file = errors.csv
quad-deg = 7
norm = 2
exact = (1 + 0.1*sin(x + y - 1.5*t))
int-error = rho - %(exact)s
int-speed = u - 1
""" + BOXES["POINT_SETS"]


def last_row(path):
    return {key: float(value) for key, value in list(csv.DictReader(path.open()))[-1].items()}


@pytest.fixture
def run(fluvia, tmp_path):
    """Runs a mesh and a configuration, given as text, into tmp_path/out."""

    def go(mesh, case, *options, status=0):
        (tmp_path / "mesh.msh").write_text(mesh)
        (tmp_path / "case.ini").write_bytes(case.encode())
        fresh = [] if "--resume" in options else ["--force"]
        common = ["--out", tmp_path / "out", "--device", "cpu", "--threads", 1, *fresh]
        return fluvia("cfd", tmp_path / "mesh.msh", tmp_path / "case.ini", *common, *options, status=status)

    return go


@pytest.fixture
def errors(run, tmp_path):
    def go(*arguments):
        run(*arguments)
        return last_row(tmp_path / "out" / "errors.csv")

    return go


@pytest.fixture
def bump(examples):
    return (examples / "cfd" / "bump.msh").read_text(), (examples / "cfd" / "bump.ini").read_text()


def mass_error(folder):
    record = json.loads((folder / "out" / "run.json").read_text())
    return abs(record["figures"]["mass_balance_error"])


@pytest.mark.parametrize("shape", ["tri", "quad", "hex", "pri", "tet", "pyr"])
def test_the_order_is_one_above_the_polynomials(errors, tmp_path, shape):
    coarse, fine = (errors(box(shape, cells), WAVE, "--steps", 25)["int-error"] for cells in (6, 12))
    assert math.log2(coarse / fine) > 2.6
    assert shape == "pyr" or mass_error(tmp_path) < 1e-13


@pytest.mark.parametrize(("shape", "order"), [("tri", 1), ("quad", 5), ("tri", 6)])
def test_the_lowest_and_highest_orders_converge_too(errors, shape, order):
    options = ["--set", f"solver.order={order}", "--set", "soln-plugin-integrate.quad-deg=14"]
    options += ["--set", "solver-time-integrator.dt=0.002", "--steps", 250]
    coarse, fine = (errors(box(shape, cells), WAVE, *options)["int-error"] for cells in (6, 12))
    assert math.log2(coarse / fine) > order + 0.6


@pytest.mark.parametrize("flux", ["hll", "roe"])
def test_other_fluxes_converge_with_anti_aliasing(errors, flux):
    options = [
        "--set",
        f"solver-interfaces.riemann-solver={flux}",
        "--set",
        "solver.anti-alias=flux, surf-flux",
    ]
    coarse, fine = (errors(box("quad", cells, 0.2), WAVE, *options)["int-error"] for cells in (8, 16))
    assert math.log2(coarse / fine) > 2.6


def test_a_uniform_flow_stays_uniform_on_warped_hexahedra(errors):
    assert errors(box("hex", 4, 0.4), WAVE, "--set", "soln-ics.rho=1")["int-speed"] < 1e-12


def test_a_uniform_flow_stays_uniform_on_curved_elements(errors, bump):
    case = bump[1].replace("slp-adia-wall", "sup-in-fa\nrho = 1\nu = U\nv = 0\np = 1")
    fixed = ["--set", "solver-time-integrator.controller=none", "--steps", 100]
    assert errors(bump[0], case, *fixed)["int-entropy"] < 1e-13


def test_a_source_and_its_time_average(errors, tmp_path):
    case = WAVE.replace("0.1*sin(x + y)", "0").replace("0.1*sin(x + y - 1.5*t)", "t*t")
    case += "[solver-plugin-source]\nrho = 2*t\nrhou = 0\nrhov = 0\nE = 0\n"
    case += "[soln-plugin-tavg]\nnsteps = 1\ndt-out = 1\nbasename = mean-{n}\navg-r = rho\nfun-avg-s = 3*r\n"
    case += "[soln-plugin-residual]\nnsteps = 50\nnorm = inf\nfile = residual\n"
    assert errors(box("quad", 2), case)["int-error"] < 1e-12
    assert last_row(tmp_path / "out" / "residual.csv")["rho"] == pytest.approx(2)
    means = meshio.read(tmp_path / "out" / "mean-0.vtu").point_data["fun-avg-s"]
    assert means == pytest.approx(4, abs=1e-4)


def read_grid(path):
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


@pytest.mark.parametrize("shape", ["tri", "quad", "hex", "pri", "tet", "pyr"])
def test_vtk_finds_each_node_of_a_cell_in_its_place(run, tmp_path, shape):
    run(box(shape, 3), WAVE + "[soln-plugin-writer]\ndt-out = 1\nbasename = wave-{t:.1f}\n", "--steps", 1)
    grid = read_grid(tmp_path / "out" / "wave-0.0.vtu")
    cell = grid.GetCell(0)
    count = cell.GetNumberOfPoints()
    places = cell.GetParametricCoords()
    points = [cell.GetPoints().GetPoint(n) for n in range(count)]
    corners = {tuple(places[3 * n : 3 * n + 3]): points[n] for n in range(count)}
    ends = [corners.get(axis, points[0]) for axis in [(1, 0, 0), (0, 1, 0), (0, 0, 1)]]
    for place, point in corners.items():
        affine = [
            o + sum(s * (end[k] - o) for s, end in zip(place, ends, strict=True))
            for k, o in enumerate(points[0])
        ]
        assert point == pytest.approx(affine, abs=1e-12)


@pytest.mark.parametrize(
    "inflow",
    [
        "sub-in-frv\nrho = 1\nu = U",
        "sub-in-ftpttang\ntheta = 0\ncpTt = 3.5 + U*U/2\npt = pow(1 + U*U/7, 3.5)",
    ],
)
def test_an_inflow_and_an_outflow_hold_the_state_that_they_describe(errors, inflow):
    mesh = box("quad", 2).replace("periodic_0_l", "in").replace("periodic_0_r", "out")
    case = WAVE.replace("gamma = 1.4", "gamma = 1.4\nU = 0.5").replace("u = 1\nv = 0.5", "u = U\nv = 0")
    case += f"[soln-bcs-in]\ntype = {inflow}\n[soln-bcs-out]\ntype = sub-out-fp\np = 1\n"
    found = errors(mesh, case.replace("0.1*sin", "0*sin").replace("u - 1", "u - U"))
    assert found["int-error"] < 1e-12
    assert found["int-speed"] < 1e-12


def test_the_example_makes_little_entropy_and_balances_its_mass(errors, bump, tmp_path):
    assert errors(*bump)["int-entropy"] < 1e-3
    assert mass_error(tmp_path) < 1e-12


def test_a_stopped_or_killed_run_resumes_to_the_same_bytes(run, program, bump, tmp_path):
    def results():
        return [
            (tmp_path / "out" / name).read_bytes() for name in ("errors.csv", "forces.csv", "bump-40.vtu")
        ]

    run(*bump)
    unbroken = results()
    run(*bump, "--steps", 150)
    run(*bump, "--resume")
    assert results() == unbroken
    for stop in (signal.SIGTERM, signal.SIGKILL):
        (tmp_path / "out").rename(tmp_path / stop.name)
        command = [
            program,
            "cfd",
            "mesh.msh",
            "case.ini",
            "--out",
            "out",
            "--device",
            "cpu",
            "--threads",
            "1",
        ]
        with subprocess.Popen([*command, "--set", "checkpoint.seconds=0"], cwd=tmp_path) as process:
            while process.poll() is None and not (tmp_path / "out" / "checkpoint.h5").exists():
                time.sleep(0.01)
            process.send_signal(stop)
        assert process.returncode in (128 + stop, -stop)
        run(*bump, "--resume")
        assert results() == unbroken


def test_a_nan_stops_the_run_with_its_time_and_element(run, tmp_path):
    done = run(
        box("quad", 6), WAVE.replace("dt = 0.01", "dt = 2").replace("tend = 1", "tend = 200"), status=1
    )
    assert "t = 100 in element" in done.stderr
    assert json.loads((tmp_path / "out" / "run.json").read_text())["status"] == "failed"


def test_a_file_saved_on_windows_gives_the_same_result(errors):
    typed = "\ufeff" + WAVE.replace("order = 2", "  order\t=\t2 ; quadratic").replace(
        "1 + 0.1", "1\n   + 0.1"
    )
    assert errors(box("quad", 6), typed.replace("\n", "\r\n").rstrip()) == errors(box("quad", 6), WAVE)
    assert errors(box("quad", 6).replace("\n", "\r"), WAVE.replace("\n", "\r")) == errors(
        box("quad", 6), WAVE
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[soln-bcs-roof]", "[soln-bcs-top]", 'the boundary "roof"'),
        ("[soln-bcs-roof]", "[soln-bcs-Roof]\ntype = sup-out-fn\n[soln-bcs-roof]", "second condition"),
        ("[soln-plugin-writer]", "[soln-plugin-writter]", 'did you mean "writer"?'),
        ("[soln-plugin-writer]", "[soln-plugin-writer]\ntrigger = late", "there is no [trigger-late]"),
        ("[soln-ics]", "[solver-plugin-source]\ntrigger = late\n[soln-ics]", "trigger is not supported"),
        ("[soln-plugin-integrate]", "[soln-plugin-integrate]\nregion = rooof", "the name of a boundary"),
        ("[constants]", "[constants]\nrho = 1", "[constants] rho would hide the variable rho"),
        ("[constants]", "[constants]\nE = 1", "would hide the variable E"),
        ("[constants]", "[constants]\nt = 1", "would hide the variable t"),
        ("[constants]", "[constants]\ngrad_u_y = 1", "would hide the variable grad_u_y"),
        (
            "[soln-ics]",
            "[soln-plugin-tavg]\nnsteps = 1\ndt-out = 1\nbasename = m\navg-U = u\nfun-avg-k = U\n[soln-ics]",
            "uses U, which hides the mean avg-U",
        ),
        ("system =", "System =", "case.ini:10: [solver] System must be written system"),
        ("dt = 0.001", "dt = 0,001", "case.ini:19: [solver-time-integrator] dt must be a number"),
        ("1 8 2 1 1 1 3 2\n2 8 2 2 2 151 153 152", "1 8 2 1 1 1 3 2\n2 8 2 2 2 1 3 2", "in two boundaries"),
        ("1 8 2 1 1 1 3 2", "1 8 2 0 0 1 3 2", "belongs to no boundary"),
        ("\n27 -1.375 ", "\n27 -3 ", "element 31 near (-1.5, 0) is tangled"),
    ],
)
def test_a_fault_is_named(run, bump, old, new, message):
    assert message in run(*(text.replace(old, new) for text in bump), "--check", status=2).stderr


def test_a_key_without_effect_is_listed(run, bump):
    done = run(bump[0], bump[1].replace("tend", "tstrat = 1\ntend"), "--check")
    assert 'tstrat has no effect here and is skipped; did you mean "tstart"?' in done.stdout


def test_what_leaves_the_flow_alone_is_listed_and_skipped(run, errors, tmp_path):
    plain = errors(box("quad", 6), WAVE)
    case = WAVE.replace("scheme = rk4", "scheme = rk4\nformulation = explicit")
    case += "[soln-plugin-ascent]\nnsteps = 5\n[solver-plugin-source]\nenabled = false\nrho = 1\n"
    case += f"[soln-plugin-writer]\ndt-out = 1\nbasename = w{{n}}\npost-action = touch {tmp_path}/ran\n"
    said = run(box("quad", 6), case).stdout
    for name in ("[soln-plugin-ascent]", "[solver-plugin-source]", "post-action"):
        assert f"{name} has no effect here and is skipped" in said
    assert last_row(tmp_path / "out" / "errors.csv") == plain
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("shape", ["quad", "tri"])
def test_the_entropy_filter_keeps_two_shock_tubes_symmetric(errors, shape):
    """A half turn about the middle maps the mesh on to itself, but not its numbering."""
    case = WAVE.replace("order = 2", "order = 3\nshock-capturing = entropy-filter")
    case = case.replace("rho = 1 + 0.1*sin(x + y)", "rho = where(abs(x - pi) < pi/2, 1, 0.125)")
    case = case.replace("u = 1\nv = 0.5", "u = 0\nv = 0").replace(
        "p = 1", "p = where(abs(x - pi) < pi/2, 1, 0.1)"
    )
    case = case.replace("norm = 2\n", "").replace(
        "quad-deg = 7\n", "int-moment = (x - pi)*rho*rho\nint-k = u*u\n"
    )
    found = errors(box(shape, 12), case.replace("tend = 1", "tend = 0.5"))
    assert found["int-k"] > 1
    assert abs(found["int-moment"]) < 1e-9
