import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

# Under nohup, the programs that the tests start would ignore this signal too.
signal.signal(signal.SIGHUP, signal.SIG_DFL)

# What Chromium says when a test reads the pixels of a canvas.
SLOW_READBACK = re.compile("GPU stall due to ReadPixels|Multiple readback operations")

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


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    assert program, "run tools/install test"
    with sync_playwright() as driver:
        # The option gives WebGL to a machine without a GPU.
        yield driver.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader"])


@pytest.fixture
def open_report(browser, request):
    """Opens a report. The page has no network, and may neither ask for anything nor fail."""
    page = browser.new_page(offline=True, viewport={"width": 1280, "height": 900})
    faults, opened = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: SLOW_READBACK.search(message.text) or faults.append(message.text))
    page.on("request", lambda asked: asked.url in opened or faults.append(asked.url))

    def load(source):
        opened.append(getattr(source, "report", source).as_uri())
        page.goto(opened[-1])
        assert not faults
        assert page.locator("#end, iframe").count() == 1
        return page

    yield load
    if folder := os.environ.get("FLUVIA_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{request.node.name}.png", full_page=True)
    page.close()
    assert not faults
