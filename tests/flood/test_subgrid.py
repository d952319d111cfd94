"""Cells that are wider than the DEM's."""

import numpy as np
import pytest


def dem(folder, bed, size, cell_size, manning=0.03):
    """A terrain of 1 m cells."""
    return folder.terrain("raster", bed, size, 1, manning).replace(
        "cell_size = 1", f"cell_size = {cell_size}"
    )


@pytest.mark.parametrize(("angle", "width"), [(0, 1), (20, 4), (40, 4)])
def test_a_channel_narrower_than_a_cell_flows_at_its_normal_depth(folder, angle, width):
    cosine, sine = np.cos(np.radians(angle)), np.sin(np.radians(angle))

    def bed(x, y):
        along, across = x * cosine + (y - 14.5) * sine, (y - 14.5) * cosine - x * sine
        return -0.002 * along + 3 * np.clip(2 * abs(across) / width - 0.5, 0, 1) ** 2

    across = np.linspace(-width, width, 2001) if angle else np.array([-1.0, 0, 1])
    depths = np.maximum(1 - bed(-across * sine, 14.5 + across * cosine), 0)
    discharge = np.trapezoid(depths ** (5 / 3), across) * 0.002**0.5 / 0.03
    case = dem(folder, bed, (400, 30 + round(400 * sine / cosine)), 10) + folder.gauges(
        middle=(155, 14.5 + 155 * sine / cosine)
    )
    folder.run(
        case + f"[boundary]\nwest = {{ discharge = {discharge} }}\n"
        f"east = {{ slope = {0.002 * cosine} }}\n[time]\nend = 3000"
    )
    assert folder.last("level")["middle"] == pytest.approx(
        1 - 0.002 * 155 / cosine, abs=0.1 if angle else 0.02
    )


def test_a_lake_stays_at_rest_and_holds_the_volume_of_the_dem(folder):
    def bed(x, y):
        return np.sin(x / 3) * np.cos(y / 4) + x / 40

    folder.run(dem(folder, bed, (67, 45), 8) + "[initial]\nlevel = 0.9\n[time]\nend = 100")
    x, y = np.meshgrid(np.arange(67) + 0.5, np.arange(45) + 0.5)
    assert folder.balance()["stored"] == pytest.approx(np.maximum(0.9 - bed(x, y), 0).sum(), rel=0.01)
    assert np.nanmax(folder.map("max_speed.tif")) < 1e-10
    level = folder.map("max_level.tif")
    assert level.shape == (45, 67)
    assert np.nanmax(abs(level - 0.9)) < 1e-6


def test_a_bank_one_pixel_wide_holds_wherever_it_lies_in_the_cells(folder):
    def bed(x, y):
        return 2.0 * (np.floor(x) == 23 + np.floor(y) // 3) + 0.01 * np.sin(x * y)

    case = dem(folder, bed, (80, 60), 10) + folder.gauges(wet=(25.5, 12.5), dry=(29.5, 12.5))
    folder.run(case + "[[inflow]]\nx = 5\ny = 30\ndischarge = 5\n[time]\nend = 600")
    assert folder.last("depth")["dry"] == 0
    area = sum(23 + row // 3 for row in range(60))
    assert folder.last("level")["wet"] == pytest.approx(3000 / area, abs=0.03)
    assert (folder.map("max_depth.tif") > 0).sum() == area


def test_rain_falls_on_the_ground_that_cells_hold_and_runs_off_a_slope(folder):
    def bed(x, y):
        return np.where(y > 21, np.nan, 5 - 0.02 * x)

    case = dem(folder, bed, (203, 30), 8) + '[[section]]\nname = "half"\nline = [[104, 0], [104, 30]]\n'
    folder.run(case + '[rain]\nmm_per_hour = 36\n[boundary]\neast = "outflow"\n[time]\nend = 3000')
    water = folder.balance()
    assert water["rain"] == pytest.approx(1e-5 * 3000 * 203 * 21)
    assert abs(water["error"]) < 1e-10 * water["rain"]
    assert folder.last("discharge", "discharges.csv")["half"] == pytest.approx(1e-5 * 104 * 21, rel=0.1)


def test_a_river_soaks_only_into_its_own_bed(folder):
    case = dem(folder, lambda x, y: 2.0 * (abs(y - 5) > 1), (40, 10), 10) + "[initial]\nlevel = 1\n"
    soil = '[infiltration]\nmodel = "horton"\n'
    soil += "initial_mm_per_hour = 36\nfinal_mm_per_hour = 36\ndecay_per_hour = 1\n"
    folder.run(case + soil + "[time]\nend = 1000")
    assert folder.balance()["infiltrated"] == pytest.approx(0.01 * 80, rel=0.01)


def test_a_dam_break_on_a_wet_bed_is_near_stokers_solution(folder):
    case = folder.terrain("subgrid", lambda x, y: 0, (1000, 4), 4, 0) + folder.gauges(plateau=(602, 2))
    folder.geotiff("depth.tif", [[2, 1]], (500, 4), (0, 0), crs=None)
    folder.run(case + '[initial]\ndepth = "depth.tif"\n[time]\nend = 60')
    assert folder.last("depth")["plateau"] == pytest.approx(1.4538, abs=0.03)
    front = np.flatnonzero(folder.map("depth_60s.tif")[0] > 1.2)[-1]
    assert front == pytest.approx(500 + 60 * 4.183, abs=15)


def test_the_ground_behind_a_levees_line_stays_dry_in_the_cells_that_it_cuts(folder):
    case = dem(folder, lambda x, y: 0.001 * np.sin(x * y), (80, 60), 10)
    case += "[[levee]]\nline = [[22.2, 0], [52.2, 60]]\ncrest = 3\n"
    folder.run(case + "[[inflow]]\nx = 5\ny = 30\ndischarge = 5\n[time]\nend = 600")
    x, y = np.meshgrid(np.arange(80) + 0.5, np.arange(60)[::-1] + 0.5)
    before = x < 22.2 + y / 2
    np.testing.assert_array_equal(folder.map("max_depth.tif") > 0, before)
    assert np.nanmean(folder.map("level_600s.tif")) == pytest.approx(3000 / before.sum(), abs=0.002)


def test_a_cell_over_several_soils_has_their_composite_curve_number(folder):
    case = dem(folder, lambda x, y: 0, (10, 10), 10) + "[rain]\nmm_per_hour = 100\n[time]\nend = 3600\n"
    folder.geotiff("cover.tif", [[1, 1, 2, 2, 2]], (2, 10), (0, 0), crs=None)
    folder.write("classes.csv", "id,curve_number\n1,98\n2,61\n")
    folder.run(
        case
        + '[land_cover]\nmap = "cover.tif"\ntable = "classes.csv"\n[infiltration]\nmodel = "curve_number"'
    )
    retention = 25400 / (0.4 * 98 + 0.6 * 61) - 254
    runoff = (100 - 0.2 * retention) ** 2 / (100 + 0.8 * retention)
    assert 1000 * folder.map("depth_3600s.tif") == pytest.approx(runoff, abs=0.01)


def test_water_that_gathers_into_a_gap_pays_for_its_speed(folder):
    """By Bernoulli, the level falls from the pool to the gap by the velocity head there, and by some loss."""
    case = dem(folder, lambda x, y: 9.0 * (x > 200) * (abs(y - 100) > 10), (300, 200), 10, 0.005)
    case += folder.gauges(pool=(55, 105), gap=(255, 105)) + "[initial]\nlevel = 3\n"
    folder.write("flow.csv", "t,discharge\n0,0\n1500,120\n")
    folder.run(
        case + '[boundary]\nwest = { discharge = "flow.csv" }\neast = { level = 3 }\n[time]\nend = 4000'
    )
    level = folder.last("level")
    velocity_head = (120 / (20 * level["gap"])) ** 2 / (2 * 9.81)
    # The entrance loss of a square edge is 0.5 velocity heads.
    assert 1 <= (level["pool"] - level["gap"]) / velocity_head <= 1.5
