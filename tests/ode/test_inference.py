"""Fits, ABC, Sobol indices and ensembles of paths, from the command line."""

import json
import signal
import subprocess
import time

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

TIMES = np.linspace(0.5, 6, 12)
NOISE = np.random.default_rng(1).normal(0, 0.1, (3, len(TIMES)))

# x = x0 + a t is linear in both unknowns, so regression gives every answer.
LINE = """
model.text = "dx = a"
initial.x = 0
solver.method = "bs3"
[{section}]
data = "data.csv"
parameters = {{ a = {{ min = -5, max = 5 }}, x = {{ min = -5, max = 5 }} }}
"""
LINE_DATA = {"t": TIMES, "x": 1 + 0.5 * TIMES + NOISE[0]}

# x = exp(-k t) sin(w t) has local optima, in which some starts end.
WAVE = """
model.text = "dx = w * y - k * x\\ndy = -w * x - k * y"
initial = { x = 0, y = 1 }
sweep.sample = [7, 8, 9]
solver = { method = "tsit5", rtol = 1e-9 }
[fit]
data = "data.csv"
by = "sample"
sigma = 0.1
starts = 64
parameters = { w = { min = 0.1, max = 6 }, k = { min = 0.01, max = 2, scale = "log" } }
"""


def wave(w, k):
    return np.exp(-k * TIMES) * np.sin(w * TIMES)


WAVE_TRUTH = {7: (5.0, 0.3), 8: (1.0, 0.5), 9: (2.5, 0.2)}
WAVE_DATA = pd.concat(
    pd.DataFrame({"t": TIMES, "sample": sample, "x": wave(*truth) + noise})
    for (sample, truth), noise in zip(WAVE_TRUTH.items(), NOISE, strict=True)
)

ISHIGAMI = """
model.text = "dx = sin(a) + 7 * sin(b)**2 + 0.1 * c**4 * sin(a)"
initial.x = 0
time.end = 1
solver.method = "bs3"
[sobol.parameters]
a = { min = -3.14159265358979, max = 3.14159265358979 }
b = { min = -3.14159265358979, max = 3.14159265358979 }
c = { min = -3.14159265358979, max = 3.14159265358979 }
"""

# An Ornstein-Uhlenbeck process.
PATHS = """
model.text = "dx = -k * x + w"
initial.x = 1
sweep.k = [0.5, 2]
noise = { names = ["w"], paths = 4000 }
time.end = 1
solver = { step = 0.002, chunk = 1500 }
output = { every = 0.5, ensemble = ["mean", "std"] }
"""

CASES = {
    "fit": (WAVE, WAVE_DATA),
    "abc": (LINE.format(section="abc") + "sigma = 0.1\nparticles = 200", LINE_DATA),
    "sobol": (ISHIGAMI, None),
    "ensemble": (PATHS, None),
}


@pytest.fixture
def command(tmp_path):
    """Writes a case and its data, and returns the arguments that run it, up to the folder of the results."""

    def write(case, data=None):
        (tmp_path / "case.toml").write_text(case)
        if data is not None:
            pd.DataFrame(data).to_csv(tmp_path / "data.csv", index=False)
        return ["ode", tmp_path / "case.toml", "--device=cpu", "--out"]

    return write


@pytest.fixture
def solve(fluvia, command, tmp_path):
    """Runs a case, and returns one of its tables."""

    def run(table, case, data=None):
        fluvia(*command(case, data), tmp_path / "out", "--threads=1")
        return pd.read_csv(tmp_path / "out" / f"{table}.csv")

    return run


def tables(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.csv")}


@pytest.mark.parametrize("profiles", ["true", "false"])
def test_the_fit_of_a_line_is_its_regression(solve, profiles):
    fit = solve("fit", LINE.format(section="fit") + f"profiles = {profiles}", LINE_DATA).iloc[0]
    line = stats.linregress(TIMES, LINE_DATA["x"])
    quantile = stats.t.ppf(0.975, len(TIMES) - 2)
    assert (fit["status"], fit["starts_at_best"]) == ("ok", 32)
    for name, value, error in ("a", line.slope, line.stderr), ("x", line.intercept, line.intercept_stderr):
        found = fit[[name, f"{name}_error", f"{name}_low", f"{name}_high"]]
        expected = [value, error, value - quantile * error, value + quantile * error]
        assert list(found) == pytest.approx(expected, 1e-4)


def test_each_run_finds_its_own_optimum_and_the_edges_of_its_profile(solve):
    fits = solve("fit", WAVE, WAVE_DATA).set_index("sample")
    assert 1 < fits["starts_at_best"].min() < 64
    for sample, truth in WAVE_TRUTH.items():
        fit, measured = fits.loc[sample], WAVE_DATA["x"][WAVE_DATA["sample"] == sample].to_numpy()

        def residuals(w, k, measured=measured):
            return (wave(w, k) - measured) / 0.1

        best = optimize.least_squares(lambda p: residuals(*p), truth, xtol=1e-12, ftol=1e-12)
        assert list(fit[["w", "k", "chi_square"]]) == pytest.approx([*best.x, 2 * best.cost], 1e-5)
        for k in fit[["k_low", "k_high"]]:
            profile = optimize.least_squares(lambda p, k=k: residuals(p[0], k), best.x[:1])
            assert 2 * (profile.cost - best.cost) == pytest.approx(stats.chi2.ppf(0.95, 1), 0.02)


def test_what_the_data_do_not_determine_has_no_interval(fluvia, command, tmp_path):
    case = LINE.format(section="fit").replace("dx = a", "dx = a + b")
    case = case.replace("parameters = {", "parameters = { b = { min = -5, max = 5, start = 0.1 },")
    assert "do not confine" in fluvia(*command(case, LINE_DATA), tmp_path / "out").stdout
    fit = pd.read_csv(tmp_path / "out/fit.csv").iloc[0]
    line = stats.linregress(TIMES, LINE_DATA["x"])
    assert fit["a"] + fit["b"] == pytest.approx(line.slope, 1e-4)
    assert fit[["a_error", "a_high", "b_error", "b_high"]].isna().all()
    # Only the bound of b confines a from below.
    assert fit["a_low"] == pytest.approx(line.slope - 5, abs=3 * line.stderr)
    assert fit["x_low"] < line.intercept < fit["x_high"]


def test_abc_gives_the_normal_posterior_of_a_line(solve, tmp_path):
    found = solve("abc", LINE.format(section="abc") + "sigma = 0.1\nparticles = 2000", LINE_DATA).iloc[0]
    means, covariance = np.polyfit(TIMES, LINE_DATA["x"], 1, w=np.full(len(TIMES), 10), cov="unscaled")
    assert found["status"] == "ok"
    for name, mean, deviation in zip("ax", means, np.sqrt(np.diag(covariance)), strict=True):
        assert found[f"{name}_mean"] == pytest.approx(mean, abs=0.1 * deviation)
        assert found[f"{name}_std"] == pytest.approx(deviation, 0.08)
    assert pd.read_csv(tmp_path / "out/generations.csv")["ended_early"].sum() > 1000


def test_the_sobol_indices_of_ishigamis_function(solve):
    indices = solve("sobol", ISHIGAMI).set_index("parameter").loc[["a", "b", "c"]]
    of_a, of_b, of_a_and_c = (1 + 0.1 * np.pi**4 / 5) ** 2 / 2, 49 / 8, 0.01 * np.pi**8 * 8 / 225
    variance = of_a + of_b + of_a_and_c
    assert list(indices["std"] ** 2) == pytest.approx([variance] * 3, 0.01)
    assert list(indices["first"] * variance) == pytest.approx([of_a, of_b, 0], abs=0.15)
    assert list(indices["total"] * variance) == pytest.approx([of_a + of_a_and_c, of_b, of_a_and_c], abs=0.15)


def test_an_ensemble_has_the_moments_of_its_process(solve):
    rows = solve("ensemble", PATHS)
    assert list(rows["paths"]) == [4000] * 6
    deviation = np.sqrt(-np.expm1(-2 * rows["k"] * rows["t"]) / (2 * rows["k"]))
    four_errors = 4 * deviation / np.sqrt(4000)
    assert (abs(rows["x_mean"] - np.exp(-rows["k"] * rows["t"])) <= four_errors).all()
    assert (abs(rows["x_std"] - deviation) <= four_errors / np.sqrt(2)).all()


@pytest.mark.parametrize("name", CASES)
def test_ranks_change_no_byte(fluvia, mpi, command, tmp_path, name):
    arguments = command(*CASES[name])
    fluvia(*arguments, tmp_path / "one", "--threads=1")
    mpi(3, *arguments, tmp_path / "three")
    assert f"{name}.csv" in tables(tmp_path / "one")
    assert tables(tmp_path / "three") == tables(tmp_path / "one")


@pytest.mark.parametrize("name", ["fit", "ensemble"])
def test_a_stopped_run_resumes_as_if_unbroken(fluvia, command, tmp_path, name):
    arguments = command(*CASES[name])
    fluvia(*arguments, tmp_path / "whole", "--threads=1")
    fluvia(*arguments, tmp_path / "parts", "--threads=1", "--steps=1")
    assert json.loads((tmp_path / "parts/run.json").read_text())["status"] == "stopped"
    assert tables(tmp_path / "parts") != tables(tmp_path / "whole")
    fluvia(*arguments, tmp_path / "parts", "--threads=1", "--resume")
    assert tables(tmp_path / "parts") == tables(tmp_path / "whole")


def test_a_signal_stops_a_long_fit_at_once(program, command, tmp_path):
    arguments = [*command(WAVE, WAVE_DATA), tmp_path / "out", "--threads=1", "--set=fit.starts=1000000"]
    with subprocess.Popen([program, *arguments], stdout=subprocess.DEVNULL) as process:
        while not (tmp_path / "out/fit.csv").exists() and process.poll() is None:
            time.sleep(0.01)
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 128 + signal.SIGINT
    record = json.loads((tmp_path / "out/run.json").read_text())
    assert (record["status"], record["counts"]["runs"]) == ("stopped", 0)


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("fit", ["measured", "chi square against k"]),
        ("abc", ["density of a"]),
        ("sobol", ["x: total"]),
        ("ensemble", ["x_std"]),
    ],
)
def test_the_report_draws_the_findings(solve, tmp_path, name, titles):
    solve(name, *CASES[name])
    report = (tmp_path / "out/report.html").read_text()
    assert [title for title in titles if title not in report] == []


def test_a_fit_whose_every_start_fails_names_the_term(fluvia, command, tmp_path):
    case = LINE.format(section="fit").replace("dx = a", "dx = sqrt(a - 9)")
    message = fluvia(*command(case, LINE_DATA), tmp_path / "out", status=1).stderr
    assert "no start" in message
    assert "sqrt" in message


def test_check_shows_the_unit_of_time(fluvia, examples):
    assert "to 72 h" in fluvia("ode", examples / "ode/dosing.toml", "--check").stdout
