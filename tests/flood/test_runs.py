"""Whole runs: their results, stops and failures."""

import json
import resource
import shutil
import signal
import subprocess
import time

import meshio
import numpy as np
import pytest
import rasterio

SHORT = ("--set", "time.end=400", "--set", "output.every=100", "--set", 'output.formats=["geotiff", "vtk"]')


@pytest.fixture
def valley(folder, examples):
    shutil.copytree(examples / "flood", folder.path, dirs_exist_ok=True)
    return (folder.path / "valley.toml").read_text()


def results(folder):
    names = ["gauges.csv", "peaks.csv", "balance.csv", "flood.pvd", "maxima.vtu", "flood_400s.vtu"]
    return {name: (folder.out / name).read_bytes() for name in names}


def command(program, folder, *options):
    return [
        program,
        "flood",
        folder.path / "case.toml",
        "--out",
        folder.out,
        "--device",
        "cpu",
        "--threads",
        "1",
        *options,
    ]


def test_the_example_floods_its_meadow_and_balances(folder, valley):
    assert "Balance of dye" in folder.run(valley)
    water, dye = folder.balance(), folder.balance("dye")
    assert water["boundary_in"] == pytest.approx(np.trapezoid([3, 80, 110, 30, 5], [0, 600, 900, 1500, 2400]))
    assert water["rain"] == pytest.approx(600 * 350 * (10 * 300 + 45 * 600 + 15 * 300) / 3.6e6)
    assert dye["inflow"] == pytest.approx(0.5 * 100 * 2400)
    assert abs(water["error"]) < 1e-10 * water["boundary_in"]
    assert abs(dye["error"]) < 1e-10 * dye["inflow"]

    peaks = {row["id"]: row for row in folder.table("peaks.csv")}
    arrivals = [float(peaks[name]["arrival_time"]) for name in ("upstream", "bridge", "downstream")]
    assert arrivals == sorted(arrivals)
    series = [row for row in folder.table("gauges.csv") if row["id"] == "meadow"]
    assert [float(row["t"]) for row in series] == list(range(0, 2401, 30))
    deepest = max(float(row["depth"]) for row in series)
    assert 0.1 < deepest <= float(peaks["meadow"]["max_depth"]) < 1.02 * deepest
    gauge = np.genfromtxt(folder.path / "gauges.csv", delimiter=",", skip_header=1)[1, 1:]
    with rasterio.open(folder.out / "max_depth.tif") as file:
        assert file.crs == "EPSG:32632"
        assert next(file.sample([gauge]))[0] == pytest.approx(float(peaks["meadow"]["max_depth"]))
    hazard = folder.map("depth_1200s.tif") * np.nan_to_num(folder.map("speed_1200s.tif"))
    assert np.all(hazard <= folder.map("max_hazard.tif") * (1 + 1e-6))
    assert np.array_equal(np.isnan(folder.map("arrival_time.tif")), folder.map("max_depth.tif") <= 0.1)


def test_a_run_that_is_stopped_or_killed_resumes_to_the_same_bits(folder, valley, program):
    folder.run(valley, *SHORT)
    unbroken = results(folder)
    assert 25 * meshio.read(folder.out / "flood_400s.vtu").cell_data["depth"][0].sum() == pytest.approx(
        folder.balance()["stored"]
    )
    assert "Stopped" in folder.run(valley, *SHORT, "--steps", 130)
    folder.run(valley, *SHORT, "--resume", "--until", 200)
    assert folder.balance()["t"] == 200
    for stop, status in [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]:
        checkpoint = folder.out / "checkpoint.h5"
        before = checkpoint.stat().st_mtime_ns
        options = (*SHORT, "--resume", "--set", "checkpoint.seconds=0")
        with subprocess.Popen(command(program, folder, *options), stdout=subprocess.DEVNULL) as process:
            while checkpoint.stat().st_mtime_ns == before and process.poll() is None:
                time.sleep(0.002)
            process.send_signal(stop)
        assert process.returncode == status
    folder.run(valley, *SHORT, "--resume")
    assert results(folder) == unbroken


def test_a_full_disk_stops_the_run_and_leaves_its_files_readable(folder, valley, program):
    folder.run(valley, "--steps", 1)
    shutil.rmtree(folder.out)

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    done = subprocess.run(
        command(program, folder, "--set", "gauges.every=600"),
        capture_output=True,
        text=True,
        preexec_fn=limit_file_size,
    )
    assert done.returncode == 1
    assert "s.tif: cannot write a map of up to 33600 bytes" in done.stderr
    assert folder.balance()["t"] >= 600
    assert folder.map("depth_0000s.tif").max() == 0


def test_a_nan_stops_the_run_with_its_time_and_cell(folder):
    folder.geotiff("dem.tif", np.zeros((3, 3)))
    folder.geotiff("u.tif", [[1e200, 0, 0], [0, 0, 0], [0, 0, 0]])
    said = folder.run(
        '[terrain]\ndem = "dem.tif"\nmanning = 0\n[initial]\ndepth = 1\nu = "u.tif"\n[time]\nend = 1',
        status=1,
    )
    assert "at t = 0 s the flow is no longer finite (NaN) in the cell in column 1, row" in said
    assert json.loads((folder.out / "run.json").read_text())["status"] == "failed"


def test_water_that_does_not_balance_is_reported(folder):
    """Single precision cannot add drizzle to a deep lake."""
    folder.geotiff("dem.tif", np.zeros((1, 1)))
    case = '[terrain]\ndem = "dem.tif"\nmanning = 0\n[initial]\nlevel = 100\n[rain]\nmm_per_hour = 100\n'
    assert "water does not balance" in folder.run(case + "[time]\nend = 600", "--precision", "single")
    assert "does not balance" not in folder.run(case + "[time]\nend = 600")


def test_a_run_ends_at_steady_state(folder):
    folder.geotiff("dem.tif", [-0.05 * np.arange(20)])
    case = '[terrain]\ndem = "dem.tif"\nmanning = 0.03\n[boundary]\neast = "outflow"\n'
    case += "west = { discharge = 1 }\n[time]\nend = 1e5\nsteady = { tolerance = 1e-6 }"
    assert "the flow is steady" in folder.run(case)
    assert folder.balance()["t"] < 1000
    assert folder.map(next(folder.out.glob("depth_*.tif")).name)[0, -1] == pytest.approx(
        (0.03 * 0.5 / 0.025**0.5) ** 0.6, rel=0.02
    )
