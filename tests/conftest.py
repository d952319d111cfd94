import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def program():
    return Path(os.environ.get("FLUVIA", ROOT / "build" / "fluvia")).resolve()


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def fluvia(program):
    """Runs the program, checks its exit status and returns the finished process."""

    def run(*arguments, status=0):
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def mpirun(program):
    """The command that starts a number of ranks, on however few cores."""
    if b"MPI_Init_thread" not in program.read_bytes():
        pytest.skip("this build has no MPI")
    options = [
        "--allow-run-as-root",
        "--oversubscribe",
        "--bind-to",
        "none",
        "--mca",
        "mpi_yield_when_idle",
        "1",
    ]
    return lambda ranks: ["mpirun", *options, "--timeout", "300", "-np", str(ranks)]


@pytest.fixture(scope="session")
def mpi(program, mpirun):
    """Like `fluvia`, with the number of ranks first."""

    def run(ranks, *arguments, status=0):
        command = [*mpirun(ranks), program, *map(str, arguments), "--threads", "1"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
