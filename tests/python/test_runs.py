"""What the runs of all solvers share."""

import ast
import gc
import os
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import fluvia as package


@pytest.fixture
def valley(examples):
    return examples / "flood/valley.toml"


def test_an_error_has_the_commands_message(fluvia, tmp_path):
    case = tmp_path / "case.toml"
    case.write_text("[physics]\ngama = 2\n")
    with pytest.raises(ValueError) as raised:
        package.mhd.run(case)
    assert isinstance(raised.value, package.InputError)
    assert str(raised.value) == fluvia("mhd", case, status=2).stderr.strip()


def test_a_failed_simulation_is_no_input_error(cpu):
    with pytest.raises(package.Error, match="step_too_small|not_finite") as raised:
        package.ode.solve("dx = x * x", initial={"x": 1}, end=2, **cpu)
    assert not isinstance(raised.value, package.InputError)


def test_a_misspelt_option_is_refused(valley):
    with pytest.raises(TypeError, match="devise"):
        package.flood.run(valley, devise="cpu")


def test_ctrl_c_stops_with_a_checkpoint(cpu, valley, tmp_path):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
    options = {"settings": {"time.end": 1e6, "output.every": 1e5}, "out": tmp_path, **cpu}
    shares = []

    def interrupt():
        while not shares:
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        package.flood.run(valley, progress=lambda share, _: shares.append(share), **options)
    stopped = package.Result(tmp_path).record
    assert stopped["status"] == "stopped" and 0 < shares[0] < 0.5
    resumed = package.flood.run(valley, resume=True, steps=3, **options)
    assert resumed.record["counts"]["steps"] == stopped["counts"]["steps"] + 3


def test_a_run_releases_the_gil(cpu):
    """The one chunk of this batch calls nothing back, so a run that held the GIL would leave one long gap."""
    options = {"initial": {"x": np.ones(64), "v": 0}, "end": 1e5, "rtol": 1e-9, "progress": False, **cpu}
    worker = threading.Thread(target=package.ode.solve, args=["dx = v\ndv = -x"], kwargs=options)
    ticks = [time.monotonic()]
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        ticks.append(time.monotonic())
    assert np.diff(ticks).max() < 0.5 * (ticks[-1] - ticks[0])


def test_a_scratch_folder_lasts_as_long_as_its_result(cpu, valley, tmp_path):
    result = package.flood.run(valley, steps=2, settings={"output.formats": ["geotiff", "vtk"]}, **cpu)
    folder, depth = result.folder, result.field("depth")
    kept = package.flood.Result(result.save(tmp_path / "kept"))
    del result
    gc.collect()
    assert not folder.exists()
    assert np.array_equal(kept.field("depth"), depth, equal_nan=True)
    assert kept.mesh().n_cells == np.isfinite(depth).sum()


def test_the_stub_names_all_that_the_module_has():
    def public(owner):
        return {name for name in vars(owner) if not name.startswith("_")}

    def declared(body):
        names = {
            getattr(node, "name", None) or getattr(getattr(node, "target", None), "id", "_") for node in body
        }
        return {name for name in names if not name.startswith("_")}

    stub = ast.parse(Path(package.__file__).with_name("_core.pyi").read_text()).body
    assert declared(stub) == public(package._core)
    for node in stub:
        if isinstance(node, ast.ClassDef):
            assert declared(node.body) == public(getattr(package._core, node.name))
