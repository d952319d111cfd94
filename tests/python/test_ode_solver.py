"""The solver object, as other libraries call it."""

import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.optimize import least_squares

import fluvia
from fluvia import ode

TIMES = np.linspace(0, 2, 5)
ROWS = np.array([[1.0, 2.0], [0.5, 3.0], [2.0, 0.25]])


def exact(values):
    k, start = np.moveaxis(np.asarray(values), -1, 0)[..., None]
    return (start / (1 + k * start * TIMES))[..., None]


def make_solver(**arguments):
    return ode.Solver(
        "dx = -k * x * x", parameters=["k", "x"], times=TIMES, method="tsit5", rtol=1e-9, **arguments
    )


@pytest.fixture(scope="module")
def solver(cpu):
    return make_solver(sensitivities=True, **cpu)


@pytest.mark.parametrize("values", [[1, 2], ROWS, np.stack([ROWS, 2 * ROWS]), ROWS[::-1, ::-1], ROWS[:0]])
def test_a_result_has_the_leading_axes_of_the_values(solver, values):
    series = solver(values)
    assert (solver.names, solver.saved) == (("k", "x"), ("x",))
    assert series.shape == (*np.shape(values)[:-1], len(TIMES), 1)
    assert solver.status.shape == np.shape(values)[:-1]
    np.testing.assert_allclose(series, exact(values), 1e-7)


def test_sensitivities_are_the_derivatives_of_the_exact_solution(solver):
    x, slopes = solver.with_sensitivities(ROWS)
    np.testing.assert_allclose(slopes[..., 0], -TIMES[:, None] * x**2, 1e-6)
    np.testing.assert_allclose(slopes[..., 1], (x / ROWS[:, 1, None, None]) ** 2, 1e-6)


def test_a_failed_run_is_nan_from_then_on_and_spoils_no_other(solver):
    blows_up, sound, undefined = solver([[-1, 1.6], [1, 2], [np.nan, 1]])[..., 0]
    assert list(solver.status == "ok") == [False, True, False]
    np.testing.assert_allclose(blows_up, [1.6, 8, np.nan, np.nan, np.nan], 1e-6)
    np.testing.assert_array_equal(sound, solver([1, 2])[:, 0])
    assert np.isnan(undefined[1:]).all()


def test_scipy_fits_through_it(solver):
    fit = least_squares(
        lambda p: (solver(p) - exact([0.8, 1.7])).ravel(),
        [2, 1],
        lambda p: solver.with_sensitivities(p)[1].reshape(-1, 2),
    )
    np.testing.assert_allclose(fit.x, [0.8, 1.7], 1e-6)


def test_threads_and_processes_may_share_it(solver):
    expected = solver(ROWS)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(solver))(ROWS), expected)
    with ThreadPoolExecutor(3) as threads:
        np.testing.assert_array_equal(list(threads.map(solver, ROWS)), expected)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.map_async(solver, ROWS).get(60), expected)
    np.testing.assert_array_equal(solver(ROWS), expected)


class Foreign:
    """An array of another library, whose numbers can be reached only through DLPack."""

    def __init__(self, array):
        self.array, self.shape = array, array.shape

    @classmethod
    def from_dlpack(cls, exporter):
        return cls(np.from_dlpack(exporter))

    def __array_namespace__(self):
        return Foreign

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def reshape(self, shape):
        return Foreign(self.array.reshape(shape))

    def sum(self):
        return self.array.sum()


def test_it_takes_and_returns_another_librarys_arrays(cpu):
    solver = make_solver(**cpu)
    first = solver(Foreign(ROWS))
    second = solver(Foreign(2 * ROWS[::-1]))
    with pytest.raises(fluvia.InputError, match="float64"):
        solver(Foreign(ROWS.astype(np.float32)))
    del solver  # The results own their memory.
    np.testing.assert_allclose(first.array, exact(ROWS), 1e-7)
    np.testing.assert_allclose(second.array, exact(2 * ROWS[::-1]), 1e-7)


def test_misuse_is_refused(solver, cpu):
    with pytest.raises(fluvia.InputError, match="each of k, x"):
        solver([1, 2, 3])
    with pytest.raises(fluvia.InputError, match="sensitivities=True"):
        make_solver(**cpu).with_sensitivities([1, 2])
    with pytest.raises(fluvia.InputError, match="takes no out"):
        make_solver(out="results")
    with pytest.raises(fluvia.InputError, match="takes no summaries"):
        make_solver(summaries={"x": ["mean"]})
    with pytest.raises(fluvia.InputError, match="kk"):
        ode.Solver("x' = -k * x", parameters=["k", "kk"], initial={"x": 1}, times=TIMES)
