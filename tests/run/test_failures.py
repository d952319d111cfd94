"""Each solver is killed, runs out of disk, and has its input changed. It must lose nothing."""

import json
import random
import resource
import shutil
import signal
import subprocess
import time

import h5py
import pytest

KILLS = 20
# An example; settings that make it short and keep it writing; and a change to a file that it reads.
CASES = {
    "reservoir": ("oil-field", ["output.fields=all"], ("DEMO.DATA", "TITLE", "NOGRAV\nTITLE")),
    "flood": (
        "valley",
        ["time.end=400", "output.every=40", "output.formats=['geotiff','vtk']"],
        ("storm.csv", "\n0,", "\n1,"),
    ),
    "ode": ("neuron", ["solver.chunk=8", "sweep.current.count=200"], ("neuron.txt", "100", "101")),
    "ode-hdf5": (
        "neuron",
        ["solver.chunk=8", "sweep.current.count=200", "output.format=hdf5"],
        ("background.csv", "\n0,", "\n-1,"),
    ),
    "cfd": (
        "bump",
        ["solver-time-integrator.tend=15", "soln-plugin-writer.dt-out=1"],
        ("bump.msh", "\n1 -1.5", "\n1 -1.501"),
    ),
    "mhd": (
        "field-loop",
        ["grid.cells=[48,24]", "output.every=0.05", "output.csv=true"],
        ("field_loop.toml", "0.3", "0.2"),
    ),
}


def files_of(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


class Case:
    def __init__(self, program, fluvia, folder, name):
        example, settings, self.change = CASES[name]
        self.folder = folder
        words = fluvia("example", example, "--out", folder).stdout.splitlines()[-1].split()[1:]
        settings = [f"--set={setting}" for setting in [*settings, "checkpoint.seconds=0.01", "report=false"]]
        self.command = [program, *words, "--device=cpu", "--threads=1", *settings]
        self.run(folder / "warm", "--steps=1")
        start = time.monotonic()
        self.run(folder / "whole")
        self.seconds = time.monotonic() - start

    def run(self, out, *options, status=0, **how):
        done = subprocess.run(
            [*self.command, "--out", out, *options], capture_output=True, text=True, check=False, **how
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stderr

    def check(self, out, stopped=False):
        """A run that was stopped has its fields at that time too."""
        found, expected = files_of(out), files_of(self.folder / "whole")
        records = [json.loads(files.pop("run.json")) for files in (found, expected)]
        assert records[0]["status"] == "finished"
        assert records[0]["figures"] == records[1]["figures"]
        for files in found, expected:
            # The print file tells of each resumption, and a kill at the very end leaves the lock's file.
            for name in ("checkpoint.h5", "DEMO.PRT", "run.lock"):
                files.pop(name, None)
        assert all(stopped and name.endswith((".tif", ".vtu")) for name in found.keys() - expected.keys())
        if "results.h5" in found:
            assert datasets(out / "results.h5") == datasets(self.folder / "whole/results.h5")
        assert [name for name in expected if found[name] != expected[name] and name != "results.h5"] == []


def datasets(path):
    with h5py.File(path) as file:
        names = []
        file.visit(names.append)
        return {name: file[name][()].tobytes() for name in names if isinstance(file[name], h5py.Dataset)}


@pytest.fixture(scope="module", params=CASES)
def case(request, program, fluvia, tmp_path_factory):
    return Case(program, fluvia, tmp_path_factory.mktemp(request.param), request.param)


def test_a_run_survives_kills_at_random_moments(case, tmp_path):
    moments, kills, out = random.Random(1), 0, tmp_path / "out"
    while kills < KILLS:
        process = subprocess.Popen([*case.command, "--out", out, "--resume"], stdout=subprocess.DEVNULL)
        time.sleep(moments.uniform(0, 0.4 * case.seconds))
        process.kill()
        kills += process.wait() == -signal.SIGKILL
        assert process.returncode in (0, -signal.SIGKILL)
        if process.returncode == 0 or kills == KILLS:
            case.run(out, "--resume")
            case.check(out)
            shutil.rmtree(out)


def test_a_full_disk_is_named_and_loses_nothing(case, program, tmp_path):
    """No file may outgrow a share of the largest."""
    # LLVM's OpenMP starts by making a file of this size in memory, which the limit covers too.
    least = 1024 if b"libomp" in program.read_bytes() else 0
    case.run(tmp_path, "--steps=3")
    largest = max(
        len(data) for name, data in files_of(case.folder / "whole").items() if name != "checkpoint.h5"
    )
    for share in 0, 0.1, 0.5, 0.95:

        def limit(size=least + int(share * (largest - least))):
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        message = case.run(tmp_path, "--resume", status=1, preexec_fn=limit)
        assert message.startswith(str(tmp_path)) and "cannot write" in message
    case.run(tmp_path, "--resume")
    case.check(tmp_path, stopped=True)


def test_a_changed_input_is_refused_and_loses_nothing(case, tmp_path):
    case.run(tmp_path, "--steps=3")
    (tmp_path / "frame.vtu.1234.partial").write_text("what a kill has left")
    before = files_of(tmp_path)
    name, old, new = case.change
    text = (case.folder / name).read_text()
    (case.folder / name).write_text(text.replace(old, new, 1))
    try:
        assert "have changed" in case.run(tmp_path, "--resume", status=2)
    finally:
        (case.folder / name).write_text(text)
    assert files_of(tmp_path) == before
    case.run(tmp_path, "--resume")
    case.check(tmp_path, stopped=True)
