"""ODE models as Python functions, SymPy expressions and files, and the sections that Python passes on."""

import math

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy.integrate import solve_ivp

import fluvia
from fluvia import ode

TIMES = np.linspace(0, 3, 7)
START = {"prey": 1.5, "foxes": 0.5}
RATES = {"a": 1.3, "b": 0.7}


def by_arguments(t, y, a, b):
    prey, foxes = y
    return [a * prey - prey * foxes, prey * foxes - b * foxes]


def by_position(t, y, p):
    rates = np.zeros_like(y)
    rates[0] = p[0] * y[0] - y[0] * y[1]
    rates[1] = y[0] * y[1] - p[1] * y[1]
    return rates


def by_name(t, y, p):
    eaten = y.prey * y["foxes"]
    return {"prey": p.a * y.prey - eaten, "foxes": eaten - p["b"] * y.foxes}


def by_matrix(t, y, a, b):
    return y * (np.array([a, -b]) + np.array([[0, -1], [1, 0]]) @ y)


def by_sympy():
    t, a, b = sympy.symbols("t a b")
    prey, foxes = sympy.Function("prey")(t), sympy.Symbol("foxes")
    return {prey.diff(t): a * prey - prey * foxes, foxes: prey * foxes - b * foxes}


def integrated_by_scipy(function, start, *arguments):
    return solve_ivp(function, (0, 3), start, "DOP853", TIMES, args=arguments, rtol=1e-11, atol=1e-13).y


@pytest.mark.parametrize("model", [by_arguments, by_position, by_name, by_matrix, by_sympy()])
def test_each_form_of_a_model_gives_scipys_solution(model, cpu):
    result = ode.solve(
        model, initial=START, parameters=RATES, end=3, times=TIMES, method="tsit5", rtol=1e-9, **cpu
    )
    expected = integrated_by_scipy(by_arguments, list(START.values()), *RATES.values())
    np.testing.assert_allclose([result.series[name] for name in START], expected, 1e-7)


def test_numpys_functions_keep_their_meaning(cpu):
    def model(t, y, c):
        v = np.concatenate([np.stack([t - 1.1, c * t]), np.diff(np.roll(y, 1)) / 10])
        return [
            np.where((t > 1) & ~(t >= 2), c, -1) + np.clip(t, 0.5, 2) + np.heaviside(t - 2.5, 0.5),
            np.sum(np.tanh(v) ** 2) + np.arctan2(t, c) + 2**t + np.hypot(t, c) + np.maximum(v, 0).sum(),
            (t - 2) % 0.7 + (t - 2) // 0.7 + abs(t - 1) - np.exp(-y * y).mean() + np.dot(y, y) / 1000,
        ]

    initial = {"u": 0, "v": 0, "w": 0}
    result = ode.solve(
        model, initial=initial, parameters={"c": 0.4}, end=3, times=TIMES, method="tsit5", rtol=1e-9, **cpu
    )
    found = [result.series[name] for name in initial]
    np.testing.assert_allclose(found, integrated_by_scipy(model, [0, 0, 0], 0.4), 1e-6, 1e-7)


def test_sympys_functions_keep_their_meaning(cpu):
    t, x = sympy.symbols("t x")
    rate = (
        sympy.Piecewise((1, t < 1), (-t, (t < 2) & (t > 1.5)), (sympy.pi, True))
        + sympy.Max(t, 1, 3 - t) / (1 + x**2)
        + sympy.Heaviside(t - 2.2) * sympy.sqrt(t)
        - sympy.Rational(1, 3) * sympy.Abs(t - 1) * sympy.exp(-t)
    )
    result = ode.solve({x: rate}, initial={x: 0}, end=3, times=TIMES, method="tsit5", rtol=1e-9, **cpu)
    expected = integrated_by_scipy(sympy.lambdify((t, x), rate), [0])
    np.testing.assert_allclose(result.series["x"], expected[0], 1e-6)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (lambda t, y: [1 if y[0] > 0 else 2], "numpy.where"),
        (lambda t, y: [math.exp(y[0])], "NumPy's functions"),
        (lambda t, y: [1, 2], "2 rates for 1 initial"),
        (lambda t, y, k, m: [k * m], "takes k, m"),
        (lambda t, y, k: [k * y[0]], "takes k"),
        (lambda t, y: [np.spacing(t)], "numpy.spacing"),
        (lambda t, y: None, "NoneType"),
        ({"x": sympy.besselj(0, sympy.Symbol("x"))}, "besselj"),
    ],
)
def test_what_cannot_be_traced_is_refused_with_the_remedy(model, message):
    with pytest.raises(fluvia.InputError, match=message):
        ode.Model(model, initial={"x": 1}, end=1)


def test_a_function_may_give_constraints_and_observables(cpu):
    def model(t, y, k):
        return {"x": -y.z, "0": y.z - k * y.x**2, "inverse": 1 / y.x}

    k = np.array([0.5, 2])
    result = ode.solve(
        model, initial={"x": 1, "z": 5}, parameters={"k": k}, end=3, times=TIMES, save=["inverse"], **cpu
    )
    np.testing.assert_allclose(result.series["inverse"], 1 + np.outer(k, TIMES), 1e-5)


def test_each_run_of_an_sbml_model_takes_its_doses_from_a_data_frame(examples, cpu):
    doses = pd.DataFrame({"time": [0, 1, 0.5], "patient": [1, 1, 2], "amount": [100, 50, 80]})
    result = ode.solve(
        examples / "ode/drug.xml",
        parameters={"patient": [1, 2], "stay": [2, 3]},
        doses={"gut": {"file": doses, "by": "patient"}},
        end="stay",
        method="tsit5",
        **cpu,
    )
    left = [100 * math.exp(-1.2 * 2) + 50 * math.exp(-1.2), 80 * math.exp(-1.2 * 2.5)]
    np.testing.assert_allclose(result.final["gut"], left, 1e-5)


DECAY = pd.Series(2 * np.exp(-0.7 * TIMES), TIMES, name="x").mask(TIMES == 1.5)


@pytest.mark.parametrize("data", [DECAY, DECAY.to_frame(), DECAY.rename_axis("time").reset_index()])
def test_a_fit_takes_its_data_from_pandas(data, cpu):
    fit = {"data": data, "sigma": 0.01, "parameters": {"k": {"min": 0, "max": 5}, "x": {"start": 1}}}
    result = ode.solve(lambda t, y, k: -k * y, initial={"x": 1}, fit=fit, method="tsit5", **cpu)
    assert result.status == "ok"
    assert [result.final[name] for name in ("k", "x", "measurements")] == pytest.approx([0.7, 2, 6], 1e-5)
    np.testing.assert_allclose(result.series["x"], 2 * np.exp(-0.7 * result.t), 1e-5)


def test_the_paths_of_a_noise_are_the_last_axis_of_the_batch(cpu):
    noise = {"names": ["w"], "paths": 4000}
    result = ode.solve(
        lambda t, y, s, w: [s * w],
        initial={"x": 0},
        parameters={"s": [1, 3]},
        noise=noise,
        end=1,
        step=0.1,
        **cpu,
    )
    np.testing.assert_allclose(result.final["x"].std(axis=-1), [1, 3], 4 / math.sqrt(2 * 4000))
