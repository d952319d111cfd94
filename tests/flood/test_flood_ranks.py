"""Floods on several ranks, against the same on one."""

import json
import shutil

import h5py
import meshio
import numpy as np
import pytest

FORCING = """
[initial]
depth = "depth.asc"
[[solute]]
name = "dye"
initial = 1
dispersion = 0.3
decay = 0.01
[boundary]
nodata = { depth = 0 }
SIDES
[[inflow]]
x = 221
y = 297
radius = 8
discharge = 3
concentration = { dye = 5 }
[rain]
rasters = "rain.csv"
[infiltration]
model = "horton"
class = "loam"
[time]
end = 30
steady = { tolerance = 1e-9, after = 1 }
[output]
every = 10
formats = ["geotiff", "vtk", "fluxos"]
[gauges]
file = "points.csv"
every = 2
"""


def bed(x, y):
    return 0.01 * (500 - x) + 0.005 * abs(y - 300) + 0.1 * np.sin(x / 3) * np.cos(y / 5)


def write_mesh(folder, columns, rows):
    x, y = (a.ravel() for a in np.meshgrid(np.linspace(101, 359, columns), np.linspace(201, 399, rows)))
    corners = [k for k in range(columns * (rows - 1)) if (k + 1) % columns]
    triangles = [t for k in corners for t in [(k, k + 1, k + columns), (k + 1, k + columns + 1, k + columns)]]
    sides = [(k, k + columns) for first in (0, columns - 1) for k in range(first, len(x) - columns, columns)]
    tags = [np.ones(len(triangles), int), np.repeat([1, 2], rows - 1)]
    cells = [("triangle", np.array(triangles)), ("line", np.array(sides))]
    data = {"gmsh:physical": tags, "gmsh:geometrical": tags}
    mesh = meshio.Mesh(np.column_stack([x, y, bed(x, y)]), cells, cell_data=data)
    meshio.write(folder.path / "mesh.msh", mesh, "gmsh22", binary=False)


@pytest.fixture(params=["raster", "triangles"])
def catchment(request, folder):
    """A slope of 3 x 5 tiles with a hole on their seams, under every kind of forcing."""
    x, y = np.meshgrid(101 + 2 * np.arange(130), 399 - 2 * np.arange(100))
    folder.ascii("dem.asc", np.where(np.hypot(x - 222, y - 250) < 9, -9999, bed(x, y)))
    folder.ascii("depth.asc", np.where(np.hypot(x - 200, y - 280) < 30, 2, 0))
    folder.ascii("dry.asc", 0 * x)
    folder.ascii("shower.asc", x - y / 4)
    folder.write("rain.csv", "t,file\n0,dry.asc\n14,shower.asc\n18,dry.asc\n")
    folder.write("points.csv", "id,x,y\na,110,300\nb,225,297\nc,230,230\nd,350,390\n")
    terrain = '[terrain]\ndem = "dem.asc"\nmanning = 0.03\n'
    if request.param == "raster":
        return terrain + FORCING.replace("SIDES", 'west = { discharge = 30 }\neast = "outflow"')
    write_mesh(folder, 60, 45)
    return terrain + 'mesh = "mesh.msh"\n' + FORCING.replace("SIDES", '1 = { discharge = 30 }\n2 = "outflow"')


@pytest.fixture
def run(folder, mpi):
    def go(ranks, case, *options, status=0):
        again = [] if "--resume" in options else ["--force"]
        common = ["--out", folder.out, "--device", "cpu", *again]
        return mpi(ranks, "flood", folder.write("case.toml", case), *common, *options, status=status)

    return go


def take_results(folder):
    """The fields, which must agree to the bit, and the balances, which are sums in another order."""
    apart = {"run.json", "report.html", "checkpoint.h5", "balance.csv"}
    files = {file.name: file.read_bytes() for file in folder.out.iterdir() if file.name not in apart}
    balances = [folder.balance(name) for name in {row["quantity"] for row in folder.table("balance.csv")}]
    shutil.rmtree(folder.out)
    return files, sorted(balances, key=lambda balance: balance["stored"])


def assert_same(found, expected):
    assert found[0].keys() == expected[0].keys()
    assert [name for name in expected[0] if found[0][name] != expected[0][name]] == []
    for ours, theirs in zip(found[1], expected[1], strict=True):
        assert ours == pytest.approx(theirs, rel=1e-11, abs=1e-8)


def test_any_number_of_ranks_gives_the_same_flood_and_resumes_it(folder, run, catchment):
    run(1, catchment)
    water = folder.balance()
    assert water["boundary_in"] == pytest.approx(30 * 30)
    assert min(water[term] for term in ("rain", "boundary_out", "infiltrated")) > 1
    alone = take_results(folder)
    for ranks in (2, 3):
        assert run(ranks, catchment).stdout.count("Balance of water") == 1
        assert json.loads((folder.out / "run.json").read_text())["ranks"] == ranks
        assert_same(take_results(folder), alone)
    run(3, catchment, "--until", 10)
    run(1, catchment, "--resume", "--until", 20)
    run(2, catchment, "--resume")
    assert_same(take_results(folder), alone)


def test_a_checkpoint_keeps_a_raster_by_rows_within_the_margins_of_one_rank(folder, run):
    folder.ascii("dem.asc", -np.arange(70.0 * 30).reshape(30, 70))
    run(2, '[terrain]\ndem = "dem.asc"\nmanning = 0\n[initial]\nlevel = 1\n[time]\nend = 9', "--steps", 1)
    with h5py.File(folder.out / "checkpoint.h5") as file:
        depth = file["depth"][:].reshape(2 * 24 + 4, 2 * 60 + 8)
    np.testing.assert_allclose(depth[2:32, 4:74], 1 + np.arange(70 * 30).reshape(30, 70)[::-1], rtol=1e-12)


@pytest.mark.parametrize("terrain", ['dem = "dem.asc"', 'mesh = "mesh.msh"'])
def test_ranks_without_cells_take_part(folder, run, terrain):
    folder.ascii("dem.asc", np.zeros((3, 3)))
    write_mesh(folder, 2, 2)
    case = f"[terrain]\n{terrain}\nmanning = 0.03\n[initial]\ndepth = 1\n[time]\nend = 10\n"
    case += '[[solute]]\nname = "dye"\ndispersion = 1\n[[inflow]]\nx = 103\ny = 203\ndischarge = 2\n'
    run(3, case, "--steps", 1)
    run(3, case, "--resume")
    assert folder.balance()["stored"] - folder.balance()["initial"] == pytest.approx(20)


def test_a_nan_on_one_rank_stops_all_with_one_message(folder, run):
    speed = np.zeros((100, 10))
    folder.geotiff("dem.tif", np.zeros((100, 10)))
    speed[0, 0] = 1e200
    folder.geotiff("u.tif", speed)
    case = '[terrain]\ndem = "dem.tif"\nmanning = 0\n[initial]\ndepth = 1\nu = "u.tif"\n[time]\nend = 1'
    said = run(3, case, status=1).stderr
    assert said.count("no longer finite (NaN) in the cell in column 1, row") == 1
    assert json.loads((folder.out / "run.json").read_text())["status"] == "failed"


def test_a_map_that_cannot_be_written_stops_all_ranks(folder, run):
    folder.ascii("dem.asc", np.zeros((100, 10)))
    (folder.out / "depth_1s.tif" / "in the way").mkdir(parents=True)
    case = '[terrain]\ndem = "dem.asc"\nmanning = 0\n[initial]\ndepth = 1\n[time]\nend = 1'
    assert run(2, case, status=2).stderr.count("would replace this file") == 1
