import numpy as np
import pytest
from scipy.optimize import minimize

import fluvia
from fluvia.reservoir import Deck, Parameter, Study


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
