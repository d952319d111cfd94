"""What the simulations of all solvers share."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from . import _core
from ._launch import Launch, Options
from ._result import Result
from ._types import Array, PathLike

if TYPE_CHECKING:
    from typing_extensions import Self

R = TypeVar("R", bound=Result)


class Simulation(Generic[R]):
    """A run that you step. Without `out` it writes no file. Ctrl-C leaves it ready to go on.

    As a context manager it is finished at the end of the block, and `finish()` then gives its results.
    """

    def __init__(
        self,
        start: Callable[[object, Launch], _core.Stepper],
        model: object,
        options: Options,
        result_of: Callable[[Launch, _core.Results | None], R],
    ) -> None:
        self._options, self._result_of = options, result_of
        self._result: R | None = None
        self._launch = Launch(options, needs_folder=False)
        with self._launch.running():
            self._stepper = start(model, self._launch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # A failure of the simulation itself has closed it already.
        if kind is None or not issubclass(kind, _core.Error | SystemExit) or kind is _core.InputError:
            self.finish()

    @property
    def time(self) -> float:
        return self._stepper.time()

    @property
    def finished(self) -> bool:
        return self._result is not None or self._stepper.finished()

    @property
    def values(self) -> dict[str, float]:
        """The present value of each number that the solver reports."""
        return self._stepper.values()

    def field(self, name: str) -> Array:
        """A field as it stands, in the shape that a result gives it."""
        return self._stepper.field(name)

    def step(self, duration: float | None = None, /) -> dict[str, float]:
        """Go on for so long, or else to the next time of output, and return the `values` there."""
        with self._launch.running():
            self._stepper.step(None if duration is None else float(duration))
        return self.values

    def fork(self, out: PathLike | None = None) -> Self:
        """A copy, with the state and the results so far. It needs an `out` if this one has one."""
        options: Options = {"progress": self._options.get("progress", True)}
        if out is not None:
            options |= {"out": out, "force": self._launch.force}
        branch = copy.copy(self)
        branch._launch = Launch(options, needs_folder=False)
        with branch._launch.running():
            branch._stepper = self._stepper.fork(branch._launch)
        return branch

    def finish(self) -> R:
        """End the run where it stands, and return its results."""
        if self._result is None:
            with self._launch.running():
                results = self._stepper.finish()
            self._result = self._result_of(self._launch, None if self._launch.out else results)
        return self._result
