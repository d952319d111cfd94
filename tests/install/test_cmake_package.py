import json
import shutil
import subprocess

import numpy as np
import pytest

from fluvia import reservoir


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    if done.returncode == 77:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    call("cmake", "--install", program.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def own_curve(prefix, examples, tmp_path_factory):
    source = shutil.copytree(examples / "library", tmp_path_factory.mktemp("outside") / "project")
    call("cmake", "-G", "Ninja", "-S", source, "-B", source / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", source / "build")
    return source / "build" / "own_curve"


def flood_with(water_curve):
    s = np.linspace(0.2, 0.8, 601)
    rows = np.column_stack([s, water_curve(s), ((0.8 - s) / 0.6) ** 2, 0 * s])
    return reservoir.Model(
        reservoir.Grid((30, 1, 1), (10, 10, 10), 1000),
        reservoir.Rock(0.2, 500),
        reservoir.Fluid(reservoir.Liquid(1000, 0.5, 4e-5), reservoir.Liquid(850, 3, 1e-4), water_oil=rows),
        reservoir.Equilibrium(100),
        [reservoir.Injector("I", 0, 0, rate=10), reservoir.Producer("P", 29, 0, bhp=90)],
        days=np.arange(1, 81) * 5,
    )


def chierici(s):
    mobile = np.clip(s, 0.201, 0.799)
    return np.where(s > 0.2, 0.45 * np.exp(-1.2 * ((mobile - 0.2) / (0.8 - mobile)) ** -0.8), 0)


@pytest.mark.parametrize("device", ["cpu", "opencl"])
def test_an_outside_project_adds_a_relative_permeability(own_curve, program, examples, tmp_path, device):
    straight, tabulated = flood_with(lambda s: s - 0.2), flood_with(chierici)
    driver = [examples.parent / "tools/toolchain", "pocl"] if device == "opencl" else []
    call(*driver, own_curve, straight.write(tmp_path / "A.DATA"), device, tmp_path / "own")
    call(
        *driver,
        program,
        "reservoir",
        tabulated.write(tmp_path / "B.DATA"),
        "--device",
        device,
        "--out",
        tmp_path / "table",
    )
    found, expected = reservoir.Result(tmp_path / "own"), reservoir.Result(tmp_path / "table")
    assert found.record["device"].startswith(device)
    for name in "FOPT", "WBHP:I":
        assert found.summary[name].to_numpy() == pytest.approx(expected.summary[name].to_numpy(), rel=3e-3)
    unchanged = reservoir.run(straight, device="cpu", threads=1)
    assert found.summary["FOPT"].iloc[-1] > 1.1 * unchanged.summary["FOPT"].iloc[-1]
    # Newton's method is this quick only with the curve's derivative.
    iterations = [result.record["counts"]["newton_iterations"] for result in (found, expected)]
    assert iterations[0] <= 1.1 * iterations[1]


def test_an_outside_project_steps_and_forks_a_run(own_curve, tmp_path):
    deck = flood_with(lambda s: s - 0.2).write(tmp_path / "A.DATA")
    printed = call(own_curve.with_name("what_if"), deck, "I", tmp_path / "saved").splitlines()[-1]
    # The injector takes 10 m³ a day for 400 days, unless it is shut after 100.
    assert [float(word) for word in printed.split()[-2:]] == pytest.approx([4000, 1000])
    assert reservoir.Result(tmp_path / "saved").summary["FWIT"].iloc[-1] == pytest.approx(1000)


def test_the_installed_headers_stand_alone(prefix, tmp_path):
    headers = sorted((prefix / "include/fluvia").iterdir())
    (tmp_path / "all.cpp").write_text("".join(f"#include <fluvia/{header.name}>\n" for header in headers))
    call("c++", "-std=c++20", "-fsyntax-only", f"-I{prefix}/include", tmp_path / "all.cpp")
    assert len(headers) >= 6


@pytest.mark.parametrize("name", ["oil-field", "valley", "neuron", "bump", "field-loop"])
def test_the_installed_program_runs_an_example(prefix, tmp_path, name):
    command = call(prefix / "bin/fluvia", "example", name, cwd=tmp_path).splitlines()[-1].split()[1:]
    call(
        prefix / "bin/fluvia", *command, "--device=cpu", "--threads=1", "--steps=5", "--out=out", cwd=tmp_path
    )
    assert json.loads((tmp_path / "out/run.json").read_text())["counts"]["steps"] >= 5
