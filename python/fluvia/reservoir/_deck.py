"""A deck, with changes to its arrays, its schedule and its properties."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._core import InputError
from .._keys import as_floats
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


@dataclass(frozen=True)
class SetTarget:
    """Changes limits of wells, as WELTARG does. `math.inf` lifts a limit."""

    wells: str
    """A name, a pattern or a list."""
    _: KW_ONLY
    oil_rate: float | None = None
    water_rate: float | None = None
    gas_rate: float | None = None
    liquid_rate: float | None = None
    reservoir_rate: float | None = None
    bhp: float | None = None
    thp: float | None = None


@dataclass(frozen=True)
class SetStatus:
    """Acts as WELOPEN does."""

    wells: str
    status: Literal["open", "stopped", "shut"]


Instruction = SetTarget | SetStatus | str
"""A text holds keywords of the SCHEDULE section."""


@dataclass
class Schedule:
    """What a model adds to the schedule of its deck."""

    entries: list[tuple[float, Instruction]] = field(default_factory=list)

    def add(self, day: float, instruction: Instruction) -> None:
        """It acts after the deck's keywords of that day, which becomes a report time if it is none."""
        self.entries.append((float(day), instruction))


@dataclass
class Addition:
    """Keywords at the end of a section. With `numbers`, the text names the keyword that takes those."""

    section: str
    origin: str
    """The argument that an error names."""
    text: str
    numbers: Array | None = None
    has_lines: bool = False


def in_deck_order(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Array:
    """Take a number, or an array with every axis: NumPy would stretch a map along the wrong one."""
    own = np.shape(values)
    if own and (len(own) != len(shape) or any(n not in (1, m) for n, m in zip(own, shape, strict=True))):
        raise InputError(f"{name} has the shape {own}, but the grid has {shape}")
    return np.broadcast_to(as_floats(values), shape).flatten("F")


class Deck:
    """A deck in the ECLIPSE format. Its files are never changed.

    `deck["PERMX"]` is an array of any section, as the deck gives or computes it when it is first asked for.
    A change takes effect at the end of that section, so what the deck has copied from the array keeps the
    old values.
    """

    def __init__(self, path: PathLike | None) -> None:
        self.path = None if path is None else Path(path).absolute()
        self.properties: dict[str, str | Corey | Let] = {}
        """Replacements for the cells' properties, by the names of docs/reservoir.md."""
        self.schedule = Schedule()
        self._additions: list[Addition] = []
        self._arrays: dict[str, Array] = {}
        self._unchanged: dict[str, Array] = {}

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(_core.deck_dimensions(self))

    def __getitem__(self, name: str) -> Array:
        """The array itself: a change in place counts."""
        name = name.upper()
        if name not in self._arrays:
            self._arrays[name] = _core.deck_array(self, name).reshape(self.shape, order="F")
            self._unchanged[name] = self._arrays[name].copy()
        return self._arrays[name]

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        _core.home_of_array(name.upper())  # It refuses a name that is no array's.
        self._arrays[name.upper()] = in_deck_order(name, values, self.shape).reshape(self.shape, order="F")

    def _changes(self) -> dict[str, Array]:
        """The arrays in the deck's order, with NaN where they are as they were."""
        changes = {
            name: np.where(values == self._unchanged.get(name, np.nan), np.nan, values).flatten("F")
            for name, values in self._arrays.items()
        }
        return {name: values for name, values in changes.items() if not np.isnan(values).all()}


def deck_of(given: Deck | PathLike) -> Deck:
    return given if isinstance(given, Deck) else Deck(given)
