"""Tiny cases of each solver under Oclgrind, which reports races, stray accesses and divergent barriers."""

import json
import os
import subprocess

import pytest

pytestmark = pytest.mark.devices

FORCING = """
terrain.manning = 0.03
initial.level = 0.6
time.end = 100
output.formats = []
boundary.{side} = {{ discharge = 1.0 }}
rain.mm_per_hour = 50
inflow = [{{ x = 1.2, y = 1.4, discharge = 0.1, concentration = {{ dye = 2.0 }} }}]
solute = [{{ name = "dye", initial = 1.0, dispersion = 0.1, decay = 0.01 }}]
"""


@pytest.fixture
def checked(program, examples, tmp_path):
    """Writes the files and runs the first. Returns the run's counts."""

    def run(solver, files, *options):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        log = tmp_path / "oclgrind.log"
        command = [examples.parent / "tools/toolchain", "oclgrind", program, solver, next(iter(files))]
        done = subprocess.run(
            [*command, "--device=opencl", "--out=out", *options],
            cwd=tmp_path,
            env={**os.environ, "OCLGRIND_LOG": str(log)},
            capture_output=True,
            text=True,
            check=False,
            timeout=600,  # A kernel that Oclgrind cannot run leaves the solver to cut its step for long.
        )
        if done.returncode == 77:
            pytest.skip(done.stderr)
        assert done.returncode == 0, done.stdout + done.stderr
        assert log.read_text() == ""
        assert "Oclgrind" not in done.stderr
        record = json.loads((tmp_path / "out/run.json").read_text())
        assert "Oclgrind" in record["device_description"]
        return record["counts"]

    return run


def bed(x, y):
    return (x * 7 + y * 3) % 10 / 10


def test_a_raster_of_two_tiles(checked):
    rows = "\n".join(" ".join(str(bed(x, y)) for x in range(64)) for y in range(3))
    files = {
        "case.toml": "terrain.dem = 'dem.asc'" + FORCING.format(side="west"),
        "dem.asc": f"ncols 64\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 1\n{rows}\n",
    }
    assert checked("flood", files, "--steps=1")["steps"] == 1


def test_triangles_in_two_tiles(checked):
    nodes = [f"{10 * y + x + 1} {x} {y} {bed(x, y)}" for y in range(10) for x in range(10)]
    corners = [10 * y + x + 1 for y in range(9) for x in range(9)]
    shapes = [f"2 2 2 2 {a} {a + b} {a + c}" for a in corners for b, c in ((1, 11), (11, 10))]
    elements = [f"{k} {shape}" for k, shape in enumerate(["1 2 1 1 1 2", *shapes], 1)]
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", str(len(nodes)), *nodes, "$EndNodes"]
    lines += ["$Elements", str(len(elements)), *elements, "$EndElements", ""]
    files = {"case.toml": "terrain.mesh = 'mesh.msh'" + FORCING.format(side=1), "mesh.msh": "\n".join(lines)}
    assert checked("flood", files, "--steps=1")["steps"] == 1


def test_a_deck_with_wells_an_aquifer_and_multigrid(checked, examples):
    demo = (examples / "reservoir/DEMO.DATA").read_text()
    deck = f"""RUNSPEC
DIMENS
 6 6 2 /
METRIC
OIL
WATER
GAS
DISGAS
GRID
DXV
 6*75 /
DYV
 6*75 /
DZV
 2*10 /
TOPS
 36*2010 /
EQUALS
 PORO 0.2 /
 PERMX 200 /
 PERMY 200 /
 PERMZ 20 /
/
{demo[demo.index("PROPS") : demo.index("AQUANCON")]}
AQUANCON
 1 6 6 1 6 1 2 I+ /
/
SCHEDULE
WELSPECS
 P G 1 1 1* OIL /
/
COMPDAT
 P 2* 1 2 OPEN 2* 0.2 /
/
WCONPROD
 P OPEN ORAT 50 4* 100 /
/
TSTEP
 0.1 /
END
"""
    counts = checked("reservoir", {"TINY.DATA": deck}, "--set=linear.preconditioner=cpr")
    assert counts["multigrid_setups"] > 0


def test_a_batch_of_equations(checked):
    case = """
model.equations = "decay.txt"
initial.x = 1.0
sweep.rate = { from = 1.0, to = 2.0, count = 5 }
time.end = 0.5
"""
    assert checked("ode", {"case.toml": case, "decay.txt": "dx = -rate * x\n"})["kernel_launches"] > 0
