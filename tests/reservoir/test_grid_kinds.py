"""Radial grids, local grids, fractured rock, and what changes a grid or finds a well's way through it."""

import numpy as np
import pytest
import resfo
from field_decks import DARCY, FLOOD, LIQUIDS, STIFF_LIQUIDS, blocks, deck, keyword, steps, well
from resdata.grid import Grid
from resdata.resfile import ResdataFile
from scipy.special import exp1, k0

CELL_PRESSURES = keyword("BPR", *(f"{i} 1 1" for i in range(1, 11)))
FINE_STEPS = ("--set", "step.tolerance=5e-4")

# A well of 0.1 m in the middle of 40 rings, which reach to 2 km.
RADII = np.geomspace(0.1, 2000, 41)
DRAWDOWN_UNIT = 10 / (2 * np.pi * DARCY * 100 * 10)  # Of 10 m³/day, from 10 m of 100 mD.


def rings(layers=1):
    widths = " ".join(map(str, np.diff(RADII)))
    return f"INRAD\n0.1 /\nDRV\n{widths} /\nDTHETAV\n360 /\nDZ\n{40 * layers}*10 /\nTOPS\n40*1000 /\n"


def test_a_radial_grid_follows_theis(simulate):
    days = np.array([0.1, 1, 3])
    rock = "EQUALS\nPORO 0.25 /\nPERMR 100 /\nPERMTHT 100 /\nPERMZ 100 /\n/"
    schedule = well("P", 1, index="1*") + keyword("WCONPROD", "P OPEN ORAT 10 4* 1") + steps("0.1 0.9 2")
    text = deck(schedule, (40, 1, 1), runspec="OIL\nWATER\nRADIAL", shape=rings(), rock=rock)
    diffusivity = DARCY * 100 / (0.25 * 1e-4)
    expected = DRAWDOWN_UNIT * exp1(0.1**2 / (4 * diffusivity * days)) / 2
    assert 200 - simulate(text, *FINE_STEPS)["WBHP:P"] == pytest.approx(expected, rel=0.01)


def stehfest(transform, time, terms=12):
    half, factorial = terms // 2, np.cumprod([1.0, *range(1, terms + 1)])
    total = 0
    for i in range(1, terms + 1):
        k = np.arange((i + 1) // 2, min(i, half) + 1)
        below = (
            factorial[half - k] * factorial[k] * factorial[k - 1] * factorial[i - k] * factorial[2 * k - i]
        )
        total += (
            (-1) ** (i + half) * np.sum(k**half * factorial[2 * k] / below) * transform(i * np.log(2) / time)
        )
    return total * np.log(2) / time


def test_dual_porosity_follows_warren_and_root(simulate):
    """The well sees the fractures alone, then a plateau while the matrix joins in, and then both."""
    days = np.array([0.002, 0.02, 0.2, 2])
    matrix, fractures, shape_factor = 0.24, 0.01, 2e-4
    rock = f"PORO\n40*{matrix} 40*{fractures} /\nSIGMA\n{shape_factor} /\n" + "".join(
        f"{name}\n40*1 40*100 /\n" for name in ("PERMR", "PERMTHT", "PERMZ")
    )
    schedule = well("P", 1, layers="2 2", index="1*") + keyword("WCONPROD", "P OPEN ORAT 10 4* 1")
    schedule += steps(" ".join(map(str, np.diff(days, prepend=0))))
    runspec = "OIL\nWATER\nRADIAL\nDUALPORO\nNODPPM"
    table = simulate(deck(schedule, (40, 1, 2), runspec=runspec, shape=rings(2), rock=rock), *FINE_STEPS)

    omega, coupling = fractures / (matrix + fractures), shape_factor * 1 / 100 * 0.1**2

    def transform(s):
        return k0(np.sqrt(s * (omega * (1 - omega) * s + coupling) / ((1 - omega) * s + coupling))) / s

    times = days * DARCY * 100 / (0.25 * 1e-4 * 0.1**2)
    expected = [DRAWDOWN_UNIT * stehfest(transform, time) for time in times]
    assert 200 - table["WBHP:P"] == pytest.approx(expected, rel=0.015)


@pytest.mark.parametrize(("drainage", "water"), [("GRAVDR", 0.0980665 * 0.2 * 10 / 0.4), ("", 0)])
def test_gravity_drives_water_into_the_matrix_until_capillarity_holds_it(simulate, drainage, water):
    """Huge fractures full of water surround a block 10 m high, which repels water by up to 0.4 bar."""
    curves = "SWOF\n0 0 1 0\n1 1 0 -0.4 /\n0 0 1 0\n1 1 0 0 /\n"
    text = deck(
        steps(10000),
        (1, 1, 2),
        runspec=f"OIL\nWATER\nDUALPORO\n{drainage}\nTABDIMS\n2 /",
        grid="SIGMA\n1 /\nDZMTRX\n10 /\nMULTPV\n1 1e4 /",
        props=curves + LIQUIDS[LIQUIDS.index("PVTW") :],
        regions="SATNUM\n1 2 /",
        solution="PRESSURE\n2*200 /\nSWAT\n0 1 /",
        summary=keyword("BWSAT", "1 1 1"),
    )
    # The head acts over the part of the block that still holds oil.
    assert simulate(text)["BWSAT:1_1_1"][-1] == pytest.approx(water / (1 + water), abs=0.005)


def drawdown(cells, producer, grid=""):
    """From the middle of a square of 150 m, before its edges are felt."""
    schedule = producer + keyword("WCONPROD", "P OPEN ORAT 10 4* 1") + steps("0.001 0.002 0.004")
    shape = blocks(cells, cells, dx=150 / cells, dy=150 / cells)
    return deck(schedule, (cells, cells, 1), shape=shape, grid=grid)


def test_a_local_grid_gives_the_answer_of_the_globally_refined_one(simulate, tmp_path):
    producer = keyword("WELSPECL", "P G L 5 5 1005 OIL") + keyword("COMPDATL", "P L 2* 1 1 OPEN 2* 0.2")
    decks = {
        "FINE": drawdown(15, well("P", 8, 8, index="1*")),
        "COARSE": drawdown(5, well("P", 3, 3, index="1*")),
        "LOCAL": drawdown(5, producer, "CARFIN\nL 2 4 2 4 1 1 9 9 1 /\nENDFIN"),
    }
    drop = {name: 200 - simulate(text, *FINE_STEPS, name=name)["WBHP:P"] for name, text in decks.items()}
    assert drop["LOCAL"] == pytest.approx(drop["FINE"], rel=1e-3)
    assert drop["COARSE"] != pytest.approx(drop["FINE"], rel=0.05)
    grid = Grid(str(tmp_path / "LOCAL" / "LOCAL.EGRID")).get_lgr("L")
    assert grid.get_xyz(ijk=(5, 0, 0)) == pytest.approx((85, 35, 1005))


def test_a_local_grid_over_the_whole_row_is_the_fine_row(simulate):
    wells = keyword("WELSPECL", "I G L 1 1 1005 WATER", "P G L 10 1 1005 OIL") + keyword(
        "COMPDATL", "* L 2* 1 1 OPEN 1* 10"
    )
    controls = FLOOD[FLOOD.index("WCONINJE") :] + steps("3*300")
    grid = "CARFIN\nL 1 2 1 1 1 1 10 1 1 /\nENDFIN"
    local = simulate(deck(wells + controls, (2, 1, 1), shape=blocks(2, dx=50), grid=grid))
    fine = simulate(deck(FLOOD + steps("3*300")), name="FINE")
    for name in ("FOPT", "FWPT", "WBHP:P"):
        assert local[name] == pytest.approx(fine[name], rel=1e-3)


@pytest.mark.parametrize(
    "change", ["BOX\n4 4 1 1 1 1 /\nMULTX\n0.1 /\nENDBOX\n", keyword("MULTFLT", "F 0.1")]
)
def test_multipliers_in_the_schedule_compound(simulate, change):
    schedule = FLOOD + steps(1) + change + steps(1) + change + steps(1)
    faults = keyword("FAULTS", "F 4 4 1 1 1 1 X")
    table = simulate(deck(schedule, grid=faults, props=STIFF_LIQUIDS, summary=CELL_PRESSURES))
    drop = 2 / (DARCY * 100 * 10)
    assert table["BPR:4_1_1"] - table["BPR:5_1_1"] == pytest.approx([drop, 10 * drop, 100 * drop], rel=1e-3)


def test_water_feels_the_curves_of_the_way_that_it_goes(simulate):
    """From the middle of a cross to its four ends. A second table lets water pass half as well."""
    ends = {"E": (3, 2), "W": (1, 2), "N": (2, 3), "S": (2, 1)}
    wells = well("I", 2, 2, fluid="WATER") + "".join(well(name, *place) for name, place in ends.items())
    wells += keyword("WCONINJE", "I WATER OPEN BHP 2* 220")
    wells += keyword("WCONPROD", *(f"{name} OPEN WRAT 1* 1 3* 1" for name in ends))
    text = deck(
        wells + steps(1),
        (3, 3, 1),
        runspec="OIL\nWATER\nTABDIMS\n2 /\nENDSCALE\nDIRECT IRREVERS /\nSATOPTS\nDIRECT /",
        grid="ACTNUM\n0 1 0 1 1 1 0 1 0 /",
        props=STIFF_LIQUIDS.replace("0 0 /", "0 0 /\n0 0 1 0\n1 0.5 0 0 /", 1)
        + keyword("EQUALS", "KRWX 0.8", "KRWX- 0.2")
        + keyword("MULTIPLY", "KRWY- 0.5"),
        regions="KRNUMY\n9*2 /",
        solution="PRESSURE\n9*200 /\nSWAT\n9*1 /",
        summary=keyword("BPR", "2 2 1", *(f"{i} {j} 1" for i, j in ends.values())),
    )
    table = simulate(text)
    drops = np.array([table["BPR:2_2_1"][0] - table[f"BPR:{i}_{j}_1"][0] for i, j in ends.values()])
    assert 1 / (drops * DARCY * 100 * 10) == pytest.approx([0.8, 0.2, 0.5, 0.25], rel=1e-3)


def test_a_direction_needs_its_option(refusal):
    text = deck(
        FLOOD + steps(1), runspec="OIL\nWATER\nENDSCALE\nDIRECT /", props=LIQUIDS + "SWCRX-\n10*0.1 /"
    )
    assert "needs IRREVERS for SWCRX-" in refusal(text)


def test_a_grid_and_its_arrays_come_from_binary_files(simulate, tmp_path):
    porosity = np.linspace(0.1, 0.3, 10)
    text = f"PORO\n{' '.join(map(str, porosity))} /"
    typed = simulate(deck(FLOOD + steps(500), grid=text), name="TYPED")
    resfo.write(tmp_path / "PORO.BIN", [("PORO    ", porosity)])
    imported = simulate(deck(FLOOD + steps(500), shape="GDFILE\n'TYPED/TYPED' /", grid="IMPORT\nPORO.BIN /"))
    assert imported["FOIP"] + imported["FOPT"] == pytest.approx([1000 * porosity.sum()], rel=1e-4)
    assert imported["FWPT"] == pytest.approx(typed["FWPT"], rel=1e-4)


def test_a_trajectory_connects_the_cells_that_it_passes_by_their_lengths(simulate):
    path = keyword("WELTRAJ", "P 1 15 5 900 0", "P 1 15 5 1100 200")
    stretch = keyword("COMPTRAJ", "P 1 105 120 2* OPEN 2* 0.2")
    schedule = keyword("WELSPECS", "P G 2* 1005 OIL") + path + stretch + steps(1)
    table = simulate(deck(schedule, (3, 1, 3), summary=keyword("CTFAC", "P")))
    peaceman = 2 * np.pi * DARCY * 100 * 10 / np.log(0.14 * np.hypot(10, 10) / 0.1)
    factors = {name: values[0] for name, values in table.items() if name.startswith("CTFAC")}
    assert factors == pytest.approx({"CTFAC:P:2_1_1": peaceman / 2, "CTFAC:P:2_1_2": peaceman}, rel=1e-4)


def test_a_productivity_index_scales_the_connections(simulate):
    schedule = FLOOD + keyword("WELPI", "P 0.5") + steps(1)
    table = simulate(deck(schedule, props=STIFF_LIQUIDS, summary=CELL_PRESSURES))
    assert table["BPR:10_1_1"] - table["WBHP:P"] == pytest.approx([2 / 0.5], rel=1e-3)


def test_an_irreversible_rock_stays_compacted(simulate, tmp_path):
    compaction = LIQUIDS.replace("ROCK\n200 0 /", "ROCKTAB\n100 0.9 1\n300 1.1 1 /")
    swing = "".join(
        keyword("WELOPEN", f"{one} OPEN", f"{other} SHUT") + steps(500) for one, other in ("PI", "IP")
    )
    schedule = FLOOD + keyword("WCONPROD", "P OPEN BHP 5* 150") + swing
    for kind, last in (("REVERS", 1.02), ("IRREVERS", 0.95)):
        runspec = f"OIL\nWATER\nROCKCOMP\n{kind} 1 /"
        table = simulate(deck(schedule, runspec=runspec, props=compaction, summary="FRPV"), name=kind)
        assert table["FRPV"] == pytest.approx([2500 * 0.95, 2500 * last], rel=1e-3)
        assert sum(ResdataFile(str(tmp_path / kind / f"{kind}.INIT"))["PORV"][0]) == pytest.approx(2500)
