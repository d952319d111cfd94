"""History matching without gradients, through the package pyesmda."""

from __future__ import annotations

import os
import warnings
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import TYPE_CHECKING

import numpy as np

from .._core import Error, InputError
from .._launch import Options
from .._result import Result
from .._types import Array, PathLike
from ._deck import Deck
from ._study import Study, ensemble

if TYPE_CHECKING:
    from typing_extensions import Unpack


def es_mda(
    deck: Deck | PathLike, study: PathLike, *, assimilations: int = 4, **options: Unpack[Options]
) -> Result:
    """Match a study's members with the smoother of Emerick and Reynolds (2013), and forecast them.

    It needs `pip install fluvia[ensemble]`. A member that fails is left out, with a warning.
    """
    from covmats import CovViaDiagonal
    from pyesmda import ESMDA

    def new_study() -> Study:
        return Study(
            deck,
            study,
            device=options.get("device", "auto"),
            threads=1,
            allow=options.get("allow", ()),
            settings=options.get("settings", {}),
            progress=False,
        )

    first = new_study()
    observed, errors = first.observations()
    if first.members < 2:
        raise InputError(f"{study}: the smoother needs an [ensemble] of several members")
    threads = min(options.get("threads") or len(os.sched_getaffinity(0)), first.members)
    idle: SimpleQueue[Study] = SimpleQueue()
    for each in (first, *(new_study() for _ in range(threads - 1))):
        idle.put(each)

    def values_at(point: Array) -> Array:
        values = point.copy()
        values[first.logarithmic] = np.exp(point[first.logarithmic])
        return np.clip(values, first.bounds[:, 0], first.bounds[:, 1])

    def predict(point: Array) -> Array:
        own = idle.get()
        try:
            return own.predict(values_at(point))
        except Error as failure:
            warnings.warn(f"a member has failed, and is left out: {failure}", stacklevel=1)
            return np.full(observed.size, np.nan)
        finally:
            idle.put(own)

    points = np.array([first.draw(member) for member in range(first.members)])
    points[:, first.logarithmic] = np.log(points[:, first.logarithmic])
    with ThreadPoolExecutor(threads) as pool:
        smoother = ESMDA(
            observed,
            points.T,
            CovViaDiagonal(errors**2),
            lambda columns: np.column_stack(list(pool.map(predict, columns.T))),
            n_assimilations=assimilations,
            is_forecast_for_last_assimilation=False,
            max_failure_fraction=0.5,
        )
        smoother.solve()
    return ensemble(deck, study, values=[values_at(point) for point in smoother.m_posterior.T], **options)
