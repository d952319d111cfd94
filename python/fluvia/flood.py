"""Shallow water, on rasters or triangles. docs/flood.md lists the keys."""

from __future__ import annotations

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import _core
from ._case_files import as_floats, write_case, write_table
from ._core import InputError
from ._launch import Launch, Options
from ._mesh import Mesh
from ._result import FieldResult
from ._types import Array, PathLike, Section, pick

if TYPE_CHECKING:
    from typing_extensions import Unpack

_FIELD = re.compile(r"terrain\..*|initial\..*|rain\.(mm_.*|pattern)|infiltration\.map|solute\.\d+\.initial")
_NODATA = -3e38


class Result(FieldResult):
    """On a raster a field is a 2D array whose first row is the northern one; on a mesh it is by triangle."""

    @property
    def gauges(self) -> pd.DataFrame:
        return self.table("gauges")

    @property
    def peaks(self) -> pd.DataFrame:
        return self.table("peaks")

    @property
    def balance(self) -> pd.DataFrame:
        return self.table("balance")

    @property
    def times(self) -> Array:
        return np.unique(self.balance["t"].to_numpy(float))

    def field(self, name: str, frame: int = -1) -> Array:
        if self._on_mesh():
            return super().field(name, frame)
        time = self.times[frame]
        maps = {}
        for file in (self.folder / own for own in self._named(".tif")):
            timed = re.fullmatch(r"(.*)_([\d.]+)s", file.stem)
            if not timed or abs(float(timed[2]) - time) < 1e-5:
                maps[timed[1] if timed else file.stem] = file
        values, columns = _core.read_raster(pick(maps, name, "map"))
        return values.reshape(-1, columns)[::-1]

    def _on_mesh(self) -> bool:
        return "cells_i" not in self.record["counts"] or not self._named(".tif")


def run(case: PathLike, **options: Unpack[Options]) -> Result:
    """Run a case file, or the modset.json of FLUXOS."""
    return _run(Path(case), Launch(options))


def solve(
    terrain: ArrayLike | Mesh | Path,
    *,
    manning: ArrayLike | Path,
    end: float,
    cell_size: float | tuple[float, float] | None = None,
    origin: tuple[float, float] = (0, 0),
    crs: str | None = None,
    initial: Section | None = None,
    boundary: Section | None = None,
    inflow: Sequence[Section] = (),
    rain: Section | None = None,
    infiltration: Section | None = None,
    solute: Sequence[Section] = (),
    gauges: Mapping[str, tuple[float, float]] | None = None,
    gauge_every: float | None = None,
    output: Section | None = None,
    scheme: Section | None = None,
    physics: Section | None = None,
    time: Section | None = None,
    **options: Unpack[Options],
) -> Result:
    """Run a flood over a raster of the bed, or over triangles. The mappings are the case file's sections.

    A raster's first row is the northern one, NaN or a mask is no data, and `origin` is its south-western
    corner. Any field may be an array like the terrain, and any series a pandas Series over seconds, durations
    or dates.
    """
    launch = Launch(options)
    folder = launch.scratch.path
    ground: dict[str, object]
    if isinstance(terrain, Mesh):
        ground, shape = {"mesh": terrain.write(folder / "terrain.msh").name}, np.shape(terrain.cells)[:1]
    elif isinstance(terrain, Path):
        ground, shape = (
            {"mesh" if terrain.suffix in (".msh", ".node") else "dem": str(terrain.absolute())},
            None,
        )
    else:
        ground, shape = {"dem": terrain}, np.shape(terrain)
        if cell_size is None or len(shape) != 2:
            raise InputError("a raster of the terrain needs two dimensions and a cell_size")

    def convert(key: str, value: Any) -> Any:
        if not _FIELD.fullmatch(key) or np.ndim(value) == 0:
            return value
        values = as_floats(value)
        if values.shape != shape:
            raise InputError(f"{key} has the shape {values.shape}, but the terrain has {shape or 'no array'}")
        if isinstance(terrain, Mesh):
            return write_table(folder / f"{key}.csv", {"cell": np.arange(len(values)) + 1, "value": values})
        return _write_raster(folder / f"{key}.asc", values, origin, np.broadcast_to(cell_size or 0, 2))

    if gauges:
        points = pd.DataFrame.from_dict(dict(gauges), orient="index", columns=["x", "y"])
        points.to_csv(folder / "gauges.csv", index_label="id", quoting=csv.QUOTE_NONNUMERIC)
    sections = {
        "terrain": {**ground, "manning": manning, "crs": crs},
        "time": {**(time or {}), "end": end},
        "physics": physics,
        "initial": initial,
        "boundary": boundary,
        "inflow": list(inflow) or None,
        "rain": rain,
        "infiltration": infiltration,
        "solute": list(solute) or None,
        "gauges": {"file": "gauges.csv", "every": gauge_every} if gauges else None,
        "output": {"formats": ["geotiff", "vtk"], **(output or {})},
        "scheme": scheme,
    }
    return _run(write_case(folder, sections, convert), launch)


def _run(case: Path, launch: Launch) -> Result:
    with launch.running():
        _core.flood(case, launch)
    return Result(launch)


def _write_raster(file: Path, values: Array, origin: tuple[float, float], sizes: Array) -> str:
    keys = ("nrows", "ncols", "xllcorner", "yllcorner", "dx", "dy", "nodata_value")
    numbers = (*values.shape, *origin, *sizes, _NODATA)
    header = "\n".join(f"{key} {number:.17g}" for key, number in zip(keys, numbers, strict=True))
    np.savetxt(file, np.where(np.isnan(values), _NODATA, values), "%.17g", header=header, comments="")
    return file.name
