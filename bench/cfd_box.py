"""Periodic boxes of each kind of element, in Gmsh's format, for the benchmark and the tests."""

from __future__ import annotations

import itertools
import math

# How a cell is cut. A corner's binary digits are its z, y and x; 8 is the cell's centre.
CUBE_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
CUTS: dict[str, list[tuple[int, ...]]] = {
    "tri": [(0, 1, 3), (0, 3, 2)],
    "quad": [(0, 1, 3, 2)],
    "hex": [(0, 1, 3, 2, 4, 5, 7, 6)],
    "pri": [(0, 1, 3, 4, 5, 7), (0, 3, 2, 4, 7, 6)],
    "pyr": [(*face, 8) for face in CUBE_FACES],
    "tet": [(0, 1, 3, 7), (0, 5, 1, 7), (0, 3, 2, 7), (0, 2, 6, 7), (0, 4, 5, 7), (0, 6, 4, 7)],
}
GMSH_TYPES = {"tri": 2, "quad": 3, "tet": 4, "hex": 5, "pri": 6, "pyr": 7}
POINT_SETS = """
[solver-interfaces-line]
flux-pts = gauss-legendre
[solver-interfaces-quad]
flux-pts = gauss-legendre
[solver-interfaces-tri]
flux-pts = williams-shunn
[solver-elements-tri]
soln-pts = williams-shunn
[solver-elements-quad]
soln-pts = gauss-legendre
[solver-elements-hex]
soln-pts = gauss-legendre
[solver-elements-pri]
soln-pts = williams-shunn~gauss-legendre
[solver-elements-pyr]
soln-pts = gauss-legendre
[solver-elements-tet]
soln-pts = shunn-ham
"""


def box(shape: str, cells: int, warp: float = 0, mirrored: bool = False) -> str:
    """A box of side 2 pi, with `cells` along each axis and its inner nodes moved by up to `warp`.

    With `mirrored`, half of its tetrahedra are inside out, which PyFR refuses.
    """
    axes = range(2 if shape in ("tri", "quad") else 3)
    numbers: dict[tuple[float, ...], int] = {}
    elements = []

    def add(kind: int, group: int, points: list[tuple[float, ...]]) -> None:
        nodes = " ".join(str(numbers.setdefault(point, len(numbers) + 1)) for point in points)
        elements.append(f"{kind} 2 {group} {group} {nodes}")

    for cell, cut in itertools.product(itertools.product(range(cells), repeat=len(axes)), CUTS[shape]):
        points = [tuple(cell[a] + (0.5 if corner == 8 else corner >> a & 1) for a in axes) for corner in cut]
        if mirrored and shape == "tet" and CUTS[shape].index(cut) % 2:
            points[1], points[2] = points[2], points[1]
        add(GMSH_TYPES[shape], 7, points)
        for axis, side in itertools.product(axes, (0, 1)):
            face = [point for point in points if point[axis] == side * cells]
            if len(face) >= len(axes):
                add(len(face) - 1, 2 * axis + side + 1, face)

    nodes = []
    for point, number in numbers.items():
        x = [2 * math.pi * k / cells for k in point]
        shift = warp * math.prod(map(math.sin, x))
        nodes.append(" ".join(map(str, [number, *(k + shift for k in x), 0][:4])))
    names = [f'{len(axes) - 1} {k + 1} "periodic_{k // 2}_{"lr"[k % 2]}"' for k in range(2 * len(axes))]
    sections = {
        "PhysicalNames": [*names, f'{len(axes)} 7 "fluid"'],
        "Nodes": nodes,
        "Elements": [f"{number} {line}" for number, line in enumerate(elements, 1)],
    }
    return "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n" + "".join(
        "\n".join([f"${name}", str(len(lines)), *lines, f"$End{name}\n"]) for name, lines in sections.items()
    )
