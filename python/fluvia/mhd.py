"""Newtonian and relativistic magnetohydrodynamics. docs/mhd.md lists the keys."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from . import _core
from ._case_files import as_floats, write_case, write_table
from ._core import InputError
from ._launch import Launch, Options
from ._result import FieldResult
from ._types import Array, PathLike, Section

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Result(FieldResult):
    """A field is an array by x, y and z, without the last axes if they have one cell."""

    @property
    def history(self) -> pd.DataFrame:
        return self.table("history")

    def field(self, name: str, frame: int = -1) -> Array:
        shape = self._shape()
        while shape[-1] == 1:
            shape = shape[:-1]
        return super().field(name, frame).reshape(shape, order="F")


def run(case: PathLike, **options: Unpack[Options]) -> Result:
    """Run a case file, or a .par file of DPEcho."""
    return _run(Path(case), Launch(options))


def solve(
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
    **options: Unpack[Options],
) -> Result:
    """Run a case from its sections. An initial value may be an array over the centres of the cells."""
    launch = Launch(options)
    start = dict(initial or {})
    columns = {name: as_floats(start.pop(name)) for name in list(start) if np.ndim(start[name]) > 0}
    for name, values in columns.items():
        if values.shape != tuple(np.atleast_1d(grid.get("cells", ()))):
            raise InputError(
                f"initial.{name} has the shape {values.shape}, but grid.cells is {grid.get('cells')}"
            )
    if columns:
        flat = {name: values.ravel("F") for name, values in columns.items()}
        start["table"] = write_table(launch.scratch.path / "initial.csv", flat)
    sections = {
        "physics": physics,
        "grid": grid,
        "time": {"end": end},
        "initial": start,
        "problem": problem,
        "definitions": definitions,
        "metric": metric,
        "scheme": scheme,
        "limits": limits,
        "output": output,
    }
    return _run(write_case(launch.scratch.path, sections), launch)


def _run(case: Path, launch: Launch) -> Result:
    with launch.running():
        _core.mhd(case, launch)
    return Result(launch)
