"""The manylinux wheel, in a minimal Debian with Python and no compiler. It takes root and debootstrap."""

import json
import math
import os
import re
import shutil
import subprocess
import sys
import time

import pytest
import tutorial
from field_decks import FLOOD, deck, steps

import fluvia

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.geteuid() != 0, reason="chroot needs root")]

FIRST_OF_EACH = ["oil-field", "valley", "neuron", "bump", "field-loop"]


class System:
    def __init__(self, root, wheel):
        self.root, self.wheel = root, wheel

    def install(self, extras=""):
        """The packages are fetched outside, since the system has no network settings."""
        wheels = self.root / "wheels"
        subprocess.run(
            [sys.executable, "-m", "pip", "download", "-q", "-d", wheels, f"{self.wheel}{extras}"], check=True
        )
        self.run("pip", "install", "--no-compile", "--no-index", "--find-links=/wheels", f"fluvia{extras}")

    def run(self, *command, status=0):
        inside = 'mount --rbind /proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"'
        clean = ["env", "-i", "-C", "/root", "HOME=/root", "PATH=/venv/bin:/usr/bin"]
        words = ["unshare", "--mount", "sh", "-c", inside, self.root, *clean, *command]
        done = subprocess.run(words, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def example(self, name):
        return self.run("fluvia", "example", name).splitlines()[-1].split()

    def record(self, out):
        return json.loads((self.root / "root" / out / "run.json").read_text())


@pytest.fixture(scope="module")
def system(examples, tmp_path_factory):
    (wheel,) = (examples.parent / "build/dist").glob("fluvia-*manylinux*.whl")
    root = tmp_path_factory.mktemp("debian")
    sources = subprocess.check_output(
        ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Codename: bookworm"]
    )
    options = ["--variant=minbase", "--include=python3-venv"]
    subprocess.run(
        ["debootstrap", *options, "bookworm", root, sources.split()[0]], check=True, capture_output=True
    )
    assert not list(root.glob("usr/bin/*++*")) and not list(root.glob("usr/lib/*/lib[gh]d[af][l5]*"))
    bare = System(root, wheel)
    bare.run("python3", "-m", "venv", "/venv")
    bare.install()
    yield bare
    shutil.rmtree(root)


@pytest.mark.parametrize("name", FIRST_OF_EACH)
def test_an_example_of_each_solver_runs_to_its_end(system, name):
    command = system.example(name)
    started = time.perf_counter()
    system.run(*command, "--steps=1", f"--out=first-{name}")
    print(f"{name}: {time.perf_counter() - started:.2f} s for a whole process of one step")
    system.run(*command, f"--out=whole-{name}")
    assert system.record(f"whole-{name}")["status"] == "finished"
    assert re.search(r"compiled +0 modules", system.run("fluvia", "cache"))


@pytest.mark.parametrize("arch", ["x86-64-v3", "x86-64-v4"])
def test_each_module_ships_for_each_level(system, arch):
    names = [file.name for file in system.root.glob("venv/lib/*/site-packages/fluvia/kernels/*")]
    assert 2 * sum(arch in name for name in names) == len(names) > 100


@pytest.mark.parametrize("name", sorted(set(fluvia.examples().index) - set(FIRST_OF_EACH)))
def test_every_other_example_starts(system, name):
    system.run(*system.example(name), "--steps=3", f"--out=start-{name}")


def test_the_package_runs_and_draws(system):
    run = "import fluvia; result = fluvia.flood.run(*fluvia.example('valley'))"
    system.run("python", "-c", f"{run}; result.plot_field('max_depth').figure.savefig('a.png')")
    assert (system.root / "root/a.png").stat().st_size > 10_000


def test_own_models_run_once_the_compiler_extra_is_there(system):
    home = system.root / "root"
    (home / "own.txt").write_text("dx = exp(-x) * sinh(1)\n")
    (home / "own.toml").write_text('model.equations = "own.txt"\ninitial.x = 0\ntime.end = 1\n')
    (home / "OWN.DATA").write_text(
        deck(FLOOD + steps(10), runspec="OIL\nWATER\nENDSCALE\n/").replace(
            "REGIONS", "SWCR\n10*0.1 /\nREGIONS"
        )
    )
    for words in ("ode", "own.toml"), ("reservoir", "OWN.DATA"):
        assert "fluvia[compiler]" in system.run("fluvia", *words, "--out=refused", "--force", status=2)
        shutil.rmtree(home / "refused")

    system.install("[compiler]")
    assert "Compiling kernels" in system.run("fluvia", "ode", "own.toml", "--out=ode")
    assert fluvia.ode.Result(home / "ode").final["x"][0] == pytest.approx(
        math.log(1 + math.sinh(1)), rel=1e-4
    )
    system.run("fluvia", "reservoir", "OWN.DATA", "--out=deck")
    assert fluvia.reservoir.Result(home / "deck").summary["FOPT"].iloc[-1] == pytest.approx(20, rel=1e-4)


@pytest.mark.parametrize("page", tutorial.PAGES, ids=lambda page: page.stem)
def test_a_tutorial_works_as_typed(system, page):
    system.install("[compiler]")
    folder = system.root / "root" / f"tutorial-{page.stem}"
    folder.mkdir()
    for file in page, tutorial.__file__:
        shutil.copy(file, folder)
    script = f"import pathlib, tutorial; tutorial.follow(pathlib.Path('{page.name}'))"
    system.run("env", "-C", folder.name, "python", "-c", script)
