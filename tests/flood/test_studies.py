"""The audit, sets of storms, calibration and the river example."""

import json
import subprocess
import sys

import numpy as np
import pytest


def findings(folder):
    return {row["check"]: (float(row["x"]), float(row["y"])) for row in folder.table("audit.csv")}


def test_the_audit_finds_a_missing_culvert_a_wall_and_a_feeding_outlet(folder):
    def valley(x, y):
        return -0.005 * x + 0.15 * abs(y - 31)

    def blocked(x, y):
        return np.where(abs(x - 120) < 5, 4, valley(x, y))

    def run(bed, east, more=""):
        case = folder.terrain("raster", bed, (200, 62), 2, 0.04) + more
        folder.run(case + f"[boundary]\nwest = {{ discharge = 2 }}\neast = {east}\n[time]\nend = 400")
        return findings(folder)

    assert run(valley, '"outflow"') == {}
    assert run(valley, '"wall"') == {"wall": (199, 31)}
    assert run(valley, "{ level = 0.5 }") == {"outlet": (199, 31)}
    assert run(blocked, '"outflow"') == {"pond": (115, 31)}
    assert "may lack its culvert" in (folder.out / "report.html").read_text()
    pipe = "[[culvert]]\nfrom = [113, 31]\nto = [127, 31]\ndiameter = 1\nmanning = 0.013\n"
    assert run(blocked, '"outflow"', pipe) == {}


def test_the_audit_finds_a_crest_that_a_cell_loses(folder):
    def yard(x, y):
        ring = np.maximum(abs(x - 15), abs(y - 15))
        return np.where(ring < 2, 0.1, 3.0 * (ring < 5 / 2 + 1))

    case = folder.terrain("raster", yard, (40, 40), 1).replace("cell_size = 1", "cell_size = 10")
    folder.run(case + "[initial]\nlevel = 1\n[time]\nend = 1")
    assert findings(folder)["crest"] == pytest.approx((15, 15), abs=2)


STORMS = """case = "terraces.toml"
[[storm]]
return_period = 100
scale = 3
[[storm]]
probability = 0.1
set = { time.end = 800 }
[[breach]]
probability = [0.5, 0.2]
x = 60
y = 10
start = 0
sill = 0
width = 20
"""


def test_storms_and_breaches_add_up_to_a_probability(folder):
    """A basin of 800 m2 gets 0.5 or 1.5 m of water. It has a terrace at 1 m, and a polder behind a levee."""
    case = folder.terrain("raster", lambda x, y: 1.0 * (x < 20), (70, 20), 10)
    case += "[[levee]]\nline = [[60, 0, 5], [60, 20, 5]]\n[[inflow]]\nx = 45\ny = 5\ndischarge = 0.5\n"
    folder.write("terraces.toml", case + "[time]\nend = 900")
    folder.run(STORMS, "--steps", 1200)
    assert not (folder.out / "probability.tif").exists()
    folder.run(STORMS, "--resume")
    polder = 0.01 * 0.5 + 0.09 * 0.2
    np.testing.assert_allclose(folder.map("probability.tif")[0], [0.01] * 2 + [0.1] * 4 + [polder], rtol=1e-6)
    assert sum(float(row["probability"]) for row in folder.table("runs.csv")) == pytest.approx(0.1)
    assert "case.toml:8" in folder.run(STORMS.replace("width = 20", "width = -1"), status=2)


def test_a_study_takes_dates_for_its_storms_and_breaches(folder):
    case = folder.terrain("raster", lambda x, y: 0, (40, 20), 10)
    case += "[[levee]]\nline = [[20, 0, 5], [20, 20, 5]]\n[[inflow]]\nx = 5\ny = 5\ndischarge = 2\n"
    folder.write("polder.toml", case + "[time]\nend = 200")
    study = 'case = "polder.toml"\n[[storm]]\nprobability = 0.1\nset = { time.start = 2024-05-01T05:00:00 }\n'
    study += "[[storm]]\nprobability = 0.01\nset = { time.start = 2024-05-01T06:00:00 }\n"
    breach = "[[breach]]\nprobability = 1\nx = 20\ny = 10\nstart = 2024-05-01T06:01:00\nsill = 0\nwidth = 20"
    folder.run(study + breach)
    np.testing.assert_allclose(folder.map("probability.tif")[0], [0.1, 0.1, 0.01, 0.01], rtol=1e-6)
    assert "needs time.start" in folder.run(
        'case = "polder.toml"\n[[storm]]\nprobability = 0.1\n' + breach, status=2
    )


def test_calibration_finds_the_roughness_of_normal_depths(folder):
    """Long reaches in a row have the depths that Manning's formula gives for 0.05 and 0.025."""
    case = folder.terrain("raster", lambda x, y: -0.004 * x, (3000, 40), 20, 0.03)
    folder.geotiff("cover.tif", [[1, 2, 2, 3]], (1000, 40), (-100, 0), crs=None)
    folder.write("classes.csv", "id,name,manning\n1,reeds,0.03\n2,gravel,0.04\n3,weir,0.03\n")
    case += '[land_cover]\nmap = "cover.tif"\ntable = "classes.csv"\n[initial]\ndepth = 0.7\nu = 1.4\n'
    case += '[boundary]\nwest = { discharge = 40 }\neast = "outflow"\n[time]\nend = 2400\n'
    folder.write("reach.toml", case + folder.gauges(lower=(1910, 10)))

    def level(x, manning):
        return -0.004 * x + (manning / 0.004**0.5) ** 0.6

    folder.write("levels.csv", f"t,lower\n2100,\n2200,{level(1910, 0.025)}\n2400,{level(1910, 0.025)}\n")
    folder.write("marks.csv", f"x,y,level\n210,10,{level(210, 0.05)}\n")
    study = 'case = "reach.toml"\n[calibrate]\ngauges = "levels.csv"\nmarks = "marks.csv"\naccuracy = 0.01\n'
    folder.run(study, "--steps", 3000)
    said = folder.run(study, "--resume")
    assert folder.last("manning", "roughness.csv") == pytest.approx(
        {"1": 0.05, "2": 0.025, "3": 0.03}, rel=0.03
    )
    assert "say little about the roughness of weir" in said
    assert len(folder.table("fit.csv")) == 3


@pytest.fixture
def river(folder, examples):
    subprocess.run([sys.executable, examples / "flood/river/make_river.py", folder.path], check=True)
    return (folder.path / "river.toml").read_text()


def test_the_river_example_floods_its_village_and_balances(folder, river):
    assert "the village levee opened" in folder.run(river)
    figures = json.loads((folder.out / "run.json").read_text())["figures"]
    assert max(abs(figures["water_balance_error"]), abs(figures["dye_balance_error"])) < 1e-10
    assert folder.last("max_depth", "peaks.csv")["village"] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("cell_size", [8, 1])
def test_the_river_is_the_same_on_any_ranks_and_through_checkpoints(folder, river, mpi, cell_size):
    """The breach and the pump start early, and on the DEM's cells the run is short."""
    case = river.replace("level = 102.0", "start = 1").replace("[time]", "[initial]\nlevel = 101.7\n[time]")
    end = 600 if cell_size == 8 else 6
    options = [
        "--set",
        f"terrain.cell_size={cell_size}",
        "--set",
        f"time.end={end}",
        "--set",
        f"gauges.every={end / 3}",
    ]

    def results():
        return {
            file.name: file.read_bytes()
            for file in folder.out.glob("*")
            if file.suffix == ".tif" or file.name == "discharges.csv"
        }

    folder.run(case, *options)
    alone = results()
    options += ["--out", folder.out, "--device", "cpu"]
    mpi(3, "flood", folder.path / "case.toml", *options, "--force", "--until", end / 3)
    mpi(2, "flood", folder.path / "case.toml", *options, "--resume")
    assert [name for name, content in results().items() if content != alone[name]] == []


@pytest.mark.slow
def test_the_river_peaks_alike_on_cells_eight_times_as_wide(folder, river):
    folder.run(river)
    coarse = folder.last("max_level", "peaks.csv")
    folder.run(river, "--set", "terrain.cell_size=1")
    assert coarse == pytest.approx(folder.last("max_level", "peaks.csv"), abs=0.1)
