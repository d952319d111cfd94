import runpy

import numpy as np
import pytest
from scipy.optimize import minimize

import fluvia
from fluvia.reservoir import Deck, Parameter, Prior, Study, es_mda


@pytest.fixture
def deck(examples):
    return Deck(examples / "reservoir/WATERFLOOD.DATA")


def profit(curves):
    return 400 * curves["FOPT"][-1] - 1e-4 * curves["FWPT"][curves.reports] @ curves["FWPT"][curves.reports]


def profit_with_slopes(curves):
    oil, water = np.zeros((2, len(curves.days)))
    oil[-1], water[curves.reports] = 400, -2e-4 * curves["FWPT"][curves.reports]
    return profit(curves), {"FOPT": oil, "FWPT": water}


@pytest.mark.parametrize("objective", [profit, profit_with_slopes])
def test_the_gradient_of_an_objective_in_python_matches_a_difference(deck, cpu, objective):
    deck["PORO"][:10] = 0.3
    parameters = [Parameter(controls="I*", by="well"), Parameter(arrays=["PERMX", "PERMY"])]
    study = Study(deck, parameters, objective, vectors=["FOPT", "FWPT"], **cpu)
    value, gradient = study(study.start)
    assert value == profit(study.curves)
    assert len(study.labels) == 404
    oil = fluvia.reservoir.run(deck, **cpu).summary["FOPT"].iloc[-1]
    assert study.curves["FOPT"][-1] == pytest.approx(oil, rel=5e-3)
    step = 1e-3 * study.start * np.random.default_rng(0).uniform(0, 1, 404)
    difference = (study.value(study.start + step) - study.value(study.start - step)) / 2
    assert gradient @ step == pytest.approx(difference, rel=0.01)


def test_scipy_finds_the_permeability_behind_a_history(deck, cpu, tmp_path):
    observed = {}

    def mismatch(curves):
        return np.sum((curves["WBHP:I2"] - observed.setdefault("bhp", curves["WBHP:I2"])) ** 2)

    scale = Parameter(arrays=["PERMX", "PERMY"], by="all", bounds=(0.2, 5))
    study = Study(deck, [scale], mismatch, vectors=["WBHP:I2"], **cpu)
    study.value([1.7])
    best = minimize(study, study.start, jac=True, bounds=study.bounds, options={"maxfun": 15})
    assert best.x == pytest.approx([1.7], rel=1e-3)
    study.write_includes(best.x, tmp_path)
    assert "PERMX" in (tmp_path / "GRID.INC").read_text()


def test_a_study_file_gives_the_commands_gradient(deck, cpu):
    file = deck.path.with_name("waterflood.toml")
    # Their defaults differ, and with them the time steps.
    settings = {"newton.cell_tolerance": 1e-5, "newton.relaxed_share": 0, "newton.balance_tolerance": 1e-8}
    settings |= {"linear.reduction": 1e-3, "step.target_iterations": 10, "adjoint.reduction": 1e-6}
    settings |= {"step.extrapolate": False}
    study = Study(deck, file, settings=settings, **cpu)
    table = fluvia.reservoir.gradient(deck, file, settings=settings, **cpu).table("gradient")
    assert list(table["parameter"]) == study.labels
    assert study(study.start)[1] == pytest.approx(table.iloc[:, -1].to_numpy(), rel=1e-6)


def test_an_exception_in_a_callback_reaches_the_caller_and_the_study_goes_on(deck, cpu):
    failures = [KeyboardInterrupt()]

    def progress(*_):
        if failures:
            raise failures.pop()

    rates = [Parameter(controls="I1", by="well")]
    study = Study(deck, rates, lambda curves: curves["FWPT"][-1], vectors=["FOPT"], progress=progress, **cpu)
    with pytest.raises(KeyboardInterrupt):
        study(study.start)
    with pytest.raises(KeyError, match="FWPT"):
        study(study.start)
    with pytest.raises(fluvia.InputError, match="give 1 finite"):
        study([1, 2])


def test_a_prior_has_its_deviation_and_its_variogram(deck, cpu):
    prior = Prior(deviation=0.7, ranges=(200, 100, 10))
    study = Study(deck, [Parameter(arrays="PERMX", prior=prior)], profit, vectors=["FOPT", "FWPT"], **cpu)
    fields = np.array([np.log(study.draw(member) / study.start).reshape(20, 20) for member in range(200)])
    assert fields.std() == pytest.approx(0.7, rel=0.03)
    at_half_a_range = 0.7**2 * (1 - 1.5 * 0.5 + 0.5 * 0.5**3)
    assert (fields[:, :, 4:] * fields[:, :, :-4]).mean() == pytest.approx(at_half_a_range, abs=0.02)
    assert (fields[:, 2:] * fields[:, :-2]).mean() == pytest.approx(at_half_a_range, abs=0.02)


def test_the_smoother_samples_the_posterior_of_a_linear_problem(examples, cpu, tmp_path):
    """A well under a rate yields that rate, so observing it is observing the parameter."""
    text = (examples / "reservoir/TWIN.DATA").read_text()
    (tmp_path / "CASE.DATA").write_text(text.replace("8*182.625", "0.01"))
    (tmp_path / "seen.csv").write_text("TIME,WWIR:I1\n0.01,50\n")
    (tmp_path / "study.toml").write_text(
        '[objective]\nkind = "mismatch"\nobservations = "seen.csv"\nerrors = { "WWIR:I1" = 3 }\n'
        '[[parameter]]\ncontrols = "I1"\nprior = { deviation = 6 }\n[ensemble]\nmembers = 100'
    )
    result = es_mda(tmp_path / "CASE.DATA", tmp_path / "study.toml", assimilations=2, **cpu)
    rates = result.table("members")["WRAT:I1:1"]
    variance = 1 / (1 / 6**2 + 1 / 3**2)
    # Three standard errors. The smoother estimates its gain from the members, which makes that of the mean a
    # third larger than for independent draws.
    assert rates.mean() == pytest.approx(variance * (60 / 6**2 + 50 / 3**2), abs=4 * np.sqrt(variance / 100))
    assert rates.std() == pytest.approx(np.sqrt(variance), rel=3 / np.sqrt(200))


@pytest.mark.slow
def test_the_twin_experiment_reaches_the_noise_and_covers_the_truth(examples, tmp_path):
    mismatch, covered = runpy.run_path(examples / "python/twin.py")["experiment"](tmp_path / "twin")
    assert 0.7 < mismatch < 1.3 and 0.7 <= covered <= 0.9
    assert (tmp_path / "twin/twin.csv").read_text() == (examples / "reservoir/twin.csv").read_text()
