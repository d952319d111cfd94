"""Whole runs on several ranks, against the same runs on one."""

import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest
import study_decks as decks
from resdata.resfile import ResdataFile

# Blast waves in boxes that are cut along x, y and z, with each kind of boundary across the cut.
BLAST = """\
[physics]
gamma = 1.4
[grid]
cells = {cells}
x = [-0.5, 0.5]
y = [-0.5, 0.5]
z = [-0.5, 0.5]
boundary = "{boundary}"
[initial]
rho = 1
p = "where((x - 0.2)**2 + (y - 0.3)**2 + z**2 < 0.1, 10, 0.1)"
vy = 0.3
Bx = 0.5
By = 0.2
[time]
end = 0.1
[output]
csv = true
"""
GRIDS = {
    "x": ("[40, 4]", "outflow"),
    "y": ("[12, 25]", "reflecting"),
    "z": ("[6, 6, 22]", "periodic"),
    "too small for three": ("[7, 4]", "periodic"),
}


def record(folder):
    return json.loads((folder / "run.json").read_text())


def table(file):
    return np.genfromtxt(file, delimiter=",", names=True)


def blast(folder, grid="y"):
    cells, boundary = GRIDS[grid]
    (folder / "blast.toml").write_text(BLAST.format(cells=cells, boundary=boundary))
    return folder / "blast.toml"


def assert_same_tables(first, second, tolerance):
    a, b = table(first), table(second)
    for name in a.dtype.names:
        assert b[name] == pytest.approx(a[name], rel=tolerance, abs=tolerance), name


def test_the_layer_on_three_ranks(mpirun, program):
    subprocess.run([*mpirun(3), program.parent / "tests" / "comm_tests"], check=True, capture_output=True)


@pytest.mark.parametrize(("grid", "ranks"), [("x", 2), ("y", 3), ("z", 2), ("too small for three", 3)])
def test_mhd_gives_the_same_fields(mpi, fluvia, tmp_path, grid, ranks):
    case = blast(tmp_path, grid)
    fluvia("mhd", case, "--out", tmp_path / "one")
    mpi(ranks, "mhd", case, "--out", tmp_path / "many")
    assert record(tmp_path / "many")["ranks"] == ranks
    assert_same_tables(tmp_path / "one/final.csv", tmp_path / "many/final.csv", 1e-13)
    assert_same_tables(tmp_path / "one/history.csv", tmp_path / "many/history.csv", 1e-12)


def test_mhd_redoes_failed_cells_alike_on_ranks_and_after_a_stop(mpi, fluvia, tmp_path):
    cold = ['initial.p="where(x*x + y*y < 0.03, 10, 1e-3)"', "initial.Bx=3", "time.end=0.2"]
    options = ["mhd", blast(tmp_path), *(f"--set={setting}" for setting in cold), "--out"]
    fluvia(*options, tmp_path / "one")
    mpi(3, *options, tmp_path / "many", "--steps", 7)
    assert record(tmp_path / "many")["counts"]["retries"] > 0
    mpi(2, *options, tmp_path / "many", "--resume")
    assert_same_tables(tmp_path / "one/final.csv", tmp_path / "many/final.csv", 1e-12)
    assert_same_tables(tmp_path / "one/history.csv", tmp_path / "many/history.csv", 1e-11)


def test_mhd_round_a_black_hole_on_blocks_in_two_directions(mpi, fluvia, examples, tmp_path):
    options = ["mhd", examples / "mhd/torus.toml", "--set", "output.csv=true", "--steps", 12, "--out"]
    fluvia(*options, tmp_path / "one")
    mpi(6, *options, tmp_path / "many")
    assert_same_tables(tmp_path / "one/final.csv", tmp_path / "many/final.csv", 1e-13)
    assert_same_tables(tmp_path / "one/history.csv", tmp_path / "many/history.csv", 1e-11)


def test_a_checkpoint_resumes_on_any_number_of_ranks(mpi, fluvia, tmp_path):
    case = blast(tmp_path)
    fluvia("mhd", case, "--out", tmp_path / "one")
    options = ["mhd", case, "--out", tmp_path / "many"]
    fluvia(*options, "--steps", 1)
    mpi(3, *options, "--resume", "--steps", 1)
    mpi(2, *options, "--resume", "--steps", 1)
    assert record(tmp_path / "many")["status"] == "stopped"
    fluvia(*options, "--resume")
    assert_same_tables(tmp_path / "one/final.csv", tmp_path / "many/final.csv", 1e-13)


@pytest.mark.parametrize(("ranks", "settings"), [(2, []), (3, ["--set", "solver.chunk=46"])])
def test_ode_writes_the_same_files(mpi, fluvia, examples, tmp_path, ranks, settings):
    options = ["ode", examples / "ode/neuron.toml", *settings, "--out"]
    fluvia(*options, tmp_path / "one")
    mpi(ranks, *options, tmp_path / "many")
    for name in ("final.csv", "series.csv", "summaries.csv"):
        assert (tmp_path / "many" / name).read_bytes() == (tmp_path / "one" / name).read_bytes()
    assert record(tmp_path / "many")["counts"]["steps"] == record(tmp_path / "one")["counts"]["steps"]


TIGHT = [
    "--set=newton.cell_tolerance=1e-7",
    "--set=newton.balance_tolerance=1e-11",
    "--set=newton.relaxed_share=0",
]
TIGHT += ["--set=step.first_days=5", "--set=step.max_days=5", "--set=step.target_iterations=100"]
BLOCKS = "SUMMARY\nBPR\n1 1 1 /\n5 3 2 /\n3 2 1 /\n/\nROIP\n/\nWOPP\n/\nSCHEDULE\n"
DECKS = {
    "multigrid": (decks.IMMISCIBLE, 2, ["--set=linear.preconditioner=cpr"]),
    "groups and a tracer": (
        decks.IMMISCIBLE.replace("PROPS\n", "PROPS\nTRACER\nSEA WAT /\n/\n", 1)
        .replace("EQUIL", f"TBLKFSEA\n{decks.CELLS}*0 /\nEQUIL")
        .replace("TSTEP\n3*60", "GCONPROD\nB ORAT 100 /\n/\nWTRACER\nI SEA 1 /\n/\nTSTEP\n3*60"),
        3,
        [],
    ),
    "segments and hysteresis": (decks.ALTERNATING, 3, []),
    "a source and heat": (decks.CO2.replace("RATE 30000", "RATE 8000").replace("4*30", "2*30"), 2, []),
}


def deck_file(folder, text):
    (folder / "CASE.DATA").write_text(text.replace("SCHEDULE\n", BLOCKS))
    return folder / "CASE.DATA"


def assert_same_reservoirs(first, second):
    a, b = table(first / "summary.csv"), table(second / "summary.csv")
    for name in a.dtype.names:
        assert b[name] == pytest.approx(a[name], abs=1e-5 * np.abs(a[name]).max() + 1e-6), name
    a, b = (ResdataFile(str(folder / "CASE.UNRST")) for folder in (first, second))
    for name in {"PRESSURE", "SWAT", "SEAF"} & set(a.keys()):
        assert list(b[name][-1]) == pytest.approx(list(a[name][-1]), rel=1e-5, abs=1e-6), name


@pytest.mark.parametrize("name", DECKS)
def test_a_reservoir_agrees_to_the_tolerance_of_its_solver(mpi, fluvia, tmp_path, name):
    text, ranks, settings = DECKS[name]
    options = ["reservoir", deck_file(tmp_path, text), *TIGHT, *settings, "--out"]
    fluvia(*options, tmp_path / "one")
    mpi(ranks, *options, tmp_path / "many")
    assert_same_reservoirs(tmp_path / "one", tmp_path / "many")


def test_a_reservoir_resumes_on_other_ranks(mpi, fluvia, tmp_path):
    options = [
        "reservoir",
        deck_file(tmp_path, decks.IMMISCIBLE),
        *TIGHT,
        "--set=linear.preconditioner=cpr",
        "--out",
    ]
    fluvia(*options, tmp_path / "one")
    mpi(3, *options, tmp_path / "many", "--steps=11")
    mpi(2, *options, tmp_path / "many", "--steps=11", "--resume")
    fluvia(*options, tmp_path / "many", "--resume")
    assert_same_reservoirs(tmp_path / "one", tmp_path / "many")


def test_ranks_without_cells_take_part(mpi, fluvia, tmp_path):
    # A well in every cell holds them all on one rank.
    cells = "".join(f"P {i} {j} 1 2 OPEN 1* 0.1 /\n" for i in range(1, 6) for j in range(1, 4))
    text = decks.IMMISCIBLE.replace("WEFAC", f"COMPDAT\n{cells}/\nWEFAC")
    options = ["reservoir", deck_file(tmp_path, text), *TIGHT, "--set=linear.preconditioner=cpr", "--out"]
    fluvia(*options, tmp_path / "one")
    mpi(3, *options, tmp_path / "many")
    assert_same_reservoirs(tmp_path / "one", tmp_path / "many")


def test_the_multigrid_keeps_its_iterations_across_ranks(mpi, fluvia, examples, tmp_path):
    text = (examples / "reservoir/MATCH.DATA").read_text().replace("20 20 1 /", "100 100 1 /")
    (tmp_path / "LARGE.DATA").write_text(text)
    options = ["reservoir", tmp_path / "LARGE.DATA", "--steps=4", "--set=linear.reduction=1e-6", "--out"]
    fluvia(*options, tmp_path / "one")
    mpi(3, *options, tmp_path / "many")
    one, many = (record(tmp_path / name)["counts"]["linear_iterations"] for name in ("one", "many"))
    assert many < 1.3 * one


def test_bad_input_gives_one_message(mpi, tmp_path):
    case = blast(tmp_path)
    # Only the last rank's cells are at fault.
    case.write_text(case.read_text().replace("rho = 1", 'rho = "0.4 - y"'))
    done = mpi(3, "mhd", case, "--out", tmp_path / "out", status=2)
    assert done.stderr.count("blast.toml:10") == 1


def test_a_failure_on_one_rank_stops_all(mpi, tmp_path):
    (tmp_path / "out/rho_0000.dat").mkdir(parents=True)
    options = ["--out", tmp_path / "out", "--force", "--set=output.formats=bov"]
    done = mpi(3, "mhd", blast(tmp_path), *options, status=2)
    assert done.stderr.count("rho_0000.dat: a result would replace") == 1
    assert record(tmp_path / "out")["status"] == "failed"


def test_a_signal_to_one_rank_stops_all_with_a_checkpoint(mpirun, program, tmp_path):
    out = tmp_path / "out"
    run = [program, "mhd", blast(tmp_path), "--out", out, "--threads", "1", "--set", "time.end=1e3"]
    noting_pid = ["sh", "-c", 'echo $$ > "$0/pid$OMPI_COMM_WORLD_RANK"; exec "$@"', tmp_path]
    with subprocess.Popen([*mpirun(2), *noting_pid, *run], stdout=subprocess.DEVNULL) as job:
        while job.poll() is None and not (out / "history.csv").exists():
            time.sleep(0.05)
        os.kill(int((tmp_path / "pid1").read_text()), signal.SIGTERM)
    assert job.returncode == 143
    assert record(out)["status"] == "stopped"
    assert (out / "checkpoint.h5").exists()


def test_the_launcher_of_another_mpi_library_is_refused(fluvia, mpirun, examples, tmp_path, monkeypatch):
    # MPICH's mpiexec sets these, and Open MPI then starts each process as the only rank.
    monkeypatch.setenv("PMI_SIZE", "2")
    monkeypatch.setenv("PMI_RANK", "1")
    done = fluvia("ode", examples / "ode/neuron.toml", "--out", tmp_path / "out", status=2)
    assert "the launcher is not that of the MPI library in this build" in done.stderr
    assert not (tmp_path / "out").exists()
