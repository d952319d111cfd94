"""A small batch of ODEs stays compiled in memory, and gives what its files would."""

import os
import pickle
import signal
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fluvia as package

SWING = "dx = v\ndv = -x"


def swing(start, end=2, **options):
    return package.ode.solve(SWING, initial={"x": start, "v": 0}, end=end, **options)


def test_later_calls_take_new_values_and_touch_no_file(cpu, monkeypatch):
    first = swing(1.0, **cpu)
    monkeypatch.setattr(tempfile, "mkdtemp", None)
    with ThreadPoolExecutor(1) as pool:
        later = [swing(2.0, **cpu), pool.submit(swing, 3.0, **cpu).result()]
    for start, result in enumerate([first, *later], 1):
        assert result.final["x"] == pytest.approx(start * np.cos(2), rel=1e-5)


@pytest.mark.parametrize("precision", ["double", "single"])
def test_memory_and_files_agree(cpu, tmp_path, precision):
    options = {"times": [0, 1, 2], "save": ["x"], "summaries": {"window": 1, "v": ["min"]}, **cpu}
    starts = np.arange(6.0).reshape(2, 3)
    held = swing(starts, precision=precision, **options)
    stored = swing(starts, precision=precision, out=tmp_path, **options)
    assert held.to_frame().equals(stored.to_frame()) and np.array_equal(held.t, stored.t)
    for group in "sweep", "final", "series", "summaries":
        np.testing.assert_equal(getattr(held, group), getattr(stored, group))
    assert held.series["x"].dtype == stored.series["x"].dtype


def test_the_files_come_on_demand_from_the_arguments_as_they_were(cpu, tmp_path):
    starts = np.array([1.0, 2.0])
    result = pickle.loads(pickle.dumps(swing(starts, **cpu)))
    starts[:] = 0
    assert result.record["counts"]["runs"] == 2 and result.report.exists()
    saved = package.ode.Result(result.save(tmp_path / "saved"))
    assert np.array_equal(saved.final["x"], result.final["x"]) and saved.sweep["x"].tolist() == [1, 2]


def test_a_failed_run_is_noted_each_time(cpu, capsys):
    for starts, notes in ([0.1, 1], 1), ([0.1, 0.2], 0), ([1, 0.1], 1):
        result = package.ode.solve("dx = x * x", initial={"x": starts}, end=2, **cpu)
        assert (result.status == "ok").tolist() == [start < 0.5 for start in starts]
        assert capsys.readouterr().err.count("1 of 2 runs failed") == notes


def test_ctrl_c_ends_a_long_batch(cpu):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
    swing(1.0, **cpu)
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        swing(np.ones(1000), end=1e9, **cpu)
    assert time.monotonic() - start < 10  # To their limit of steps, the runs take ten billion.
