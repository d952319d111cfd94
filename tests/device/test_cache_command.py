"""`fluvia cache`, and what a run says and needs when it has to compile."""

import math
import os
import re
import subprocess

import pytest

NO_COMPILER = {"PATH": "/nowhere", "FLUVIA_CXX": ""}


@pytest.fixture
def call(program, tmp_path):
    (tmp_path / "decay.txt").write_text("dx = -x\n")
    (tmp_path / "case.toml").write_text(
        'model.equations = "decay.txt"\ninitial.x = 1\ntime.end = 1\nsolver.method = "dopri5"\n'
    )

    def run(*words, status=0, **variables):
        environment = os.environ | {"FLUVIA_CACHE_DIR": str(tmp_path / "cache")} | variables
        done = subprocess.run(
            [program, *words], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run


def modules(listing):
    return {
        kind: int(count) for kind, count in re.findall(r"^([a-z]+) +(\d+) modules", listing, re.MULTILINE)
    }


def test_a_filled_cache_serves_a_machine_without_a_compiler(call, tmp_path):
    run = "ode", "case.toml", "--device=cpu", "--force", "--out=out"
    assert "fluvia cache fill" in call(*run, status=2, **NO_COMPILER)
    assert modules(call("cache", "fill", "ode", "case.toml"))["filled"] > 0
    assert "Compiling" not in call(*run, FLUVIA_CACHE_MB="0", **NO_COMPILER)
    names, values = (line.split(",") for line in (tmp_path / "out/final.csv").read_text().splitlines())
    assert float(values[names.index("x")]) == pytest.approx(math.exp(-1), rel=1e-4)
    assert [file.name for file in (tmp_path / "cache").iterdir()] == ["portable"]

    (tmp_path / "cache/notes.txt").write_text("mine")
    assert modules(call("cache", "clear")) == {"compiled": 0, "filled": 0}
    assert (tmp_path / "cache/notes.txt").exists()


def test_only_a_run_that_compiles_says_so(call):
    run = "ode", "case.toml", "--device=cpu", "--force"
    assert call(*run).count("Compiling kernels") == 1
    assert "Compiling" not in call(*run)
    assert modules(call("cache")) == {"compiled": 1, "filled": 0}


def test_a_limit_that_is_no_number_is_refused(call):
    assert "number of megabytes" in call("cache", status=2, FLUVIA_CACHE_MB="2 GB")
