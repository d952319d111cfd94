"""Wells, with the limits that hold them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .._core import InputError
from ._fluids import AnyFluid, Mixture
from ._grids import Shape
from ._text import records

Phase = Literal["water", "oil", "gas"]


@dataclass
class HeatLoss:
    """The rock around a well above the reservoir, in the units of `Rock`."""

    surface_temperature: float
    conductivity: float
    heat_capacity: float
    transfer_coefficient: float | None = None
    """From the fluid to the rock, in kJ/(m² day K); by default without resistance."""


@dataclass
class Well:
    """It stands in the column `i`, `j`, or follows a `path`. With neither, it changes an earlier well."""

    name: str
    i: int | None = None
    j: int | None = None
    _: KW_ONLY
    bhp: float | None = None
    """The limit on its bottom-hole pressure."""
    layers: Sequence[int] | None = None
    """By default all."""
    path: ArrayLike | None = None
    """Rows of x, y and the depth along its open part."""
    diameter: float = 0.2
    skin: float = 0
    heat_loss: HeatLoss | None = None

    def layout(self, shape: Shape, phase: str) -> str:
        if self.path is not None and (self.i, self.j, self.layers) != (None, None, None):
            raise InputError(f"well {self.name} has a path, so it takes no i, j or layers")
        text = ""
        if self.path is not None:
            text = self._along_path(phase)
        elif self.i is not None:
            text = self._in_column(self.i, self.j or 0, shape, phase)
        if loss := self.heat_loss:
            rock = (loss.surface_temperature, loss.conductivity, loss.heat_capacity)
            text += records("WHEATLOS", [(self.name, *rock, self.diameter, loss.transfer_coefficient)])
        return text

    def _in_column(self, i: int, j: int, shape: Shape, phase: str) -> str:
        layers = range(shape[2]) if self.layers is None else self.layers
        places = zip((i, j, min(layers), max(layers)), (*shape, shape[2]), strict=True)
        if not all(0 <= index < cells for index, cells in places):
            raise InputError(f"well {self.name} lies outside the grid of {shape} cells, which count from 0")
        rest = ("OPEN", None, None, self.diameter, None, self.skin)
        return records("WELSPECS", [(self.name, "WELLS", i + 1, j + 1, None, phase)]) + records(
            "COMPDAT", ((self.name, None, None, k + 1, k + 1, *rest) for k in layers)
        )

    def _along_path(self, phase: str) -> str:
        points = np.asarray(self.path, float)
        if points.ndim != 2 or points.shape[1] != 3 or len(points) < 2:
            raise InputError(f"the path of well {self.name} needs two or more rows of x, y and the depth")
        distances = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
        stations = (
            (self.name, 1, *point, distance) for point, distance in zip(points, distances, strict=True)
        )
        stretch = (self.name, 1, None, None, None, None, "OPEN", None, None, self.diameter, None, self.skin)
        return (
            records("WELSPECS", [(self.name, "WELLS", None, None, None, phase)])
            + records("WELTRAJ", stations)
            + records("COMPTRAJ", [stretch])
        )


@dataclass(kw_only=True)
class Producer(Well):
    """The tightest of its limits holds."""

    oil_rate: float | None = None
    water_rate: float | None = None
    gas_rate: float | None = None
    liquid_rate: float | None = None
    reservoir_rate: float | None = None

    def text(self, shape: Shape, fluid: AnyFluid) -> str:
        rates = {
            "ORAT": self.oil_rate,
            "WRAT": self.water_rate,
            "GRAT": self.gas_rate,
            "LRAT": self.liquid_rate,
            "RESV": self.reservoir_rate,
        }
        mode = next((mode for mode, rate in rates.items() if rate is not None), "BHP")
        return self.layout(shape, "OIL") + records(
            "WCONPROD", [(self.name, "OPEN", mode, *rates.values(), self.bhp)]
        )


@dataclass(kw_only=True)
class Injector(Well):
    """The tighter of its limits holds."""

    rate: float | None = None
    mass_rate: float | None = None
    """In place of `rate`, in kg/day."""
    phase: Phase = "water"
    temperature: float | None = None
    stream: Mapping[str, float] | None = None
    """The mole fractions of the gas that it injects into a `Mixture`, by name."""

    def text(self, shape: Shape, fluid: AnyFluid) -> str:
        if self.rate is not None and self.mass_rate is not None:
            raise InputError(f"give well {self.name} a rate or a mass rate, not both")
        text = self.layout(shape, self.phase.upper())
        if self.stream is not None:
            if not isinstance(fluid, Mixture):
                raise InputError(f"well {self.name} has a stream, which needs a Mixture")
            text += records("WELLSTRE", [(self.name, *fluid.fractions(self.stream))])
            text += records("WINJGAS", [(self.name, "STREAM", self.name)])
        if self.temperature is not None:
            text += records("WTEMP", [(self.name, self.temperature)])
        rates = {"RATE": self.rate, "MASS": self.mass_rate}
        mode = next((mode for mode, rate in rates.items() if rate is not None), "BHP")
        return text + records(
            "WCONINJE", [(self.name, self.phase.upper(), "OPEN", mode, rates.get(mode), None, self.bhp)]
        )
