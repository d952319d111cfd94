"""Storage, geothermal and compositional models from objects, and the SPE11 example."""

import itertools
import runpy

import numpy as np
import pytest

from fluvia import InputError
from fluvia import reservoir as rs

BLOCKS = rs.Grid((6, 1, 3), (20, 20, 5), top=1000)
WARM_ROCK = rs.Rock(0.2, 200, conductivity=200, heat_capacity=2300)


def tetrahedra(n):
    """A cube of 60 m in six tetrahedra for each of n³ blocks."""
    number = np.arange((n + 1) ** 3).reshape(3 * [n + 1])
    points = np.argwhere(number >= 0) * 60 / n + (0, 0, 1000)
    walks = [
        np.cumsum([[0, 0, 0], *np.eye(3, dtype=int)[list(order)]], 0)
        for order in itertools.permutations(range(3))
    ]
    return rs.Polyhedra(
        points, [number[tuple((block + walk).T)] for block in np.ndindex(n, n, n) for walk in walks]
    )


def test_a_deviated_doublet_on_tetrahedra():
    wells = [
        rs.Injector("I", path=[(5, 5, 1000), (10, 20, 1059)], mass_rate=2e4, temperature=30),
        rs.Producer(
            "P", path=[(55, 55, 1000), (45, 50, 1059)], water_rate=20, heat_loss=rs.HeatLoss(10, 200, 2000)
        ),
    ]
    model = rs.Model(
        tetrahedra(3),
        WARM_ROCK,
        rs.Water(),
        rs.Equilibrium(100, temperature=90),
        wells,
        days=[5, 10],
        schedule={5: [rs.Injector("I", mass_rate=1e4, temperature=50)]},
        boundaries=[rs.Aquifer("x+", 1e9, 100), rs.SurroundingRock("top", 200, 2000)],
        summary=["FWMIT", "WTICHEA", "WBHT", "WTPCHEA", "FRPV"],
    )
    last = rs.run(model, threads=1).summary.iloc[-1]
    assert last["FRPV"] == pytest.approx(0.2 * 60**3)
    assert (last["FWMIT"], last["WTICHEA:I"]) == pytest.approx((1.5e5, 50))
    assert last["WBHT:P"] == pytest.approx(90, abs=0.1) and 10 < last["WTPCHEA:P"] < 80


@pytest.mark.slow
def test_co2_is_trapped_as_it_rises():
    curves = {"curves": [(rs.Corey(), rs.Corey(0.2))], "imbibition": [(rs.Corey(0.3), rs.Corey(0.2))]}
    model = rs.Model(
        BLOCKS,
        rs.Rock(0.2, 500),
        rs.StoredGas("co2", **curves, molality=1, precipitates=True),
        rs.Equilibrium(100, temperature=50),
        [rs.Injector("I", path=[(5, 10, 1012), (50, 10, 1013)], phase="gas", mass_rate=2000)],
        days=[100, 1000],
        schedule={100: [rs.SetStatus("I", "shut")]},
        boundaries=[rs.Aquifer("x+", 1e9, 100)],
        summary=["FGMIT", "FGMIP", "FGMTR", "FGMDS", "FGMMO"],
    )
    last = rs.run(model, threads=1).summary.iloc[-1]
    assert last["FGMIT"] == pytest.approx(2e5)
    assert last["FGMTR"] + last["FGMDS"] + last["FGMMO"] == pytest.approx(2e5, rel=0.01)
    assert min(last["FGMTR"], last["FGMDS"]) > 1e4


GASES = [
    rs.Component("H2", 33.15, 12.96, 2.016, -0.219, specific_heat=14.3),
    rs.Component("C1", 190.6, 46, 16.04, 0.011, specific_heat=2.2),
]
FIELD_GAS = rs.Mixture(GASES, {"C1": 1}, rs.Liquid(1000, 0.5, 4e-5))


@pytest.mark.slow
def test_a_hydrogen_store_reports_its_purity():
    model = rs.Model(
        BLOCKS,
        WARM_ROCK,
        FIELD_GAS,
        rs.Equilibrium(80, temperature=50),
        [rs.Injector("W", 0, 0, phase="gas", rate=1e4, stream={"H2": 1}, temperature=20)],
        days=[30, 31, 60],
        schedule={30: [rs.Producer("W", gas_rate=1e4)]},
        summary=["WYMF_1", "FCMIT_1"],
    )
    summary = rs.run(model, threads=1).summary
    assert summary["FCMIT_1"][30] == pytest.approx(3e5 / 23.69, rel=1e-3)
    assert summary["WYMF_1:W"][31] > 0.9 > summary["WYMF_1:W"][60] > 0.1


def test_a_stream_names_known_components():
    well = rs.Injector("W", 0, 0, phase="gas", rate=1, stream={"HE": 1})
    with pytest.raises(InputError, match='no component "HE"; there are: H2, C1'):
        rs.Model(BLOCKS, rs.Rock(0.2, 100), FIELD_GAS, rs.Equilibrium(80, temperature=50), [well], days=1)


# Sand under a seal, in the form of the benchmark's file.
TWO_LAYERS = """Point(1) = {0, 0, 0, cl__1};\nPoint(2) = {2.8, 0, 0, cl__1};\nPoint(3) = {2.8, 0.8, 0, cl__1};
Point(4) = {0, 0.8, 0, cl__1};\nPoint(5) = {2.8, 1.2, 0, cl__1};\nPoint(6) = {0, 1.2, 0, cl__1};
Line(1) = {1, 2};\nLine(2) = {2, 3};\nLine(3) = {3, 4};\nLine(4) = {4, 1};\nLine(5) = {3, 5};
Line(6) = {5, 6};\nLine(7) = {6, 4};\nCurve Loop(1) = {1, 2, 3, 4};\nCurve Loop(2) = {-3, 5, 6, 7};
Plane Surface(1) = {1};\nPlane Surface(2) = {2};
Physical Surface("Facies 5", 5) = {1};\nPhysical Surface("Facies 1", 1) = {2};"""


@pytest.mark.slow
@pytest.mark.parametrize(("version", "rows", "rate"), [("b", 1, 0.035), ("c", 4, 50)])
def test_spe11_reports_all_that_was_injected(examples, tmp_path, version, rows, rate):
    (tmp_path / "layers.geo").write_text(TWO_LAYERS)
    words = [
        version,
        tmp_path / "layers.geo",
        "--cells",
        14,
        rows,
        6,
        "--out",
        tmp_path,
        "--years",
        5,
        "--every",
        5,
    ]
    runpy.run_path(examples / "python/spe11.py")["main"]([str(word) for word in words])
    series = np.loadtxt(tmp_path / f"spe11{version}_time_series.csv", delimiter=",")
    assert series.shape == (2, 14) and series[1, 0] == 5 * 31_536_000
    spatial = np.loadtxt(tmp_path / f"spe11{version}_spatial_map_5y.csv", delimiter=",")
    assert spatial[:, -2].sum() == pytest.approx(rate * 5 * 31_536_000, rel=1e-3)
