"""A signal stops a run soon, whatever it is doing, and the run can be resumed."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import fluvia as package

# The work that a signal cuts short here would take hours, so the limit leaves room for a busy machine.
SOON = 30
ENDLESS = "--set=time.end=1e4"


def stop(process, sent):
    os.killpg(process.pid, sent)
    try:
        return process.communicate(timeout=SOON)[0]
    finally:
        process.kill()


@pytest.fixture
def swing(example):
    """One run that takes two billion steps."""
    case = example("ode")
    (case.folder / "swing.txt").write_text("dx = v\ndv = -x")
    text = 'model.equations = "swing.txt"\ninitial = {x = 1, v = 0}\ntime.end = 1e9\nsolver.max_steps = 2e9'
    (case.folder / "neuron.toml").write_text(text)
    case.run("warm", "--until=1")
    return case


@pytest.fixture
def slow_compiler(tmp_path):
    """An environment with an empty cache, and a compiler that notes its number and never ends."""
    compiler = tmp_path / "compiler"
    compiler.write_text(
        f"#!/bin/sh\necho $$ > {tmp_path}/p\nmv {tmp_path}/p {tmp_path}/pid\nexec sleep 600\n"
    )
    compiler.chmod(0o755)
    return os.environ | {"FLUVIA_CACHE_DIR": str(tmp_path / "cache"), "FLUVIA_CXX": str(compiler)}


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_that_comes_twice_stops_with_a_checkpoint(example, sent):
    case = example("mhd")
    with case.start("out", ENDLESS, start_new_session=True) as process:
        case.wait_for("out/mhd_0001.vtu")
        process.stdout.close()  # As when the terminal or a `tee` has gone.
        process.send_signal(sent)
        process.send_signal(sent)
        assert process.wait(SOON) == 143
    steps = case.record("out")["counts"]["steps"]
    assert case.record("out")["status"] == "stopped"
    assert f"resuming after step {steps}" in case.run("out", ENDLESS, "--resume", "--steps=1")


def test_nohup_is_heeded(example):
    case = example("mhd")
    with case.start("out", "--set=time.end=50", launcher=["nohup"]) as process:
        case.wait_for("out/history.csv")
        process.send_signal(signal.SIGHUP)
        process.communicate()
    assert case.record("out")["status"] == "finished"


def test_ctrl_c_during_compilation(any_example, slow_compiler, tmp_path):
    with any_example.start("out", env=slow_compiler, start_new_session=True) as process:
        any_example.wait_for("../pid")
        printed = stop(process, signal.SIGINT)
    assert process.returncode == 130, printed
    assert any_example.record("out")["status"] == "stopped"
    assert not Path("/proc", (tmp_path / "pid").read_text().strip()).exists()
    any_example.run("out", "--resume", "--steps=1")


def test_a_batch_system_signals_the_compiler_too(example, slow_compiler, tmp_path):
    case = example("mhd")
    with case.start("out", env=slow_compiler, start_new_session=True) as process:
        case.wait_for("../pid")
        process.send_signal(signal.SIGTERM)
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGTERM)
        process.communicate(timeout=SOON)
    assert process.returncode == 143 and case.record("out")["status"] == "stopped"


def test_a_signal_inside_a_long_batch(swing):
    with swing.start("out", start_new_session=True) as process:
        swing.wait_for("out/final.csv")
        printed = stop(process, signal.SIGTERM)
    assert process.returncode == 143 and "Stopped; --resume goes on" in printed
    assert swing.record("out")["status"] == "stopped" and "checkpoint.h5" in swing.files("out")
    swing.run("out", "--resume", "--until=1")
    assert swing.results("out") == swing.results("warm")


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_a_script_after_the_checkpoint(swing, sent):
    script = (
        "import fluvia, signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "fluvia.ode.run('neuron.toml', out='out', device='cpu', threads=1); print('went on')"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(package.__file__).parent.parent)}
    how = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=swing.folder, env=environment, **how
    ) as process:
        swing.wait_for("out/final.csv")
        assert stop(process, sent) == ""
    assert process.returncode == -sent
    assert swing.record("out")["status"] == "stopped"
    assert "checkpoint.h5" in swing.files("out") and "run.lock" not in swing.files("out")
