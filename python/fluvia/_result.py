"""What the results of all solvers share."""

from __future__ import annotations

import html
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from . import _core
from ._core import InputError
from ._launch import RESULTS, Launch, Scratch
from ._types import Array, PathLike, pick

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

T = TypeVar("T")


class Page:
    """A report, which a notebook shows in a frame. It needs neither the network nor the run's files."""

    def __init__(self, text: str, frame_name: str = "") -> None:
        self.text = text
        self._frame_name = frame_name

    def __repr__(self) -> str:
        return f"<a page of {len(self.text) / 1e6:.1f} MB, which a notebook shows>"

    def _repr_html_(self) -> str:
        return (
            f'<iframe name="{self._frame_name}" sandbox="allow-scripts" srcdoc="{html.escape(self.text)}"'
            ' style="width: 100%; height: 760px; border: 0"></iframe>'
        )


class Result:
    """The results of a run: in the folder that Python or the command has written, or in memory."""

    def __init__(self, source: PathLike | Launch, held: _core.Results | None = None) -> None:
        """`held` are those of a simulation that has had no folder."""
        self._held = held
        self._scratch = source.scratch if isinstance(source, Launch) else None
        self._out = source.out if isinstance(source, Launch) else Path(source).absolute()
        self.log = source.log if isinstance(source, Launch) else []
        """The lines that the command would have printed."""
        self.record: dict[str, Any] = json.loads(
            held.record() if held else (self.folder / "run.json").read_bytes()
        )
        """The content of run.json."""
        self.units: dict[str, str] = self.record.get("units", {})
        """Of fields and columns. Those of ode, cfd and mhd are the case's own, and are not listed."""

    def __repr__(self) -> str:
        place = "memory" if self._held else self.folder
        return f"<{self.record['solver']} run, {self.record['status']}, in {place}>"

    def __getstate__(self) -> dict[str, Any]:
        """A result that was given no `out` takes its files along."""
        if vars(self).get("_held"):
            self._write_scratch()
        return {name: None if name == "_held" else x for name, x in vars(self).items() if name != "_listings"}

    @property
    def folder(self) -> Path:
        """Results in memory are written to a scratch folder when this is first asked for."""
        if self._out and not self._scratch:
            return self._out
        return self._write_scratch().path / RESULTS

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    def save(self, folder: PathLike) -> Path:
        """Write the result files into a new folder."""
        Path(folder).mkdir(parents=True)
        self._content.save(Path(folder))
        return Path(folder)

    def table(self, name: str) -> pd.DataFrame:
        """One of the CSV files, by its name without the ending. `attrs["units"]` has the columns' units."""
        if self._held:
            frame = pd.DataFrame({column: _narrowed(x) for column, x in self._held.table(name).items()})
        else:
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

    def show(self, *others: Result) -> Page:
        """The report for a notebook or, with `others`, the page that compares this run with them."""
        return Page(_core.report_page([result.folder for result in (self, *others)]))

    def _write_scratch(self) -> Scratch:
        if not self._scratch:
            scratch = Scratch()
            self._content.save(scratch.path / RESULTS)
            self._scratch = scratch
        return self._scratch

    @property
    def _content(self) -> _core.Results:
        return self._held or self._listing("content", lambda: _core.Results.open(self.folder))

    @property
    def _names(self) -> set[str]:
        """Those of the run's own files. The folder may hold others."""
        return self._listing("names", lambda: set(map(str, _core.result_files(self.folder))))

    def _listing(self, key: str, read: Callable[[], T]) -> T:
        """What `read` gives, kept until a run writes here again, so that a loop over frames reads it once."""
        if (self.folder / "run.lock").exists():
            return read()
        stamp = self.folder, (self.folder / "run.json").stat().st_mtime_ns
        kept: dict[str, tuple[object, T]] = vars(self).setdefault("_listings", {})
        if key not in kept or kept[key][0] != stamp:
            kept[key] = stamp, read()
        return kept[key][1]

    def _named(self, ending: str) -> list[str]:
        return self._listing(ending, lambda: sorted(name for name in self._names if name.endswith(ending)))


def _narrowed(column: Array | list[str]) -> Any:
    """Whole numbers become integers, as they do when pandas reads a file."""
    if isinstance(column, list) or not (np.abs(column) < 1e15).all() or (column % 1).any():
        return column
    return column.astype(np.int64)


class FieldResult(Result):
    """A result with fields in space. A `frame` is an index into `times`."""

    @property
    def times(self) -> Array:
        return self._content.times()

    def field(self, name: str, frame: int = -1) -> Array:
        """A value, or a row of components, for each cell or point."""
        return self._content.field(name, frame)

    def plot_field(
        self, name: str, frame: int = -1, *, view: int = 0, axes: Axes | None = None, **style: Any
    ) -> Axes:
        """Draw a map or a slice, as the report does. `view` counts its views; `style` goes to `imshow`."""
        from . import _plots

        return _plots.field(self.folder, name, self.units.get(name), frame, view, axes, style)

    def show_3d(self) -> Page:
        """The report's 3D view, for a notebook."""
        return Page(_core.report_page([self.folder]), "fluvia-3d")

    def mesh(self, frame: int = -1) -> Any:
        """The cells with all their fields, as a PyVista data set."""
        import pyvista

        mesh = pyvista.read(self._frames()[frame][1])
        for name in self._names & {"grid.vtu", "maxima.vtu"}:
            mesh.cell_data.update(pyvista.read(self.folder / name).cell_data)
        return mesh

    def view(self, name: str, frame: int = -1, *, z_scale: float = 1, **style: Any) -> Any:
        """Show a field in 3D, with PyVista. `style` goes to its `plot`, as `screenshot="field.png"` does."""
        mesh = self.mesh(frame)
        pick(dict.fromkeys(mesh.array_names), name, "field")
        return mesh.scale((1, 1, z_scale)).plot(scalars=name, **style)

    def _frames(self) -> list[tuple[float, Path]]:
        return self._listing("frames", self._read_frames)

    def _read_frames(self) -> list[tuple[float, Path]]:
        indexes = sorted(self._named(".pvd"), key=lambda index: index != "writer.pvd")
        frames = _core.vtk_series(self.folder / indexes[0]) if indexes else []
        if not frames:
            raise InputError(f"{self.folder}: this run has written no fields for VTK")
        return frames
