"""A run that is extended or branched ends as the unbroken one does."""

import meshio
import numpy as np
import pandas as pd
import pytest

# The flood's end gains a digit, and with it the names of its frames.
LATER = {
    "flood": "--set=time.end=120",
    "mhd": "--set=time.end=1",
    "cfd": "--set=solver-time-integrator.tend=1",
}
CASE_FILES = {"flood": "valley.toml", "mhd": "field_loop.toml", "cfd": "bump.ini"}


@pytest.fixture(params=LATER)
def case(request, example):
    case = example(request.param)
    if case.solver == "cfd":
        case.edit("bump.ini", "{t:.0f}", "{n}")
    case.run("history")
    return case


def test_a_finished_run_is_extended_or_branched(case):
    later = LATER[case.solver]
    case.run("whole", later)
    history = case.files("history")
    case.edit(CASE_FILES[case.solver], "\n\n[", "\n\n# A remark.\n\n[")
    assert "nothing to resume" in case.run("history", "--resume")
    case.run("branch", later, "--from=history")
    assert case.files("history") == history
    assert "and is" in case.run("history", later, "--resume")
    for out in "branch", "history":
        assert case.results(out) == case.results("whole")
        assert case.record(out)["figures"] == case.record("whole")["figures"]
    assert "lies before its time" in case.run("history", "--resume", status=2)


def test_a_branch_needs_the_same_past(case):
    key, value = {"flood": ("terrain.manning", 0.05), "mhd": ("initial.rho", 2), "cfd": ("constants.U", 0.3)}[
        case.solver
    ]
    printed = case.run("branch", "--from=history", f"--set={key}={value}", status=2)
    assert f"{key} was" in printed and f"and is {value}" in printed
    assert case.files("branch") == {}
    assert "the precision was double" in case.run("branch", "--from=history", "--precision=single", status=2)
    assert "give --resume" in case.run("history", "--from=history", "--force", status=2)
    assert "has none" in case.run("branch", "--from=nowhere", status=2)


def test_a_branch_is_resumed_by_its_own_command(example):
    case, command = example("mhd"), ["--from=history", "--resume", LATER["mhd"]]
    case.run("history")
    case.run("branch", *command, "--steps=2")
    steps = case.record("branch")["counts"]["steps"]
    assert f"resuming after step {steps}\n" in case.run("branch", *command)


def test_a_branch_may_run_on_other_ranks(example, mpirun):
    case = example("flood")
    case.run("history")
    case.run("whole", LATER["flood"])
    case.run("branch", LATER["flood"], "--from=history", launcher=mpirun(2))
    found, expected = (pd.read_csv(case.folder / out / "gauges.csv") for out in ("branch", "whole"))
    pd.testing.assert_frame_equal(found, expected, atol=1e-9)


def test_a_forecast_may_change_the_future_of_a_series(example):
    case = example("flood")
    case.run("history")
    case.edit("hydrograph.csv", "2400,5", "2400,50\n3000,5")
    case.run("whole", LATER["flood"])
    case.run("forecast", LATER["flood"], "--from=history")
    assert case.results("forecast") == case.results("whole")
    # This point lies after the checkpoint, but the line to it begins before.
    case.edit("hydrograph.csv", "600,80", "600,90")
    printed = case.run("history", LATER["flood"], "--resume", status=2)
    assert "boundary.west.discharge differs before the time 80" in printed


def test_a_flood_goes_on_with_other_output(example):
    case = example("flood")
    case.run("out")
    options = ["--set=output.every=10", "--set=output.formats=['geotiff']", "--set=scheme.courant=0.5"]
    case.run("out", "--resume", "--set=time.end=99", *options)
    times = [int(name[6:-5]) for name in sorted(case.results("out")) if name.startswith("depth_")]
    assert times == [0, 40, 80, 90, 99]
    assert case.results("out")["flood.pvd"].count(b"<DataSet") == 3


def test_a_plasma_goes_on_with_other_output(example):
    case = example("mhd")
    case.run("out")
    case.run("out", "--resume", "--set=time.end=0.7", "--set=output.every=0.1", "--set=scheme.cfl=0.4")
    index = pd.read_xml(case.folder / "out/mhd.pvd", xpath=".//DataSet", parser="etree")
    assert index["timestep"].tolist() == pytest.approx([0, 0.25, 0.5, 0.6, 0.7])
    assert pd.read_csv(case.folder / "out/history.csv")["t"].is_unique
    assert "order of derivatives was 6" in case.run(
        "out", "--resume", "--set=scheme.derivative_order=2", status=2
    )


def test_a_flow_goes_on_with_another_step_and_more_plugins(example):
    case, timing = example("cfd"), "--set=solver-time-integrator."
    case.run("out")
    with (case.folder / "bump.ini").open("a") as file:
        file.write("[soln-plugin-dtstats]\nfile = steps.csv\n")
        file.write(
            "[soln-plugin-tavg]\nnsteps = 1\ndt-out = 0.01\ntstart = 0.5\nbasename = mean-{n}\navg-t = t\n"
        )
    later = [f"{timing}tend=0.51", f"{timing}dt=0.0005", f"{timing}scheme=rk4", f"{timing}controller=none"]
    case.run("out", "--resume", *later)
    assert pd.read_csv(case.folder / "out/steps.csv")["dt"].tolist() == pytest.approx([0.0005] * 20)
    means = meshio.read(case.folder / "out/mean-0.vtu").point_data["avg-t"]
    assert np.allclose(means, 0.505)
    case.edit("bump.ini", "avg-t = t", "avg-t = 2 * t")
    assert "[soln-plugin-tavg] was" in case.run("out", "--resume", *later, status=2)


def test_a_search_goes_on_with_more_evaluations(example):
    case = example("optimize")
    case.edit("waterflood.toml", "evaluations = 30", "evaluations = 1")
    case.run("out")
    case.edit("waterflood.toml", "evaluations = 1", "evaluations = 2")
    assert "Evaluation 1:" not in case.run("out", "--resume")
    case.run("whole")
    assert case.results("out") == case.results("whole")


def test_a_par_file_may_be_given_more_steps(fluvia, tmp_path):
    def run(out, steps, *options, cells=4, status=0):
        (tmp_path / "c.par").write_text(f"problem Blastwave\nMx {cells}\nMy 4\nMz 4\ntOut 1\nnStep {steps}\n")
        command = ["mhd", tmp_path / "c.par", "--out", tmp_path / out, "--device=cpu", "--threads=1"]
        return fluvia(*command, *options, status=status)

    run("out", 1)
    assert "grid.cells was" in run("out", 2, "--resume", cells=8, status=2).stderr
    assert "resuming after step 1" in run("out", 2, "--resume").stdout
    run("whole", 2)
    for name in "history.csv", "rho_0001.dat":
        assert (tmp_path / "out" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
