"""Classic problems, with the default method, against SciPy's Radau at a far finer tolerance."""

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import solve_ivp

# Each state's rate and first value, and the end. The stiff ones are in Hairer and Wanner's Solving ODEs II.
PROBLEMS = {
    "robertson": (
        {"x": ("-0.04*x + 1e4*y*z", 1), "y": ("0.04*x - 3e7*y*y - 1e4*y*z", 0), "z": ("3e7*y*y", 0)},
        1e5,
    ),
    "van_der_pol": ({"x": ("y", 2), "y": ("1000*(1 - x*x)*y - x", 0)}, 2000),
    "hires": (
        {
            "y1": ("-1.71*y1 + 0.43*y2 + 8.32*y3 + 0.0007", 1),
            "y2": ("1.71*y1 - 8.75*y2", 0),
            "y3": ("-10.03*y3 + 0.43*y4 + 0.035*y5", 0),
            "y4": ("8.32*y2 + 1.71*y3 - 1.12*y4", 0),
            "y5": ("-1.745*y5 + 0.43*y6 + 0.43*y7", 0),
            "y6": ("-280*y6*y8 + 0.69*y4 + 1.71*y5 - 0.43*y6 + 0.69*y7", 0),
            "y7": ("280*y6*y8 - 1.81*y7", 0),
            "y8": ("-280*y6*y8 + 1.81*y7", 0.0057),
        },
        321.8122,
    ),
    "lorenz": ({"x": ("10*(y - x)", 1), "y": ("x*(28 - z) - y", 0), "z": ("x*y - 8/3*z", 0)}, 2),
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_last_state(solve, hold, name):
    states, end = PROBLEMS[name]
    initial = ", ".join(f"{state} = {first}" for state, (_, first) in states.items())
    files = {
        "case.toml": f"model.equations = 'model.txt'\ninitial = {{ {initial} }}\ntime.end = {end}\n"
        "solver = { rtol = 1e-8, atol = 1e-14 }\n",
        "model.txt": "".join(f"d{state} = {rate}\n" for state, (rate, _) in states.items()),
    }
    found = pd.read_csv(solve("ode", files) / "final.csv")[list(states)].to_numpy()[0]
    rates = eval(f"lambda {', '.join(states)}: [{', '.join(rate for rate, _ in states.values())}]")
    start = [first for _, first in states.values()]
    exact = solve_ivp(lambda _, y: rates(*y), (0, end), start, method="Radau", rtol=1e-10, atol=1e-16).y[
        :, -1
    ]
    hold("largest relative error", np.abs(found / exact - 1).max(), 1e-6)
