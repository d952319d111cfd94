#!/usr/bin/env python3
"""Make the GIS files of a made-up river, and copy its case files beside them. It needs NumPy and SciPy.

Usage: make_river.py FOLDER
"""

from __future__ import annotations

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.io import netcdf_file

Array = NDArray[np.float64]
Points = list[tuple[float, ...]]

WEST, SOUTH = 500_000, 5_200_000  # In UTM zone 32 N. All other places count from this corner.
LENGTH, WIDTH = 640, 256  # In cells of 1 m.
ROAD = 420  # The x of the road's middle.
ROAD_LEVEL = 103.4
DITCH = 44  # The y of a ditch 2 m wide, which drains the southern flood plain under the road.
HOUSES = [(x, y) for x in range(205, 350, 31) for y in (186, 207)]


def river(x: Array) -> Array:
    """The y of the channel's middle."""
    return 112 + 24 * np.sin(x / 70)


def ground(x: Array, y: Array) -> Array:
    plain = 101.6 - x / 800 + 0.05 * np.sin(x / 17 + y / 23) * np.cos(y / 13)
    sides = 0.1 * np.maximum(abs(y - 128) - 92, 0)
    from_river = abs(y - river(x)) / np.hypot(1, 24 / 70 * np.cos(x / 70))
    channel = 1.5 * np.clip((10 - from_river) / 4, 0, 1)
    ditch = 0.5 * (abs(y - DITCH) < 1) * (x > 150)
    natural = plain + sides - channel - ditch
    embankment = ROAD_LEVEL - np.maximum(abs(x - ROAD) - 4, 0) / 2 - np.maximum(16 - from_river, 0)
    return np.maximum(natural, np.where(from_river > 10, embankment, 0))


def write_tiles(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for first in (0, LENGTH // 2):
        x, y = np.meshgrid(first + 0.5 + np.arange(LENGTH // 2), WIDTH - 0.5 - np.arange(WIDTH))
        ground(x, y).astype("<f4").tofile(folder / f"tile_{first}.flt")
        (folder / f"tile_{first}.hdr").write_text(
            f"ncols {LENGTH // 2}\nnrows {WIDTH}\nxllcorner {WEST + first}\nyllcorner {SOUTH}\n"
            "cellsize 1\nNODATA_value -9999\nbyteorder LSBFIRST\n"
        )


def write_shapes(file: Path, kind: str, shapes: list[tuple[dict[str, object], Points]]) -> None:
    features = []
    for attributes, points in shapes:
        placed = [[WEST + x, SOUTH + y, *z] for x, y, *z in points]
        geometry = {"type": kind, "coordinates": [[*placed, placed[0]]] if kind == "Polygon" else placed}
        features.append({"type": "Feature", "properties": attributes, "geometry": geometry})
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32632"}}
    file.write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}))


def box(west: float, south: float, east: float, north: float) -> Points:
    return [(west, south), (east, south), (east, north), (west, north)]


def write_vectors(folder: Path) -> None:
    x = np.linspace(0, LENGTH, 65)
    banks: Points = [*zip(x, river(x) - 10, strict=True), *zip(x[::-1], river(x[::-1]) + 10, strict=True)]
    cover: list[tuple[dict[str, object], Points]] = [
        ({"cover": "pasture"}, box(0, 0, LENGTH, WIDTH)),
        ({"cover": "wood"}, box(470, 140, LENGTH, WIDTH)),
        ({"cover": "village"}, box(180, 170, ROAD, WIDTH)),
        ({"cover": "channel"}, banks),
    ]
    write_shapes(folder / "cover.geojson", "Polygon", cover)
    write_shapes(folder / "houses.geojson", "Polygon", [({}, box(x, y, x + 13, y + 9)) for x, y in HOUSES])
    outline: Points = [(0, 10), (LENGTH, 6), (LENGTH, 250), (0, 246)]
    write_shapes(folder / "domain.geojson", "Polygon", [({}, outline)])
    levee: Points = [(160, 250, 103.4), (178, 172, 103.4), (300, 158, 103.3), (ROAD, 166, 103.3)]
    write_shapes(folder / "levee.geojson", "LineString", [({"name": "village levee"}, levee)])
    sections: list[tuple[dict[str, object], Points]] = [
        ({"name": "upstream"}, [(100, 0), (100, WIDTH)]),
        ({"name": "downstream"}, [(560, 0), (560, WIDTH)]),
    ]
    write_shapes(folder / "sections.geojson", "LineString", sections)


def write_radar(file: Path) -> None:
    """A shower that drifts east, in frames of five minutes."""
    axes = {"time": np.arange(0.0, 30, 5), "y": np.arange(32.0, WIDTH, 64), "x": np.arange(32.0, LENGTH, 64)}
    minutes, _, x = np.meshgrid(*axes.values(), indexing="ij")
    with netcdf_file(file, "w") as radar:
        radar.Conventions = "CF-1.8"
        for name, values in axes.items():
            radar.createDimension(name, len(values))
            axis = radar.createVariable(name, "d", (name,))
            axis[:] = values + {"time": 0, "y": SOUTH, "x": WEST}[name]
            axis.units = "minutes since 2024-05-01 06:00:00" if name == "time" else "m"
            axis.standard_name = name if name == "time" else f"projection_{name}_coordinate"
        rain = radar.createVariable("rain", "f", tuple(axes))
        rain[:] = 80 * np.exp(-(((x - 25 * minutes) / 300) ** 2))
        rain.units = "mm h-1"


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_tiles(folder / "dem")
    write_vectors(folder)
    write_radar(folder / "radar.nc")
    for file in Path(__file__).parent.iterdir():
        if file.suffix in (".toml", ".csv") and not (folder / file.name).exists():
            shutil.copy(file, folder)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
