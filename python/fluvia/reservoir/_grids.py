"""Grids, their rock, and what lies around them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .._core import InputError
from .._types import Array, PathLike
from ._deck import Addition, Deck
from ._text import Item, grid_array, record, records

Shape = tuple[int, int, int]
Side = Literal["x-", "x+", "y-", "y+", "top", "bottom"]
SIDES = {"x-": "I-", "x+": "I+", "y-": "J-", "y+": "J+", "top": "K-", "bottom": "K+"}


@dataclass
class Grid:
    """Blocks."""

    shape: Shape
    size: tuple[ArrayLike, ArrayLike, ArrayLike]
    """Of a block along each axis: a number, or one for each column, row or layer."""
    top: ArrayLike = 0
    """The depth of the first layer's top: a number, or an array by i and j."""
    active: ArrayLike | None = None

    def least_depth(self) -> float:
        return float(np.min(np.asarray(self.top)))

    def additions(self) -> list[Addition]:
        axes = zip(("DXV", "DYV", "DZV"), self.size, self.shape, strict=True)
        arrays = [grid_array(name, "grid.size", size, (cells,)) for name, size, cells in axes]
        arrays.append(grid_array("TOPS", "grid.top", self.top, self.shape[:2]))
        if self.active is not None:
            arrays.append(grid_array("ACTNUM", "grid.active", self.active, self.shape))
        return arrays


@dataclass
class CornerPoints:
    """Cells between nodes that their neighbours share, on straight pillars."""

    nodes: ArrayLike
    """x, y and the depth of each, with the shape (nx + 1, ny + 1, nz + 1, 3)."""
    active: ArrayLike | None = None

    @property
    def shape(self) -> Shape:
        given = np.shape(self.nodes)
        if len(given) != 4 or given[3] != 3 or min(given) < 2:
            raise InputError(f"grid.nodes has the shape {given}, but needs (nx + 1, ny + 1, nz + 1, 3)")
        return given[0] - 1, given[1] - 1, given[2] - 1

    def least_depth(self) -> float:
        return float(np.asarray(self.nodes)[..., 2].min())

    def additions(self) -> list[Addition]:
        nodes = np.asarray(self.nodes, float)
        pillars = nodes[:, :, [0, -1]].transpose(1, 0, 2, 3).ravel()
        depths = nodes[..., 2].repeat(2, 0).repeat(2, 1).repeat(2, 2)[1:-1, 1:-1, 1:-1].flatten("F")
        arrays = [
            Addition("GRID", "grid.nodes", "COORD", pillars),
            Addition("GRID", "grid.nodes", "ZCORN", depths),
        ]
        if self.active is not None:
            arrays.append(grid_array("ACTNUM", "grid.active", self.active, self.shape))
        return arrays


@dataclass
class Polyhedra:
    """An unstructured grid. An array over it has a value for each cell and then for each fracture."""

    points: ArrayLike
    """Rows of x, y and the depth."""
    cells: Sequence[Sequence[int]]
    """The points of tetrahedra, pyramids, prisms and hexahedra, from 0 and in Gmsh's order."""
    fractures: Sequence[Sequence[int]] = ()
    """Those of triangles and quadrilaterals that are faces between two cells."""
    aperture: ArrayLike = np.nan
    """A number, or one for each fracture."""

    @property
    def shape(self) -> Shape:
        return len(self.cells) + len(self.fractures), 1, 1

    def least_depth(self) -> float:
        return float(np.asarray(self.points)[:, 2].min())

    def additions(self) -> list[Addition]:
        def counted(all_points: Iterable[Sequence[int]]) -> Array:
            return np.array([n for own in all_points for n in (len(own), *(k + 1 for k in own))], float)

        if np.ndim(self.points) != 2 or np.shape(self.points)[1] != 3:
            raise InputError(
                f"grid.points has the shape {np.shape(self.points)}, but needs rows of 3 numbers"
            )
        arrays = [
            Addition("GRID", "grid.points", "MESHPTS", np.asarray(self.points, float).ravel()),
            Addition("GRID", "grid.cells", "MESHCELL", counted(self.cells)),
        ]
        if len(self.fractures) == 0:
            return arrays
        apertures = grid_array("APERTURE", "grid.aperture", self.aperture, (len(self.fractures),))
        apertures.numbers = np.append(np.full(len(self.cells), np.nan), np.asarray(apertures.numbers))
        return [*arrays, Addition("GRID", "grid.fractures", "MESHFRAC", counted(self.fractures)), apertures]


@dataclass
class GmshGrid:
    """The mesh of a Gmsh file. Its inner surfaces that are in a physical group are fractures."""

    path: PathLike
    _: KW_ONLY
    aperture: ArrayLike = np.nan
    """A number, or one for each cell; those of fractures count."""
    thickness: float | None = None
    """Of a mesh in a plane; by default 1."""
    section: bool = False
    """Whether that plane stands upright, with y upwards."""
    depth: float = 0
    """That of the file's z = 0, or of a section's y = 0."""

    @cached_property
    def _bare(self) -> Deck:
        deck = Deck(None)
        deck._additions = [Addition("RUNSPEC", "grid", "WATER\n"), self._import()]
        return deck

    @property
    def shape(self) -> Shape:
        return self._bare.shape[0], 1, 1

    @property
    def groups(self) -> Array:
        """The physical group of each cell, with the fractures last."""
        return self._bare["FLUXNUM"].ravel()

    def least_depth(self) -> float:
        return self.depth

    def additions(self) -> list[Addition]:
        return [self._import(), grid_array("APERTURE", "grid.aperture", self.aperture, self.shape[:1])]

    def _import(self) -> Addition:
        items = (
            str(Path(self.path).absolute()),
            self.thickness,
            "SECTION" if self.section else None,
            self.depth,
        )
        return Addition("GRID", "grid.path", record("MESHFILE", *items))


AnyGrid = Grid | CornerPoints | Polyhedra | GmshGrid


def cell_array(name: str, origin: str, values: ArrayLike, shape: Shape, section: str = "GRID") -> Addition:
    """A grid with one axis takes a plain list too."""
    is_list = shape[1:] == (1, 1) and np.ndim(values) == 1
    addition = grid_array(name, origin, values, shape[:1] if is_list else shape)
    addition.section = section
    return addition


@dataclass
class Rock:
    porosity: ArrayLike
    permeability: ArrayLike
    """In mD, along x and y."""
    vertical_permeability: ArrayLike | None = None
    """By default the same."""
    compressibility: float = 0
    _: KW_ONLY
    conductivity: ArrayLike | None = None
    """Of heat, in kJ/(m day K). With it and the next, the model has an equation of energy."""
    heat_capacity: ArrayLike | None = None
    """By volume, in kJ/(m³ K)."""
    kind: ArrayLike | None = None
    """For each cell, which of a fluid's several `curves` it has, from 0."""

    @property
    def is_thermal(self) -> bool:
        if (self.conductivity is None) != (self.heat_capacity is None):
            raise InputError("give the rock both a conductivity and a heat capacity, or neither")
        return self.conductivity is not None

    def additions(self, shape: Shape, pressure: float) -> list[Addition]:
        vertical = "permeability" if self.vertical_permeability is None else "vertical_permeability"
        members = {"PORO": "porosity", "PERMX": "permeability", "PERMY": "permeability", "PERMZ": vertical}
        if self.is_thermal:
            members |= {"THCONR": "conductivity", "HEATCR": "heat_capacity"}
        return [
            *(
                cell_array(name, f"rock.{member}", getattr(self, member), shape)
                for name, member in members.items()
            ),
            Addition("PROPS", "rock.compressibility", record("ROCK", pressure, self.compressibility)),
        ]


def whole_side(side: Side, shape: Shape) -> tuple[Item, ...]:
    if side not in SIDES:
        raise InputError(f'there is no side "{side}"; there are: {", ".join(SIDES)}')
    return 1, shape[0], 1, shape[1], 1, shape[2], SIDES[side]


@dataclass
class Aquifer:
    """Fetkovich's aquifer, at rest with the reservoir, behind all outer faces that look one way."""

    side: Side
    volume: float
    productivity: float
    """The rate of water for each unit of pressure."""
    compressibility: float = 1e-4

    def additions(self, number: int, shape: Shape, depth: float) -> list[Addition]:
        text = records(
            "AQUFETP", [(number, depth, None, self.volume, self.compressibility, self.productivity)]
        )
        text += records("AQUANCON", [(number, *whole_side(self.side, shape))])
        return [Addition("SOLUTION", f"boundaries[{number - 1}]", text)]


@dataclass
class SurroundingRock:
    """Endless rock that conducts heat, in the units of `Rock`, behind all outer faces that look one way."""

    side: Side
    conductivity: float
    heat_capacity: float

    def additions(self, number: int, shape: Shape, depth: float) -> list[Addition]:
        text = records("ROCKPROP", [(number, None, self.conductivity, self.heat_capacity)])
        text += records("ROCKCON", [(number, *whole_side(self.side, shape))])
        return [Addition("GRID", f"boundaries[{number - 1}]", text)]
