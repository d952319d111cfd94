"""The fluids of a model, and their state at the start."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .._core import InputError
from .._types import Array
from ._deck import Corey
from ._text import record, records, table, tables

CURVE_INTERVALS = 50
Curves = tuple[Corey, Corey] | ArrayLike


@dataclass
class Liquid:
    """Water or dead oil. The density is that at the surface; the rest holds at the initial pressure."""

    density: float
    viscosity: float
    compressibility: float = 0
    volume_factor: float = 1

    def text(self, keyword: str, pressure: float) -> str:
        return record(keyword, pressure, self.volume_factor, self.compressibility, self.viscosity, 0)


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
    water_oil: Curves = (Corey(), Corey())
    """The relative permeabilities of water and oil, each by its own saturation; or the rows of SWOF."""
    gas_oil: Curves | None = None
    """Those of gas and oil, or the rows of SGOF. By default gas has a square, and oil the same curve."""

    def switches(self) -> str:
        return "OIL\nWATER\n" + "GAS\n" * bool(self.gas) + "DISGAS\n" * isinstance(self.oil, LiveOil)

    def text(self, pressure: float) -> str:
        text = record("DENSITY", self.oil.density, self.water.density, self.gas.density if self.gas else None)
        text += self.water.text("PVTW", pressure)
        text += self.oil.text("PVCDO", pressure) if isinstance(self.oil, Liquid) else live_oil(self.oil)
        water = saturation_rows(self.water_oil, None)
        text += table("SWOF", water, 4)
        if not self.gas:
            return text
        return text + table("PVDG", self.gas.table, 3) + table("SGOF", gas_rows(self.gas_oil, water), 4)


def gas_rows(given: Curves | None, water: Array) -> Array:
    """The rows of SGOF, beside these of SWOF."""
    if given is not None:
        return saturation_rows(given, water[0, 0])
    mobile = water[:, 0] - water[0, 0]
    return np.column_stack([mobile, (mobile / mobile[-1]) ** 2, water[:, 2], 0 * mobile])


def live_oil(oil: LiveOil) -> str:
    rows = np.asarray(oil.table, float)
    if rows.ndim != 2 or rows.shape[1] != 4:
        raise InputError(f"the table of a live oil needs rows of 4 numbers, but has the shape {rows.shape}")
    branches = np.split(rows, np.flatnonzero(np.diff(rows[:, 0])) + 1)
    return records("PVTO", ([branch[0, 0], *branch[:, 1:].ravel()] for branch in branches))


def saturation_rows(given: Curves, connate_water: float | None) -> Array:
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
class Water:
    """Water or brine alone, with the properties of IAPWS. The rock must conduct heat."""

    molality: float = 0
    """Of NaCl."""

    def switches(self) -> str:
        return "WATER\n"

    def text(self, pressure: float) -> str:
        return record("SALINITY", self.molality)


@dataclass
class StoredGas:
    """CO2 or hydrogen in brine, with built-in properties. Each dissolves in the other."""

    gas: Literal["co2", "hydrogen"] = "co2"
    curves: Sequence[Curves] = ((Corey(), Corey(0.2)),)
    """For each kind of rock: the relative permeabilities of gas and brine, or the rows of SGWFN."""
    _: KW_ONLY
    imbibition: Sequence[Curves] | None = None
    """The same as brine comes back. The gas is then trapped as in Killough's model."""
    molality: float = 0
    precipitates: bool = False
    """Whether the salt is followed, and so precipitates where the rock dries."""
    diffuses: bool = False

    def switches(self) -> str:
        if self.gas not in ("co2", "hydrogen"):
            raise InputError(f'the stored gas is "co2" or "hydrogen", not "{self.gas}"')
        if self.imbibition is not None and len(self.imbibition) != len(self.curves):
            raise InputError("give as many curves for imbibition as for drainage")
        text = "WATER\nGAS\nDISGASW\nVAPWAT\n" + ("CO2STORE\n" if self.gas == "co2" else "H2STORE\n")
        text += "BRINE\n" * self.precipitates + "DIFFUSE\n" * self.diffuses
        if self.imbibition is None:
            return text + record("TABDIMS", len(self.curves))
        return text + record("TABDIMS", 2 * len(self.curves)) + record("SATOPTS", "HYSTER")

    def text(self, pressure: float) -> str:
        text = tables(
            "SGWFN", (saturation_rows(given, 0) for given in (*self.curves, *(self.imbibition or ()))), 4
        )
        text += record("SALINITY", self.molality)
        return text if self.imbibition is None else text + record("EHYSTR", None, 2, None, None, "KR")


@dataclass
class Component:
    """The critical temperature is absolute, and the molar mass in g/mol."""

    name: str
    critical_temperature: float
    critical_pressure: float
    molar_mass: float
    acentric_factor: float
    critical_z: float = 0.28
    specific_heat: float | None = None
    """Of the ideal gas, in kJ/(kg K). A thermal model needs it."""
    diffusivity: tuple[float, float] = (0, 0)
    """In oil and in gas, in m²/day."""


@dataclass
class Mixture:
    """Components that follow the equation of Peng and Robinson, beside water."""

    components: Sequence[Component]
    composition: Mapping[str, float]
    """The mole fractions at the start, by name. With a gas contact they are those of the oil."""
    water: Liquid
    water_oil: Curves = (Corey(), Corey())
    gas_oil: Curves | None = None
    interaction: ArrayLike | None = None
    """A symmetric square of binary coefficients."""
    water_specific_heat: float = 4.18

    def fractions(self, by_name: Mapping[str, float]) -> list[float]:
        names = [component.name for component in self.components]
        for name in by_name.keys() - names:
            raise InputError(f'there is no component "{name}"; there are: {", ".join(names)}')
        return [by_name.get(name, 0) for name in names]

    def switches(self) -> str:
        return "WATER\n" + record("COMPS", len(self.components)) + "DIFFUSE\n" * self._diffuses()

    def text(self, pressure: float) -> str:
        members = {
            "CNAMES": "name",
            "TCRIT": "critical_temperature",
            "PCRIT": "critical_pressure",
            "MW": "molar_mass",
            "ACF": "acentric_factor",
            "ZCRIT": "critical_z",
        }
        text = "".join(
            record(name, *(getattr(c, member) for c in self.components)) for name, member in members.items()
        )
        for phase, name in enumerate(("DIFFCOIL", "DIFFCGAS") * self._diffuses()):
            text += record(name, *(c.diffusivity[phase] for c in self.components))
        if self.interaction is not None:
            square = np.asarray(self.interaction, float)
            if square.shape != (len(self.components),) * 2 or not np.array_equal(square, square.T):
                raise InputError("the interaction needs a symmetric square, with a row for each component")
            text += record("BIC", *square[np.tril_indices_from(square, -1)])
        water = saturation_rows(self.water_oil, None)
        text += record("ZI", *self.fractions(self.composition))
        text += record("DENSITY", None, self.water.density) + self.water.text("PVTW", pressure)
        return text + table("SWOF", water, 4) + table("SGOF", gas_rows(self.gas_oil, water), 4)

    def heat_text(self) -> str:
        heats = [[temperature, 1, self.water_specific_heat, 1] for temperature in (10, 300)]
        return record("SPECHG", *(c.specific_heat for c in self.components)) + table("SPECHEAT", heats, 4)

    def _diffuses(self) -> bool:
        return any(max(component.diffusivity) > 0 for component in self.components)


AnyFluid = Fluid | Water | StoredGas | Mixture


@dataclass
class Equilibrium:
    """Fluids at rest. Without contacts, all the rock holds oil or, where gas is stored, brine."""

    pressure: float
    depth: float | None = None
    """Where the pressure and the temperature hold; by default the top of the grid."""
    water_contact: float | None = None
    gas_contact: float | None = None
    """In a `Mixture` the oil is saturated there, which sets the pressure."""
    dissolved_gas: float | None = None
    """Rs of a live oil, which is by default saturated; or that of brine, which by default has none."""
    temperature: float | None = None
    """All but a `Fluid` need it."""
    gradient: float = 0
    """Its rise with each unit of depth."""

    def temperature_text(self, top: float) -> str:
        depth = top if self.depth is None else self.depth
        if self.temperature is None:
            return ""
        if self.gradient == 0:
            return record("RTEMP", self.temperature)
        return table(
            "RTEMPVD", [[depth + way, self.temperature + self.gradient * way] for way in (-1e4, 1e4)], 2
        )

    def text(self, top: float, fluid: AnyFluid) -> str:
        depth = top if self.depth is None else self.depth

        def constant(name: str, ratio: float) -> str:
            return table(name, [[top, ratio], [top + 1, ratio]], 2)

        if isinstance(fluid, StoredGas | Water):
            contacts = (self.water_contact, self.gas_contact, top - 1e4)
            text = record("EQUIL", depth, self.pressure, next(c for c in contacts if c is not None))
            return text if self.dissolved_gas is None else text + constant("RSWVD", self.dissolved_gas)
        water = top + 1e5 if self.water_contact is None else self.water_contact
        gas = top - 1 if self.gas_contact is None else self.gas_contact
        start = (depth, self.pressure, water, 0, gas, 0)
        if isinstance(fluid, Mixture):
            return record("EQUIL", *start, None, None, None, 1 if self.gas_contact is None else 3)
        if not isinstance(fluid.oil, LiveOil):
            return record("EQUIL", *start)
        saturated = np.asarray(fluid.oil.table, float)[:, 0].max()
        return record("EQUIL", *start, 1) + constant(
            "RSVD", saturated if self.dissolved_gas is None else self.dissolved_gas
        )
