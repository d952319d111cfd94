import json
import signal
import subprocess
import time

import pytest

# Under nohup, the programs that the tests start would ignore this signal too.
signal.signal(signal.SIGHUP, signal.SIG_DFL)

# An example, and the settings that make it short.
SHORT = {
    "reservoir": ("oil-field", []),
    "optimize": ("waterflood", []),
    "flood": ("valley", ["time.end=80", "output.every=40", "output.formats=['geotiff','vtk']"]),
    "ode": ("neuron", ["solver.chunk=8"]),
    "cfd": ("bump", ["solver-time-integrator.tend=0.5", "soln-plugin-writer.dt-out=0.25"]),
    "mhd": ("field-loop", ["grid.cells=[16,8]", "time.end=0.5", "output.csv=true"]),
}


class Example:
    """An example in a folder of its own, which is where its commands run."""

    def __init__(self, program, fluvia, folder, solver):
        name, settings = SHORT[solver]
        self.solver, self.folder = solver, folder
        _, command, *inputs = fluvia("example", name, "--out", folder).stdout.splitlines()[-1].split()
        settings = [f"--set={setting}" for setting in settings]
        self.command = [program, command, *inputs, "--device=cpu", "--threads=1", *settings]

    def start(self, out, *options, launcher=(), **how):
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, **how}
        command = [*launcher, *self.command, "--out", out, *map(str, options)]
        return subprocess.Popen(command, cwd=self.folder, **how)

    def run(self, out, *options, status=0, **how):
        with self.start(out, *options, **how) as process:
            printed = process.communicate()[0]
        assert process.returncode == status, printed
        return printed

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new, 1))

    def record(self, out):
        return json.loads((self.folder / out / "run.json").read_text())

    def files(self, out):
        files = filter(lambda file: file.is_file(), (self.folder / out).rglob("*"))
        return {str(file.relative_to(self.folder / out)): file.read_bytes() for file in files}

    def results(self, out):
        """Without the files that hold wall times."""
        timed = ("run.json", "report.html", "checkpoint.h5")
        return {name: content for name, content in self.files(out).items() if name not in timed}

    def wait_for(self, name):
        deadline = time.monotonic() + 300
        while not (self.folder / name).exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.fixture
def example(program, fluvia, tmp_path):
    return lambda solver: Example(program, fluvia, tmp_path / solver, solver)


@pytest.fixture(params=SHORT)
def any_example(request, example):
    return example(request.param)
