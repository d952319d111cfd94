"""Many runs of one system of differential equations. docs/ode.md and docs/ode-python.md describe it."""

from __future__ import annotations

import math
import os
import pickle
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _core, _result, _simulation
from ._core import InputError
from ._keys import KeyedModel, Table, as_floats
from ._launch import Launch, Options, split_options
from ._ode_solver import CompiledModel
from ._ode_tracing import equations_of, name_of
from ._resident import borrowed
from ._types import Array, PathLike, Section

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Groups = dict[str, dict[str, NDArray[Any]]]
Equations = str | Path | Callable[..., Any] | Mapping[Any, Any]
_TIME_AXES = ("series/t", "summaries/edges")
# A larger batch takes long enough to want a progress bar, and chunks.
_MOST_RUNS_IN_MEMORY = 1024
_MOST_NUMBERS_IN_MEMORY = 1_000_000


class Result(_result.Result):
    """Each array has the shape of the batch, then an axis of times or windows. What a run lacks is NaN."""

    def __init__(
        self,
        source: PathLike | Launch,
        held: _core.Results | None = None,
        *,
        shape: tuple[int, ...] | None = None,
    ) -> None:
        super().__init__(source, held)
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
        """The last states or, after a fit or ABC, the columns of its table of estimates."""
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
        if not self._held and "results.h5" in self._names:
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
        tables = self._content.table_names()
        for inference in {"fit", "abc"}.intersection(tables):
            table = self.table(inference)
            groups[""]["status"] = table["status"].to_numpy(str)
            groups["sweep"] = {name: table[name].to_numpy() for name in table.columns[2 : 2 + swept]}
            groups["final"] = {name: table[name].to_numpy() for name in table.columns[2 + swept :]}
        if "final" in tables:
            table = self.table("final")
            groups[""]["status"] = table["status"].to_numpy(str)
            for k, name in enumerate(table.columns[2:]):
                state = name.removesuffix("_initial")
                key = state if k < swept and state in table else name
                groups["sweep" if k < swept else "final"][key] = table[name].to_numpy()
        for group, axis, skipped in ("series", "t", 1), ("summaries", "from", 1 + swept):
            if group not in tables:
                continue
            table = self.table(group)
            for name in table.columns[skipped:].drop([axis, "to"], errors="ignore"):
                if axis not in table:
                    groups[group][name] = table.set_index("run")[name].reindex(range(self._runs)).to_numpy()
                    continue
                wide = table.pivot(index="run", columns=axis, values=name).reindex(range(self._runs))
                groups[group][name], groups["times"][axis] = wide.to_numpy(), wide.columns.to_numpy(float)


class Model(KeyedModel):
    """Equations, with the values to integrate them for.

    They are a text, the Path of a text, CellML or SBML file, a function, or a mapping of SymPy expressions.
    The arrays of `parameters` and `initial` are broadcast together, and each element is a run. New values of
    them cost no compilation; `constants` are compiled in. `times` are those of the result's `series`.
    A driver over dates needs the model's unit of time, as in `time={"unit": "day"}`. The arguments from
    `doses` on are the case file's sections of those names, where a data frame may stand for a file.
    """

    _shape: tuple[int, ...] | None = None
    """That of the batch, unless a file gives its runs."""

    def __init__(
        self,
        equations: Equations,
        *,
        end: float | str | None = None,
        initial: Mapping[Any, ArrayLike | str] | None = None,
        parameters: Mapping[Any, ArrayLike] | None = None,
        constants: Mapping[Any, float | str] | None = None,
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
        step: float | None = None,
        sensitivities: Sequence[str] | None = None,
        ensemble: Sequence[str] | None = None,
        doses: Mapping[str, Section] | None = None,
        clamps: Section | None = None,
        pacing: Section | None = None,
        noise: Section | None = None,
        fit: Section | None = None,
        abc: Section | None = None,
        sobol: Section | None = None,
    ) -> None:
        initial, parameters, constants = _by_name(initial), _by_name(parameters), _by_name(constants)
        unknowns = list((fit or abc or sobol or {}).get("parameters", ()))
        if not isinstance(equations, str | Path):
            inputs = [*parameters, *constants, *unknowns, *(drivers or ()), *(noise or {}).get("names", ())]
            inputs = [name for name in dict.fromkeys(inputs) if name not in initial]
            equations = equations_of(equations, list(initial), inputs)
        if both := initial.keys() & parameters.keys():
            raise InputError(f'"{min(both)}" is both an initial value and a parameter')
        # An inference or a clamp gives these their values, in place of a single one.
        for name in [*unknowns, *(clamps or ())]:
            if name in initial and np.ndim(initial[name]) == 0:
                initial[name] = "0"
            if name in parameters and np.ndim(parameters[name]) == 0:
                del parameters[name]
        formulas = {name: value for name, value in initial.items() if isinstance(value, str)}
        values = {name: as_floats(x) for name, x in {**parameters, **initial}.items() if name not in formulas}
        arrays = {name: array for name, array in values.items() if array.ndim > 0}
        try:
            shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
        except ValueError:
            shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
            raise InputError(f"these shapes cannot be broadcast together: {shapes}") from None
        runs = {name: np.broadcast_to(array, shape).flatten() for name, array in arrays.items()}
        sweep = {"table": Table(dict(runs))} if runs else {}
        output = {
            "save": save,
            "times": None if times is None else np.asarray(times, float),
            "ensemble": ensemble,
        }
        needs_output = not (fit or abc) or any(value is not None for value in output.values())
        sections = {
            "model": _source_of(equations),
            # The sweep gives the values. These entries tell which names are parameters, and which are states.
            "parameters": dict.fromkeys(parameters, 0.0) | dict(constants),
            "initial": dict.fromkeys(initial, 0.0) | formulas,
            "sweep": sweep | {name: float(x) for name, x in values.items() if name not in arrays},
            "drivers": {n: d if isinstance(d, Mapping) else {"file": d} for n, d in (drivers or {}).items()},
            "events": list(events) or None,
            "time": {"start": start, **(time or {}), "end": end},
            "solver": {"method": method, "rtol": rtol, "atol": atol, "step": step},
            "output": {"format": "hdf5", **output} if needs_output else None,
            "summaries": summaries,
            "sensitivities": None if sensitivities is None else {"by": list(map(name_of, sensitivities))},
            "doses": doses,
            "clamps": clamps,
            "pacing": pacing,
            "noise": noise,
            "fit": _with_data_frame(fit),
            "abc": _with_data_frame(abc),
            "sobol": sobol,
        }
        super().__init__(sections)
        self._shape = (*shape, int(noise["paths"])) if noise and "paths" in noise and not abc else shape

    def _leaf(self, key: str, value: Any) -> Any:
        return _table_of(value) if isinstance(value, pd.DataFrame) else value


class Solver(CompiledModel):
    """A model that is compiled once, and then called on arrays of values of its `parameters`.

    A state's name among those means its initial value. The other arguments are those of `Model`, with the
    options `device`, `threads` and `precision`. The last of the `times` is the end, unless that is given.
    """

    def __init__(
        self,
        equations: Equations,
        *,
        parameters: Sequence[Any],
        times: ArrayLike,
        initial: Mapping[Any, float | str] | None = None,
        sensitivities: bool = False,
        **arguments: Any,
    ) -> None:
        options = split_options(arguments)
        names = list(map(name_of, parameters))
        if not names or len(set(names)) < len(names):
            raise InputError("parameters must list one name or more, and none twice")
        if refused := arguments.keys() & {"summaries", "ensemble", "noise", "fit", "abc", "sobol"}:
            raise InputError(f"a Solver gives series alone, and takes no {min(refused)}")
        starts = {name: x if isinstance(x, str) else repr(float(x)) for name, x in _by_name(initial).items()}
        model = Model(
            equations,
            parameters={name: 0.0 for name in names if name not in starts},
            initial=starts,
            times=times,
            sensitivities=names if sensitivities else None,
            **{"end": float(np.max(np.asarray(times, float))), **arguments},
        )
        if _has_keys_by_run(model._keys):
            raise InputError("the runs of a Solver share their end, their drivers and their doses")
        # The equations tell which of the names are states.
        model["parameters"] = _by_name(arguments.get("constants"))
        model["sweep"] = dict.fromkeys(names, 0.0)
        super().__init__(model, len(names) if sensitivities else 0, options)


def _by_name(values: Mapping[Any, Any] | None) -> dict[str, Any]:
    return {name_of(key): value for key, value in (values or {}).items()}


def _table_of(frame: pd.DataFrame) -> Table:
    """An index is a column too if it has a name, or holds times. Cells go as text, so they may be empty."""
    if frame.index.name is not None:
        frame = frame.reset_index()
    elif frame.index.dtype.kind in "fM" and not {"t", "time"}.intersection(frame.columns):
        frame = frame.rename_axis("t").reset_index()
    return Table({str(name): ["" if pd.isna(x) else str(x) for x in frame[name]] for name in frame.columns})


def _with_data_frame(inference: Section | None) -> Section | None:
    """A series of data keeps its name, which tells what is measured."""
    if inference is None or not isinstance(data := inference.get("data"), pd.Series):
        return inference
    return {**inference, "data": data.rename_axis(str(data.index.name or "t")).to_frame()}


def _has_keys_by_run(keys: Section) -> bool:
    """Whether the swept values pick the runs' ends, or their rows of a table."""
    tables = [*keys["drivers"].values(), *keys.get("doses", {}).values()]
    return isinstance(keys["time"]["end"], str) or any("by" in table for table in tables)


def _source_of(equations: str | Path) -> dict[str, str | Path]:
    if isinstance(equations, str):
        return {"text": equations}
    if equations.suffix not in (".cellml", ".sbml", ".xml"):
        return {"equations": equations}
    is_sbml = equations.suffix == ".sbml" or (equations.is_file() and b"<sbml" in equations.read_bytes())
    return {"sbml" if is_sbml else "cellml": equations}


def read(case: PathLike) -> Model:
    """The model of a case file."""
    return Model._from_file(case)


def run(case: Model | PathLike, **options: Unpack[Options]) -> Result:
    """Run a model or a case file."""
    model = case if isinstance(case, Model) else read(case)
    launch = Launch(options)
    with launch.running():
        _core.ode(model, launch)
    return Result(launch, shape=model._shape)


def solve(equations: Equations, **arguments: Any) -> Result:
    """Make a `Model` of the arguments that are no options, and run it. A small batch stays compiled."""
    options = split_options(arguments)
    model = Model(equations, **arguments)
    return _solve_in_memory(model, options) or run(model, **options)


class Simulation(_simulation.Simulation[Result]):
    """A step solves the next chunk, and takes no duration. Its values are "runs" and "failed_runs"."""

    def __init__(self, case: Model | PathLike, **options: Unpack[Options]) -> None:
        model = case if isinstance(case, Model) else read(case)
        super().__init__(_core.Stepper.ode, model, options, partial(Result, shape=model._shape))


def _solve_in_memory(model: Model, options: Options) -> Result | None:
    """Solve a small batch that reads and writes no file of the user's, and keep it compiled."""
    keys, shape = model._keys, model._shape or ()
    runs = math.prod(shape)
    progress = options.get("progress", True)
    tables = [*keys["drivers"].values(), *keys.get("doses", {}).values()]
    if (
        any(isinstance(table.get("file"), str | os.PathLike) for table in tables)
        or _has_keys_by_run(keys)
        or keys.keys() & {"noise", "fit", "abc", "sobol"}
        or "text" not in keys["model"]
        or not options.keys() <= {"device", "threads", "precision", "progress"}
        or callable(progress)
        or not 0 < runs <= _MOST_RUNS_IN_MEMORY
    ):
        return None
    columns: dict[str, Any] = {}
    for name, values in keys["sweep"].items():
        columns |= values.columns if isinstance(values, Table) else {name: values}
    swept = np.empty((runs, len(columns)))
    for k, values in enumerate(columns.values()):
        swept[:, k] = values
    if not np.isfinite(swept).all():
        return None
    try:
        compiled_in = pickle.dumps((keys | {"sweep": list(columns)}, shape, options))
    except (pickle.PicklingError, TypeError, AttributeError):
        return None

    def compile_batch() -> _core.ResidentBatch | None:
        resident = _core.ResidentBatch(model, Launch(options, needs_folder=False))
        is_small = runs * resident.numbers_of_a_run() <= _MOST_NUMBERS_IN_MEMORY
        return resident if is_small and resident.names() == list(columns) else None

    with borrowed(compiled_in, compile_batch) as resident:
        if resident is None:
            return None
        statuses, arrays, notes = resident.solve(swept.ravel())
    if progress is not False:
        for note in notes:
            print("note:", note, file=sys.stderr)
    return _ResidentResult(compiled_in, keys["sweep"], shape, {"status": np.array(statuses), **arrays})


class _ResidentResult(Result):
    """Arrays in memory. The batch is solved again, into files, when those or its record are asked for."""

    def __init__(
        self, compiled_in: bytes, sweep: Section, shape: tuple[int, ...], arrays: dict[str, NDArray[Any]]
    ) -> None:
        self._compiled_in, self._sweep = compiled_in, sweep
        self._shape, self._runs = shape, len(arrays["status"])
        self._groups = _grouped(arrays)

    def __repr__(self) -> str:
        return "<ode run, finished, in memory>"

    def __getattr__(self, name: str) -> Any:
        if name not in ("record", "units", "log", "_held", "_scratch", "_out"):
            raise AttributeError(f"'Result' object has no attribute {name!r}")
        keys, shape, options = pickle.loads(self._compiled_in)
        model = Model.__new__(Model)
        KeyedModel.__init__(model, keys | {"sweep": self._sweep})
        model._shape = shape
        vars(self).update(vars(run(model, **options | {"progress": False})))
        return vars(self)[name]


def _grouped(arrays: Mapping[str, NDArray[Any]]) -> _Groups:
    """From the names of results.h5."""
    groups: _Groups = {name: {} for name in ("", "times", "sweep", "final", "series", "summaries")}
    for path, values in sorted(arrays.items()):
        group, _, name = path.rpartition("/")
        groups["times" if path in _TIME_AXES else group][name.replace("|", "/")] = values
    return groups
