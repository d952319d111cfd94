"""A run writes and removes only its own files, and holds its folder."""

import json
import shutil
import signal
from pathlib import Path

import pytest

STORED = Path(__file__).parent.parent / "stored"
TABLES = {
    "reservoir": "summary.csv",
    "optimize": "SCHEDULE.INC",
    "flood": "peaks.csv",
    "ode": "final.csv",
    "cfd": "forces.csv",
    "mhd": "final.csv",
}
# Named much like results.
OWN = ["notes.txt", "measured.csv", "depth_9999s.tif", "mhd_0099.vtu", "old.pvd", "fields/mine.vtu"]
MOSAIC = """<VRTDataset rasterXSize="2" rasterYSize="2"><GeoTransform>0, 10, 0, 20, 0, -10</GeoTransform>
<VRTRasterBand dataType="Float64" band="1"><SimpleSource><SourceFilename relativeToVRT="1">{}</SourceFilename>
</SimpleSource></VRTRasterBand></VRTDataset>"""


def add_own_files(folder, names=OWN):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("t,mine\n0,1\n1,2\n")
    return {name: (folder / name).read_bytes() for name in names}


def test_force_removes_the_earlier_run_and_nothing_else(any_example, example):
    any_example.run("out", "--steps=1")
    listed = any_example.record("out")["files"]
    assert sorted(listed) == sorted(any_example.results("out"))
    own = add_own_files(any_example.folder / "out")
    other = example("mhd" if any_example.solver == "cfd" else "cfd")
    other.run("fresh", "--steps=1")
    other.run(any_example.folder / "out", "--steps=1", "--force")
    assert any_example.results("out") == other.results("fresh") | own
    report = (any_example.folder / "out/report.html").read_text()
    assert "measured.csv" not in report


def test_a_file_in_the_way_is_refused_before_anything_is_written(any_example):
    before = add_own_files(any_example.folder / "out", [TABLES[any_example.solver]])
    assert "holds no run" in any_example.run("out", status=2)
    assert "holds no run" in any_example.run("out", "--resume", status=2)
    assert TABLES[any_example.solver] in any_example.run("out", "--force", status=2)
    assert any_example.files("out") == before


def test_results_may_lie_beside_their_inputs(example):
    case = example("ode")
    inputs = case.files(".")
    for _ in range(2):
        case.run(".", "--force")
    assert inputs.items() < case.files(".").items()


def test_an_input_is_never_replaced(example):
    flood = example("flood")
    assert "gauges.csv: a result would replace this file, which is an input" in flood.run(
        ".", "--force", status=2
    )
    # Nor is one that the earlier run wrote.
    flood.run("out")
    before = flood.files("out")
    assert "is an input" in flood.run("out", "--force", "--set=initial.depth=out/max_depth.tif", status=2)
    assert flood.files("out") == before
    flood.run("out", "--force", "--set=initial.depth=out/depth_80s.tif", "--set=time.end=1")
    assert flood.files("out")["depth_80s.tif"] == before["depth_80s.tif"]


def test_a_list_of_files_cannot_reach_outside_the_folder(example):
    case = example("ode")
    case.run("out")
    inputs = add_own_files(case.folder, ["notes.txt"])
    (case.folder / "out/up").symlink_to("..")
    names = ["../notes.txt", "up/notes.txt", str(case.folder / "notes.txt")]
    (case.folder / "out/run.json").write_text(json.dumps(case.record("out") | {"files": names}))
    case.run("out", "--force", "--set=output.format=hdf5")
    assert (case.folder / "notes.txt").read_bytes() == inputs["notes.txt"]


def test_a_plugin_writes_only_in_the_output_folder(example):
    case = example("cfd")
    add_own_files(case.folder, ["forces.csv", "errors.csv"])
    case.edit("bump.ini", "file = forces.csv", "file = ../forces.csv\nheader = false")
    case.edit("bump.ini", "file = errors.csv", f"file = {case.folder}/errors.csv")
    case.edit("bump.ini", "basename =", "basedir = ../frames\nbasename =")
    before = case.files(".")
    assert "writes forces.csv in the output folder" in case.run("out", "--steps=1")
    assert {name: x for name, x in case.files(".").items() if not name.startswith("out/")} == before
    results = case.results("out")
    assert results["forces.csv"].startswith(b"0,") and results["errors.csv"].startswith(b"t,")
    assert "bump-0.vtu" in results


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_second_run_is_refused_until_the_first_has_gone(example, request, ranks):
    launcher = request.getfixturevalue("mpirun")(ranks) if ranks > 1 else ()
    case, endless = example("mhd"), ["--set=time.end=1e4"]
    with case.start("out", *endless) as first:
        try:
            case.wait_for("out/mhd_0001.vtu")
            first.send_signal(signal.SIGSTOP)
            before = case.files("out")
            for option in "--resume", "--force":
                printed = case.run("out", *endless, option, status=2, launcher=launcher)
                assert printed.count("another run is writing") == 1
            assert case.files("out") == before
        finally:
            first.kill()
    # The files of a killed run are known too.
    case.run("out", "--force", "--set=output.formats=[]", launcher=launcher)
    assert sorted(case.results("out")) == ["final.csv", "history.csv"]


def test_a_changed_tile_of_a_mosaic_is_named(fluvia, tmp_path):
    tile = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n0 0\n0 {}\n"
    (tmp_path / "tile.asc").write_text(tile.format(0))
    (tmp_path / "part.vrt").write_text(MOSAIC.format("tile.asc"))
    (tmp_path / "bed.vrt").write_text(MOSAIC.format("part.vrt"))
    (tmp_path / "c.toml").write_text(
        'terrain = {dem = "bed.vrt", manning = 0.03}\ninitial.depth = 1\ntime.end = 99'
    )
    command = ["flood", tmp_path / "c.toml", "--out", tmp_path / "out", "--device=cpu", "--threads=1"]
    fluvia(*command, "--steps=2")
    (tmp_path / "tile.asc").write_text(tile.format(0.5))
    assert "tile.asc differs" in fluvia(*command, "--resume", status=2).stderr


@pytest.mark.parametrize(
    ("solver", "table"),
    [
        ("flood", "gauges.csv"),
        ("cfd", "errors.csv"),
        ("mhd", "history.csv"),
        ("ode", "final.csv"),
        ("reservoir", "summary.csv"),
    ],
)
def test_a_table_that_a_spreadsheet_has_saved_is_refused(example, solver, table):
    case = example(solver)
    case.run("out", "--steps=3")
    file = case.folder / "out" / table
    rows = file.read_bytes()
    for changed in rows.replace(b"\n", b"\r\n"), rows.replace(b",", b";"):
        file.write_bytes(changed)
        before = case.files("out")
        assert f"{table}: rows from before the checkpoint" in case.run("out", "--resume", status=2)
        assert case.files("out") == before
    file.write_bytes(rows)
    case.run("out", "--resume", "--steps=1")


@pytest.mark.parametrize("name", ["reservoir_black_oil", "optimize", "flood_mesh", "mhd", "ode_csv", "cfd"])
def test_force_replaces_a_run_that_kept_no_list(example, tmp_path, name):
    out = shutil.copytree(STORED / name / "stopped", tmp_path / "out")
    own = add_own_files(
        out, ["notes.txt", "measured.csv", "old.pvd", "fields/mine.vtu", "GRID.INC", "A.EGRID"]
    )
    if name == "cfd":  # Nothing tells this table from a user's.
        own["totals.csv"] = (out / "totals.csv").read_bytes()
    case = example("ode")
    case.run(out, "--force", "--set=output.format=hdf5")
    left = case.results(out)
    del left["results.h5"]
    assert left == own
