"""Small cases of each solver through the cuda back end, on the stand-in driver, which counts its work."""

import json
import os
import subprocess

import cases
import h5py
import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def on_card(program, examples, tmp_path):
    """Runs the program. Returns the finished process, with the driver's `counts` and the run's `record`."""
    driver = program.parent / "libstandin.so"
    if not driver.exists():
        pytest.skip("the stand-in driver is built on x86-64 alone")

    def run(*arguments, status=0, **settings):
        out, counts = tmp_path / "card", tmp_path / "counts.json"
        done = subprocess.run(
            [examples.parent / "tools/toolchain", "nvrtc", program, *map(str, arguments)]
            + ["--device=cuda", f"--out={out}", "--force", "--set=report=false"],
            env={**os.environ, "FLUVIA_CUDA_DRIVER": str(driver), "STANDIN_COUNTS": str(counts), **settings},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        done.counts = json.loads(counts.read_text())
        done.record = json.loads((out / "run.json").read_text()) if out.exists() else None
        return done

    return run


def cost_of(unit, shorter, longer):
    """What the longer run has asked beyond the shorter, for each further `unit` of run.json's counts."""
    units = longer.record["counts"][unit] - shorter.record["counts"][unit]
    assert units > 0
    names = ("launches", "waits", "allocations", "bytes_uploaded", "bytes_downloaded")
    cost = {name: (longer.counts[name] - shorter.counts[name]) / units for name in names}
    return cost | {"bytes": cost["bytes_uploaded"] + cost["bytes_downloaded"]}


def assert_the_state_of_the_cpu(fluvia, folder, *arguments):
    fluvia(*arguments, "--device=cpu", "--threads=1", "--out", folder / "cpu", "--set=report=false")
    with h5py.File(folder / "card/checkpoint.h5") as card, h5py.File(folder / "cpu/checkpoint.h5") as cpu:
        assert sum(np.ptp(array) > 0 for array in cpu.values() if array.size > 100) > 0
        for name, array in cpu.items():
            assert array.dtype.kind != "f" or np.allclose(card[name], array, 1e-9, 1e-10, equal_nan=True), (
                name
            )


def test_a_linear_iteration_is_one_graph_and_one_wait(on_card, fluvia, examples, tmp_path):
    words = [
        "reservoir",
        examples / "reservoir/MATCH.DATA",
        "--set=linear.preconditioner=cpr",
        "--set=output.fields=none",
    ]
    shorter, longer = on_card(*words, "--until=100"), on_card(*words, "--until=400")
    cost = cost_of("linear_iterations", shorter, longer)
    assert cost["allocations"] == 0
    # A Newton iteration waits for its wells, its imbalance and its first norm, and a step for its records.
    more = {name: longer.record["counts"][name] - count for name, count in shorter.record["counts"].items()}
    attempts = more["steps"] + more["steps_retaken"]
    allowed = more["linear_iterations"] + 3 * more["newton_iterations"] + 8 * attempts
    assert longer.counts["waits"] - shorter.counts["waits"] <= allowed
    assert cost["launches"] <= 70
    # What crosses is a column of the Hessenberg matrix, each well's report, and each step its settings.
    wells = 5
    allowed = 256 * more["linear_iterations"] + wells * (200 * more["newton_iterations"] + 2000 * attempts)
    assert cost["bytes"] * more["linear_iterations"] <= allowed
    assert longer.counts["graph_launches"] == longer.record["counts"]["linear_iterations"]
    assert longer.record["counts"]["multigrid_setups"] == 1
    assert longer.counts["kernels"]["linalg_RelaxTogether"]["launches"] > 0

    fluvia(*words, "--until=400", "--device=cpu", "--threads=1", "--out", tmp_path / "cpu")
    card, cpu = (pd.read_csv(tmp_path / name / "summary.csv").iloc[-1] for name in ("card", "cpu"))
    for vector in ("FPR", "FOPT", "FWIT"):
        assert card[vector] == pytest.approx(cpu[vector], rel=2e-3)


@pytest.mark.parametrize("make", [cases.raster, cases.triangles], ids=["raster", "triangles"])
def test_a_flood_steps_without_the_host(on_card, fluvia, tmp_path, make):
    case = make(tmp_path, 20)
    shorter, longer = (on_card("flood", *case.words(steps)) for steps in (10, 40))
    cost = cost_of("steps", shorter, longer)
    assert cost["allocations"] == 0
    assert cost["waits"] <= 1
    assert cost["launches"] <= 6
    assert cost["bytes"] <= 256
    assert_the_state_of_the_cpu(fluvia, tmp_path, "flood", *case.words(40))


def test_a_sweep_is_made_on_the_card_and_fetched_once(on_card, tmp_path):
    (tmp_path / "decay.txt").write_text("dx = -rate * x\n")
    (tmp_path / "case.toml").write_text(
        'model.equations = "decay.txt"\ninitial.x = 1.0\nsweep.rate = { from = 1, to = 2, count = 3000 }\n'
        "time.end = 0.5\nsolver.chunk = 1000\n"
    )
    counts = on_card("ode", tmp_path / "case.toml", "--threads=2").counts
    assert counts["launches"] == 3 * 2
    assert counts["waits"] == 3
    assert counts["bytes_uploaded"] < 100
    assert counts["bytes_downloaded"] <= 3000 * 8 * 8
    final = pd.read_csv(tmp_path / "card/final.csv")
    assert np.allclose(final["rate"], np.linspace(1, 2, 3000), rtol=1e-15)
    assert np.allclose(final["x"], np.exp(-0.5 * final["rate"]), rtol=1e-5)


def test_hexahedra_use_the_bytes_that_they_fetch(on_card, fluvia, tmp_path):
    case = cases.vortex(tmp_path, 4)
    words = ["cfd", *case.words(10)]
    shorter, longer = on_card(*words, "--steps=1"), on_card(*words, "--steps=3", STANDIN_METER="1")
    cost = cost_of("steps", shorter, longer)
    assert cost["allocations"] == 0
    assert cost["waits"] <= 1
    assert cost["launches"] <= 4 * 2 + 2  # Two kernels for each of four stages, and a look for NaNs.
    assert cost["bytes"] <= 16
    for name in ("cfd_Diffuse", "cfd_Advance"):
        kernel = longer.counts["kernels"][name]
        assert kernel["bytes_used"] >= 0.8 * kernel["bytes_fetched"] > 0, name
    assert_the_state_of_the_cpu(fluvia, tmp_path, *words, "--steps=3")


def test_a_plasma_step_moves_only_scalars(on_card, fluvia, tmp_path):
    case = cases.plasma(tmp_path, 8)
    shorter, longer = (on_card("mhd", *case.words(steps)) for steps in (1, 3))
    cost = cost_of("steps", shorter, longer)
    assert cost["allocations"] == 0
    assert cost["waits"] <= 5
    assert cost["launches"] <= 130
    assert cost["bytes"] <= 1000
    assert_the_state_of_the_cpu(fluvia, tmp_path, "mhd", *case.words(3))


@pytest.mark.parametrize("profile", ["false", "true"])
def test_a_fault_of_the_card_names_the_kernels_that_were_queued(on_card, examples, profile):
    words = [
        "reservoir",
        examples / "reservoir/MATCH.DATA",
        "--set=linear.preconditioner=cpr",
        f"--set=profile={profile}",
    ]
    done = on_card(*words, status=1, STANDIN_FAIL_AT="61")
    assert "illegal memory access" in done.stderr
    assert "kernels queued since the last wait: " in done.stderr
    assert "linalg::" in done.stderr or "reservoir::" in done.stderr
    assert done.record["status"] == "failed"


def test_the_memory_check_counts_the_stacks(on_card, examples):
    # The example's arrays take 20 MB. Each of 132 x 2048 threads has a stack of over 10 kB.
    deck = examples / "reservoir/HYDROGEN.DATA"
    done = on_card("reservoir", deck, status=2, STANDIN_MEMORY=str(2 * 10**9))
    assert "for the kernels' stacks" in done.stderr
