"""Adjoint gradients. docs/adjoint.md describes the parameters."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._core import InputError
from .._launch import Launch, Options
from .._result import Result
from .._types import Array, PathLike, pick
from ._deck import Deck, deck_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(kw_only=True)
class Prior:
    """A Gaussian around the deck's values. `ranges` are distances along I, J and K."""

    deviation: float
    ranges: tuple[float, float, float] | None = None
    variogram: str = "spherical"
    azimuth: float = 0


@dataclass(kw_only=True)
class Parameter:
    """One `[[parameter]]` of a study. Give one of the first seven."""

    arrays: str | Sequence[str] = ()
    faults: str | Sequence[str] = ()
    well_indices: str | Sequence[str] = ()
    controls: str | Sequence[str] = ()
    aquifers: str | Sequence[str] = ()
    contacts: str | Sequence[str] = ()
    coefficient: str = ""
    by: str = ""
    limit: str = ""
    steps: int = 1
    value: float = 0
    bounds: tuple[float, float] | None = None
    factors: tuple[float, float] | None = None
    item: str = ""
    prior: Prior | None = None

    def _subject(self) -> tuple[str, list[str]]:
        kinds = ("arrays", "faults", "well_indices", "controls", "aquifers", "contacts", "coefficient")
        given = [(kind, getattr(self, kind)) for kind in kinds if getattr(self, kind)]
        if len(given) != 1:
            raise InputError(f"a parameter needs exactly one of {', '.join(kinds)}")
        kind, names = given[0]
        return kind, [names] if isinstance(names, str) else list(names)


class Curves(dict[str, Array]):
    """Summary vectors by label, with a value for each time step, and maps such as "SWAT@365"."""

    def __init__(self, days: Array, reports: NDArray[np.int32], curves: Mapping[str, Array]) -> None:
        super().__init__(curves)
        self.days = days
        """At the end of each time step."""
        self.reports = reports
        """The time steps that end the report steps."""


Objective = Callable[[Curves], float | tuple[float, Mapping[str, ArrayLike]]]


class Study:
    """An objective as a function of a deck's parameters, for `scipy.optimize.minimize(..., jac=True)`.

    Give the name of a study file; or parameters, an objective and the `vectors` that it needs. An objective
    returns its value, or that and its derivatives by the curves. Without them, it alone is differenced.
    """

    def __init__(
        self,
        deck: Deck | PathLike,
        parameters: Sequence[Parameter] | PathLike,
        objective: Objective | None = None,
        *,
        vectors: Sequence[str] = (),
        **options: Unpack[Options],
    ) -> None:
        for name in options.keys() - {"device", "threads", "allow", "settings", "progress"}:
            raise TypeError(f"a study has no option {name!r}")
        model, self._launch = deck_of(deck), Launch(options, needs_folder=False)
        self._objective = objective
        with self._launch.running():
            if not isinstance(parameters, str | os.PathLike):
                if objective is None or not vectors:
                    raise InputError("these parameters need an objective, and the vectors that it uses")
                names = [vectors] if isinstance(vectors, str) else list(vectors)
                self._evaluator = _core.Evaluator(model, self._launch, list(parameters), names)
            elif objective or vectors or model.properties:
                raise InputError("a study file has its own objective and properties")
            else:
                self._evaluator = _core.Evaluator(model, self._launch, Path(parameters))
        self.labels, self.start, lower, upper = self._evaluator.parameters()
        self.bounds = np.column_stack([lower, upper])
        self.logarithmic = np.array(self._evaluator.logarithmic(), bool)
        """For each value, whether its prior is that of its logarithm."""
        self.members = self._evaluator.members()
        """The size of the study file's ensemble, or 0."""
        self.curves: Curves | None = None
        """Those of the last run."""

    def __call__(self, values: ArrayLike) -> tuple[float, Array]:
        """The objective and its gradient, from one forward and one backward run."""
        return self._evaluate(values, True)

    def value(self, values: ArrayLike) -> float:
        return self._evaluate(values, False)[0]

    def draw(self, member: int) -> Array:
        """The values that an ensemble draws from the priors for a member, which counts from 0."""
        return self._evaluator.draw(member)

    def observations(self) -> tuple[Array, Array]:
        """The measurements of a study file's mismatch, and their errors."""
        return self._evaluator.observations()

    def predict(self, values: ArrayLike) -> Array:
        """What the deck gives for each of those."""
        with self._launch.running():
            return self._evaluator.predict(self._checked(values))

    def write_includes(self, values: ArrayLike, folder: PathLike) -> None:
        """Write the include files that give the deck these values."""
        self._evaluator.write_includes(self._checked(values), Path(folder))

    def _checked(self, values: ArrayLike) -> Array:
        array = np.ascontiguousarray(values, float)
        if array.shape != self.start.shape or not np.isfinite(array).all():
            raise InputError(f"give {self.start.size} finite values, one for each label")
        return array

    def _evaluate(self, values: ArrayLike, with_gradient: bool) -> tuple[float, Array]:
        def answer(*response: Any) -> tuple[float, list[list[float]]]:
            assert self._objective
            return _linearise(self._objective, Curves(*response), with_gradient)

        with self._launch.running():
            value, gradient, response = self._evaluator.evaluate(self._checked(values), with_gradient, answer)
        self.curves = Curves(*response)
        return value, gradient


def _linearise(objective: Objective, curves: Curves, with_slopes: bool) -> tuple[float, list[list[float]]]:
    def call(label: str = "", step: int = 0, change: float = 0) -> Any:
        copies = Curves(curves.days.copy(), curves.reports, {name: x.copy() for name, x in curves.items()})
        if label:
            copies[label][step] += change
        return objective(copies)

    answer = call()
    slopes = {label: np.zeros_like(curve) for label, curve in curves.items()}
    if isinstance(answer, tuple):
        answer, given = answer
        for label, slope in given.items():
            pick(slopes, label, "curve")[:] = slope
    elif with_slopes:
        for label, curve in curves.items():
            h = 1e-6 * (np.abs(curve).max() or 1)
            slopes[label][:] = [(call(label, n, h) - call(label, n, -h)) / (2 * h) for n in range(len(curve))]
    return float(answer), [slope.tolist() for slope in slopes.values()]


def gradient(deck: Deck | PathLike, study: PathLike, **options: Unpack[Options]) -> Result:
    """Run as `fluvia gradient` does."""
    return _run(_core.gradient, deck, study, options)


def optimize(deck: Deck | PathLike, study: PathLike, **options: Unpack[Options]) -> Result:
    """Run as `fluvia optimize` does."""
    return _run(_core.optimize, deck, study, options)


def ensemble(
    deck: Deck | PathLike, study: PathLike, *, values: ArrayLike | None = None, **options: Unpack[Options]
) -> Result:
    """Run as `fluvia ensemble` does. With `values`, a row for each member, nothing is drawn or matched."""
    rows = [] if values is None else list(np.atleast_2d(np.ascontiguousarray(values, float)))
    return _run(lambda *inputs: _core.ensemble(inputs[0], inputs[1], inputs[2], rows), deck, study, options)


def _run(command: Callable[..., None], deck: Deck | PathLike, study: PathLike, options: Options) -> Result:
    model, launch = deck_of(deck), Launch(options)
    if model.properties:
        raise InputError("a study file has its own properties")
    with launch.running():
        command(model, Path(study), launch)
    return Result(launch)
