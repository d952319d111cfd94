"""Rasters in any coordinate system and unit. The true sizes come from the ellipsoid's radii of curvature."""

import math

import numpy as np
import pytest
import rasterio
from rasterio.warp import transform

FOOT = 1200 / 3937
FLAT = np.zeros((10, 10))


def metres_per_degree(latitude):
    """To the east and to the north, on WGS 84."""
    phi, e2 = math.radians(latitude), 0.00669438
    normal = 6378137 / math.sqrt(1 - e2 * math.sin(phi) ** 2)
    meridian = normal * (1 - e2) / (1 - e2 * math.sin(phi) ** 2)
    return math.radians(normal * math.cos(phi)), math.radians(meridian)


EAST, NORTH = metres_per_degree(60)
MERCATOR_Y = 6378137 * math.log(math.tan(math.radians(75)))  # At 60 degrees north.
PER_DEGREE = math.radians(6378137)
# The system, the origin, the cell, and the cell's area on the ground.
SYSTEMS = {
    "degrees": ("EPSG:4326", (10, 60), 1e-4, 1e-8 * EAST * NORTH),
    "web mercator": ("EPSG:3857", (1e6, MERCATOR_Y), 10, 100 * EAST * NORTH / (2 * PER_DEGREE**2)),
    "feet": ("EPSG:2278", (3.1e6, 13.8e6), 10, 100 * FOOT**2),
}


def pond(terrain="", more="", initial="depth = 1"):
    ground = f'[terrain]\ndem = "dem.tif"\nmanning = 0.03\n{terrain}\n'
    return f"{ground}[initial]\n{initial}\n[time]\nend = 1\n{more}\n"


@pytest.mark.parametrize("name", SYSTEMS)
@pytest.mark.parametrize("labelled", [True, False])
def test_a_terrain_gets_its_true_size_and_keeps_its_points(folder, name, labelled):
    crs, (x, y), cell, area = SYSTEMS[name]
    bed = np.arange(100.0).reshape(10, 10) / 100
    folder.geotiff("dem.tif", bed, (cell, cell), (x, y), crs if labelled else None, unit="m")
    folder.geotiff("depth.tif", 1 - bed, (cell, cell), (x, y), None)
    folder.write("points.csv", f"id,x,y\na,{x + 2.5 * cell},{y + 8.5 * cell}\n")
    more = f'[gauges]\nfile = "points.csv"\n[boundary]\nwest = {{ level = 1, y = [{y}, {y + cell}] }}'
    said = folder.run(pond("" if labelled else f'crs = "{crs}"', more, 'depth = "depth.tif"'))
    assert "dem.tif: reprojected from" in said
    assert folder.balance()["stored"] == pytest.approx(50.5 * area, rel=1e-3)
    assert float(folder.table("gauges.csv")[-1]["depth"]) == pytest.approx(1 - bed[1, 2])
    with rasterio.open(folder.out / "max_depth.tif") as file:
        assert file.crs.linear_units_factor[1] == 1
        (east,), (north,) = transform(crs, file.crs, [x + 7.5 * cell], [y + 0.5 * cell])
        assert next(file.sample([(east, north)]))[0] == pytest.approx(1 - bed[9, 7])


def test_a_terrain_that_is_turned_into_another_system_keeps_its_sides(folder):
    x, y = 720000, 5200000
    folder.geotiff("dem.tif", np.tile(0.01 * np.arange(60)[:, None], 60), origin=(x, y))
    more = "[boundary]\nwest = { discharge = 3 }\nsouth = { discharge = 2 }"
    assert "to cells of 2" in folder.run(pond('crs = "EPSG:32633"', more))
    assert folder.balance()["initial"] == pytest.approx(120**2, rel=0.005)
    assert folder.balance()["boundary_in"] == pytest.approx(5)
    assert np.isnan(folder.map("max_depth.tif")).any()


@pytest.mark.parametrize(("crs", "cell"), [("EPSG:32633", 2), ("EPSG:23032", 2), ("EPSG:4326", 2e-5)])
@pytest.mark.parametrize("key", ["rain", "depth"])
def test_a_field_in_another_system_is_found_where_it_is(folder, crs, cell, key):
    folder.geotiff("dem.tif", FLAT, origin=(720000, 5200000))
    (x,), (y,) = transform("EPSG:32632", crs, [720010], [5200010])
    field = np.zeros((60, 60))
    field[15:45, 15:45] = 3.6
    folder.geotiff("field.tif", field, (cell, cell), (x - 30 * cell, y - 30 * cell), crs)
    if key == "rain":
        said = folder.run(pond(more='[rain]\nmm_per_hour = "field.tif"'))
        assert folder.balance()["rain"] == pytest.approx(400e-6)
    else:
        said = folder.run(pond(initial='depth = "field.tif"'))
        assert folder.balance()["initial"] == pytest.approx(400 * 3.6)
    assert "field.tif: reprojected from" in said


def test_a_mesh_in_degrees_gets_its_true_size(folder):
    folder.write("a.node", "3 2 1 0\n1 10 60 0\n2 10.001 60 0\n3 10 60.001 0\n")
    folder.write("a.ele", "1 3 0\n1 1 2 3\n")
    folder.geotiff("dem.tif", FLAT - 1, (2e-4, 2e-4), (9.9995, 59.9995), "EPSG:4326")
    assert "the mesh is reprojected" in folder.run(pond('mesh = "a.node"', initial="level = 0"))
    assert folder.balance()["stored"] == pytest.approx(EAST * NORTH * 1e-6 / 2, rel=1e-4)


@pytest.mark.parametrize(
    ("origin", "cell", "status", "message"),
    [
        ((9, 47), 1e-4, 2, "seem to be degrees"),
        ((90.1, 22.3), 0.0833333, 2, "seem to be degrees"),
        ((-1.2, 52), 0.01, 0, "may be degrees"),
    ],
)
def test_degrees_without_a_system_are_noticed_on_flat_land(folder, origin, cell, status, message):
    folder.geotiff("dem.tif", FLAT, (cell, cell), origin, None)
    assert message in folder.run(pond(), "--check", status=status)
    assert "degrees" not in folder.run(pond('crs = "local"'), "--check").replace(str(folder.path), "")


def test_a_flume_is_not_taken_for_degrees(folder):
    folder.geotiff("dem.tif", FLAT, (0.01, 0.01), (0, -0.05), None)
    assert "note" not in folder.run(pond(), "--check")


@pytest.mark.parametrize(
    ("unit", "metres"),
    [
        ("cm", 0.01),
        ("dm", 0.1),
        ("Millimetres", 0.001),
        ("ft", 0.3048),
        ("US survey foot", FOOT),
        ("m a.s.l.", 1),
    ],
)
@pytest.mark.parametrize("key", ["level", "depth"])
def test_heights_are_converted(folder, unit, metres, key):
    folder.geotiff("dem.tif", FLAT + 20, unit=unit)
    folder.geotiff("water.tif", FLAT + (23 if key == "level" else 3), unit=unit)
    folder.run(pond(initial=f'{key} = "water.tif"'))
    gauge = folder.map("level_1s.tif")[0, 0]
    assert gauge == pytest.approx(23 * metres, rel=1e-7)
    assert folder.balance()["stored"] == pytest.approx(400 * 3 * metres, rel=1e-12)


def test_heights_without_a_unit_follow_coordinates_in_feet(folder):
    crs, origin, cell, area = SYSTEMS["feet"]
    folder.geotiff("dem.tif", FLAT + 20, (cell, cell), origin, crs)
    folder.geotiff("level.tif", FLAT + 23, (cell, cell), origin, crs)
    assert "terrain.elevation_unit" in folder.run(pond(initial='level = "level.tif"'))
    assert folder.balance()["stored"] == pytest.approx(100 * area * 3 * FOOT)
    folder.run(pond('elevation_unit = "m"', initial='level = "level.tif"'))
    assert folder.balance()["stored"] == pytest.approx(100 * area * 3)


@pytest.mark.parametrize(
    ("unit", "key", "metres"),
    [
        ("in/hr", 'mm_per_hour = "rain.tif"', 0.0254 / 3600),
        ("mm h-1", 'mm_per_day = "rain.tif"', 1e-3 / 3600),
        ("kg m-2 s-1", 'rasters = "radar.csv"', 1e-3),
        ("mm", 'rasters = "radar.csv"', 1e-3 / 300),
    ],
)
def test_rain_is_converted(folder, unit, key, metres):
    folder.geotiff("dem.tif", FLAT)
    folder.geotiff("rain.tif", FLAT + 1, unit=unit)
    folder.write("radar.csv", "t,file\n0,rain.tif\n300,rain.tif\n")
    folder.run(pond(more=f"[rain]\n{key}"))
    assert folder.balance()["rain"] == pytest.approx(400 * metres)


def test_a_speed_is_converted(folder):
    folder.geotiff("dem.tif", FLAT)
    folder.geotiff("u.tif", FLAT + 1, unit="ft/s")
    folder.run(pond(initial='depth = 1\nu = "u.tif"', more="[output]\nevery = 1"))
    assert folder.map("speed_0s.tif") == pytest.approx(0.3048)


@pytest.mark.parametrize("unit", ["cubits", "m/s"])
def test_an_unknown_unit_is_refused(folder, unit):
    folder.geotiff("dem.tif", FLAT, unit=unit)
    assert f'dem.tif: the raster\'s unit, "{unit}", is no length' in folder.run(pond(), status=2)
