"""A deck, with changes to its grid's arrays and to its properties."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._case_files import as_floats
from .._core import InputError
from .._launch import Launch, Options
from .._types import Array, PathLike


@dataclass(frozen=True)
class Corey:
    """A relative permeability that rises as a power, from 0 at `residual` to `end_point` at `full`.

    In a `Fluid`, `full` is by default where the other phase has its residual. As a property it is 1.
    """

    residual: float = 0
    full: float | None = None
    end_point: float = 1
    exponent: float = 2


@dataclass(frozen=True)
class Let:
    """The curve of Lomeland, Ebeltoft and Thomas over the same range."""

    residual: float = 0
    full: float = 1
    end_point: float = 1
    L: float = 2
    E: float = 1
    T: float = 2


def check_shape(name: str, values: ArrayLike, shape: tuple[int, ...]) -> None:
    """Allow a number, or an array with every axis: NumPy would stretch a map along the wrong one."""
    own = np.shape(values)
    if own and (len(own) != len(shape) or any(n not in (1, m) for n, m in zip(own, shape, strict=True))):
        raise InputError(f"{name} has the shape {own}, but the grid has {shape}")


def array_keyword(name: str, values: ArrayLike, shape: tuple[int, ...]) -> str:
    """An array as a deck has it. NaN leaves a value to its default."""
    array = as_floats(values)
    if array.ndim == 0:
        return f"{name}\n{np.prod(shape)}*{array.item():.17g} /\n"
    check_shape(name, array, shape)
    words = "\n".join(map(repr, np.broadcast_to(array, shape).ravel("F").tolist())) + "\n"
    return f"{name}\n" + words.replace("nan", "1*").replace(".0\n", "\n") + "/\n"


class Deck:
    """A deck in the ECLIPSE format. Its files are never changed.

    `deck["PERMX"]` is an array of the GRID section. An array that is assigned takes effect at the end of that
    section, so what the deck has copied from it keeps the old values.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).absolute()
        self.properties: dict[str, str | Corey | Let] = {}
        """Replacements for the cells' properties, by the names of docs/reservoir.md."""
        self._arrays: dict[str, Array] = {}
        self._unchanged: dict[str, Array] = {}

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(_core.grid_arrays(self.path, [])[0])

    def __getitem__(self, name: str) -> Array:
        """The array itself: a change in place counts."""
        name = name.upper()
        if name not in self._arrays:
            shape, found = _core.grid_arrays(self.path, [name])
            if name not in found or found[name].size != np.prod(shape):
                raise InputError(f"{self.path}: the GRID section gives no {name} for each cell")
            self._arrays[name] = found[name].reshape(shape, order="F")
            self._unchanged[name] = self._arrays[name].copy()
        return self._arrays[name]

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        if not name.replace("-", "").isalnum():
            raise InputError(f'"{name}" is not the name of an array')
        check_shape(name, values, self.shape)
        self._arrays[name.upper()] = np.array(np.broadcast_to(values, self.shape), float)

    def _changes(self) -> str:
        return "".join(
            array_keyword(name, values, values.shape)
            for name, values in self._arrays.items()
            if not np.array_equal(values, self._unchanged.get(name, ()), equal_nan=True)
        )


def launch_of(given: Deck | PathLike, options: Options) -> tuple[Path, Launch]:
    """The main file, and a launch that carries the deck's changes."""
    deck = given if isinstance(given, Deck) else Deck(given)
    launch = Launch(options, deck.properties)
    launch.source = deck
    if changes := deck._changes():
        file = launch.scratch.path / "changes.inc"
        file.write_text("GRID\nENDBOX\n" + changes)
        launch.settings["grid.changes"] = str(file)
    return deck.path, launch
