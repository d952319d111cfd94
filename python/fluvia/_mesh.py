"""Meshes from arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import InputError
from ._types import Array, PathLike

Corners = NDArray[np.int32]

# Gmsh's numbers for the kinds of element, by dimension and corners.
KINDS = {(1, 2): 1, (2, 3): 2, (2, 4): 3, (3, 4): 4, (3, 8): 5, (3, 6): 6, (3, 5): 7}
# Corners of a box's cell in Gmsh's order; the first 2 or 4 serve fewer dimensions.
CORNERS = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]])


def cells_of(numbers: ArrayLike) -> ArrayLike:
    """The cells of a lattice of point numbers."""
    lattice = np.asarray(numbers)
    corners = CORNERS[: 2**lattice.ndim, : lattice.ndim]
    ends = np.array(lattice.shape) - 1
    return np.column_stack([lattice[tuple(map(slice, first, first + ends))].ravel() for first in corners])


@dataclass
class Mesh:
    """Straight-sided cells of one kind, for `flood.solve` and `cfd.solve`. Points count from 0."""

    points: ArrayLike
    """A row of x, y and perhaps z for each. For a flood, z is the bed."""
    cells: ArrayLike
    """A row of corners for each, in Gmsh's order."""
    boundaries: Mapping[str, ArrayLike] = field(default_factory=dict)
    """The corners of each named boundary's faces."""
    dimension: int = 2

    @classmethod
    def box(cls, *axes: ArrayLike, periodic: Sequence[str] = "", triangles: bool = False) -> Mesh:
        """Quadrilaterals or hexahedra between these coordinates along x, y and perhaps z.

        The sides are `x_min`, `x_max` and so on, but for the axes that `periodic` names, as in "xy".
        """
        grids = np.meshgrid(*(np.asarray(axis, float) for axis in axes), indexing="ij")
        numbers = np.arange(grids[0].size).reshape(grids[0].shape)
        boundaries = {}
        for axis, name in enumerate("xyz"[: len(axes)]):
            for end, side, mark in (0, "min", "l"), (-1, "max", "r"):
                label = f"periodic_{name}_{mark}" if name in periodic else f"{name}_{side}"
                boundaries[label] = cells_of(numbers.take(end, axis))
        cells = np.asarray(cells_of(numbers))
        if triangles and len(axes) != 2:
            raise InputError("triangles need two axes")
        if triangles:
            cells = cells[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        return cls(np.column_stack([grid.ravel() for grid in grids]), cells, boundaries, len(axes))

    def _arrays(self) -> tuple[Array, Corners, dict[str, Corners]]:
        """The points in space, the cells and the boundaries."""
        points = np.asarray(self.points, float)
        if points.ndim != 2 or points.shape[1] not in (2, 3):
            raise InputError(
                f"the points have the shape {points.shape}; give a row of 2 or 3 numbers for each"
            )

        def checked(name: str, dimension: int, given: ArrayLike) -> Corners:
            corners = np.asarray(given)
            if (
                corners.ndim != 2
                or (dimension, corners.shape[1]) not in KINDS
                or corners.dtype.kind not in "iu"
            ):
                raise InputError(f"{name}: give rows of whole numbers, the corners of cells in {dimension}D")
            if corners.size and not 0 <= corners.min() <= corners.max() < len(points):
                raise InputError(f"{name}: the points count from 0 to {len(points) - 1}")
            return np.ascontiguousarray(corners, np.int32)

        faces = {name: checked(name, self.dimension - 1, given) for name, given in self.boundaries.items()}
        in_space = np.ascontiguousarray(np.pad(points, [(0, 0), (0, 3 - points.shape[1])]))
        return in_space, checked("fluid", self.dimension, self.cells), faces

    def write(self, file: PathLike) -> Path:
        """Write the mesh in Gmsh's format 2.2."""
        points, cells, faces = self._arrays()
        groups = [("fluid", self.dimension, cells)]
        groups += [(name, self.dimension - 1, corners) for name, corners in faces.items()]
        names, elements = [], []
        for tag, (name, dimension, corners) in enumerate(groups, 1):
            names.append(f'{dimension} {tag} "{name}"')
            kind = f"{KINDS[dimension, corners.shape[1]]} 2 {tag} {tag} "
            elements += [kind + " ".join(map(str, row)) for row in (corners + 1).tolist()]
        nodes = [" ".join(map(repr, row)) for row in points.tolist()]
        text = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
        for title, rows in ("PhysicalNames", names), ("Nodes", nodes), ("Elements", elements):
            lines = rows if rows is names else [f"{number} {row}" for number, row in enumerate(rows, 1)]
            text += "\n".join([f"${title}", str(len(rows)), *lines, f"$End{title}\n"])
        Path(file).write_text(text, encoding="utf-8")
        return Path(file)
