"""Solvent, salt, foam and the weight of polymer, and limits on dissolving gas."""

import numpy as np
import pytest
from field_decks import DARCY, GAS, LIQUIDS, PAIR, STIFF_LIQUIDS, deck, keyword, read_summary, steps

ROW_RESISTANCE = 9 / (DARCY * 100 * 10)
ENDS = keyword("BPR", "1 1 1", "10 1 1")
PRODUCER = keyword("WCONPROD", "P OPEN BHP 5* 200")
GAS_INJECTOR = keyword("WCONINJE", "I GAS OPEN RATE 2000 1* 400")
OIL_ALONE = "PRESSURE\n10*200 /\nSWAT\n10*0 /\nSGAS\n10*0 /"


def drop(table):
    return table["BPR:1_1_1"] - table["BPR:10_1_1"]


def solvent_flood(tables, runspec=""):
    return deck(
        PAIR + PRODUCER + GAS_INJECTOR + keyword("WSOLVENT", "I 1") + steps("4*50"),
        runspec="OIL\nWATER\nGAS\nSOLVENT\n" + runspec,
        props=LIQUIDS + GAS + "SDENSITY\n1 /\nSSFN\n0 0 0\n1 1 1 /\n" + tables,
        solution=OIL_ALONE,
        summary="FNPT\nFNIT\n" + ENDS,
    )


SOLVENT_LIKE_GAS = GAS[GAS.index("PVDG") :].replace("PVDG", "PVDS")


def test_a_solvent_with_the_properties_of_gas_floods_as_gas_does(simulate):
    schedule = PAIR + PRODUCER + GAS_INJECTOR + steps("4*50")
    gas = simulate(
        deck(schedule, runspec="OIL\nWATER\nGAS", props=LIQUIDS + GAS, solution=OIL_ALONE), name="G"
    )
    solvent = simulate(solvent_flood(SOLVENT_LIKE_GAS))
    assert solvent["FNIT"] == pytest.approx([1e5, 2e5, 3e5, 4e5], rel=1e-5)
    assert solvent["FOPT"] == pytest.approx(gas["FOPT"], rel=0.01)
    assert solvent["FNPT"][-1] == pytest.approx(gas["FGPT"][-1], rel=0.01)


def test_a_fully_mixed_solvent_pushes_oil_like_a_piston(simulate):
    """With Todd and Longstaff's parameter at 1, oil and solvent have one viscosity."""
    mixing = "MISC\n0 1\n1 1 /\nTLMIXPAR\n1 /\nSOF2\n0 0\n1 1 /\n"
    table = simulate(solvent_flood(SOLVENT_LIKE_GAS + mixing, "MISCIBLE\n/"))
    injected = 2000 * 50 * 0.005  # A fifth of the pore volume.
    assert table["FOPT"][0] == pytest.approx(injected, rel=0.05)
    assert table["FNPT"][0] < 0.01 * table["FNIT"][0]


def test_salt_thickens_the_water_that_carries_it(simulate):
    salty = "PVTWSALT\n200 0 /\n0 1 1e-8 1 0\n100 1 1e-8 3 0 /"
    injector = keyword("WCONINJE", "I WATER OPEN RATE 20 1* 400") + keyword("WSALT", "I 50")
    text = deck(
        PAIR + PRODUCER + injector + steps("0.1 1999.9"),
        runspec="OIL\nWATER\nBRINE",
        props=STIFF_LIQUIDS.replace("PVTW\n200 1 1e-8 1 0 /", salty),
        solution="PRESSURE\n10*200 /\nSWAT\n10*1 /\nSALT\n10*0 /",
        summary="FSIT\nFSPT\n" + ENDS,
    )
    table = simulate(text)
    assert drop(table) == pytest.approx([20 * ROW_RESISTANCE, 40 * ROW_RESISTANCE], rel=2e-3)
    assert table["FSIT"][-1] - table["FSPT"][-1] == pytest.approx(2500 * 50, rel=2e-3)


def test_foam_slows_the_gas_and_sticks_to_the_rock(simulate):
    foam = "FOAMMOB\n0 1\n0.02 0.1 /\nFOAMADS\n0 0\n0.02 2e-5 /\nFOAMROCK\n1 2000 /\n"
    text = deck(
        PAIR + PRODUCER + GAS_INJECTOR + steps(20) + keyword("WFOAM", "I 0.01") + steps(5000),
        runspec="OIL\nWATER\nGAS\nFOAM",
        props=LIQUIDS + GAS + foam,
        solution=OIL_ALONE.replace("SGAS\n10*0", "SGAS\n10*1"),
        summary="FTITFOA\nFTPTFOA\n" + ENDS,
    )
    table = simulate(text)
    clean = 2000 * 0.005 * 0.02 * ROW_RESISTANCE
    assert drop(table) == pytest.approx([clean, clean / 0.55], rel=5e-3)
    held = 0.01 * 2500 / 0.005 + 1e-5 * 2000 * 7500
    assert table["FTITFOA"][-1] - table["FTPTFOA"][-1] == pytest.approx(held, rel=5e-3)


def wall_table(name, head, at_first, at_last):
    """Straight from a standstill to 10 m/day, and the same at any throughput."""
    return keyword(name, head, "0 1e6", "0 10", *[f"{at_first} {at_last}"] * 2)


def test_a_wall_breaks_polymer_and_takes_pressure(simulate, mpi, tmp_path):
    polymer = "PLYROCK\n0 1 2000 1 1e-5 /\nPLYADS\n0 0\n4 0 /\nPLYMAX\n4 0 /\nPLYVMH\n0.01 0.5 0.5 0.6 /\n"
    polymer += (
        wall_table("PLYMWINJ", "1", 20, 10)
        + wall_table("SKPRWAT", "1", 0, 5)
        + wall_table("SKPRPOLY", "1 4", 0, 25)
    )
    injector = keyword("WCONINJE", "I WATER OPEN RATE 20 1* 600") + keyword("WPOLYMER", "I 2")
    injector += keyword("WPMITAB", "I 1") + keyword("WSKPTAB", "I 1 1")
    text = deck(
        PAIR + PRODUCER + injector + steps("100 1900"),
        runspec="OIL\nWATER\nPOLYMER\nPOLYMW",
        props=STIFF_LIQUIDS + polymer,
        solution="PRESSURE\n10*200 /\nSWAT\n10*1 /",
        summary=keyword("BPLYMW", "10 1 1") + ENDS,
    )
    table = simulate(text)
    speed = 20 / (np.pi * 0.2 * 10)
    overlap = 2 * 0.01 * (1000 * (20 - speed)) ** 0.5
    viscosity = 1 + 0.5 * (overlap + 0.6 * overlap**2)
    assert table["BPLYMW:10_1_1"][-1] == pytest.approx(20 - speed, rel=1e-3)
    assert drop(table)[-1] == pytest.approx(20 * ROW_RESISTANCE * viscosity, rel=2e-3)
    assert table["WBHP:I"][-1] - table["BPR:1_1_1"][-1] == pytest.approx(
        2 * viscosity + 1.5 * speed, rel=2e-3
    )

    simulate(text, "--steps", 12, name="BROKEN")
    assert list(simulate(text, "--resume", name="BROKEN")["WBHP:I"]) == list(table["WBHP:I"])
    mpi(2, "reservoir", tmp_path / "CASE.DATA", "--out", tmp_path / "ranks")
    assert read_summary(tmp_path / "ranks")["WBHP:I"] == pytest.approx(table["WBHP:I"], rel=1e-3)


def test_gas_dissolves_no_faster_than_its_region_allows(simulate):
    live_oil = "PVTO\n10 100 1.1 1\n 400 1.05 1 /\n200 300 1.2 1\n 400 1.19 1 /\n/\n/\n"
    water = (
        "SWOF\n0 0 1 0\n1 1 0 0 /\nPVTW\n200 1 1e-4 1 0 /\n/\nDENSITY\n800 1000 1 /\n/\nROCK\n200 0 /\n/\n"
    )
    text = deck(
        "DRSDTR\n0.1 /\n0.5 /\n" + steps(10),
        (2, 1, 1),
        runspec="OIL\nWATER\nGAS\nDISGAS\nTABDIMS\n1 2 /",
        grid="MULTX\n2*0 /",
        props=water + live_oil + GAS + "/\n",
        regions="PVTNUM\n1 2 /",
        solution="PRESSURE\n2*200 /\nSWAT\n2*0 /\nSGAS\n2*0.5 /\nRS\n2*20 /",
        summary=keyword("BRS", "1 1 1", "2 1 1"),
    )
    table = simulate(text)
    assert [table["BRS:1_1_1"][-1], table["BRS:2_1_1"][-1]] == pytest.approx([21, 25], rel=1e-3)
