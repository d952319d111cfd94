"""The result files, read back by resdata, and the runs that ordinary decks ask for."""

import csv
import datetime
import re
import xml.etree.ElementTree as xml

import meshio
import numpy as np
import pytest
from resdata.grid import Grid
from resdata.resfile import ResdataFile, ResdataRestartFile
from resdata.summary import Summary
from resdata.well import WellInfo, WellType

DECK = """RUNSPEC
DIMENS
 3 2 2 /
OIL
WATER
FIELD
START
 1 JUL 1965 /
GRID
MAPAXES
 1000 2100 1000 2000 1100 2000 /
DXV
 100 200 300 /
DYV
 2*50 /
DZV
 10 20 /
TOPS
 6*5000 /
ACTNUM
 11*1 0 /
PORO
 12*0.2 /
EQUALS
 PERMX 100 /
 PERMY 100 /
 PERMZ 10 /
/
NNC
 1 1 1 3 1 2 0.25 /
/
PROPS
SWOF
 0.2 0 1 0
 1 1 0 0 /
PVTW
 3000 1 3E-6 0.5 /
PVCDO
 3000 1.25 1E-5 2 /
DENSITY
 50 62.4 /
REGIONS
FIPNUM
 6*1 6*2 /
SOLUTION
EQUIL
 5005 3000 6000 0 4* 0 /
AQUFETP
 1 5000 1* 1E5 1E-5 0.1 /
/
AQUANCON
 1 1 1 1 2 2 2 I- /
/
RPTRST
 BASIC=3 FREQ=2 /
SUMMARY
GOPR
/
ROIP
/
ROPT
/
BPR
 2 1 2 /
/
COFR
 PROD /
/
AAQT
 1 /
WOPRH
/
WNONSUCH
/
FNONSUCH
WNONSUCH
/
SCHEDULE
WELSPECS
 PROD SOUTH 3 1 1* OIL /
 INJ NORTH 1 2 1* WATER /
/
COMPDAT
 '*' 2* 1 2 OPEN 2* 0.5 /
/
WCONHIST
 PROD OPEN ORAT 20 /
/
WCONINJE
 INJ WATER OPEN RATE 25 1* 6000 /
/
TSTEP
 3*10 /
"""
CUBIC_FEET_IN_BARREL = 5.614583


def run(fluvia, folder, text, *options):
    (folder / "BOX.DATA").write_text(text)
    done = fluvia("reservoir", folder / "BOX.DATA", "--out", folder / "out", "--threads", 1, *options)
    with (folder / "out" / "summary.csv").open() as file:
        rows = list(csv.DictReader(file))
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}, done


@pytest.fixture(scope="module")
def box(fluvia, tmp_path_factory):
    folder = tmp_path_factory.mktemp("box")
    table, done = run(fluvia, folder, DECK)
    return folder / "out", table, done.stdout + done.stderr


def test_the_grid_and_its_properties(box):
    grid = Grid(str(box[0] / "BOX.EGRID"))
    assert grid.get_dims() == (3, 2, 2, 11)
    assert grid.get_xyz(ijk=(2, 0, 1)) == pytest.approx((1450, 2025, 5020))
    assert not grid.active(ijk=(2, 1, 1))
    geometry, init = ResdataFile(str(box[0] / "BOX.EGRID")), ResdataFile(str(box[0] / "BOX.INIT"))
    assert geometry["GRIDUNIT"][0][0].strip() == "FEET"
    assert (geometry["NNC1"][0][0], geometry["NNC2"][0][0], init["TRANNNC"][0][0]) == (1, 9, 0.25)
    assert init["PORV"][0][1] == pytest.approx(200 * 50 * 10 * 0.2 / CUBIC_FEET_IN_BARREL)
    assert init["PORV"][0][11] == 0
    assert init["TRANX"][0][0] == pytest.approx(0.00112712 * 100 * 50 * 10 / 150, rel=1e-5)
    assert list(init["FIPNUM"][0]) == [1] * 6 + [2] * 5


def test_the_summary_has_the_values_and_units_of_the_deck(box):
    folder, table, _ = box
    summary = Summary(str(folder / "BOX"))
    assert summary.start_date == datetime.date(1965, 7, 1)
    assert summary.dates[-1] == datetime.datetime(1965, 7, 31)
    for name, unit, expected in [
        ("FOPT", "STB", [200, 400, 600]),
        ("WWIR:INJ", "STB/DAY", [25] * 3),
        ("WOPRH:PROD", "STB/DAY", [20] * 3),
        ("GOPR:SOUTH", "STB/DAY", [20] * 3),
        ("GOPR:NORTH", "STB/DAY", [0] * 3),
        ("FGPR", "MSCF/DAY", [0] * 3),
        ("BPR:2,1,2", "PSIA", table["BPR:2_1_2"]),
        ("COFR:PROD:3,1,1", "STB/DAY", 20 - table["COFR:PROD:3_1_2"]),
        ("ROIP:1", "STB", table["FOIP"] - table["ROIP:2"]),
        ("ROPT:2", "STB", table["FOPT"] - table["ROPT:1"]),
        ("AAQT:1", "STB", table["AAQT:1"]),
    ]:
        assert summary.unit(name) == unit
        assert summary.numpy_vector(name) == pytest.approx(expected, rel=1e-4), name
    oil = (600 * 100 * 30 - 300 * 50 * 20) * 0.2 * 0.8 / 1.25 / CUBIC_FEET_IN_BARREL
    assert table["FOIP"] + table["FOPT"] == pytest.approx([oil] * 3, rel=1e-4)


def test_unknown_vectors_are_reported_once(box):
    assert re.findall("not computed: (.*)", box[2]) == ["FNONSUCH, WNONSUCH"]


def test_restart_steps_hold_fields_and_wells(box):
    folder, table, _ = box
    grid = Grid(str(folder / "BOX.EGRID"))
    restart = ResdataRestartFile(grid, str(folder / "BOX.UNRST"))
    assert restart.report_steps == [0, 2, 3]
    assert restart.report_dates[1] == datetime.datetime(1965, 7, 21)
    assert restart["PRESSURE"][0][6] == pytest.approx(3000 + 15 * 50 / 1.25 / 144, abs=0.01)
    assert restart["SWAT"][0][0] == pytest.approx(0.2)
    assert restart["PRESSURE"][2][7] == pytest.approx(table["BPR:2_1_2"][-1])
    wells = WellInfo(grid, str(folder / "BOX.UNRST"))
    assert wells["INJ"][0].wellType() == WellType.WATER_INJECTOR
    assert wells["PROD"][0].isOpen()
    assert [connection.ijk() for connection in wells["PROD"][0].globalConnections()] == [(2, 0, 0), (2, 0, 1)]


def test_vtk_frames_hold_upright_hexahedra(box):
    folder, table, _ = box
    frames = xml.parse(folder / "fields.pvd").findall(".//DataSet")
    assert [float(frame.get("timestep")) for frame in frames] == [0, 20, 30]
    mesh = meshio.read(folder / frames[-1].get("file"))
    assert len(mesh.points) == 4 * 3 * 3 - 1  # Shared corners, less the one of the inactive cell alone.
    corners = mesh.points[mesh.cells_dict["hexahedron"][7]]
    assert corners.mean(axis=0) == pytest.approx([200, 25, -5020])
    assert np.linalg.det(corners[[1, 3, 4]] - corners[0]) == pytest.approx(200 * 50 * 20)
    assert mesh.cell_data["PRESSURE"][0][7] == pytest.approx(table["BPR:2_1_2"][-1])


def test_long_well_names_survive(fluvia, tmp_path):
    run(fluvia, tmp_path, DECK.replace(" PROD ", " PRODUCER-NORTH-1 "))
    assert Summary(str(tmp_path / "out" / "BOX")).numpy_vector("WOPR:PRODUCER-NORTH-1")[0] == pytest.approx(
        20
    )


@pytest.mark.parametrize("stop", [("--steps", 2), ("--until", 10), ("--until", 20)])
def test_a_resumed_run_leaves_the_files_of_an_unbroken_one(fluvia, tmp_path, box, stop):
    run(fluvia, tmp_path, DECK, *stop)
    with (tmp_path / "out" / "BOX.UNRST").open("ab") as file:
        file.write(b"\0\0\0\x10SEQ")  # What a kill in the middle of a write leaves.
    run(fluvia, tmp_path, DECK, "--resume")
    for name in ["summary.csv", "BOX.UNSMRY", "BOX.UNRST", "fields.pvd", "fields/0002.vtu"]:
        assert (tmp_path / "out" / name).read_bytes() == (box[0] / name).read_bytes(), name


def test_a_deck_without_wells_stays_at_rest(fluvia, tmp_path):
    table, _ = run(fluvia, tmp_path, DECK[: DECK.index("WELSPECS")] + "TSTEP\n 3*10 /\n")
    assert table["BPR:2_1_2"] == pytest.approx([3000 + 15 * 50 / 1.25 / 144] * 3, abs=0.01)


def test_shut_wells_report_zero_until_they_open(fluvia, tmp_path):
    opening = "WELOPEN\n '*' SHUT /\n/\nTSTEP\n 10 /\nWELOPEN\n '*' OPEN /\n/\nTSTEP\n 10 /\n"
    table, _ = run(fluvia, tmp_path, DECK[: DECK.index("TSTEP")] + opening)
    assert table["WOPR:PROD"] == pytest.approx([0, 20], rel=1e-4)
    assert table["WBHP:PROD"][0] == 0


def test_a_connection_in_an_inactive_cell_is_left_out(fluvia, tmp_path):
    table, done = run(fluvia, tmp_path, DECK.replace("SOUTH 3 1", "SOUTH 3 2"))
    assert "inactive cell (3, 2, 2)" in done.stdout + done.stderr
    assert table["COFR:PROD:3_2_1"] == pytest.approx([20] * 3, rel=1e-4)


def test_tiny_and_huge_report_steps_end_exactly(fluvia, tmp_path):
    steps = "TSTEP\n 1E-6 7.4 /\nWELOPEN\n '*' SHUT /\n/\nDATES\n 1 JLY 11965 /\n/\n"
    table, _ = run(fluvia, tmp_path, DECK[: DECK.index("TSTEP")] + steps, "--set", "step.max_days=1e6")
    assert table["TIME"] == pytest.approx([1e-6, 7.400001, 3652425], rel=1e-14)
    assert table["FOPT"][-1] == pytest.approx(20 * 7.400001, rel=1e-4)
