"""Compressible flow, by flux reconstruction. docs/cfd.md lists the sections and their keys."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from . import _core
from ._launch import Launch, Options
from ._mesh import Mesh
from ._result import FieldResult
from ._types import Array, PathLike, Section

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Result(FieldResult):
    """A field has its values at `points`. `table` gives what the plugins have written."""

    @property
    def points(self) -> Array:
        return _core.vtk_points(self._frames()[-1][1]).reshape(-1, 3)


def run(mesh: PathLike, case: PathLike, **options: Unpack[Options]) -> Result:
    """Run a Gmsh mesh with a configuration in PyFR's format."""
    return _run(Path(mesh), Path(case), Launch(options))


def solve(mesh: Mesh | PathLike, sections: Mapping[str, Section], **options: Unpack[Options]) -> Result:
    """Run a mesh with a configuration that is given as its sections.

    Point sets that are not named are Gauss's, and without a writer the first and the last state are written.
    """
    launch = Launch(options)
    given = {name: dict(keys) for name, keys in sections.items()}
    if isinstance(mesh, Mesh):
        corners = np.shape(mesh.cells)[-1]
        for shape in _SHAPES.get((mesh.dimension, corners), "").split()[:1]:
            given.setdefault(f"solver-elements-{shape}", {}).setdefault("soln-pts", _POINTS[shape])
        for shape in _SHAPES.get((mesh.dimension, corners), "").split()[1:]:
            given.setdefault(f"solver-interfaces-{shape}", {}).setdefault("flux-pts", _POINTS[shape])
        mesh = mesh.write(launch.scratch.path / "mesh.msh")
    if not any(name.startswith("soln-plugin-writer") for name in given):
        time = given.get("solver-time-integrator", {})
        span = float(time.get("tend", 1)) - float(time.get("tstart", 0))
        given["soln-plugin-writer"] = {"dt-out": span, "basename": "state-{n}"}
    lines = []
    for name, keys in given.items():
        lines += [f"[{name}]", *(f"{key} = {_text(value)}" for key, value in keys.items())]
    case = launch.scratch.path / "case.ini"
    case.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return _run(Path(mesh), case, launch)


# By dimension and corners: the element, then its faces.
_SHAPES = {
    (2, 3): "tri line",
    (2, 4): "quad line",
    (3, 4): "tet tri",
    (3, 5): "pyr tri quad",
    (3, 6): "pri tri quad",
    (3, 8): "hex quad",
}
_POINTS = dict.fromkeys(["line", "quad", "hex", "pyr"], "gauss-legendre") | {
    "tri": "williams-shunn",
    "tet": "shunn-ham",
    "pri": "williams-shunn~gauss-legendre",
}


def _text(value: object) -> str:
    if isinstance(value, np.ndarray | list | tuple):
        return str(np.asarray(value).tolist())
    return str(value).lower() if isinstance(value, bool) else str(value)


def _run(mesh: Path, case: Path, launch: Launch) -> Result:
    with launch.running():
        _core.cfd(mesh, case, launch)
    return Result(launch)
