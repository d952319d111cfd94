"""Flows on several ranks, against the same on one."""

import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

BOXES = runpy.run_path(str(Path(__file__).parents[2] / "bench" / "cfd_box.py"))

CHANNEL = """
[constants]
gamma = 1.4
mu = 0.02
Pr = 0.7
[solver]
system = navier-stokes
order = 2
shock-capturing = entropy-filter
[solver-time-integrator]
scheme = rk4
tend = 0.5
dt = 0.015625
[solver-interfaces]
riemann-solver = hllc
ldg-beta = 0.5
ldg-tau = 0.1
[soln-ics]
rho = where(x < 1, 1, 0.4) + 0.1*sin(y)
u = 0.5*sin(y)
v = 0.2
p = where(x < 1, 1, 0.3)
[soln-bcs-wall]
type = no-slp-adia-wall
[soln-bcs-out]
type = sub-out-fp
p = 0.25
[soln-plugin-writer]
dt-out = 0.25
basename = flow-{n}
write-gradients = true
[soln-plugin-tavg]
nsteps = 2
dt-out = 0.5
basename = mean-{n}
avg-r = rho
avg-shear = grad_u_y
[soln-plugin-sampler]
nsteps = 4
file = samples.csv
samp-pts = [(0.3, 0.2), (3, 0.4), (0.5, 3), (2.9, 2.8)]
sample-gradients = true
[soln-plugin-integrate]
nsteps = 4
file = integrals.csv
int-energy = rho*u*u
[soln-plugin-fluidforce-wall]
nsteps = 4
file = forces.csv
morigin = (0, 0)
[soln-plugin-residual]
nsteps = 4
norm = inf
file = residuals.csv
""" + BOXES["POINT_SETS"]


def channel(cells):
    return BOXES["box"]("quad", cells).replace("periodic_0_l", "wall").replace("periodic_0_r", "out")


@pytest.fixture
def run(mpi, tmp_path):
    def go(ranks, mesh, case, *options, status=0):
        (tmp_path / "mesh.msh").write_text(mesh)
        (tmp_path / "case.ini").write_text(case)
        fresh = [] if "--resume" in options else ["--force"]
        common = ["--out", tmp_path / "out", "--device", "cpu", *fresh]
        return mpi(
            ranks, "cfd", tmp_path / "mesh.msh", tmp_path / "case.ini", *common, *options, status=status
        )

    return go


def take_results(out):
    """The fields as bytes, and the tables as numbers."""
    assert abs(json.loads((out / "run.json").read_text())["figures"]["mass_balance_error"]) < 1e-12
    fields = {file.name: file.read_bytes() for file in out.glob("*-[0-9]*.vtu")}
    tables = {file.name: pd.read_csv(file).select_dtypes("number").to_numpy() for file in out.glob("*.csv")}
    shutil.rmtree(out)
    return fields, tables


def assert_same_tables(found, expected, tolerance):
    assert found.keys() == expected.keys()
    for name, table in expected.items():
        np.testing.assert_allclose(found[name], table, rtol=tolerance, atol=tolerance, err_msg=name)


@pytest.mark.parametrize("cells", [10, 2], ids=["many elements", "ranks without elements"])
def test_any_number_of_ranks_gives_the_same_flow_and_resumes_it(run, tmp_path, cells):
    run(1, channel(cells), CHANNEL)
    fields, tables = take_results(tmp_path / "out")
    assert (len(fields), len(tables)) == (4, 4)
    for legs in [
        [(2,)],
        [(3, "--steps", 7), (1, "--resume", "--steps", 12), (2, "--resume", "--steps", 5), (3, "--resume")],
    ]:
        for ranks, *options in legs:
            assert run(ranks, channel(cells), CHANNEL, *options).stdout.count("Mass:") == 1
        found = take_results(tmp_path / "out")
        assert [name for name in fields if found[0][name] != fields[name]] == []
        assert_same_tables(found[1], tables, 1e-12)


def test_the_example_takes_the_same_adaptive_steps(run, examples, tmp_path):
    bump = [(examples / "cfd" / name).read_text() for name in ("bump.msh", "bump.ini")]
    results = []
    for ranks in (1, 3):
        run(ranks, *bump, "--steps", 200)
        results.append(take_results(tmp_path / "out")[1])
    assert_same_tables(*results, 1e-7)


def test_a_fault_in_one_ranks_elements_stops_all_with_one_message(run, tmp_path):
    negative = CHANNEL.replace("p = where(x < 1, 1, 0.3)", "p = where(x + y > 5, -1, 1)")
    assert run(3, channel(10), negative, status=2).stderr.count("both must be positive") == 1
    said = run(
        3,
        channel(10),
        CHANNEL.replace("dt = 0.015625", "dt = 0.25").replace("p = 0.25", "p = 1e200"),
        status=1,
    ).stderr
    assert said.count("the solution is NaN or infinite") == 1
    assert json.loads((tmp_path / "out" / "run.json").read_text())["status"] == "failed"
