"""Normal depth, rating curves and lines as boundaries, and dispersion that follows the flow."""

import numpy as np
import pytest

every_kind = pytest.mark.parametrize("kind", ["raster", "triangles", "subgrid"])


@every_kind
def test_a_rating_curve_sets_the_level_for_the_discharge(folder, kind):
    folder.write("rating.csv", "Q (cfs),Stage (ft)\n0,1\n500,5\n1500,8\n")
    case = folder.terrain(kind, lambda x, y: 0.02 * abs(y - 20), (100, 40), 10) + folder.gauges(end=(94, 23))
    folder.run(
        case
        + '[boundary]\nwest = { discharge = 28.3168 }\neast = { rating = "rating.csv" }\n[time]\nend = 3000'
    )
    assert folder.last("level")["end"] == pytest.approx(6.5 * 0.3048, abs=0.01)


@every_kind
@pytest.mark.parametrize("outlet", ["slope = 0.001", 'rating = "rating.csv"'])
def test_a_reach_at_an_angle_enters_and_leaves_along_lines(folder, kind, outlet):
    along, across = np.array([0.8, 0.6]), np.array([-0.6, 0.8])

    def place(s, t):
        return (np.array([60, 10]) + s * along + t * across).tolist()

    def bed(x, y):
        return 1 - 0.001 * (0.8 * (x - 60) + 0.6 * (y - 10))

    depths = np.linspace(0, 3, 31)
    rows = "".join(f"{0.7 + depth},{80 * depth ** (5 / 3) * 0.001**0.5 / 0.04}\n" for depth in depths)
    folder.write("rating.csv", "level,discharge\n" + rows)
    case = folder.terrain(kind, bed, (320, 280), 4, 0.04)
    case += f"domain = {[place(0, 0), place(300, 0), place(300, 80), place(0, 80)]}\n"
    case += (
        folder.gauges(middle=place(150, 40), end=place(280, 40))
        + "[initial]\ndepth = 1\nu = 0.63\nv = 0.47\n"
    )
    discharge = 80 * 0.001**0.5 / 0.04
    case += f"[boundary]\ninlet = {{ line = {[place(0, 0), place(0, 80)]}, discharge = {discharge} }}\n"
    folder.run(case + f"outlet = {{ line = {[place(300, 0), place(300, 80)]}, {outlet} }}\n[time]\nend = 600")
    assert folder.balance()["boundary_in"] == pytest.approx(600 * discharge, rel=1e-12)
    assert folder.last("depth") == pytest.approx({"middle": 1, "end": 1}, abs=0.07)


def test_a_line_away_from_the_edge_is_refused(folder):
    case = folder.terrain("raster", lambda x, y: 0, (100, 100), 5) + "[time]\nend = 1\n[boundary]\n"
    assert "terrain.domain" in folder.run(
        case + "cut = { line = [[50, 0], [50, 100]], slope = 0.1 }", status=2
    )


@pytest.mark.parametrize("kind", ["raster", "triangles"])
def test_a_cloud_spreads_along_and_across_a_flow_at_an_angle(folder, kind):
    speed = 2 ** (2 / 3) * 0.001**0.5 / 0.06
    case = folder.terrain(kind, lambda x, y: -0.001 * (0.8 * x + 0.6 * y), (600, 600), 6, 0.06)
    x, y = np.meshgrid(np.arange(0.5, 600), np.arange(0.5, 600)[::-1])
    folder.geotiff(
        "dye.tif", np.exp(-((x - 285) ** 2 + (y - 290) ** 2) / (2 * 20**2)), (1, 1), (0, 0), crs=None
    )
    case += (
        f"[initial]\ndepth = 2\nu = {0.8 * speed}\nv = {0.6 * speed}\n[output]\ntimes = [0]\ncell_size = 3\n"
    )
    folder.run(
        case + '[[solute]]\nname = "dye"\ninitial = "dye.tif"\n'
        "dispersion = { along = 20, across = 2 }\n[time]\nend = 40"
    )

    def variances(name):
        dye = folder.map(name)
        x, y = np.meshgrid(*[np.linspace(0, 600, len(dye), endpoint=False)] * 2)
        turned = [(0.8 * x - 0.6 * y).ravel(), (0.6 * x + 0.8 * y).ravel()]
        assert dye.min() >= 0
        return np.diag(np.cov(turned, aweights=dye.ravel()))

    growth = variances("concentration_dye_40s.tif") - variances("concentration_dye_00s.tif")
    stirring = 2 * (9.81 * 2 * 0.001) ** 0.5
    assert growth == pytest.approx([2 * 20 * stirring * 40, 2 * 2 * stirring * 40], abs=15)
