import csv
from pathlib import Path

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
