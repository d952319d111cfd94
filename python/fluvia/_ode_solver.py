"""An ODE model that stays compiled, for the inner loop of an optimiser or a sampler."""

from __future__ import annotations

import os
import sys
import threading
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import InputError, ResidentSolver
from ._keys import KeyedModel
from ._launch import Launch, Options
from ._types import Array

_solvers: weakref.WeakSet[CompiledModel] = weakref.WeakSet()


def _release_all() -> None:
    """A compiled solver has threads of its own, which a child process would lack."""
    for solver in list(_solvers):
        with solver._lock:
            solver._resident = None


os.register_at_fork(before=_release_all)


class _Exported:
    """A result on the device, as `from_dlpack` takes it."""

    def __init__(self, capsule: Any, device: tuple[int, int]) -> None:
        self._capsule, self._device = capsule, device

    def __dlpack__(self, **options: Any) -> Any:
        return self._capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device


class CompiledModel:
    names: tuple[str, ...]
    """The parameters, in the order of the values."""
    saved: tuple[str, ...]
    """The names along the last axis of a result."""
    t: Array
    """The times of a result."""

    def __init__(self, model: KeyedModel, sensitivities: int, options: Options) -> None:
        for name in options.keys() - {"device", "threads", "precision", "progress"}:
            raise InputError(f"a Solver writes no files, and so takes no {name}")
        self._arguments = model, sensitivities, options
        self._lock = threading.Lock()
        self._resident: ResidentSolver | None = None
        resident = self._compiled()
        self.names, self.t = tuple(resident.names()), resident.times()
        self._columns = len(resident.saved())
        self.saved = tuple(resident.saved()[: self._columns // (1 + sensitivities)])
        self._last_shape: tuple[int, ...] = (0,)
        _solvers.add(self)
        if options.get("progress", True) is not False:
            for note in resident.notes():
                print("note:", note, file=sys.stderr)

    def __getstate__(self) -> tuple[Any, ...]:
        model, sensitivities, options = self._arguments
        return model, sensitivities, options | {"progress": False}

    def __setstate__(self, arguments: tuple[Any, ...]) -> None:
        CompiledModel.__init__(self, *arguments)

    def __call__(self, values: Any) -> Any:
        """The series [..., time, saved name] for values [..., parameter]. What a run does not reach is NaN.

        Another library's array on the solver's device is read there, and the result stays there.
        """
        series = self._solve(values)
        return series if self._columns == len(self.saved) else series[..., : len(self.saved)]

    def with_sensitivities(self, values: Any) -> tuple[Any, Any]:
        """The series, and their derivatives [..., time, saved name, parameter]."""
        if self._columns == len(self.saved):
            raise InputError("make the Solver with sensitivities=True")
        series = self._solve(values)
        blocks = series.reshape((*series.shape[:-1], self._columns // len(self.saved), len(self.saved)))
        return blocks[..., 0, :], blocks[..., 1:, :].swapaxes(-1, -2)

    @property
    def status(self) -> NDArray[np.str_]:
        """Of each run of the last call: "ok", or how it failed."""
        with self._lock:
            statuses = np.array(self._compiled().statuses(), str)
        return statuses.reshape(self._last_shape) if statuses.size > 0 else statuses

    def _compiled(self) -> ResidentSolver:
        if self._resident is None:
            model, _, options = self._arguments
            self._resident = ResidentSolver(model, Launch(options, needs_folder=False))
        return self._resident

    def _solve(self, values: Any) -> Any:
        with self._lock:
            resident = self._compiled()
            is_foreign = hasattr(values, "__dlpack_device__") and not isinstance(values, np.ndarray)
            on_device = is_foreign and tuple(values.__dlpack_device__()) == resident.dlpack_device()
            if not on_device:
                values = np.ascontiguousarray(values, float)
            *shape, width = values.shape or (0,)
            if width != len(self.names):
                raise InputError(f"the last axis must have a value for each of {', '.join(self.names)}")
            self._last_shape = tuple(shape)
            runs = int(np.prod(shape))
            series = (
                self._solve_on_device(values, runs) if on_device else resident.solve(values.ravel(), runs)
            )
        return series.reshape((*shape, len(self.t), self._columns))

    def _solve_on_device(self, values: Any, runs: int) -> Any:
        resident = self._compiled()
        rows = values.reshape((-1,)).reshape((runs, len(self.names)))
        # Fetching a result makes the host wait for the library's queue, which is not the solver's.
        float(rows.sum())
        if hasattr(values, "__array_namespace__"):
            library = values.__array_namespace__()
        else:
            library = sys.modules[type(values).__module__.partition(".")[0]]
        return library.from_dlpack(_Exported(resident.solve_on_device(rows), resident.dlpack_device()))
