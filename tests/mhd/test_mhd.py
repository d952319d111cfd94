"""Whole runs: their input, results, stops and failures."""

import json
import re
import resource
import signal
import subprocess
import time

import meshio
import numpy as np
import pytest

TUBE = """\
[physics]
gamma = 2.0
[grid]
cells = [64]
x = [-0.5, 0.5]
boundary = "outflow"
[initial]
rho = "where(x < 0, 1, 0.125)"
p = "where(x < 0, 1, 0.1)"
Bx = 0.5
By = "where(x < 0, 1, -1)"
[time]
end = 0.4
[output]
csv = true
every = 0.1
history_steps = 1
formats = ["vtk", "bov"]
"""

WAVE = "// A wave\nproblem Alfven\nMx 16\nMy 8\nMz 16\nRy 2\nHx 4\nnStep 1000\ntOut 1\n"
ON_CPU = ("--device", "cpu", "--threads", "1")


@pytest.fixture
def run(fluvia, tmp_path):
    def run_case(text, *options, name="case.toml", out="out", status=0):
        (tmp_path / name).write_bytes(text.encode())
        done = fluvia("mhd", tmp_path / name, "--out", tmp_path / out, *ON_CPU, *options, status=status)
        return done.stdout + done.stderr

    return run_case


def table(file):
    return np.genfromtxt(file, delimiter=",", names=True)


def record(folder):
    return json.loads((folder / "run.json").read_text())


def results(folder):
    return {
        file.name: file.read_bytes()
        for file in folder.iterdir()
        if file.suffix not in (".json", ".h5", ".html", ".partial")
    }


def test_every_format_holds_the_same_last_state(run, tmp_path):
    run(TUBE)
    out = tmp_path / "out"
    final = table(out / "final.csv")
    assert re.findall(r'timestep="(.{1,3})', (out / "mhd.pvd").read_text())[1:] == [
        "0.1",
        "0.2",
        "0.3",
        "0.4",
    ]
    mesh = meshio.read(out / "mhd_0004.vtu")
    assert mesh.points[mesh.cells[0].data].mean(axis=1)[:, 0] == pytest.approx(final["x"])
    for name in ("rho", "vx", "By"):
        assert np.array_equal(mesh.cell_data[name][0].ravel(), final[name])
        assert np.array_equal(np.fromfile(out / f"{name}_0004.dat"), final[name])
    assert "DATA_SIZE: 64 1 1" in (out / "rho_0004.bov").read_text()
    history = table(out / "history.csv")
    assert history["mass"][0] == 0.5625
    assert history["mass"][-1] == pytest.approx(
        np.mean(final["rho"] / np.sqrt(1 - final["vx"] ** 2 - final["vy"] ** 2))
    )
    assert abs(record(out)["figures"]["mass_balance_error"]) < 1e-14


def test_a_par_file_runs_one_period_however_it_was_saved(run, tmp_path):
    assert "Hx (line 7)" in run(WAVE, name="wave.par")
    assert record(tmp_path / "out")["figures"]["time"] == pytest.approx(1.511522628152342)
    first, last = (np.fromfile(tmp_path / "out" / f"vz_000{frame}.dat") for frame in (0, 1))
    assert first.size == 16**3
    assert 0 < np.mean(abs(last - first)) < 6e-4  # DPEcho: 5.3e-4
    saved = (
        "\ufeff"
        + WAVE.replace(" ", "\t").replace("Mx\t16", "Mx  16 // cells").replace("\n", " \r\n").rstrip()
    )
    run(saved, name="saved.PAR", out="saved")
    assert results(tmp_path / "saved") == results(tmp_path / "out")


@pytest.mark.parametrize(
    ("problem", "rho"), [("Uniform", 1), ("Blastwave", 1e-4 + 0.0099 / (1 + 3**0.5 / 8 / 0.8) ** 16)]
)
def test_the_other_problems_of_dpecho_start_as_there(run, tmp_path, problem, rho):
    run(f"problem {problem}\nMx 4\nMy 4\nMz 4\nnStep 2\nbcTypex 2\n", name="case.par")
    assert np.fromfile(tmp_path / "out" / "rho_0000.dat").max() == pytest.approx(rho)
    assert record(tmp_path / "out")["counts"]["steps"] == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("alfAmp 0,5", 'case.par:10: alfAmp must be followed by a space and one number, not "0,5"'),
        ("bcTypez 4", "case.par:10: bcTypez must be a whole number from 1 to 3"),
        ("problem Torus", "case.par:10: problem must be Alfven"),
    ],
)
def test_a_bad_par_file_is_refused_with_its_line(run, line, message):
    assert message in run(WAVE + line, name="case.par", status=2)


@pytest.mark.parametrize(
    ("old", "new", "parts"),
    [
        ("boundary", "boundry", ["case.toml:6", 'did you mean "boundary"']),
        ('"outflow"', '{ x_min = "outflow" }', ["case.toml:6", "no condition for x_max"]),
        ('"outflow"', '{ x = "outflow", x_max = "fixed" }', ["case.toml:6", "x_max", "second condition"]),
        ('"outflow"', '{ x = ["periodic", "outflow"] }', ["case.toml:6", "only one end"]),
        ("1, 0.125", "1, 0", ["case.toml:8", "rho is 0 at x = 0.0078125"]),
        ("Bx = 0.5", "vy = 1.2", ["case.toml:10", "speed of light"]),
        ("Bx = 0.5", 'Bz = "sqrt(x)"', ["case.toml:10", "must be finite"]),
        ("Bx = 0.5", 'Bx = "radius"', ["case.toml:10", "radius"]),
        ("gamma = 2.0", "gamma = 2.0\nspin = 0.5", ["case.toml:3", "kerr"]),
    ],
)
def test_a_bad_case_is_refused_with_its_line(run, old, new, parts):
    message = run(TUBE.replace(old, new), "--check", status=2)
    assert all(part in message for part in parts), message


def test_a_field_with_divergence_is_reported(run):
    assert "has a divergence" in run(TUBE.replace("Bx = 0.5", 'Bx = "0.5 + x"'))


def test_inflow_through_an_outflow_side_is_reported(run):
    assert "has entered through outflow" not in run(TUBE, "--set", "time.end=0.2", out="still")
    assert "has entered through outflow" in run(TUBE.replace("Bx = 0.5", "vx = 0.5"))


def test_repairs_are_in_the_balance_and_on_a_map(run, tmp_path):
    said = run(TUBE, "--set", "limits.p=0.2")
    history = table(tmp_path / "out" / "history.csv")
    assert history["energy_added"][-1] > 0
    assert abs(history["energy_error"]).max() < 1e-13
    assert "added by repairs" in said.split("Energy:")[1]
    repairs = meshio.read(tmp_path / "out" / "repairs.vtu").cell_data["repairs"][0].ravel()
    assert repairs.sum() == history["floors"][-1] + history["failures"][-1] > 0
    assert repairs[0] == 0


def test_a_nan_stops_the_run_with_its_time_and_cell(run, tmp_path):
    message = run(TUBE.replace("1, 0.1)", "1, 1e308)"), status=1)
    assert re.search(r"at t = \S+ the state is not a number in cell \(\d+, 0, 0\), at x = ", message)
    assert record(tmp_path / "out")["status"] == "failed"


def test_a_stopped_run_resumes_to_the_same_files(run, tmp_path):
    run(TUBE, out="whole")
    run(TUBE, "--steps", "21")
    assert record(tmp_path / "out")["status"] == "stopped"
    run(TUBE, "--resume")
    assert results(tmp_path / "out") == results(tmp_path / "whole")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_run_resumes_after_a_signal(run, program, tmp_path, stop):
    case = TUBE.replace("[64]", "[1000]")
    run(case, out="whole")
    out = tmp_path / "out"
    command = [program, "mhd", tmp_path / "case.toml", "--out", out, *ON_CPU, "--set", "checkpoint.seconds=0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while not (out / "checkpoint.h5").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
    assert process.returncode == (-stop if stop == signal.SIGKILL else 128 + stop)
    run(case, "--resume")
    assert results(tmp_path / "whole").items() <= results(out).items()


def test_a_full_disk_stops_the_run_and_leaves_its_files_readable(run, program, tmp_path):
    run(TUBE, out="whole")

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    command = [program, "mhd", tmp_path / "case.toml", "--out", tmp_path / "out", *ON_CPU]
    done = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "history.csv" in done.stderr
    assert meshio.read(tmp_path / "out" / "mhd_0000.vtu").cell_data["rho"][0].max() == 1


@pytest.mark.caps_memory
def test_too_little_memory_is_a_refusal_with_the_bytes_needed(program, tmp_path):
    (tmp_path / "case.toml").write_text(TUBE.replace("[64]", "[3000000]"))
    command = [program, "mhd", tmp_path / "case.toml", "--out", tmp_path / "out", *ON_CPU]

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))

    done = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert re.search(r"\d [MG]B", done.stderr), done.stderr


def test_the_examples_are_sound_and_the_torus_is_drawn_in_its_meridian(run, examples, tmp_path):
    assert "sound" in run((examples / "mhd" / "field_loop.toml").read_text(), "--check")
    run((examples / "mhd" / "torus.toml").read_text(), "--steps", "2", "--set", "grid.cells=[96, 96]")
    mesh = meshio.read(tmp_path / "out" / "mhd_0000.vtu")
    densest = mesh.cells[0].data[mesh.cell_data["rho"][0].argmax()]
    assert mesh.points[densest].mean(axis=0) == pytest.approx([12, 0, 0], abs=0.3)
