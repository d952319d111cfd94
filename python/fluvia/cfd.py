"""Compressible flow, by flux reconstruction. docs/cfd.md lists the sections and their keys."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, _simulation
from ._keys import KeyedModel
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


class Model(KeyedModel):
    """A mesh, with a configuration that is given as its sections. A key is SECTION.KEY, as in "solver.order".

    Point sets that are not named are Gauss's, and without a writer the first and the last state are written.
    """

    def __init__(self, mesh: Mesh | PathLike, sections: Mapping[str, Section]) -> None:
        given = {name: dict(keys) for name, keys in sections.items()}
        if isinstance(mesh, Mesh):
            shapes = _SHAPES.get((mesh.dimension, np.shape(mesh.cells)[-1]), "").split()
            for shape in shapes[:1]:
                given.setdefault(f"solver-elements-{shape}", {}).setdefault("soln-pts", _POINTS[shape])
            for shape in shapes[1:]:
                given.setdefault(f"solver-interfaces-{shape}", {}).setdefault("flux-pts", _POINTS[shape])
        super().__init__({f"{name}.{key}": x for name, keys in given.items() for key, x in keys.items()})
        self.mesh = mesh if isinstance(mesh, Mesh) else Path(mesh)

    def _leaf(self, key: str, value: Any) -> Any:
        return value.tolist() if isinstance(value, np.ndarray) else value

    def _plain(self) -> dict[str, Any]:
        keys = super()._plain()
        if self.file or any(key.startswith("soln-plugin-writer") for key in keys):
            return keys
        # Only a steady run may leave out its end, and it writes its last state whenever it stops.
        end = keys.get("solver-time-integrator.tend", 1e9)
        span = float(end) - float(keys.get("solver-time-integrator.tstart", 0))
        return keys | {"soln-plugin-writer.dt-out": span, "soln-plugin-writer.basename": "state-{n}"}


def read(mesh: PathLike, case: PathLike) -> Model:
    """The model of a mesh file and a configuration in PyFR's format."""
    model = Model._from_file(case)
    model.mesh = Path(mesh)
    return model


def run(mesh: Model | PathLike, case: PathLike | None = None, **options: Unpack[Options]) -> Result:
    """Run a model, or a mesh with a configuration, to its end."""
    if isinstance(mesh, Model) != (case is None):
        raise TypeError("give a model, or the files of a mesh and a configuration")
    launch = Launch(options)
    with launch.running():
        _core.cfd(mesh if isinstance(mesh, Model) else read(mesh, case or ""), launch)
    return Result(launch)


def solve(mesh: Mesh | PathLike, sections: Mapping[str, Section], **options: Unpack[Options]) -> Result:
    """Make a `Model`, and run it."""
    return run(Model(mesh, sections), **options)


class Simulation(_simulation.Simulation[Result]):
    """Its values are "mass" and "mass_lost". The field "Points" says where the others are."""

    def __init__(self, model: Model, **options: Unpack[Options]) -> None:
        super().__init__(_core.Stepper.cfd, model, options, Result)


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
