"""Runs a deck, whole or step by step."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import _core
from .._core import InputError
from .._launch import Options
from .._result import FieldResult
from .._types import Array, PathLike, pick
from ._deck import Deck, launch_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


def on_grid(values: Array, cells: NDArray[Any], shape: Sequence[int]) -> Array:
    whole = np.full(math.prod(shape), np.nan)
    whole[cells] = values
    return whole.reshape(shape, order="F")


class Result(FieldResult):
    """A field is an array by i, j and k, with NaN in inactive cells. Times are in days."""

    @property
    def summary(self) -> pd.DataFrame:
        """The summary vectors by time."""
        return self.table("summary").set_index("TIME")

    def field(self, name: str, frame: int = -1) -> Array:
        return on_grid(super().field(name.upper(), frame), self._cells, self._shape())

    @cached_property
    def _cells(self) -> NDArray[Any]:
        indices = [_core.vtk_field(self.folder / "grid.vtu", axis)[0].astype(int) - 1 for axis in "IJK"]
        return np.asarray(np.ravel_multi_index(indices, self._shape(), order="F"))


def run(deck: Deck | PathLike, **options: Unpack[Options]) -> Result:
    """Run a deck or a `Model` to the end of its schedule."""
    path, launch = launch_of(deck, options)
    with launch.running():
        _core.reservoir(path, launch)
    return Result(launch)


class Simulation:
    """A run that you step, and whose wells you may change between steps. Ctrl-C leaves it ready to go on."""

    def __init__(self, deck: Deck | PathLike, **options: Unpack[Options]) -> None:
        path, self._launch = launch_of(deck, options)
        with self._launch.running():
            self._stepper = _core.Stepper(path, self._launch)

    @property
    def days(self) -> float:
        return self._stepper.days()

    @property
    def finished(self) -> bool:
        return self._stepper.over()

    @property
    def summary(self) -> dict[str, float]:
        """The present value of each summary vector, such as "WOPR:P1"."""
        return self._stepper.summary()

    def field(self, name: str) -> Array:
        shape, cells = self._stepper.grid()
        return on_grid(pick(self._stepper.fields(), name.upper(), "field"), cells, shape)

    def step(self, days: float | None = None) -> dict[str, float]:
        """Go on by so many days, or else to the next report time, and return the summary there."""
        if days is not None and not days > 0:
            raise InputError("days must be positive")
        target = math.inf if days is None else self.days + days
        with self._launch.running():
            self._stepper.step(target)
            while not self.finished and self.days < target * (1 - 1e-12):
                if days is None and self._stepper.at_report_time():
                    break
                self._stepper.step(target)
        return self.summary

    def control(
        self,
        well: str,
        *,
        status: Literal["open", "stopped", "shut"] | None = None,
        bhp: float | None = None,
        thp: float | None = None,
        oil_rate: float | None = None,
        water_rate: float | None = None,
        gas_rate: float | None = None,
        liquid_rate: float | None = None,
        reservoir_rate: float | None = None,
    ) -> None:
        """Change a well as WELTARG and WELOPEN would now. `math.inf` lifts a limit."""
        if self.finished:
            return
        limits = {
            "bhp": bhp,
            "thp": thp,
            "oil_rate": oil_rate,
            "water_rate": water_rate,
            "gas_rate": gas_rate,
            "liquid_rate": liquid_rate,
            "reservoir_rate": reservoir_rate,
        }
        self._stepper.change_well(
            well, {name: float(x) for name, x in limits.items() if x is not None}, status
        )

    def close(self) -> Result:
        """End the run where it stands, and return its results."""
        with self._launch.running():
            self._stepper.close()
        return Result(self._launch)
