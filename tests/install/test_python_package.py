"""Installs the package from git, as users do. It takes the commit at HEAD, and a package index."""

import json
import os
import re
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

EXAMPLES = {"reservoir": "oil-field", "flood": "valley", "ode": "neuron", "cfd": "bump", "mhd": "field-loop"}
SCRIPT = """
import sys, fluvia
assert fluvia.__file__.startswith(sys.prefix)
solver, name = sys.argv[1:]
result = getattr(fluvia, solver).run(*fluvia.example(name), device="cpu", out=f"python-{name}")
result.plot().savefig(f"{name}.png")
"""


@pytest.fixture(scope="module")
def call(program):
    """The compiler and the options are those of the ordinary build, so that ccache serves this one."""
    cache = dict(
        re.findall(r"^(\w+):\w+=(.*)$", (program.parent / "CMakeCache.txt").read_text(), re.MULTILINE)
    )
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {
        "CXX": cache["CMAKE_CXX_COMPILER"],
        "CMAKE_ARGS": f"-DFLUVIA_WERROR={cache['FLUVIA_WERROR']}",
    }

    def run(*command, cwd):
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_a_fresh_environment_runs_each_solver(call, examples, tmp_path):
    call(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    pip, python, fluvia = (tmp_path / "venv/bin" / name for name in ("pip", "python", "fluvia"))
    call(pip, "install", "--no-compile", f"git+{examples.parent.as_uri()}", cwd=tmp_path)
    assert next(tmp_path.glob("venv/lib/*/site-packages/fluvia/_core.pyi")).with_name("py.typed").exists()

    for solver, name in EXAMPLES.items():
        call(python, "-c", SCRIPT, solver, name, cwd=tmp_path)
        command = call(fluvia, "example", name, cwd=tmp_path).splitlines()[-1].split()[1:]
        call(fluvia, *command, "--device=cpu", f"--out=command-{name}", cwd=tmp_path)
        records = [
            json.loads((tmp_path / f"{way}-{name}/run.json").read_text()) for way in ("python", "command")
        ]
        assert [(record["status"], record["device"]) for record in records] == [("finished", "cpu")] * 2
        assert records[0]["figures"] == records[1]["figures"]
        assert (tmp_path / f"command-{name}/report.html").exists()
