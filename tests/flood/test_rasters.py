"""Rasters and tables as users bring them."""

import numpy as np
import pytest
import rasterio

BED = np.array([[-1.0, 0.0, 3.0], [0.0, np.nan, -2.0]])


def lake(dem="dem.asc", manning="0.03", more=""):
    return (
        f'[terrain]\ndem = "{dem}"\nmanning = {manning}\n[initial]\nlevel = 1.0\n[time]\nend = 1.0\n{more}\n'
    )


@pytest.mark.parametrize(
    ("header", "hole", "dx", "dy"),
    [
        ("xllcorner 100\nyllcorner 200\ncellsize 0.99994\nNODATA_value -9999", -9999, 0.99994, 0.99994),
        ("xllcenter 101\nyllcenter 201\ncellsize 2\nNODATA_value nan", np.nan, 2, 2),
        ("XLLCORNER 100\r\nYLLCORNER 200\r\nDX 2\r\nDY 3\r\nNODATA_VALUE -32768\r", -32768, 2, 3),
        (None, np.nan, 3, 2),
    ],
)
def test_a_terrain_is_read_as_meant(folder, header, hole, dx, dy):
    if header:
        folder.ascii("dem.asc", np.nan_to_num(BED, nan=hole), header)
    else:
        folder.geotiff("dem.tif", BED, cell=(dx, dy))
    folder.run(lake("dem.asc" if header else "dem.tif"))
    np.testing.assert_allclose(folder.map("depth_1s.tif"), [[2, 1, 0], [1, np.nan, 3]])
    np.testing.assert_allclose(folder.map("level_1s.tif"), [[1, 1, np.nan], [1, np.nan, 1]])
    assert folder.balance()["stored"] == pytest.approx(7 * dx * dy, rel=1e-12)
    with rasterio.open(folder.out / "max_depth.tif") as file:
        assert file.bounds == pytest.approx((100, 200, 100 + 3 * dx, 200 + 2 * dy))
        assert file.crs == (None if header else "EPSG:32632")


def test_an_undeclared_nodata_value_is_no_abyss(folder):
    folder.geotiff("dem.tif", [[0, -9999]])
    assert "-a_nodata -9999" in folder.run(lake("dem.tif"), status=2)


def test_a_field_on_another_grid_is_resampled_or_refused(folder):
    folder.geotiff("dem.tif", np.zeros((2, 4)))
    folder.geotiff("field.tif", [[1, 3]], cell=(4, 4))
    case = lake("dem.tif").replace("level = 1.0", 'depth = "field.tif"')
    assert "field.tif: resampled" in folder.run(case)
    assert folder.balance()["initial"] == 64
    folder.geotiff("n.tif", np.full((2, 4), 0.03), origin=(104, 200))
    said = folder.run(lake("dem.tif", '"n.tif"'), status=2)
    assert "x 104 to 112, y 200 to 204" in said and "x 100 to 108, y 200 to 204" in said


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (
            '[gauges]\nfile = "points.csv"',
            "points.csv:3: gauge far at x 5, y 7 lies outside the terrain (x 100 to 106, y 200 to 204)",
        ),
        (
            "[[inflow]]\nx = 1\ny = 2\ndischarge = 1",
            "case.toml:8: the inflow at x 1, y 2 lies outside the terrain (x 100 to 106, y 200 to 204)",
        ),
        ("[[inflow]]\nx = 103\ny = 201\ndischarge = 1", "lies on a cell without data"),
        ("[boundary]\nwest = {}", "case.toml:9: boundary.west has no condition"),
        ("[boundary]\nwest = { level = 1, discharge = 2 }", "boundary.west has more than one condition"),
        ("[boundary]\nwest = [{ level = 1 }, { depth = 2, y = [202, 204] }]", "a second condition"),
        ('[boundary]\nnort = "outflow"', 'did you mean "north"?'),
        ("[rain]\nmm_per_huor = 1", 'case.toml:9: unknown key "mm_per_huor" in [rain]; did you mean'),
        ('[rain]\nmm_per_hour = "negative.csv"', "negative.csv:3: rain.mm_per_hour cannot be negative"),
        (
            '[rain]\nmm_per_hour = "moons.csv"',
            'moons.csv:1: "moons" in the column "t (moons)" is no unit that can be converted to s',
        ),
        ('[boundary]\nwest = { level = "negative.csv" }', "negative.csv:3: -9999 seems to mean no data"),
        ('[rain]\nmm_per_hour = "12.5"', "a number takes no quotes"),
    ],
)
def test_a_mistake_is_named(folder, more, message):
    folder.geotiff("dem.tif", BED)
    folder.write("points.csv", "id,x,y\nnear,101,201\nfar,5,7\n")
    folder.write("moons.csv", "t (moons),mm/h\n0,1\n5,2\n")
    folder.write("negative.csv", "t,rain\n0,1\n5,-9999\n")
    assert message in folder.run(lake("dem.tif", more=more), status=2)


def test_tables_from_a_spreadsheet_give_the_clean_result(folder):
    folder.geotiff("dem.tif", BED)
    case = lake(
        "dem.tif", more='[[inflow]]\nx = 101\ny = 201\ndischarge = "q.csv"\n[gauges]\nfile = "points.csv"'
    )
    folder.write("q.csv", "t,q\n0,0.5\n1,1.5\n")
    folder.write("points.csv", "id,x,y\na,101.5,201.5\n")
    folder.run(case)
    clean = folder.table("gauges.csv")
    folder.write("q.csv", "\ufeffHydrograph;\r\n;\r\nTime;Q\r\n0;0,5\r\n\r\n1;1,5\r\n")
    folder.write("points.csv", "Gauges;;;\r\nY;Remark;ID;X\r\n201,5;by the mill;a;101,5\r\n;;;\r\n")
    folder.run(case)
    assert folder.table("gauges.csv") == clean
    assert folder.balance()["inflow"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("rain", "millimetres"),
    [
        ("mm_per_day = 48", 2 * 16),
        ('mm_per_hour = "a.tif"', 4 * 10),
        ('mm_per_hour = "series.csv"\ninterpolation = "step"\npattern = "a.tif"', 4 * 10 * 3),
        ('rasters = "radar.csv"', 4 * 10 / 4 + 4 * 8 / 4),
    ],
)
def test_rain_falls_as_given(folder, rain, millimetres):
    folder.geotiff("dem.tif", np.zeros((2, 2)))
    folder.geotiff("a.tif", [[1, 2], [3, 4]])
    folder.geotiff("b.tif", [[8, 0], [0, np.nan]])
    folder.write("series.csv", "t,rain\n0,6\n1800,0\n")
    folder.write("radar.csv", "seconds,file\n900,a.tif\n1800,b.tif\n")
    folder.run(f'[terrain]\ndem = "dem.tif"\nmanning = 0.1\n[time]\nend = 3600\n[rain]\n{rain}\n')
    assert folder.balance()["stored"] == pytest.approx(millimetres / 1000, rel=1e-12)


def test_each_soil_of_a_map_takes_up_its_own_share(folder):
    folder.geotiff("dem.tif", [[0, np.nan, 0, np.nan, 0]])
    folder.geotiff("soil.tif", [[4, 0, 9, 0, 5]])
    soil = (
        "[[infiltration.soil]]\nid = {}\nconductivity_mm_per_hour = {}\nsuction = 0\nmoisture_deficit = 0\n"
    )
    more = (
        '[infiltration]\nmodel = "green_ampt"\nmap = "soil.tif"\n' + soil.format(4, 36) + soil.format(9, 72)
    )
    assert "take up no water: 5" in folder.run(lake("dem.tif", more=more))
    np.testing.assert_allclose(folder.map("infiltrated.tif")[0, ::2], [1e-5, 2e-5, 0], rtol=1e-6)


def test_the_last_radar_frame_lasts_as_long_as_the_others(folder):
    folder.geotiff("dem.tif", np.zeros((2, 2)))
    folder.geotiff("rain.tif", [[60, 60], [60, np.nan]])
    folder.write("radar.csv", "seconds,file\n0,rain.tif\n300,rain.tif\n")
    said = folder.run(lake("dem.tif", more='[rain]\nrasters = "radar.csv"'), "--set", "time.end=3600")
    assert "holds until 600 s" in said
    assert said.count("no data for 1 cells") == 1
    assert folder.balance()["rain"] == pytest.approx(12 * 0.01)


def test_classes_and_stricklers_coefficient_do_not_pass_as_mannings_n(folder):
    folder.geotiff("dem.tif", np.zeros((1, 2)))
    folder.geotiff("cover.tif", [[1, 82]])
    folder.geotiff("town.tif", [[0.03, 10]])
    assert "classes of land cover" in folder.run(lake("dem.tif", '"cover.tif"'), status=2)
    assert "Strickler" in folder.run(lake("dem.tif", "30"), status=2)
    assert "note: terrain.manning reaches 10" in folder.run(lake("dem.tif", '"town.tif"'))


HEADER = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9999\n"
GRASS = "north: 2\nsouth: 0\neast: 3\nwest: 0\nrows: 2\ncols: 3\n"


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "nan 0.5 0\n0 0 -1\n",
        HEADER + "-9999.0 0.50D+00 0 0\n0 \u22121",
        HEADER.replace("\n", "\r\n") + "-9999\t0,5\t0\r\n0\t0\t-1\r\n\x1a",
        GRASS + "* 0.5 0\n0 0 -1\n",
    ],
)
def test_an_ascii_grid_is_read_as_meant(folder, text):
    folder.write("dem.asc", text)
    folder.run(lake())
    np.testing.assert_allclose(folder.map("depth_1s.tif"), [[np.nan, 0.5, 1], [1, 1, 2]])


@pytest.mark.parametrize(
    ("values", "status", "message"),
    [
        ("0 0 0\n0 NA 0\n", 2, 'dem.asc:8: "NA" is not a number'),
        ("0 0 0\n0 ***** 0\n", 2, "dem.asc:8:"),
        ("0 0\n0 0 0\n", 2, "dem.asc:7: the header promises 3 columns and 2 rows, but the grid has 5 values"),
        ("0 0 0 0\n0 0 0 0\n", 2, "4 of them on this one"),
        ("0 0\n0 0\n0 0\n", 2, "6 values on 3 lines"),
        ("0 0 0\n0 -999 0\n", 2, "-a_nodata -999"),
        ("0 0 0\n0 9.97e36 0\n", 2, "-a_nodata 9.97e+36"),
        ("0 0 0\n0 -555 0\n", 0, "the elevation -555 in column 2, row 2 lies beside 0"),
    ],
)
def test_a_damaged_grid_is_named(folder, values, status, message):
    folder.write("dem.asc", HEADER + values)
    assert message in folder.run(lake(), "--check", status=status)


def test_series_with_dates_share_one_start(folder):
    folder.geotiff("dem.tif", np.zeros((2, 2)))
    (folder.path / "Radar").mkdir()
    folder.geotiff("Radar/A.tif", np.full((2, 2), 36))
    folder.write("radar.csv", "2024-05-01 06:01,radar\\a.tif\n2024-05-01 06:02,radar\\a.tif\n")
    folder.write("q.csv", "time,Q (l/s)\n2024-05-01 05:00,0\n2024-05-01 06:04,10\n")
    folder.write("points.csv", "id,x,y\n#1,101,201\n")
    more = '[rain]\nrasters = "radar.csv"\n[gauges]\nfile = "points.csv"\n'
    more += '[[inflow]]\nx = 101\ny = 201\ndischarge = "q.csv"\ninterpolation = "step"'
    case = lake("dem.tif", more=more).replace("end = 1.0", "end = 300")
    assert "say in time.start" in folder.run(case, status=2)
    folder.run(case.replace("end = 300", "start = 2024-05-01T06:00:00\nend = 300"))
    assert folder.balance()["rain"] == pytest.approx(16 * 120e-5)
    assert folder.balance()["inflow"] == pytest.approx(0.6)
    assert folder.table("peaks.csv")[0]["id"] == "#1"
