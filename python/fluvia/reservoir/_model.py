"""A reservoir from a few objects. They become keywords, which are checked and run like those of any deck."""

from __future__ import annotations

import datetime
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._core import InputError
from .._types import Array, PathLike
from ._deck import Addition, Corey, Deck, in_deck_order

Item = str | float | None
Phase = Literal["water", "oil", "gas"]
SECTIONS = ("RUNSPEC", "GRID", "EDIT", "PROPS", "REGIONS", "SOLUTION", "SUMMARY", "SCHEDULE")
MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
CURVE_INTERVALS = 50


def words(items: Iterable[Item]) -> str:
    return " ".join("1*" if x is None else f"'{x}'" if isinstance(x, str) else f"{x:.15g}" for x in items)


def record(name: str, *items: Item) -> str:
    return f"{name}\n{words(items)} /\n"


def records(name: str, rows: Iterable[Iterable[Item]]) -> str:
    return f"{name}\n" + "".join(f"{words(row)} /\n" for row in rows) + "/\n"


def table(name: str, rows: ArrayLike, columns: int) -> str:
    array = np.asarray(rows, float)
    if array.ndim != 2 or array.shape[1] != columns:
        raise InputError(
            f"a table for {name} needs rows of {columns} numbers, but has the shape {array.shape}"
        )
    return f"{name}\n" + "".join(f"{words(row)}\n" for row in array) + "/\n"


def grid_array(name: str, origin: str, values: ArrayLike, shape: tuple[int, ...]) -> Addition:
    return Addition("GRID", origin, name, in_deck_order(origin, values, shape))


def addition_text(addition: Addition) -> str:
    """As a deck has it. NaN leaves a value to its default."""
    if addition.numbers is None:
        return addition.text
    numbers = addition.numbers
    if (numbers == numbers[0]).all():
        return f"{addition.text}\n{len(numbers)}*{numbers[0]:.17g} /\n"
    lines = "\n".join(map(repr, numbers.tolist())) + "\n"
    return f"{addition.text}\n" + lines.replace("nan", "1*").replace(".0\n", "\n") + "/\n"


@dataclass
class Grid:
    """Blocks."""

    shape: tuple[int, int, int]
    size: tuple[ArrayLike, ArrayLike, ArrayLike]
    """Of a block along each axis: a number, or one for each column, row or layer."""
    top: ArrayLike = 0
    """The depth of the first layer's top: a number, or an array by i and j."""
    active: ArrayLike | None = None

    def additions(self) -> list[Addition]:
        axes = zip(("DXV", "DYV", "DZV"), self.size, self.shape, strict=True)
        arrays = [grid_array(name, "grid.size", size, (cells,)) for name, size, cells in axes]
        arrays.append(grid_array("TOPS", "grid.top", self.top, self.shape[:2]))
        if self.active is not None:
            arrays.append(grid_array("ACTNUM", "grid.active", self.active, self.shape))
        return arrays


@dataclass
class Rock:
    porosity: ArrayLike
    permeability: ArrayLike
    """In mD, along x and y."""
    vertical_permeability: ArrayLike | None = None
    """By default the same."""
    compressibility: float = 0

    def additions(self, shape: tuple[int, int, int], pressure: float) -> list[Addition]:
        vertical = "permeability" if self.vertical_permeability is None else "vertical_permeability"
        members = {"PORO": "porosity", "PERMX": "permeability", "PERMY": "permeability", "PERMZ": vertical}
        return [
            *(
                grid_array(name, f"rock.{member}", getattr(self, member), shape)
                for name, member in members.items()
            ),
            Addition("PROPS", "rock.compressibility", record("ROCK", pressure, self.compressibility)),
        ]


@dataclass
class Liquid:
    """Water or dead oil. The density is that at the surface; the rest holds at the initial pressure."""

    density: float
    viscosity: float
    compressibility: float = 0
    volume_factor: float = 1


@dataclass
class LiveOil:
    density: float
    table: ArrayLike
    """Rows of Rs, pressure, volume factor and viscosity. Further rows of one Rs are undersaturated."""


@dataclass
class Gas:
    density: float
    table: ArrayLike
    """Rows of pressure, volume factor and viscosity."""


@dataclass
class Fluid:
    """Oil with water, and perhaps gas."""

    water: Liquid
    oil: Liquid | LiveOil
    gas: Gas | None = None
    water_oil: tuple[Corey, Corey] | ArrayLike = (Corey(), Corey())
    """The relative permeabilities of water and oil, each by its own saturation; or the rows of SWOF."""
    gas_oil: tuple[Corey, Corey] | ArrayLike | None = None
    """Those of gas and oil, or the rows of SGOF. By default gas has a square, and oil the same curve."""

    def text(self, pressure: float) -> str:
        def liquid(name: str, of: Liquid) -> str:
            return record(name, pressure, of.volume_factor, of.compressibility, of.viscosity, 0)

        text = record("DENSITY", self.oil.density, self.water.density, self.gas.density if self.gas else None)
        text += liquid("PVTW", self.water)
        text += liquid("PVCDO", self.oil) if isinstance(self.oil, Liquid) else live_oil(self.oil)
        water = saturation_rows(self.water_oil, None)
        text += table("SWOF", water, 4)
        if not self.gas:
            return text
        if self.gas_oil is None:
            mobile = water[:, 0] - water[0, 0]
            gas = np.column_stack([mobile, (mobile / mobile[-1]) ** 2, water[:, 2], 0 * mobile])
        else:
            gas = saturation_rows(self.gas_oil, water[0, 0])
        return text + table("PVDG", self.gas.table, 3) + table("SGOF", gas, 4)


def live_oil(oil: LiveOil) -> str:
    rows = np.asarray(oil.table, float)
    if rows.ndim != 2 or rows.shape[1] != 4:
        raise InputError(f"the table of a live oil needs rows of 4 numbers, but has the shape {rows.shape}")
    branches = np.split(rows, np.flatnonzero(np.diff(rows[:, 0])) + 1)
    return records("PVTO", ([branch[0, 0], *branch[:, 1:].ravel()] for branch in branches))


def saturation_rows(given: tuple[Corey, Corey] | ArrayLike, connate_water: float | None) -> Array:
    """The rows of SWOF or, given the connate water, of SGOF."""
    if not (isinstance(given, tuple | list) and isinstance(given[0], Corey)):
        return np.asarray(given, float)
    own, oil = given[0], given[1]
    if not isinstance(oil, Corey):
        raise InputError("give two Corey curves, or the rows of a table")
    first, last = (own.residual, 1.0) if connate_water is None else (0.0, 1 - connate_water)
    own_full = last - oil.residual if own.full is None else own.full
    oil_full = last - own.residual if oil.full is None else oil.full
    if not (0 <= own.residual < own_full <= 1 and 0 <= oil.residual < oil_full <= 1):
        raise InputError("give two Corey curves, each with 0 <= residual < full <= 1")
    kinks = np.clip([own.residual, own_full, last - oil.residual, last - oil_full], first, last)
    saturations = np.unique(np.round(np.append(np.linspace(first, last, CURVE_INTERVALS + 1), kinks), 12))

    def values(curve: Corey, full: float, at: Array) -> Array:
        share = np.round((at - curve.residual) / (full - curve.residual), 10)
        return np.asarray(curve.end_point * np.clip(share, 0, 1) ** curve.exponent)

    return np.column_stack(
        [
            saturations,
            values(own, own_full, saturations),
            values(oil, oil_full, last - saturations),
            0 * saturations,
        ]
    )


@dataclass
class Equilibrium:
    """Fluids at rest. Without contacts, all the rock is in the oil zone."""

    pressure: float
    depth: float | None = None
    """Where the pressure holds; by default the top of the grid."""
    water_contact: float | None = None
    gas_contact: float | None = None
    dissolved_gas: float | None = None
    """Rs of a live oil; by default it is saturated."""

    def text(self, top: float, oil: Liquid | LiveOil) -> str:
        water = top + 1e5 if self.water_contact is None else self.water_contact
        gas = top - 1 if self.gas_contact is None else self.gas_contact
        depth = top if self.depth is None else self.depth
        text = record(
            "EQUIL", depth, self.pressure, water, 0, gas, 0, 1 if isinstance(oil, LiveOil) else None
        )
        if not isinstance(oil, LiveOil):
            return text
        ratio = np.asarray(oil.table, float)[:, 0].max() if self.dissolved_gas is None else self.dissolved_gas
        return text + table("RSVD", [[top, ratio], [top + 1, ratio]], 2)


@dataclass
class Well:
    name: str
    i: int
    j: int
    _: KW_ONLY
    bhp: float | None = None
    """The limit on its bottom-hole pressure."""
    layers: Sequence[int] | None = None
    """By default all."""
    diameter: float = 0.2
    skin: float = 0


@dataclass(kw_only=True)
class Producer(Well):
    """A vertical well. The tightest of its limits holds."""

    oil_rate: float | None = None
    water_rate: float | None = None
    gas_rate: float | None = None
    liquid_rate: float | None = None
    reservoir_rate: float | None = None

    def text(self) -> str:
        rates = {
            "ORAT": self.oil_rate,
            "WRAT": self.water_rate,
            "GRAT": self.gas_rate,
            "LRAT": self.liquid_rate,
            "RESV": self.reservoir_rate,
        }
        mode = next((mode for mode, rate in rates.items() if rate is not None), "BHP")
        return records("WCONPROD", [(self.name, "OPEN", mode, *rates.values(), self.bhp)])


@dataclass(kw_only=True)
class Injector(Well):
    """A vertical well. The tighter of its limits holds."""

    rate: float | None = None
    phase: Phase = "water"

    def text(self) -> str:
        mode = "BHP" if self.rate is None else "RATE"
        return records("WCONINJE", [(self.name, self.phase.upper(), "OPEN", mode, self.rate, None, self.bhp)])


class Model(Deck):
    """A black-oil reservoir, in metric units (m, bar, m³/day, cP, kg/m³) or in field units.

    `days` are the report times. `summary` names more vectors, such as "WWCT". `keywords` adds a deck's
    text to sections, as in `{"GRID": "MINPV\\n10 /"}`; that of SCHEDULE follows the wells.
    """

    def __init__(
        self,
        grid: Grid,
        rock: Rock,
        fluid: Fluid,
        initial: Equilibrium,
        wells: Sequence[Producer | Injector],
        *,
        days: ArrayLike,
        units: Literal["metric", "field"] = "metric",
        start: datetime.date = datetime.date(2000, 1, 1),
        summary: Sequence[str] = (),
        keywords: Mapping[str, str] | None = None,
    ) -> None:
        steps = np.diff(np.atleast_1d(np.asarray(days, float)), prepend=0)
        if steps.size == 0 or not all(0 < step < math.inf for step in steps):
            raise InputError("days are the report times: positive and rising")
        phases = "OIL\nWATER\n" + "GAS\n" * bool(fluid.gas) + "DISGAS\n" * isinstance(fluid.oil, LiveOil)
        top = float(np.min(np.asarray(grid.top)))
        super().__init__(None)
        self._additions = [
            Addition("RUNSPEC", "grid.shape", record("DIMENS", *grid.shape)),
            Addition("RUNSPEC", "fluid", phases),
            Addition("RUNSPEC", "units", f"{units.upper()}\n"),
            Addition("RUNSPEC", "start", record("START", start.day, MONTHS[start.month - 1], start.year)),
            *grid.additions(),
            Addition("PROPS", "fluid", fluid.text(initial.pressure)),
            *rock.additions(grid.shape, initial.pressure),
            Addition("SOLUTION", "initial", initial.text(top, fluid.oil)),
            Addition("SOLUTION", "days", "RPTRST\nBASIC=2 /\n"),
            Addition(
                "SUMMARY", "summary", "".join(f"{name}\n" + "/\n" * (name[0] in "WGR") for name in summary)
            ),
            *(Addition("SCHEDULE", f"wells[{k}]", well_text(well, grid)) for k, well in enumerate(wells)),
        ]
        for section, text in (keywords or {}).items():
            if section.upper() not in SECTIONS:
                raise InputError(f'there is no section "{section}"; there are: {", ".join(SECTIONS)}')
            self._additions.append(
                Addition(section.upper(), f'keywords["{section}"]', text + "\n", has_lines=True)
            )
        self._additions.append(Addition("SCHEDULE", "days", record("TSTEP", *steps)))

    def write(self, file: PathLike) -> Path:
        """Write the deck, with all changes to it, for the command or another simulator."""
        additions, changes = list(self._additions), self._changes()
        given = ["PRESSURE", "SWAT"] + [
            n for n, phase in (("SGAS", "GAS"), ("RS", "DISGAS")) if self._has(phase)
        ]
        if changes.keys() & set(given):  # The arrays take the place of the equilibrium.
            additions = [addition for addition in additions if addition.origin != "initial"]
            changes |= {name: _core.deck_array(self, name) for name in given}
        for name, values in changes.items():
            section = _core.home_of_array(name)
            additions += [Addition(section, name, "ENDBOX\n"), Addition(section, name, name, values)]
        texts = {name: "".join(addition_text(a) for a in additions if a.section == name) for name in SECTIONS}
        if self.schedule.entries:
            texts["SCHEDULE"] = _core.schedule_text(self)
        Path(file).write_text(
            "".join(f"{name}\n{text}\n" for name, text in texts.items() if text), encoding="utf-8"
        )
        return Path(file)

    def _has(self, switch: str) -> bool:
        return any(switch in a.text.split() for a in self._additions if a.section == "RUNSPEC")


def well_text(well: Producer | Injector, grid: Grid) -> str:
    layers = range(grid.shape[2]) if well.layers is None else well.layers
    places = zip((well.i, well.j, min(layers), max(layers)), (*grid.shape, grid.shape[2]), strict=True)
    if not all(0 <= index < cells for index, cells in places):
        raise InputError(f"well {well.name} lies outside the grid of {grid.shape} cells, which count from 0")
    phase = well.phase.upper() if isinstance(well, Injector) else "OIL"
    text = records("WELSPECS", [(well.name, "WELLS", well.i + 1, well.j + 1, None, phase)])
    rest = ("OPEN", None, None, well.diameter, None, well.skin)
    return (
        text
        + records("COMPDAT", ((well.name, None, None, k + 1, k + 1, *rest) for k in layers))
        + well.text()
    )
