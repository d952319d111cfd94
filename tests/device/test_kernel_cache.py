import os
import stat
import subprocess

import pytest


@pytest.fixture
def start(program, tmp_path):
    """A run has its own cache, and a compiler that counts its calls and whose name would upset a shell."""
    compiler = tmp_path / "my compiler; $(false) 'c++'"
    real = os.environ.get("FLUVIA_CXX", "c++")
    compiler.write_text(f'#!/bin/sh\necho >>{tmp_path}/calls\nexec {real} "$@"\n')
    compiler.chmod(0o700)
    (tmp_path / "decay.txt").write_text("dx = -x\n")
    (tmp_path / "case.toml").write_text(
        'model.equations = "decay.txt"\ninitial.x = 1\ntime.end = 1\nsolver.method = "heun"\n'
    )
    environment = os.environ | {"FLUVIA_CACHE_DIR": str(tmp_path / "cache"), "FLUVIA_CXX": str(compiler)}
    command = [program, "ode", "case.toml", "--device=reference", "--force", "--out"]
    environment["TMPDIR"] = str(tmp_path)
    return lambda out: subprocess.Popen([*command, out], cwd=tmp_path, env=environment, umask=0)


def test_runs_at_once_share_a_private_cache_that_mends_itself(start, tmp_path):
    assert [process.wait() for process in [start(out) for out in "abc"]] == [0, 0, 0]
    assert len({(tmp_path / out / "final.csv").read_text() for out in "abc"}) == 1
    assert (tmp_path / "calls").read_text() == "\n"
    assert stat.S_IMODE((tmp_path / "cache").stat().st_mode) == 0o700

    (entry,) = (tmp_path / "cache").iterdir()
    sound = entry.read_bytes()
    for damaged in sound[:2000], sound[:5000] + bytes(8) + sound[5000:]:
        entry.write_bytes(damaged)
        assert start("d").wait() == 0
        assert (tmp_path / "d/final.csv").read_text() == (tmp_path / "a/final.csv").read_text()
    assert (tmp_path / "calls").read_text() == "\n" * 3


def test_a_folder_that_others_can_enter_gets_a_private_one(start, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache").chmod(0o775)
    assert start("a").wait() == 0
    (private,) = (tmp_path / "cache").iterdir()
    assert stat.S_IMODE(private.stat().st_mode) == 0o700
    assert len(list(private.iterdir())) == 1


@pytest.mark.parametrize("blocked", [["cache"], ["cache", f"fluvia-kernels-{os.geteuid()}"]])
def test_a_cache_that_cannot_be_written_does_not_end_the_run(start, tmp_path, blocked):
    for name in blocked:
        (tmp_path / name).write_text("a file, where the folder would be")
    assert [start(out).wait() for out in "ab"] == [0, 0]
    assert (tmp_path / "calls").read_text() == "\n" * len(blocked)
    assert "cannot be written" in (tmp_path / "a/run.json").read_text()
