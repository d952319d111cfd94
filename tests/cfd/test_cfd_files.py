"""Packed meshes, a start from another run, regions and triggers."""

import gzip
import lzma
import math
import signal
import subprocess
import time

import h5py
import meshio
import numpy as np
import pandas as pd
import pytest
from cfd_box import POINT_SETS, box

# A density wave that the flow carries unchanged. Its kernels are those of test_cfd.py.
WAVE = f"""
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
p = 1
{POINT_SETS}
[soln-plugin-integrate]
nsteps = 10
file = sums.csv
publish-as = sums
quad-deg = 7
int-area = 1
int-wave = rho*sin(x + y)
"""
WRITER = "[soln-plugin-writer]\ndt-out = 1\nbasename = flow-{n}\n"
SQUARES = box("quad", 6)


@pytest.fixture
def run(fluvia, tmp_path):
    """Runs a case on a mesh that is text or a file, and returns the folder, or the message of a failure."""

    def go(case, *options, mesh=SQUARES, out="out", status=0):
        if isinstance(mesh, str):
            (tmp_path / "mesh.msh").write_text(mesh)
            mesh = tmp_path / "mesh.msh"
        (tmp_path / "case.ini").write_text(case)
        common = ["--out", tmp_path / out, "--device=cpu", "--threads=1"]
        done = fluvia("cfd", mesh, tmp_path / "case.ini", *common, *options, status=status)
        return done.stderr if status else tmp_path / out

    return go


def sums(folder):
    return pd.read_csv(folder / "sums.csv")


@pytest.mark.parametrize(("suffix", "pack"), [("xz", lzma.compress), ("gz", gzip.compress)])
def test_a_packed_mesh_is_the_plain_one(run, tmp_path, suffix, pack):
    packed = tmp_path / f"mesh.msh.{suffix}"
    packed.write_bytes(pack(SQUARES.encode()))
    assert sums(run(WAVE, mesh=packed)).equals(sums(run(WAVE, out="plain")))
    packed.write_bytes(packed.read_bytes()[:200])
    assert packed.name in run(WAVE, "--check", mesh=packed, status=2)


def write_pyfrm(file, cells, libver):
    """The periodic box of squares, as the chapter "File Format" of PyFR's manual lays it out."""
    ticks = np.linspace(0, 2 * math.pi, cells + 1)
    nodes = np.array([((x, y),) for y in ticks for x in ticks], [("location", "f8", 2)])
    face = np.dtype([("cidx", "i2"), ("off", "i8")])
    squares = np.zeros(cells**2, [("nodes", "i8", 4), ("curved", "?"), ("faces", face, 4)])
    for number, square in enumerate(squares):
        corner = number + number // cells
        square["nodes"] = corner, corner + 1, corner + cells + 1, corner + cells + 2
    with h5py.File(file, "w", libver=libver) as mesh:
        mesh["codec"] = np.array(["eles/quad", *(f"eles/quad/face/{k}" for k in range(4))], "S")
        mesh["nodes"], mesh["eles/quad"] = nodes, squares
        mesh["periodic/0"] = np.array(
            [[(4, k * cells), (2, (k + 1) * cells - 1)] for k in range(cells)], face
        )
        mesh["periodic/1"] = np.array([[(1, k), (3, k + cells * (cells - 1))] for k in range(cells)], face)


@pytest.mark.parametrize("libver", ["latest", "earliest"])
def test_a_mesh_of_pyfr_is_its_gmsh_mesh(run, tmp_path, libver):
    """PyFR writes the latest format that its HDF5 has."""
    file = tmp_path / "mesh.pyfrm"
    write_pyfrm(file, 6, libver)
    assert sums(run(WAVE, mesh=file)).to_numpy() == pytest.approx(sums(run(WAVE, out="plain")).to_numpy())
    file.write_bytes(file.read_bytes()[:1000])
    assert "or it is damaged" in run(WAVE, "--check", mesh=file, status=2)


@pytest.mark.parametrize(
    ("mesh", "order", "tolerance"),
    [(SQUARES, 2, 1e-12), (SQUARES, 5, 1e-10), (box("tri", 11), 2, 2e-3)],
    ids=["the same", "another order", "another mesh"],
)
def test_a_run_starts_from_the_end_of_another(run, mesh, order, tolerance):
    before = sums(run(WAVE + WRITER, out="first"))["int-wave"].iloc[-1]
    case = WAVE.replace("[soln-ics]", "[soln-ics]\nfrom = first")
    options = [f"--set=solver.order={order}", "--steps=1"]
    assert sums(run(case, *options, mesh=mesh))["int-wave"][0] == pytest.approx(before, abs=tolerance)
    assert before == pytest.approx(0.2 * math.pi**2 * math.cos(1.5), abs=5e-3)


def test_a_start_that_cannot_work_is_refused_before_any_result_is_cleared(run):
    out = run(WAVE + WRITER)
    before = sorted(out.iterdir())
    for start, message in [
        ("out", "choose another --out"),
        ("out/sums.csv", "sums.csv"),
        (".", "writer.pvd"),
    ]:
        case = (WAVE + WRITER).replace("[soln-ics]", f"[soln-ics]\nfrom = {start}")
        assert message in run(case, "--force", status=2)
        assert sorted(out.iterdir()) == before


def test_regions_cut_integrals_and_snapshots(run):
    region = "region = box((-1, -1), (3.1415, 7)) - sphere((0, 0), 0.5)\n"
    out = run(WAVE + "region = box((-1, -1), (3.1415, 7))\n" + WRITER + region, "--steps=1")
    assert sums(out)["int-area"][0] == pytest.approx(2 * math.pi**2)
    snapshot = meshio.read(out / "flow-0.vtu")
    assert len(snapshot.cells[0]) == 18
    assert snapshot.points[:, 0].max() == pytest.approx(math.pi)


def test_a_wall_is_written_alone(run, examples):
    case = (examples / "cfd/bump.ini").read_text().replace("dt-out = 10", "dt-out = 10\nboundary = floor")
    wall = meshio.read(run(case, "--steps=1", mesh=examples / "cfd/bump.msh") / "bump-0.vtu")
    assert wall.cells[0].type == "VTK_LAGRANGE_CURVE"
    assert wall.points[:, 1].max() < 0.1
    assert wall.point_data["Pressure"] == pytest.approx(1)


# The integral of the wave is 1.97 cos(1.5 t), and the density at (1, -1) is 1 - 0.1 sin(1.5 t).
TRIGGERS = {
    "type = time\nt = 0.3": (0.3, 1),
    "type = expression\ncondition = step >= 40": (0.4, 1),
    "type = expression\ncondition = sums.wave < 1": (0.71, 1),
    "type = expression\ncondition = t < 0.255\nmode = level": (0, 0.25),
    "type = expression\ncondition = t > 0.255\nmode = edge": (0.26, 0.26),
    "type = field\ncondition = sum(rho*sin(x + y)) < 1.5\nquad-deg = 7": (0.48, 1),
    "type = point\ncondition = min(rho) < 0.95\npts = [(0.5, 5.783185)]": (0.35, 1),
    "type = steady\nsource = sums.area\nwindow = 3\ntolerance = 1e-6": (0.21, 1),
    "type = duration\nafter = early\nduration = 0.5": (0.6, 1),
    "type = all\ntriggers = early late": (0.9, 1),
    "type = any\ntriggers = early late": (0.1, 1),
    "type = file\npath = case.ini": (0, 1),
    "type = wallclock\nt = 0": (0, 1),
}
GATED = """
[trigger-early]
type = time
t = 0.1
[trigger-late]
type = time
t = 0.9
[soln-plugin-sampler]
nsteps = 1
file = gated.csv
samp-pts = [(1, 1)]
trigger = gate
trigger-action = gate
[trigger-gate]
"""


@pytest.mark.parametrize("trigger", TRIGGERS)
def test_a_trigger_opens_its_plugin_on_time_and_across_a_stop(run, trigger):
    run(WAVE + GATED + trigger, "--steps=15")
    times = pd.read_csv(run(WAVE + GATED + trigger, "--resume") / "gated.csv")["t"]
    assert (times.min(), times.max()) == pytest.approx(TRIGGERS[trigger], abs=0.011)
    assert len(times) == round((times.max() - times.min()) / 0.01) + 1


def test_a_signal_asks_for_a_snapshot(program, tmp_path):
    case = (
        WAVE.replace("tend = 1", "tend = 1e9") + "[trigger-now]\ntype = signal\nsignal = USR1\nmode = edge\n"
    )
    (tmp_path / "case.ini").write_text(case + WRITER.replace("= 1", "= 1e9") + "trigger-write = now\n")
    (tmp_path / "mesh.msh").write_text(SQUARES)
    command = [program, "cfd", "mesh.msh", "case.ini", "--out=out", "--device=cpu", "--threads=1", "--quiet"]
    with subprocess.Popen(command, cwd=tmp_path) as running:
        try:
            for frame, reply in enumerate([signal.SIGUSR1, signal.SIGINT]):
                deadline = time.monotonic() + 120
                while not (tmp_path / f"out/flow-{frame}.vtu").exists():
                    assert running.poll() is None
                    assert time.monotonic() < deadline
                    time.sleep(0.01)
                running.send_signal(reply)
            running.wait(60)
        finally:
            running.kill()
    assert sorted(file.name for file in tmp_path.glob("out/flow-*")) == ["flow-0.vtu", "flow-1.vtu"]


def test_a_nan_can_ask_for_a_snapshot(run, tmp_path):
    case = WAVE.replace("dt = 0.01", "dt = 2").replace("tend = 1", "tend = 200")
    case += "[trigger-lost]\ntype = manual\n[soln-plugin-nancheck]\nnsteps = 10\ntrigger-set = lost\n"
    case += "[soln-plugin-writer]\nbasename = lost\ntrigger = lost\ntrigger-action = gate\n"
    assert "NaN" in run(case, status=1)
    assert np.isnan(meshio.read(tmp_path / "out/lost.vtu").point_data["Density"]).any()


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        (GATED + "type = any\ntriggers = gate", "depend on itself"),
        (GATED + "type = expression\ncondition = sums.wav < 1", 'did you mean "sums.wave"'),
        (GATED + "type = field\ncondition = rho > 1", "must compare min, max"),
        ("region = box((0, 0), (1, 1, 1))", "two opposite corners"),
        (WRITER + "region = sphere((20, 20), 1)", "holds no element"),
        (WRITER + "boundary = wing", "is not in the mesh"),
    ],
    ids=lambda text: text.splitlines()[-1],
)
def test_a_fault_is_named_with_its_line(run, addition, message):
    said = run(WAVE + addition, "--check", status=2)
    assert message in said
    assert f"case.ini:{len((WAVE + addition).splitlines())}:" in said
