import csv
import json
from pathlib import Path

import meshio
import numpy as np
import pytest
import rasterio


class Folder:
    """Writes the files of a case, runs it and reads its results."""

    def __init__(self, path: Path, fluvia):
        self.path = path
        self.out = path / "out"
        self.fluvia = fluvia

    def write(self, name, text):
        (self.path / name).write_bytes(text.encode())
        return self.path / name

    def ascii(self, name, values, header="xllcorner 100\nyllcorner 200\ncellsize 2\nNODATA_value -9999"):
        """The first row is the northmost."""
        rows, columns = np.shape(values)
        body = "\n".join(" ".join(map(str, row)) for row in values)
        return self.write(name, f"ncols {columns}\nnrows {rows}\n{header}\n{body}\n")

    def geotiff(self, name, values, cell=(2, 2), origin=(100, 200), crs="EPSG:32632", nodata=None, unit=None):
        values = np.array(values, float)
        rows, columns = values.shape
        transform = rasterio.Affine(cell[0], 0, origin[0], 0, -cell[1], origin[1] + rows * cell[1])
        with rasterio.open(
            self.path / name, "w", "GTiff", columns, rows, 1, crs, transform, "float64", nodata
        ) as file:
            file.write(values, 1)
            if unit:
                file.set_band_unit(1, unit)

    def terrain(self, kind, bed, size, cell, manning=0.02):
        """The [terrain] of a rectangle from the origin: a "raster", "triangles", or a "subgrid" of 4 x 4."""
        section = f"[terrain]\nmanning = {manning}\n"
        if kind == "triangles":
            self.mesh(bed, size, cell)
            return section + 'mesh = "mesh.msh"\n'
        step = cell / 4 if kind == "subgrid" else cell
        x, y = np.meshgrid(np.arange(step / 2, size[0], step), np.arange(step / 2, size[1], step)[::-1])
        self.geotiff("dem.tif", bed(x, y) + 0 * x, (step, step), (0, 0), crs=None)
        return section + f'dem = "dem.tif"\ncrs = "local"\ncell_size = {cell}\n'

    def mesh(self, bed, size, cell):
        columns, rows = (round(length / cell) + 1 for length in size)
        x, y = (
            a.ravel() for a in np.meshgrid(np.linspace(0, size[0], columns), np.linspace(0, size[1], rows))
        )
        corners = [k for k in range(columns * (rows - 1)) if (k + 1) % columns]
        triangles = [
            t for k in corners for t in [(k, k + 1, k + columns), (k + 1, k + columns + 1, k + columns)]
        ]
        sides = [
            (k, k + columns) for first in (0, columns - 1) for k in range(first, len(x) - columns, columns)
        ]
        tags = [np.ones(len(triangles), int), np.repeat([1, 2], rows - 1)]
        mesh = meshio.Mesh(
            np.column_stack([x, y, bed(x, y) + 0 * x]),
            [("triangle", np.array(triangles)), ("line", np.array(sides))],
            cell_data={"gmsh:physical": tags, "gmsh:geometrical": tags},
            field_data={"west": [1, 1], "east": [2, 1]},
        )
        meshio.write(self.path / "mesh.msh", mesh, "gmsh22", binary=False)

    def shapes(self, name, kind, *shapes, crs=None):
        """A GeoJSON file of pairs of attributes and coordinates."""
        features = [
            {"type": "Feature", "properties": attributes, "geometry": {"type": kind, "coordinates": points}}
            for attributes, points in shapes
        ]
        system = {"crs": {"type": "name", "properties": {"name": crs}}} if crs else {}
        self.write(name, json.dumps({"type": "FeatureCollection", "features": features, **system}))

    def gauges(self, **points):
        self.write("points.csv", "id,x,y\n" + "".join(f"{name},{x},{y}\n" for name, (x, y) in points.items()))
        return '[gauges]\nfile = "points.csv"\n'

    def last(self, column, table="gauges.csv"):
        """A column at the end, by id."""
        return {row["id"]: float(row[column]) for row in self.table(table)}

    def run(self, case, *options, status=0, name="case.toml"):
        """Returns all that the program printed."""
        file = self.write(name, case)
        again = [] if "--resume" in options else ["--force"]
        common = ["--out", self.out, "--device", "cpu", "--threads", 1, *again]
        done = self.fluvia("flood", file, *common, *options, status=status)
        return done.stdout + done.stderr

    def table(self, name):
        with (self.out / name).open() as file:
            return list(csv.DictReader(file))

    def balance(self, quantity="water"):
        last = [row for row in self.table("balance.csv") if row.pop("quantity") == quantity][-1]
        return {key: float(value) for key, value in last.items()}

    def map(self, name):
        with rasterio.open(self.out / name) as file:
            return file.read(1, masked=True).filled(np.nan)


@pytest.fixture
def folder(tmp_path, fluvia):
    return Folder(tmp_path, fluvia)
