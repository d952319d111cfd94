import csv
import json
import signal
import subprocess
import time

import pytest


@pytest.fixture(scope="module")
def deck(examples):
    return examples / "reservoir" / "DEMO.DATA"


@pytest.fixture(scope="module")
def run(fluvia, deck):
    def start(out, *options, status=0):
        return fluvia("reservoir", deck, "--out", out, "--device=cpu", "--threads=1", *options, status=status)

    return start


@pytest.fixture(scope="module")
def unbroken(run, tmp_path_factory):
    out = tmp_path_factory.mktemp("unbroken")
    return out, run(out).stdout


def record(out):
    return json.loads((out / "run.json").read_text())


def assert_same_results(out, expected):
    for name in ("summary.csv", "DEMO.UNRST", "DEMO.UNSMRY"):
        assert (out / name).read_bytes() == (expected / name).read_bytes(), name


def test_the_demo_conserves_each_component(unbroken):
    out, printed = unbroken
    assert record(out)["status"] == "finished"
    assert "oil balance error" in printed
    assert all(
        abs(record(out)["figures"][f"{phase}_balance_error"]) < 1e-4 for phase in ("water", "oil", "gas")
    )
    first, *_, last = csv.DictReader((out / "summary.csv").open())
    left = float(first["FOIP"]) - float(last["FOIP"])
    assert left == pytest.approx(float(last["FOPT"]) - float(first["FOPT"]), rel=1e-4)


def test_a_run_resumed_inside_report_steps_gives_the_same_bits(run, unbroken, tmp_path):
    run(tmp_path, "--steps=2")
    assert record(tmp_path)["status"] == "stopped"
    run(tmp_path, "--resume", "--steps=9")
    run(tmp_path, "--resume")
    assert_same_results(tmp_path, unbroken[0])
    assert (
        record(tmp_path)["counts"]["linear_iterations"] == record(unbroken[0])["counts"]["linear_iterations"]
    )


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_signal_loses_nothing(program, deck, run, unbroken, tmp_path, number, status):
    every_step = "--set=checkpoint.seconds=0"
    command = [program, "reservoir", deck, "--out", tmp_path, "--device=cpu", "--threads=1", every_step]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while not (tmp_path / "checkpoint.h5").exists() and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(number)
    assert process.returncode == status
    run(tmp_path, "--resume")
    assert_same_results(tmp_path, unbroken[0])


def test_closures_are_in_the_record_and_the_report_after_a_resume(fluvia, deck, tmp_path):
    limited = tmp_path / "LIMITED.DATA"
    limited.write_text(deck.read_text().replace("\nDATES", "\nWECON\nP2 1e4 /\n/\nDATES", 1))
    command = ["reservoir", limited, "--out", tmp_path / "out", "--device=cpu", "--threads=1", "--steps=3"]
    fluvia(*command)
    fluvia(*command, "--resume")
    closure = "well P2 is closed: its oil rate is below the economic limit"
    assert sum(closure in note for note in record(tmp_path / "out")["notes"]) == 1
    assert closure in (tmp_path / "out" / "report.html").read_text()


def test_until_stops_on_the_day(run, tmp_path):
    run(tmp_path, "--until=12.5")
    *_, last = csv.DictReader((tmp_path / "summary.csv").open())
    assert float(last["TIME"]) == 12.5


def test_a_run_that_cannot_converge_says_so(run, tmp_path):
    impossible = ["newton.max_iterations=1", "newton.balance_tolerance=1e-16", "newton.cell_tolerance=1e-14"]
    done = run(
        tmp_path, *(f"--set={setting}" for setting in impossible), "--set=newton.relaxed_share=0", status=1
    )
    assert "does not converge" in done.stderr
    assert record(tmp_path)["status"] == "failed"


@pytest.mark.parametrize("name", ["CO2_AQUIFER", "DOUBLET", "GAS_FLOOD", "HYDROGEN"])
def test_each_example_is_a_sound_deck(fluvia, examples, name):
    assert (
        "The input is sound" in fluvia("reservoir", examples / "reservoir" / f"{name}.DATA", "--check").stdout
    )
