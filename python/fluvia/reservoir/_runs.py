"""Runs a deck, whole or step by step."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import pandas as pd

from .. import _core, _simulation
from .._launch import Launch, Options
from .._result import FieldResult
from .._types import Array, PathLike
from ._deck import Deck, Instruction, SetStatus, SetTarget, deck_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Result(FieldResult):
    """A field is an array by i, j and k, with NaN in inactive cells. Times are in days."""

    @property
    def summary(self) -> pd.DataFrame:
        """The summary vectors by time."""
        return self.table("summary").set_index("TIME")

    def field(self, name: str, frame: int = -1) -> Array:
        return super().field(name.upper(), frame).T


def run(deck: Deck | PathLike, **options: Unpack[Options]) -> Result:
    """Run a deck or a `Model` to the end of its schedule."""
    launch = Launch(options)
    with launch.running():
        _core.reservoir(deck_of(deck), launch)
    return Result(launch)


class Simulation(_simulation.Simulation[Result]):
    """Its values are the summary vectors, such as "WOPR:P1", and its time is in days."""

    def __init__(self, deck: Deck | PathLike, **options: Unpack[Options]) -> None:
        super().__init__(_core.Stepper.reservoir, deck_of(deck), options, Result)

    @property
    def days(self) -> float:
        return self.time

    @property
    def summary(self) -> dict[str, float]:
        return self.values

    def field(self, name: str) -> Array:
        return super().field(name.upper()).T

    def step(self, days: float | None = None) -> dict[str, float]:
        """Go on by so many days, or else to the next report time, and return the summary there."""
        return super().step(days)

    def apply(self, *instructions: Instruction) -> None:
        """They act together, after the deck's keywords of the present time."""
        self._stepper.apply_to_reservoir(instructions)

    def control(
        self, well: str, *, status: Literal["open", "stopped", "shut"] | None = None, **limits: float | None
    ) -> None:
        """Apply the `limits` of a `SetTarget`, and a status, unless the run has ended."""
        if not self.finished:
            self.apply(SetTarget(well, **limits), *([SetStatus(well, status)] if status else []))

    def close(self) -> Result:
        return self.finish()
