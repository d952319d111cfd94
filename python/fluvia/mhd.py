"""Newtonian and relativistic magnetohydrodynamics. docs/mhd.md lists the keys."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from . import _core, _simulation
from ._keys import KeyedModel, as_floats
from ._launch import Launch, Options, split_options
from ._result import FieldResult
from ._types import Array, PathLike, Section

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _by_axes(values: Array) -> Array:
    """From z, y and x to x, y and z, without the last axes if they have one cell."""
    while values.shape[0] == 1 and values.ndim > 1:
        values = values[0]
    return values.T


class Result(FieldResult):
    """A field is an array by x, y and z, without the last axes if they have one cell."""

    @property
    def history(self) -> pd.DataFrame:
        return self.table("history")

    def field(self, name: str, frame: int = -1) -> Array:
        return _by_axes(super().field(name, frame))


class Model(KeyedModel):
    """A case from its sections. An initial value may be an array over the centres of the cells."""

    def __init__(
        self,
        *,
        physics: Section,
        grid: Section,
        end: float | str | None = None,
        initial: Section | None = None,
        problem: Section | None = None,
        definitions: Section | None = None,
        metric: Section | None = None,
        scheme: Section | None = None,
        limits: Section | None = None,
        output: Section | None = None,
        sources: Section | None = None,
        boundaries: Section | None = None,
        spheres: Section | None = None,
    ) -> None:
        sections = {
            "physics": physics,
            "grid": grid,
            "time": {"end": end},
            "initial": initial,
            "problem": problem,
            "definitions": definitions,
            "metric": metric,
            "scheme": scheme,
            "limits": limits,
            "output": output,
            "sources": sources,
            "boundaries": boundaries,
            "spheres": spheres,
        }
        super().__init__(sections)

    def _leaf(self, key: str, value: Any) -> Any:
        return as_floats(value).T if key.startswith("initial.") and np.ndim(value) > 0 else value


def read(case: PathLike) -> Model:
    """The model of a case file, or of a .par file of DPEcho."""
    return Model._from_file(case)


def run(case: Model | PathLike, **options: Unpack[Options]) -> Result:
    """Run a model or a file to its end."""
    launch = Launch(options)
    with launch.running():
        _core.mhd(case if isinstance(case, Model) else read(case), launch)
    return Result(launch)


def solve(**arguments: Any) -> Result:
    """Make a `Model` of the arguments that are no options, and run it."""
    options = split_options(arguments)
    return run(Model(**arguments), **options)


class Simulation(_simulation.Simulation[Result]):
    """Its values are the columns of the history."""

    def __init__(self, case: Model | PathLike, **options: Unpack[Options]) -> None:
        super().__init__(_core.Stepper.mhd, case if isinstance(case, Model) else read(case), options, Result)

    def field(self, name: str) -> Array:
        return _by_axes(super().field(name))
