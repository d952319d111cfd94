"""Fits the outbreak example by SciPy over libRoadRunner, for bench/ode_fit.py, with the argument STARTS."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import roadrunner  # type: ignore[import-not-found]
from numpy.typing import NDArray
from scipy.optimize import least_squares  # type: ignore[import-untyped]
from scipy.stats import qmc  # type: ignore[import-untyped]

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples" / "ode"
POPULATION = 10_000
BOUNDS = {"contact": (0.05, 5), "recovery": (0.02, 2), "seeds": (1, 200)}
SIGMAS = np.array([40, 150])

lowest, highest = np.log(list(BOUNDS.values())).T
table = np.genfromtxt(EXAMPLES / "cases.csv", delimiter=",", skip_header=2)
times, measured = [0.0, *table[:, 0]], table[:, 1:]
is_measured = np.isfinite(measured)

runner = roadrunner.RoadRunner(str(HERE / "outbreak.xml"))
runner.timeCourseSelections = ["I", "R"]
# These are Fluvia's tolerances. CVODE's Adams methods would be no faster here than its default, BDF.
runner.integrator.relative_tolerance = 1e-6
runner.integrator.absolute_tolerance = 1e-9
model = runner.model
integrations = 0


def residuals(logarithms: NDArray[np.float64]) -> NDArray[np.float64]:
    global integrations
    integrations += 1
    contact, recovery, seeds = np.exp(logarithms)
    # Setting the state costs far less than a reset of the model.
    model.setGlobalParameterValues(np.array([contact, recovery]))
    model.setFloatingSpeciesAmounts(np.array([POPULATION - seeds, seeds, 0, 0]))
    series = np.asarray(runner.simulate(times=times))[1:]
    scaled: NDArray[np.float64] = ((series - measured) / SIGMAS)[is_measured]
    return scaled


starts = qmc.scale(qmc.Halton(len(lowest), rng=0).random(int(sys.argv[1])), lowest, highest)
# With finer settings, which are its defaults, SciPy spends iterations on the error of the integration.
settings = {"bounds": (lowest, highest), "diff_step": 1e-4, "ftol": 1e-6}
began = time.process_time()
fits = [least_squares(residuals, start, **settings) for start in starts]
seconds = time.process_time() - began
best = min(fits, key=lambda each: each.cost)
result = {
    "seconds": seconds,
    "integrations": integrations,
    "best": dict(zip(BOUNDS, np.exp(best.x), strict=True)) | {"chi_square": 2 * best.cost},
    "starts_at_best": sum(bool(2 * (each.cost - best.cost) <= 0.01) for each in fits),
}
print(json.dumps(result))
