"""Levees, breaches, culverts, bridges and pumps against the formulas of hydraulics, on each kind of cell."""

import numpy as np
import pytest

G = 9.81
WEIR = 1.705

every_kind = pytest.mark.parametrize("kind", ["raster", "triangles", "subgrid"])


def flat(x, y):
    return 0


def assert_balances(folder, *quantities):
    for quantity in ("water", *quantities):
        row = folder.balance(quantity)
        assert abs(row["error"]) < 1e-11 * (row["initial"] + row["boundary_in"] + row["inflow"])


@every_kind
@pytest.mark.parametrize(("angle", "coefficient"), [(0, 1.4), (30, WEIR), (-45, WEIR)])
def test_a_weir_passes_its_discharge_over_its_true_length(folder, kind, angle, coefficient):
    shift = 20 * np.tan(np.radians(angle))
    case = folder.terrain(kind, flat, (200, 40), 10) + folder.gauges(above=(45, 15))
    case += f"[[weir]]\nline = [[{121 - shift}, 0], [{121 + shift}, 40]]\n"
    case += f"crest = 2\nweir_coefficient = {coefficient}\n"
    case += '[[section]]\nname = "below"\nline = [[165, -5], [175, 45]]\n'
    folder.run(case + "[boundary]\nwest = { discharge = 30 }\neast = { depth = 0 }\n[time]\nend = 1800")
    head = (30 / (coefficient * 40 / np.cos(np.radians(angle)))) ** (2 / 3)
    assert folder.last("level")["above"] == pytest.approx(2 + head - 0.3**2 / (2 * G), abs=0.015)
    assert folder.last("discharge", "discharges.csv")["below"] == pytest.approx(30, rel=0.01)
    assert_balances(folder)


@every_kind
def test_a_ring_levee_through_the_centres_of_cells_keeps_out_water_and_dye(folder, kind):
    case = folder.terrain(kind, flat, (100, 100), 10) + folder.gauges(inside=(52, 56), outside=(94, 7))
    case += "[[levee]]\nline = [[25, 55, 1], [55, 25, 1], [85, 55, 1], [55, 85, 1], [25, 55, 1]]\n"
    case += '[initial]\ndepth = 0.2\n[[solute]]\nname = "dye"\ndispersion = 1\n'
    folder.run(case + "[[inflow]]\nx = 5\ny = 5\ndischarge = 5\nconcentration = 1\n[time]\nend = 600")
    assert folder.last("depth")["outside"] > 0.5
    assert folder.last("depth")["inside"] == pytest.approx(0.2, abs=1e-12)
    assert folder.last("concentration_dye")["inside"] == 0


@every_kind
def test_a_drowned_weir_passes_less_than_a_free_one_and_settles(folder, kind):
    case = folder.terrain(kind, flat, (200, 20), 10, 0.01) + folder.gauges(above=(45, 14)) + "every = 10\n"
    case += "[[weir]]\nline = [[100, 0], [100, 20]]\ncrest = 1\n[initial]\nlevel = 2\n"
    folder.run(case + "[boundary]\nwest = { discharge = 15 }\neast = { level = 2 }\n[time]\nend = 3000")
    levels = [float(row["level"]) for row in folder.table("gauges.csv")][-20:]
    # The loss lies between that of a sudden widening and twice the velocity head on the crest.
    assert (0.75 - 0.375) ** 2 / (2 * G) < np.mean(levels) - 2 < 0.75**2 / G
    assert np.ptp(levels) < 0.005


@every_kind
@pytest.mark.parametrize("in_terrain", [False, True])
def test_a_basin_drains_through_a_widening_breach(folder, kind, in_terrain):
    def bed(x, y):
        return np.where(x > 210, -1, 6.0 * in_terrain * (x > 200 - (kind == "triangles")))

    case = folder.terrain(kind, bed, (300, 200), 10) + folder.gauges(basin=(95, 104)) + "every = 300\n"
    folder.geotiff("level.tif", [[5, 5, -9]], (100, 200), (0, 0), crs=None)
    case += '[initial]\nlevel = "level.tif"\n[[levee]]\nline = [[200, 0, 6], [200, 200, 6]]\n'
    case += "[[breach]]\nx = 200\ny = 105\nstart = 300\nsill = 3\nwidth = 14\nduration = 900\n"
    said = folder.run(case + "[boundary]\neast = { depth = 0 }\n[time]\nend = 1500")
    assert "breach 1 opened at t = 300 s" in said
    levels = {float(row["t"]): float(row["level"]) for row in folder.table("gauges.csv")}
    assert levels[300] == pytest.approx(5, abs=1e-9)
    opened = 14 * (450 + 300)  # The integral of the width over time.
    assert levels[1500] == pytest.approx(
        3 + (2**-0.5 + WEIR * opened / 80000) ** -2, abs=0.12 if in_terrain else 0.03
    )


def test_a_breach_opens_when_the_water_reaches_its_level(folder):
    case = folder.terrain("raster", flat, (40, 20), 10) + "[[levee]]\nline = [[20, 0, 3], [20, 20, 3]]\n"
    case += "[[breach]]\nx = 20\ny = 10\nlevel = 1.5\nsill = 0\nwidth = 5\n[initial]\ndepth = 1\n"
    said = folder.run(case + "[[inflow]]\nx = 5\ny = 10\nradius = 6\ndischarge = 0.4\n[time]\nend = 600")
    assert float(said.split("opened at t = ")[1].split()[0]) == pytest.approx(0.5 * 400 / 0.4, abs=3)
    assert np.ptp(folder.map("depth_600s.tif")) < 0.1


def road(x, y):
    return np.where(abs(x - 50) < 11, 15, np.where(x < 50, 10.6, 10))


def culvert(folder, kind, keys, west, east, end=3000):
    case = folder.terrain(kind, road, (100, 15), 5) + folder.gauges(west=(17, 7), east=(83, 7))
    case += (
        f'[[culvert]]\nname = "pipe"\nfrom = [31, 7]\nto = [69, 7]\nlength = 30\nmanning = 0.013\n{keys}\n'
    )
    case += '[[solute]]\nname = "dye"\ninitial = 2\n[initial]\nlevel = 12\n'
    folder.run(case + f"[boundary]\nwest = {{ {west} }}\neast = {{ {east} }}\n[time]\nend = {end}")
    assert_balances(folder, "dye")
    return folder.last("level")


@every_kind
def test_a_drowned_pipe_is_under_outlet_control_both_ways(folder, kind):
    speed = 3 / (np.pi * 0.6**2)
    loss = (1 + 0.5 + 2 * G * 0.013**2 * 30 / 0.3 ** (4 / 3)) * speed**2 / (2 * G)
    assert culvert(folder, kind, "diameter = 1.2", "discharge = 3", "level = 12")["west"] == pytest.approx(
        12 + loss, abs=0.05
    )
    back = culvert(folder, kind, "diameter = 1.2\nbarrels = 2", "level = 12", "discharge = 6")
    assert back["east"] == pytest.approx(12 + loss, abs=0.06)
    assert folder.last("discharge", "discharges.csv")["pipe"] == pytest.approx(-6, rel=0.01)


@every_kind
def test_a_steep_culvert_is_under_inlet_control(folder, kind):
    ratio = 0.0398 * (1.811 * 4 / (np.pi * 0.6**2 * 1.2**0.5)) ** 2 + 0.67 - 0.5 * 0.02
    submerged = culvert(folder, kind, "diameter = 1.2", "discharge = 4", "depth = 0", 4000)
    assert submerged["west"] == pytest.approx(10.6 + 1.2 * ratio, abs=0.05)
    ratio = 1.5 * (1 / G) ** (1 / 3) / 1.5 + 0.026 * (1.811 * 2 / (3 * 1.5**0.5)) - 0.5 * 0.02
    box = 'width = 2\nheight = 1.5\ninlet = "flared_wingwalls"'
    assert culvert(folder, kind, box, "discharge = 2", "depth = 0")["west"] == pytest.approx(
        10.6 + 1.5 * ratio, abs=0.05
    )


def test_a_flap_keeps_the_tide_out(folder):
    assert culvert(folder, "raster", "diameter = 1\nflap = true", "discharge = 0", "level = 13", 300)[
        "west"
    ] == pytest.approx(12)


@every_kind
def test_pumps_move_their_discharge_between_their_levels(folder, kind):
    case = folder.terrain(kind, flat, (40, 20), 10) + folder.gauges(sump=(4, 4), river=(34, 4))
    case += "[[levee]]\nline = [[20, 0, 3], [20, 20, 3]]\n[initial]\n"
    case += 'depth = 1\n[[solute]]\nname = "salt"\ninitial = 3\n'
    case += '[[pump]]\nname = "lift"\nfrom = [4, 4]\nto = [34, 4]\ndischarge = 0.2\non = 0.9\noff = 0.5\n'
    case += '[[pump]]\nname = "sink"\nfrom = [36, 16]\ndischarge = 0.05\n'
    folder.run(case + "[time]\nend = 2000")
    assert folder.last("volume", "discharges.csv") == pytest.approx({"lift": 200, "sink": 100}, rel=0.03)
    assert folder.last("level") == pytest.approx({"sump": 0.5, "river": 1.25}, abs=0.02)
    assert folder.last("concentration_salt") == pytest.approx({"sump": 3, "river": 3})
    assert folder.balance("salt")["boundary_out"] == pytest.approx(300)
    assert_balances(folder, "salt")


@every_kind
@pytest.mark.parametrize("line", [18, 22])
def test_points_beside_a_levee_stay_on_their_own_side_of_it(folder, kind, line):
    """The levee cuts the cells that hold them."""
    case = folder.terrain(kind, flat, (40, 20), 10) + folder.gauges(land=(line - 1, 6), river=(line + 1, 6))
    case += f"[[levee]]\nline = [[{line}, 0, 3], [{line}, 20, 3]]\n"
    case += f"[[inflow]]\nx = {line - 1}\ny = 14\ndischarge = 0.3\n"
    case += f"[[pump]]\nfrom = [{line - 1}, 4]\nto = [{line + 1}, 4]\ndischarge = 0.1\n"
    folder.run(case + "[initial]\ndepth = 1\n[time]\nend = 1000")
    land = 20 * (line if kind == "subgrid" else 20)
    assert folder.last("depth") == pytest.approx(
        {"land": 1 + 200 / land, "river": 1 + 100 / (800 - land)}, abs=0.02
    )


@every_kind
@pytest.mark.parametrize(("soffit", "blockage", "loss"), [(5, 0, 0), (5, 0.2, 0.5), (1.2, 0, 0)])
def test_a_bridge_takes_the_head_of_its_contraction(folder, kind, soffit, blockage, loss):
    case = folder.terrain(kind, flat, (200, 20), 5, 0.005) + folder.gauges(above=(61, 9), below=(141, 9))
    case += f"[[bridge]]\nline = [[100, 0], [100, 20]]\nsoffit = {soffit}\n"
    case += f"deck = 6\nblockage = {blockage}\nloss = {loss}\n"
    folder.run(
        case + "[initial]\nlevel = 2\nu = 0.75\n[boundary]\n"
        "west = { discharge = 30 }\neast = { level = 2 }\n[time]\nend = 2500"
    )
    level = folder.last("level")
    opening = (1 - blockage) * min(soffit / level["above"], 1)
    heads = loss + (1 / (opening * (0.63 + 0.37 * opening**3)) - 1) ** 2
    expected = heads * (1.5 / level["above"]) ** 2 / (2 * G)
    assert level["above"] - level["below"] == pytest.approx(expected, rel=0.15, abs=0.002)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("[[levee]]\nline = [[20, 0], [20, 15]]", "has no z; give the levee a crest"),
        ("[[levee]]\nline = [[900, 0, 1], [900, 15, 1]]", "does not cross the terrain"),
        ("[[weir]]\nline = [[20, 0, 12], [20, 15, 12]]\nweir_coefficient = 3.1", "multiply one for feet"),
        ("[[breach]]\nx = 20\ny = 5\nstart = 0\nsill = 11\nwidth = 5", "needs a [[levee]]"),
        (
            "[[culvert]]\nfrom = [45, 5]\nto = [70, 5]\ndiameter = 1\nmanning = 0.01\ninverts = [10, 10]",
            "under the ground",
        ),
        (
            "[[culvert]]\nfrom = [30, 5]\nto = [70, 5]\ndiameter = 900\nmanning = 0.01",
            "give its size in metres",
        ),
        ("[[pump]]\nfrom = [31, 6]\nto = [32, 7]\ndischarge = 1", "both its ends in one cell"),
        ("[[bridge]]\nline = [[50, 0], [50, 15]]\nsoffit = 13\ndeck = 15", "a terrain without the deck"),
    ],
)
def test_a_structure_that_cannot_work_is_refused(folder, keys, message):
    assert message in folder.run(
        folder.terrain("raster", road, (100, 15), 5) + f"[time]\nend = 1\n{keys}", status=2
    )
