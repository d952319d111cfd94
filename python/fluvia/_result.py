"""What the results of all solvers share."""

from __future__ import annotations

import json
import shutil
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from . import _core
from ._core import InputError
from ._launch import Launch
from ._types import Array, PathLike, pick

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Result:
    """The folder that a run has written, from Python or from the command line."""

    def __init__(self, source: PathLike | Launch) -> None:
        self._scratch = source.scratch if isinstance(source, Launch) and source.in_scratch else None
        self._out = source.out if isinstance(source, Launch) else Path(source).absolute()
        self.log = source.log if isinstance(source, Launch) else []
        """The lines that the command would have printed."""
        self.record: dict[str, Any] = json.loads((self.folder / "run.json").read_bytes())
        """The content of run.json."""
        self.units: dict[str, str] = self.record.get("units", {})
        """Of fields and columns. Those of ode, cfd and mhd are the case's own, and are not listed."""

    def __repr__(self) -> str:
        return f"<{self.record['solver']} run, {self.record['status']}, in {self.folder}>"

    @property
    def folder(self) -> Path:
        """A result that was given no `out` takes its files along when it is pickled."""
        return self._scratch.path / self._out.name if self._scratch else self._out

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    def save(self, folder: PathLike) -> Path:
        """Copy the result files into a new folder."""
        Path(folder).mkdir(parents=True)
        for name in (*self._names, "run.json", "checkpoint.h5", "report.html"):
            if (self.folder / name).exists():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.folder / name, Path(folder, name))
        return Path(folder)

    def table(self, name: str) -> pd.DataFrame:
        """One of the CSV files, by its name without the ending. `attrs["units"]` has the columns' units."""
        files = {name.removesuffix(".csv"): self.folder / name for name in self._named(".csv")}
        frame = pd.read_csv(
            pick(files, name, "table"),
            converters={"id": str, "parameter": str},
            encoding_errors="replace",
        )
        quantities = {column: column.split(":")[0] for column in frame.columns}
        frame.attrs["units"] = {c: self.units[q] for c, q in quantities.items() if q in self.units}
        return frame

    def plot(self, *names: str) -> Figure:
        """Draw the first curves of the report, or those that are named, as by "FOPR" or "depth"."""
        from . import _plots

        return _plots.charts(self.folder, names)

    @cached_property
    def _names(self) -> set[str]:
        """Those of the run's own files. The folder may hold others."""
        return set(map(str, _core.result_files(self.folder)))

    def _named(self, ending: str) -> list[str]:
        return sorted(name for name in self._names if name.endswith(ending))


class FieldResult(Result):
    """A result with fields in space. A `frame` is an index into `times`."""

    @property
    def times(self) -> Array:
        return np.array([time for time, _ in self._frames()])

    def field(self, name: str, frame: int = -1) -> Array:
        """A value, or a row of components, for each cell or point."""
        values, components = _core.vtk_field(pick(self._files(frame), name, "field"), name)
        return values.reshape(-1, components) if components > 1 else values

    def plot_field(
        self, name: str, frame: int = -1, *, view: int = 0, axes: Axes | None = None, **style: Any
    ) -> Axes:
        """Draw a map or a slice, as the report does. `view` counts its views; `style` goes to `imshow`."""
        from . import _plots

        return _plots.field(self.folder, name, self.units.get(name), frame, view, axes, style)

    def mesh(self, frame: int = -1) -> Any:
        """The cells with all their fields, as a PyVista data set."""
        import pyvista

        first, *others = dict.fromkeys(self._files(frame).values())
        mesh = pyvista.read(first)
        for file in others:
            mesh.cell_data.update(pyvista.read(file).cell_data)
        return mesh

    def view(self, name: str, frame: int = -1, *, z_scale: float = 1, **style: Any) -> Any:
        """Show a field in 3D, with PyVista. `style` goes to its `plot`, as `screenshot="field.png"` does."""
        mesh = self.mesh(frame)
        pick(dict.fromkeys(mesh.array_names), name, "field")
        return mesh.scale((1, 1, z_scale)).plot(scalars=name, **style)

    def _frames(self) -> list[tuple[float, Path]]:
        indexes = sorted(self._named(".pvd"), key=lambda index: index != "writer.pvd")
        frames = _core.vtk_series(self.folder / indexes[0]) if indexes else []
        if not frames:
            raise InputError(f"{self.folder}: this run has written no fields for VTK")
        return frames

    def _files(self, frame: int) -> dict[str, Path]:
        """The file that holds each field."""
        timeless = [self.folder / name for name in ("grid.vtu", "maxima.vtu") if name in self._names]
        files = [self._frames()[frame][1], *timeless]
        return {name: file for file in files for name in _core.vtk_names(file)}

    def _shape(self) -> tuple[int, ...]:
        return tuple(self.record["counts"][f"cells_{axis}"] for axis in "ijk")
