"""Shallow water, on rasters or triangles. docs/flood.md lists the keys."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import _core, _simulation
from ._core import InputError
from ._keys import KeyedModel, Table, as_floats
from ._launch import Launch, Options, split_options
from ._mesh import Mesh
from ._result import FieldResult
from ._types import PathLike, Section

if TYPE_CHECKING:
    from typing_extensions import Unpack

_FIELD = re.compile(
    r"terrain\.(dem|manning)|initial\..*|rain\.(mm_.*|pattern)|infiltration\.map|solute\.\d+\.initial"
    r"|land_cover\.map"
)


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
    def discharges(self) -> pd.DataFrame:
        return self.table("discharges")

    @property
    def audit(self) -> pd.DataFrame:
        """The places where the model may be wrong. It has no rows if none was found."""
        return self.table("audit")


class Model(KeyedModel):
    """A flood over a raster of the bed, or over triangles. The mappings are the case file's sections.

    A raster's first row is the northern one, NaN or a mask is no data, and `origin` is its south-western
    corner. Any field may be an array like the terrain, and any series a pandas Series over seconds, durations
    or dates. `coarsen` makes cells of so many of the raster's each way, over sub-grid terrain; for a DEM in a
    file, `cell_size` does so too. A line or a polygon is a file or a list of points. The table of the
    land cover and a rating curve may be DataFrames.
    """

    def __init__(
        self,
        terrain: ArrayLike | Mesh | Path,
        *,
        end: float,
        manning: ArrayLike | Path | None = None,
        cell_size: float | tuple[float, float] | None = None,
        origin: tuple[float, float] = (0, 0),
        crs: str | None = None,
        coarsen: int | None = None,
        domain: ArrayLike | Path | None = None,
        land_cover: Section | None = None,
        buildings: Sequence[Section] = (),
        levee: Sequence[Section] = (),
        breach: Sequence[Section] = (),
        bridge: Sequence[Section] = (),
        culvert: Sequence[Section] = (),
        pump: Sequence[Section] = (),
        section: Sequence[Section] = (),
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
    ) -> None:
        ground: dict[str, object]
        if isinstance(terrain, Mesh) or (isinstance(terrain, Path) and terrain.suffix in (".msh", ".node")):
            ground = {"mesh": terrain}
        elif isinstance(terrain, Path):
            ground = {"dem": terrain, "cell_size": cell_size}
        elif cell_size is None or np.ndim(terrain) != 2:
            raise InputError("a raster of the terrain needs two dimensions and a cell_size")
        else:
            ground = {"dem": terrain, "cell_size": cell_size, "origin": origin}
        readings = {"file": _points_table(gauges) if gauges else None, "every": gauge_every}
        sections = {
            "terrain": {**ground, "manning": manning, "crs": crs, "coarsen": coarsen, "domain": domain},
            "land_cover": land_cover,
            "buildings": list(buildings) or None,
            "levee": list(levee) or None,
            "breach": list(breach) or None,
            "bridge": list(bridge) or None,
            "culvert": list(culvert) or None,
            "pump": list(pump) or None,
            "section": list(section) or None,
            "time": {**(time or {}), "end": end},
            "physics": physics,
            "initial": initial,
            "boundary": boundary,
            "inflow": list(inflow) or None,
            "rain": rain,
            "infiltration": infiltration,
            "solute": list(solute) or None,
            "gauges": readings if gauges or gauge_every else None,
            "output": {"formats": ["geotiff", "vtk"], **(output or {})},
            "scheme": scheme,
        }
        super().__init__(sections)

    def _leaf(self, key: str, value: Any) -> Any:
        if isinstance(value, pd.DataFrame) and (key == "land_cover.table" or key.endswith(".rating")):
            return _frame_table(value)
        return as_floats(value) if _FIELD.fullmatch(key) and np.ndim(value) > 0 else value


def _frame_table(frame: pd.DataFrame) -> Table:
    """A named index counts as a column. A missing value is an empty cell."""
    whole = frame.reset_index() if frame.index.name is not None else frame
    return Table(
        {str(name): ["" if pd.isna(cell) else str(cell) for cell in column] for name, column in whole.items()}
    )


def _points_table(points: Mapping[str, tuple[float, float]]) -> Table:
    x, y = as_floats(list(points.values())).T.copy()
    return Table({"id": list(map(str, points)), "x": x, "y": y})


def read(case: PathLike) -> Model:
    """The model of a case file, or of the modset.json of FLUXOS."""
    return Model._from_file(case)


def run(case: Model | PathLike, **options: Unpack[Options]) -> Result:
    """Run a model, a case file or a study's file to its end."""
    launch = Launch(options)
    with launch.running():
        _core.flood(case if isinstance(case, Model) else read(case), launch)
    return Result(launch)


def solve(terrain: ArrayLike | Mesh | Path, **arguments: Any) -> Result:
    """Make a `Model` of the arguments that are no options, and run it."""
    options = split_options(arguments)
    return run(Model(terrain, **arguments), **options)


@dataclass(frozen=True)
class SetBoundary:
    """Give the one value that is of the boundary's kind."""

    side: str
    _: KW_ONLY
    discharge: float | None = None
    depth: float | None = None
    level: float | None = None


@dataclass(frozen=True)
class SetInflow:
    number: int
    """Among the case's inflows, from 0."""
    discharge: float


@dataclass(frozen=True)
class SetRain:
    mm_per_hour: float


class Simulation(_simulation.Simulation[Result]):
    """Its values are "stored", the volume of water, and those of each gauge, such as "level:bridge".

    A section, a culvert or a pump has "discharge:NAME" and "volume:NAME".
    """

    def __init__(self, case: Model | PathLike, **options: Unpack[Options]) -> None:
        super().__init__(
            _core.Stepper.flood, case if isinstance(case, Model) else read(case), options, Result
        )

    def apply(self, instruction: SetBoundary | SetInflow | SetRain) -> None:
        """Hold a value from now on, in place of the case's number or series."""
        self._stepper.apply_to_flood(instruction)
