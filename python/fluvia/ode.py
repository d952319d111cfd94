"""Many runs of one system of differential equations. docs/ode.md describes the equations and the keys."""

from __future__ import annotations

import math
import os
import pickle
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _core, _result
from ._case_files import as_floats, write_case, write_table
from ._core import InputError
from ._launch import Launch, Options
from ._resident import borrowed
from ._types import Array, PathLike, Section

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Groups = dict[str, dict[str, NDArray[Any]]]
_TIME_AXES = ("series/t", "summaries/edges")
# A larger batch takes long enough to want a progress bar, and chunks.
_MOST_RUNS_IN_MEMORY = 1024
_MOST_NUMBERS_IN_MEMORY = 1_000_000


class Result(_result.Result):
    """Each array has the shape of the batch, then an axis of times or windows. What a run lacks is NaN."""

    def __init__(self, source: PathLike | Launch, shape: tuple[int, ...] | None = None) -> None:
        super().__init__(source)
        self._runs: int = self.record["counts"]["runs"]
        self._shape = shape if shape is not None and np.prod(shape) == self._runs else (self._runs,)

    @property
    def status(self) -> NDArray[np.str_]:
        """ "ok", or how the run failed."""
        return self._shaped("")["status"]

    @property
    def t(self) -> Array:
        """The times of `series`."""
        return self._groups["times"].get("t", np.empty(0))

    @property
    def sweep(self) -> dict[str, Array]:
        return self._shaped("sweep")

    @property
    def final(self) -> dict[str, Array]:
        return self._shaped("final")

    @property
    def series(self) -> dict[str, Array]:
        return self._shaped("series")

    @property
    def summaries(self) -> dict[str, Array]:
        return self._shaped("summaries")

    def to_frame(self) -> pd.DataFrame:
        """A row for each run: its status, swept values and final state, and its summaries without windows."""
        groups = self._groups
        columns = groups[""] | {
            f"{name}_initial" if name in groups["final"] else name: values
            for name, values in groups["sweep"].items()
        }
        columns |= groups["final"] | {name: x for name, x in groups["summaries"].items() if x.ndim == 1}
        return pd.DataFrame(columns).rename_axis("run")

    def _shaped(self, group: str) -> dict[str, NDArray[Any]]:
        return {name: x.reshape(self._shape + x.shape[1:]) for name, x in self._groups[group].items()}

    @cached_property
    def _groups(self) -> _Groups:
        if "results.h5" in self._names:
            return _grouped(self._read_hdf5())
        groups = _grouped({})
        self._read_tables(groups)
        return groups

    def _read_hdf5(self) -> dict[str, NDArray[Any]]:
        import h5py

        with h5py.File(self.folder / "results.h5") as file:
            codes = h5py.check_enum_dtype(file["status"].dtype)
            arrays = {"status": np.array(sorted(codes, key=codes.get))[file["status"][: self._runs]]}
            for group in file.keys() - {"status"}:
                for name, dataset in file[group].items():
                    path = f"{group}/{name}"
                    arrays[path] = dataset[:] if path in _TIME_AXES else dataset[: self._runs]
        return arrays

    def _read_tables(self, groups: _Groups) -> None:
        swept = self.record["counts"]["swept_names"]
        if "final.csv" in self._names:
            table = self.table("final")
            groups[""]["status"] = table["status"].to_numpy(str)
            for k, name in enumerate(table.columns[2:]):
                state = name.removesuffix("_initial")
                key = state if k < swept and state in table else name
                groups["sweep" if k < swept else "final"][key] = table[name].to_numpy()
        for group, axis, skipped in ("series", "t", 1), ("summaries", "from", 1 + swept):
            if f"{group}.csv" not in self._names:
                continue
            table = self.table(group)
            for name in table.columns[skipped:].drop([axis, "to"], errors="ignore"):
                if axis not in table:
                    groups[group][name] = table.set_index("run")[name].reindex(range(self._runs)).to_numpy()
                    continue
                wide = table.pivot(index="run", columns=axis, values=name).reindex(range(self._runs))
                groups[group][name], groups["times"][axis] = wide.to_numpy(), wide.columns.to_numpy(float)


def run(case: PathLike, **options: Unpack[Options]) -> Result:
    """Run a case file."""
    return _run(Path(case), Launch(options))


def solve(
    equations: str | Path,
    *,
    end: float,
    initial: Mapping[str, ArrayLike | str] | None = None,
    parameters: Mapping[str, ArrayLike] | None = None,
    constants: Mapping[str, float | str] | None = None,
    times: ArrayLike | None = None,
    save: Sequence[str] | None = None,
    summaries: Section | None = None,
    events: Sequence[Section] = (),
    drivers: Mapping[str, pd.Series[float] | Section] | None = None,
    start: float | None = None,
    time: Section | None = None,
    method: str | None = None,
    rtol: float | None = None,
    atol: float | Mapping[str, float] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Integrate equations, given as text or as the Path of a text or CellML file.

    The arrays of `parameters` and `initial` are broadcast together, and each element is a run. New values of
    them cost no compilation; `constants` are compiled in. `times` are those of the result's `series`.
    A driver over dates needs the model's unit of time, as in `time={"unit": "day"}`.
    """
    initial, parameters = initial or {}, parameters or {}
    for name in initial.keys() & parameters.keys():
        raise InputError(f'"{name}" is both an initial value and a parameter')
    formulas = {name: value for name, value in initial.items() if isinstance(value, str)}
    values = {name: as_floats(x) for name, x in {**parameters, **initial}.items() if name not in formulas}
    arrays = {name: array for name, array in values.items() if array.ndim > 0}
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise InputError(f"these shapes cannot be broadcast together: {shapes}") from None
    names = [*arrays, *(name for name in values if name not in arrays)]
    swept = np.empty((*shape, len(names)))
    for k, name in enumerate(names):
        swept[..., k] = values[name]
    sections = {
        # The sweep gives the values. These entries tell which names are parameters, and which are states.
        "parameters": dict.fromkeys(parameters, 0.0) | dict(constants or {}),
        "initial": dict.fromkeys(initial, 0.0) | formulas,
        "sweep": dict.fromkeys(name for name in values if name not in arrays),
        "drivers": {n: d if isinstance(d, Mapping) else {"file": d} for n, d in (drivers or {}).items()},
        "events": list(events) or None,
        "time": {"start": start, **(time or {}), "end": end},
        "solver": {"method": method, "rtol": rtol, "atol": atol},
        "output": {
            "format": "hdf5",
            "save": save,
            "times": None if times is None else np.asarray(times, float),
        },
        "summaries": summaries,
    }
    batch = _Batch(equations, sections, names, swept, options)
    return batch.solve_in_memory() or batch.solve_in_files()


@dataclass
class _Batch:
    """The arguments of `solve`."""

    equations: str | Path
    sections: dict[str, Any]
    """Their "sweep" only names those of `names` that are the same in all runs."""
    names: list[str]
    swept: Array
    """It has the shape of the batch, and then an axis of `names`."""
    options: Options

    @property
    def shape(self) -> tuple[int, ...]:
        return self.swept.shape[:-1]

    def solve_in_files(self) -> Result:
        launch = Launch(self.options)
        return _run(self._write(launch.scratch.path), launch, self.shape)

    def solve_in_memory(self) -> Result | None:
        """Solve a small batch that reads and writes no file of the user's, and keep it compiled."""
        sources = [driver.get("file") for driver in self.sections["drivers"].values()]
        progress = self.options.get("progress", True)
        if (
            any(isinstance(source, str | os.PathLike) for source in sources)
            or not isinstance(self.equations, str)
            or not self.options.keys() <= {"device", "threads", "precision", "progress"}
            or callable(progress)
            or not 0 < math.prod(self.shape) <= _MOST_RUNS_IN_MEMORY
            or not np.isfinite(self.swept).all()
        ):
            return None
        try:
            arguments = pickle.dumps((self.equations, self.sections, self.names, self.shape, self.options))
        except (pickle.PicklingError, TypeError, AttributeError):
            return None
        with borrowed(arguments, self._resident) as resident:
            if resident is None:
                return None
            statuses, arrays, notes = resident.solve(self.swept.ravel())
        if progress is not False:
            for note in notes:
                print("note:", note, file=sys.stderr)
        return _HeldResult(arguments, self.swept, {"status": np.array(statuses), **arrays})

    def _resident(self) -> _core.ResidentBatch | None:
        launch = Launch(self.options)
        with launch.running():
            resident = _core.ResidentBatch(self._write(launch.scratch.path), launch)
        is_small = math.prod(self.shape) * resident.numbers_of_a_run() <= _MOST_NUMBERS_IN_MEMORY
        return resident if is_small and resident.names() == self.names else None

    def _write(self, folder: Path) -> Path:
        if isinstance(self.equations, Path):
            kind = "cellml" if self.equations.suffix in (".cellml", ".xml") else "equations"
            model = {kind: str(self.equations.absolute())}
        else:
            (folder / "equations.txt").write_text(self.equations, encoding="utf-8")
            model = {"equations": "equations.txt"}
        columns = {name: self.swept[..., k].ravel() for k, name in enumerate(self.names)}
        scalars = {name: list(columns.pop(name)[:1]) for name in self.sections["sweep"]}
        table = {"table": write_table(folder / "runs.csv", columns)} if columns else {}
        return write_case(folder, {"model": model, **self.sections, "sweep": table | scalars})


class _HeldResult(Result):
    """A result in memory. It is solved again, into files, when those or its record are first asked for."""

    def __init__(self, arguments: bytes, swept: Array, arrays: dict[str, NDArray[Any]]) -> None:
        self._arguments, self._swept = arguments, swept
        self._shape, self._runs = swept.shape[:-1], len(arrays["status"])
        self._groups = _grouped(arrays)

    def __repr__(self) -> str:
        return "<ode run, finished, in memory>"

    def __getattr__(self, name: str) -> Any:
        if name not in ("record", "units", "log", "_scratch", "_out"):
            raise AttributeError(f"'Result' object has no attribute {name!r}")
        equations, sections, names, _, options = pickle.loads(self._arguments)
        batch = _Batch(equations, sections, names, self._swept, options | {"progress": False})
        vars(self).update(vars(batch.solve_in_files()))
        return vars(self)[name]


def _grouped(arrays: Mapping[str, NDArray[Any]]) -> _Groups:
    """From the names of results.h5."""
    groups: _Groups = {name: {} for name in ("", "times", "sweep", "final", "series", "summaries")}
    for path, values in sorted(arrays.items()):
        group, _, name = path.rpartition("/")
        groups["times" if path in _TIME_AXES else group][name] = values
    return groups


def _run(case: Path, launch: Launch, shape: tuple[int, ...] | None = None) -> Result:
    with launch.running():
        _core.ode(case, launch)
    return Result(launch, shape)
