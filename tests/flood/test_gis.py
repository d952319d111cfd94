"""Vector files, land cover, tiles and NetCDF as input, and the maps that come out."""

import struct

import numpy as np
import pytest
import rasterio
import rasterio.warp
from scipy.io import netcdf_file

UTM = "EPSG:32632"
WEST, SOUTH = 500000, 5200000
PLAIN = '[terrain]\ndem = "dem.tif"\n'


def square(west, south, east, north):
    corners = [(west, south), (east, south), (east, north), (west, north), (west, south)]
    return [[WEST + x, SOUTH + y] for x, y in corners]


def flat(folder, rows=4, columns=10):
    folder.geotiff("dem.tif", np.zeros((rows, columns)), (10, 10), (WEST, SOUTH))


def write_shapefile(folder, points):
    """One PolyLineZ, without a .prj or a .dbf."""
    x, y, z = np.transpose(points)
    box = struct.pack("<4d", min(x), min(y), max(x), max(y))
    record = (
        struct.pack("<i", 13) + box + struct.pack("<3i", 1, len(x), 0) + np.column_stack([x, y]).tobytes()
    )
    record += struct.pack("<2d", min(z), max(z)) + z.tobytes()

    def header(size):
        return (
            struct.pack(">7i", 9994, 0, 0, 0, 0, 0, (100 + size) // 2)
            + struct.pack("<2i", 1000, 13)
            + box
            + bytes(32)
        )

    (folder.path / "levee.shp").write_bytes(
        header(8 + len(record)) + struct.pack(">2i", 1, len(record) // 2) + record
    )
    (folder.path / "levee.shx").write_bytes(header(8) + struct.pack(">2i", 50, len(record) // 2))


@pytest.mark.parametrize("form", ["shapefile", "degrees", "unnamed", "attribute"])
def test_a_levee_holds_in_any_format_and_system(folder, form):
    flat(folder)
    x, y = [WEST + 42.0, WEST + 38.0], [SOUTH - 1.0, SOUTH + 41.0]
    keys = 'file = "levee.geojson"'
    if form == "shapefile":
        write_shapefile(folder, list(zip(x, y, [2, 2], strict=True)))
        keys = 'file = "levee.shp"'
    elif form == "attribute":
        folder.shapes("levee.geojson", "LineString", ({"Top": 2}, list(zip(x, y, strict=True))), crs=UTM)
        keys += '\ncrest = "top"'
    else:
        x, y = rasterio.warp.transform(UTM, "EPSG:4326", x, y) if form == "degrees" else (x, y)
        folder.shapes("levee.geojson", "LineString", ({}, list(zip(x, y, [2, 2], strict=True))))
    folder.shapes(
        "gauges.geojson",
        "Point",
        ({"name": "wet"}, [WEST + 35, SOUTH + 5]),
        ({"name": "dry"}, [WEST + 45, SOUTH + 5]),
        crs=UTM,
    )
    case = PLAIN + f'manning = 0.1\n[[levee]]\n{keys}\n[gauges]\nfile = "gauges.geojson"\n'
    folder.run(case + "[boundary]\nwest = { discharge = 4 }\n[time]\nend = 400")
    assert folder.last("depth") == pytest.approx({"wet": 1, "dry": 0}, abs=0.05)


def test_a_domain_has_holes_and_buildings_displace_water(folder):
    flat(folder, 10, 10)
    folder.shapes("domain.geojson", "Polygon", ({}, [square(0, 0, 80, 100), square(20, 20, 40, 40)]), crs=UTM)
    folder.shapes(
        "houses.geojson",
        "Polygon",
        ({"h": 9}, [square(50, 50, 70, 80)]),
        ({"h": 0.25}, [square(0, 0, 10, 10)]),
        crs=UTM,
    )
    case = (
        PLAIN
        + 'manning = 0.03\ndomain = "domain.geojson"\n[[buildings]]\nfile = "houses.geojson"\nheight = "h"\n'
    )
    folder.run(case + "[initial]\nlevel = 1\n[time]\nend = 1")
    assert folder.balance()["stored"] == pytest.approx(100 * (80 - 4 - 6 - 0.25))


@pytest.mark.parametrize("polygons", [False, True])
def test_land_cover_gives_runoff_by_curve_number(folder, polygons):
    folder.geotiff("dem.tif", [[0, np.nan, 0]], (10, 10), (WEST, SOUTH))
    folder.geotiff("cover.tif", [[24, 24, 41]], (10, 10), (WEST, SOUTH))
    folder.shapes(
        "cover.geojson",
        "Polygon",
        ({"use": "Town"}, [square(0, 0, 30, 10)]),
        ({"use": "41"}, [square(20, 0, 30, 10)]),
        crs=UTM,
    )
    folder.write("classes.csv", "id;name;Manning;curve_number\n24;town;0,02;95\n41;forest;0,12;60\n")
    cover = 'map = "cover.geojson"\nfield = "use"' if polygons else 'map = "cover.tif"'
    case = PLAIN + f'[land_cover]\n{cover}\ntable = "classes.csv"\n[infiltration]\nmodel = "curve_number"\n'
    folder.run(case + "[rain]\nmm_per_hour = 100\n[time]\nend = 3600")
    retention = 25400 / np.array([95, 60]) - 254
    runoff = (100 - 0.2 * retention) ** 2 / (100 + 0.8 * retention)
    assert 1000 * folder.map("depth_3600s.tif")[0, ::2] == pytest.approx(runoff, abs=0.01)
    folder.write("classes.csv", "id,name,manning,curve_number\n24,town,0.02,95\n41,forest,0.12,160\n")
    assert "classes.csv:3" in folder.run(case + "[time]\nend = 1", status=2)
    folder.write("classes.csv", "id,name,manning,curve_number\n24,town,0.02,95\n")
    assert "the table has no such id" in folder.run(case + "[time]\nend = 1", status=2)


def test_tiles_join_to_one_terrain(folder):
    (folder.path / "tiles").mkdir()
    folder.geotiff("tiles/a.tif", [[1, 2], [3, 4]], (10, 10), (WEST, SOUTH))
    folder.geotiff("tiles/b.tif", [[5]], (20, 20), (WEST + 20, SOUTH))
    folder.geotiff("tiles/c.tif", [[6, 7]], (10, 10), (WEST, SOUTH + 20))
    for dem in ('"tiles"', '["tiles/c.tif", "tiles/b.tif", "tiles/a.tif"]'):
        folder.run(f"[terrain]\ndem = {dem}\nmanning = 0\n[initial]\nlevel = 10\n[time]\nend = 1")
        expected = [[6, 7, np.nan, np.nan], [1, 2, 5, 5], [3, 4, 5, 5]]
        np.testing.assert_allclose(10 - folder.map("max_depth.tif"), expected, atol=1e-5)


def write_radar(folder, unit, times, bounds=None, others=()):
    """Rain of 1, 2 and 4 in turn, on the northern half alone."""
    with netcdf_file(folder.path / "rain.nc", "w") as file:
        file.Conventions = "CF-1.8"
        for name, values in {
            "time": times,
            "y": SOUTH + np.array([10, 30]),
            "x": WEST + np.array([25, 75]),
        }.items():
            file.createDimension(name, len(values))
            axis = file.createVariable(name, "d", (name,))
            axis[:] = values
            axis.standard_name = name if name == "time" else f"projection_{name}_coordinate"
            axis.units = "hours since 2020-1-1 0:0:0" if name == "time" else "m"
        if bounds:
            file.createDimension("ends", 2)
            file.createVariable("time_bounds", "d", ("time", "ends"))[:] = bounds
            file.variables["time"].bounds = "time_bounds"
        for name in ("rain", *others):
            rain = file.createVariable(name, "f", ("time", "y", "x"))
            rain[:] = np.multiply.outer([1, 2, 4], [[0, 0], [1, 1]])
            rain.units = unit


@pytest.mark.parametrize(
    ("unit", "times", "bounds", "keys", "millimetres"),
    [
        ("mm h-1", [0, 1, 2], None, "", 2 + 4 / 2),
        ("mm", [1, 2, 3], None, 'stamps = "end"', 2 + 4 / 2),
        ("kg m-2", [1, 2, 4], [[0, 1], [1, 2], [2, 4]], "", 2 + 4 / 4),
    ],
)
def test_netcdf_rain_falls_where_and_when_the_file_says(folder, unit, times, bounds, keys, millimetres):
    folder.geotiff("dem.tif", [[0] * 10, [0] * 10, [np.nan] * 10, [0] * 10], (10, 10), (WEST, SOUTH))
    write_radar(folder, unit, times, bounds)
    folder.run(
        PLAIN + f'manning = 0.03\n[rain]\nrasters = "rain.nc"\n{keys}\n'
        "[time]\nstart = 2020-01-01T01:00:00\nend = 5400"
    )
    assert 1000 * folder.map("depth_5400s.tif")[[0, 3], 0] == pytest.approx([millimetres, 0])


def test_netcdf_rain_that_is_in_doubt_is_refused(folder):
    flat(folder)
    case = PLAIN + 'manning = 0.03\n[time]\nend = 60\n[rain]\nrasters = "rain.nc"\n'
    write_radar(folder, "mm", [1, 2, 3])
    assert "stamps" in folder.run(case, status=2)
    write_radar(folder, "mm/h", [1, 2, 3], others=["snow"])
    assert "rain, snow" in folder.run(case, status=2)
    assert "check time.start" in folder.run(
        case + 'variable = "rain"', "--set", "time.start=2021-01-01", status=2
    )


def test_maps_give_peak_level_direction_duration_and_hazard_class(folder):
    def bed(x, y):
        return 5 + 0.001 * (x + y) / 2**0.5

    case = (
        folder.terrain("raster", bed, (3000, 3000), 10, 0.03) + '[output]\nmaps = ["duration", "direction"]\n'
    )
    speed = 0.001**0.5 / 0.03  # At a depth of 1 m.
    folder.run(case + f"[initial]\ndepth = 1\nu = {-speed / 2**0.5}\nv = {-speed / 2**0.5}\n[time]\nend = 5")
    middle = {
        name: folder.map(f"{name}.tif")[149, 150]
        for name in ("max_level", "direction", "duration", "hazard_class")
    }
    # Depth times speed is just over 1 m2/s, the limit of class 4.
    assert middle == pytest.approx(
        {"max_level": bed(1505, 1505) + 1, "direction": 225, "duration": 5, "hazard_class": 5}
    )
    with rasterio.open(folder.out / "max_level.tif") as file:
        assert file.tags(ns="IMAGE_STRUCTURE")["LAYOUT"] == "COG"
        assert file.overviews(1) == [2]
