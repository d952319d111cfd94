"""Many runs of one system of differential equations. docs/ode.md describes the equations and the keys."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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
from ._types import Array, PathLike, Section

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
    def _groups(self) -> dict[str, dict[str, NDArray[Any]]]:
        groups: dict[str, dict[str, NDArray[Any]]] = {
            name: {} for name in ("", "times", "sweep", "final", "series", "summaries")
        }
        (self._read_hdf5 if "results.h5" in self._names else self._read_tables)(groups)
        return groups

    def _read_hdf5(self, groups: dict[str, dict[str, NDArray[Any]]]) -> None:
        import h5py

        with h5py.File(self.folder / "results.h5") as file:
            codes = h5py.check_enum_dtype(file["status"].dtype)
            groups[""]["status"] = np.array(sorted(codes, key=codes.get))[file["status"][: self._runs]]
            for group in groups.keys() & file.keys():
                for name, dataset in file[group].items():
                    if (group, name) in (("series", "t"), ("summaries", "edges")):
                        groups["times"][name] = dataset[:]
                    else:
                        groups[group][name] = dataset[: self._runs]

    def _read_tables(self, groups: dict[str, dict[str, NDArray[Any]]]) -> None:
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
    launch = Launch(options)
    folder = launch.scratch.path
    if isinstance(equations, Path):
        model = {
            "cellml" if equations.suffix in (".cellml", ".xml") else "equations": str(equations.absolute())
        }
    else:
        (folder / "equations.txt").write_text(equations, encoding="utf-8")
        model = {"equations": "equations.txt"}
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
    columns = {name: np.broadcast_to(array, shape).ravel() for name, array in arrays.items()}
    sweep: dict[str, Any] = {"table": write_table(folder / "runs.csv", columns)} if columns else {}
    sections = {
        "model": model,
        # The sweep gives the values. These entries tell which names are parameters, and which are states.
        "parameters": dict.fromkeys(parameters, 0.0) | dict(constants or {}),
        "initial": dict.fromkeys(initial, 0.0) | formulas,
        "sweep": sweep | {name: [value] for name, value in values.items() if value.ndim == 0},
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
    return _run(write_case(folder, sections), launch, shape)


def _run(case: Path, launch: Launch, shape: tuple[int, ...] | None = None) -> Result:
    with launch.running():
        _core.ode(case, launch)
    return Result(launch, shape)
