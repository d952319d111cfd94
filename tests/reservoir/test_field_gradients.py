"""The adjoint of each feature of a field deck, against differences of runs."""

import json

import numpy as np
import pytest
import study_decks as decks
from field_decks import deck as small_deck
from field_decks import keyword, steps, well
from study_checks import objective_of, rows, taylor

BEFORE_SCHEDULE = decks.IMMISCIBLE[: decks.IMMISCIBLE.index("SCHEDULE")]
WELLS = (
    decks.pair("WATER")
    + keyword("WELSPECS", "Q C 3 3 1980 OIL", "R C 5 1 1980 OIL", "J A 1 3 1990 WATER")
    + keyword("COMPDAT", "Q 2* 1 2 OPEN 2* 0.2", "R 2* 1 1 OPEN 2* 0.2", "J 2* 1 2 OPEN 2* 0.2")
    + keyword("WCONINJE", "I WATER OPEN RATE 250 1* 260", "J WATER OPEN BHP 2* 205")
    + keyword("WCONPROD", "P OPEN BHP 5* 180", "Q OPEN BHP 5* 185", "R OPEN LRAT 3* 30 1* 100")
)
STEPS = "TSTEP\n3*40 /\n"
ROCK = ['arrays = ["PERMX", "PERMY", "PERMZ"]', 'arrays = "PORO"', 'well_indices = "*"']
PRODUCTION = 'kind = "integral"\nvectors = ["WOPR:P", "WWPR:Q", "WBHP:I", "FPR"]'


def field(schedule, before=BEFORE_SCHEDULE, later=""):
    return f"{before}SCHEDULE\n{WELLS}{schedule}{STEPS}{later}END\n"


def pipe(number, rise):
    table = f"VFPPROD\n{number} 1980 LIQ WCT GOR THP 1* METRIC BHP /\n1 2000 /\n5 80 /\n0 1 /\n0 /\n0 /\n"
    for outlet, pressure in ((1, 5), (2, 80)):
        for cut in (1, 2):
            table += (
                f"{outlet} {cut} 1 1 {pressure + rise * (0.9 + 0.1 * cut)} {pressure + rise + 40 * cut} /\n"
            )
    return table


def with_aquifer(deck, record):
    return deck.replace("--SOLUTION.INC", f"{record} /\n/\n" + keyword("AQUANCON", "1 5 5 1 3 1 2 I+"))


NETWORK = (
    pipe(1, 150)
    + pipe(2, 5)
    + keyword("WCONPROD", "P OPEN THP 5* 50 20 1", "Q OPEN THP 5* 50 20 1")
    + keyword("GRUPNET", "FIELD 12 1*", "B 1* 2", "C 1* 2")
)
FETKOVICH = with_aquifer(field(""), "AQUFETP\n1 2010 1* 2e7 1e-4 5")
NESTED = keyword("GCONPROD", "FIELD ORAT 55 120 2* RATE", "C LRAT 3* 70")
VOIDAGE = keyword("GCONINJE", "FIELD WATER VREP 3* 1.1")

# A deck, the parameters beside those of the rock, and a vector that shows the feature at work.
FIELDS = {
    "a group's target": (field(keyword("GCONPROD", "FIELD ORAT 50")), ['controls = "Q"'], "FOPR"),
    "nested targets and voidage": (field(NESTED + VOIDAGE), ['controls = "R"'], "FWIR"),
    "guide rates": (
        field("GUIDERAT\n30 OIL 1 0.5 1 1 2* YES 0.7 /\n" + keyword("GCONPROD", "FIELD RESV 11* 180")),
        [],
        "FVPR",
    ),
    "a network": (field(NETWORK), [], "WTHP:P"),
    "a network under a target": (field(NETWORK + keyword("GCONPROD", "FIELD LRAT 3* 200")), [], "FLPR"),
    "Fetkovich's aquifer": (
        FETKOVICH,
        ["aquifers = 1", 'aquifers = 1\nitem = "productivity"', 'contacts = "water"'],
        "AAQT:1",
    ),
    "Carter and Tracy's aquifer": (
        with_aquifer(field(""), "AQUCT\n1 2010 203 100 0.25 1e-4 300 20 90"),
        [f'aquifers = 1\nitem = "{item}"' for item in ("pressure", "permeability", "radius")],
        "FAQR",
    ),
    "a well test": (
        field(keyword("WECON", "R 40") + keyword("WTEST", "R 50 E"), later=keyword("WECON", "R 0") + STEPS),
        [],
        "WOPR:R",
    ),
    "an action": (
        field(
            "ACTIONX\nDRILL /\nFOPT > 4500 /\n/\n"
            + keyword("COMPDAT", "R 2* 2 2 OPEN 2* 0.2")
            + keyword("WELTARG", "Q BHP 175")
            + keyword("WELPI", "P 12")
            + "ENDACTIO\n"
        ),
        ['controls = "Q"'],
        "COPR:R",
    ),
    "targets from formulas": (
        field(
            keyword(
                "UDQ",
                "ASSIGN FU_SUM 230",
                "DEFINE FU_SUM 0.5 * FU_SUM + 0.5 * FLPR",
                "DEFINE WU_P 50 + 0.55 * WBHP I",
            )
            + keyword("GCONINJE", "FIELD WATER RATE FU_SUM")
            + "TSTEP\n10 /\n"
            + keyword("WELTARG", "P BHP WU_P")
        ),
        [],
        "FU_SUM",
    ),
    "indices by water cut, and multipliers": (
        field(
            "WPITAB\nP 1 /\nQ 1 /\n/\n" + keyword("WELPI", "Q 8"),
            BEFORE_SCHEDULE.replace("RUNSPEC\n", "RUNSPEC\nPIMTDIMS\n1 2 /\n"),
            keyword("MULTFLT", "A 0.1") + STEPS,
        ).replace("WPITAB", "PIMULTAB\n0 1\n1 0.2 /\nWPITAB"),
        ['faults = "A"'],
        "WWCT:P",
    ),
    "a local grid": (
        field("").replace("--GRID.INC", "CARFIN\nL 2 3 2 2 1 2 4 2 2 /\nENDFIN"),
        [],
        "FOPR",
    ),
}

GAS_RATES = keyword("GCONINJE", "FIELD GAS REIN 2* 0.8") + keyword("GCONPROD", "FIELD GRAT 2* 9000")
SOLVENT = "SDENSITY\n1.5 /\nPVDS\n50 0.02 0.03\n500 0.002 0.05 /\nSSFN\n0 0 0\n1 1 1 /\n"
MIXING = "MISC\n0 0\n1 1 /\nTLMIXPAR\n0.6 /\nSOF2\n0 0\n0.85 0.9 /\n"
FOAM = "FOAMMOB\n0 1\n0.02 0.1 /\nFOAMADS\n0 0\n0.02 2e-5 /\nFOAMROCK\n1 2000 /\n"
SALTY = "PVTWSALT\n200 0 /\n0 1.02 4e-5 0.5 0\n100 1.01 4e-5 1.5 0 /\n"
COLD_ROCK = keyword("ROCKPROP", "1 1* 200 2000") + keyword("ROCKCON", "1 4* 1 1 K-")
COMPACTION = "ROCKTAB\n100 0.97 0.8\n300 1.03 1.2 /\n"


def changed(deck, runspec="", props="", schedule="", grid=""):
    deck = deck.replace("METRIC\n", f"METRIC\n{runspec}\n").replace("--PROPS.INC", props)
    return deck.replace("--GRID.INC", grid).replace("TSTEP", schedule + "TSTEP", 1)


SHUT_GAS = decks.BLACK_OIL.replace("DRSDT\n0.05 /\n", "")
# Without any gas, the solvent's share of it jumps from 0 to 1.
WITH_FREE_GAS = SHUT_GAS.replace("5*30", "5*10").replace(
    "EQUIL\n2000 200 2025 0 1900 0 1 /", "PRESSURE\n30*200 /\nSWAT\n30*0.3 /\nSGAS\n30*0.15 /\nRS\n30*80 /"
)
PHYSICS = {
    "reinjected gas": (changed(decks.BLACK_OIL, schedule=GAS_RATES), [], "FGIR"),
    "a mixture under a target": (
        changed(
            decks.COMPOSITIONAL,
            schedule=keyword("GCONPROD", "FIELD ORAT 50") + keyword("GCONINJE", "FIELD GAS REIN 2* 0.7"),
        ),
        [],
        "FGIR",
    ),
    "heat lost to the rock": (changed(decks.THERMAL, grid=COLD_ROCK), [], "BTEMP:1_1_1"),
    "an aquifer under stored gas": (
        with_aquifer(decks.CO2, "AQUFETP\n1 2010 1* 2e6 1e-4 2"),
        ["aquifers = 1"],
        "FAQT",
    ),
}
RARE_PHYSICS = {
    "solvent": (
        changed(WITH_FREE_GAS, "SOLVENT\nMISCIBLE\n/", SOLVENT + MIXING, keyword("WSOLVENT", "I 0.7")),
        [],
        "FNPR",
    ),
    "foam": (changed(SHUT_GAS, "FOAM", FOAM, keyword("WFOAM", "I 0.01")), [], "FGPR"),
    "salt": (
        changed(FETKOVICH, "BRINE", "", keyword("WSALT", "I 80"))
        .replace("PVTW\n200 1.02 4e-5 0.5 0 /\n", SALTY)
        .replace("EQUIL", "SALTVD\n2000 10\n2020 30 /\nEQUIL"),
        ['contacts = "water"'],
        "FSPR",
    ),
    "shear": (changed(decks.POLYMER, props="PLYSHLOG\n2 /\n1e-3 1\n100 0.4 /\n"), [], "FCPR"),
    "irreversible compaction": (
        changed(
            field("", later=keyword("WELTARG", "P BHP 200") + STEPS), "ROCKCOMP\nIRREVERS 1 /", COMPACTION
        ).replace("ROCK\n200 5e-5 /\n", ""),
        [],
        "FRPV",
    ),
    "curves by direction": (
        changed(field(""), props=keyword("EQUALS", "KRWX 0.5", "KRWY 0.8")).replace(
            "ENDSCALE\n/", "ENDSCALE\nDIRECT /"
        ),
        [],
        "FWPR",
    ),
    "convection": (SHUT_GAS.replace("SCHEDULE\n", "SCHEDULE\nDRSDTCON\n0.04 /\n"), [], "FGPR"),
}


def expect_differences_to_agree(out, count):
    """Three changes, by steps that halve, give a slope that is free of curvature and of a constant error.

    The longest step may cross a kink, and the shortest drown in noise, so either three may serve.
    """
    table = rows(out / "taylor.csv")
    assert len(table) == 4 * count
    for first in range(0, len(table), 4):
        change, predicted = (
            [float(row[name]) for row in table[first : first + 4]] for name in ("change", "predicted")
        )
        slopes = [(5 * change[k + 1] - 4 * change[k + 2] - change[k]) / predicted[k + 1] for k in (0, 1)]
        assert min(abs(slope - 1) for slope in slopes) < 1e-3, (table[first]["parameter"], slopes)


def check(study, deck, more, shown, rock=ROCK):
    vectors = ["WBHP:I", "WBHP:P", "FPR", shown] + ([] if "CO2STORE" in deck else ["WOPR:P"])
    objective = f'kind = "integral"\nvectors = {json.dumps(vectors)}'
    out = study(deck, objective, rock + more, "--set=step.tolerance=1", rest=taylor(deck, "", step=2.5e-4))
    expect_differences_to_agree(out, len(rock + more))
    assert any(
        float(value)
        for row in rows(out / "curves.csv")
        for name, value in row.items()
        if name.startswith(shown)
    )


@pytest.mark.parametrize("feature", [*FIELDS, *PHYSICS])
def test_a_feature_has_the_gradient_of_its_differences(study, feature):
    check(study, *(FIELDS | PHYSICS)[feature])


@pytest.mark.slow
@pytest.mark.parametrize("feature", RARE_PHYSICS)
def test_rarer_physics_has_the_gradient_of_its_differences(study, feature):
    rock = {"shear": ROCK[::2], "convection": ['arrays = ["PERMX", "PERMY"]', ROCK[2]]}.get(feature, ROCK)
    check(study, *RARE_PHYSICS[feature], rock=rock)


def test_water_that_comes_to_stand_in_a_well_has_its_gradient(study):
    """The drawdown is too small to lift it, and so bounds the change of the head."""
    schedule = well("P", 1, layers="1 3") + keyword("WCONPROD", "P OPEN BHP 5* 199.96") + steps("6*1")
    grid = "EQUALS\nPERMZ 0 /\nMULTPV 3e3 /\n/"
    text = small_deck(schedule, (1, 1, 3), grid=grid, solution="EQUIL\n1005 200 1010 0 4* 0 /")
    objective = 'kind = "integral"\nvectors = ["WWPR:P", "CPR:P:1_1_3"]'
    out = study(text, objective, ROCK[1:], "--set=step.tolerance=1", rest="[gradient]\ntaylor = 2e-3")
    expect_differences_to_agree(out, 2)


def test_the_features_are_at_work_in_those_decks(simulate):
    def summary(feature, vectors):
        return simulate(
            FIELDS[feature][0].replace("SCHEDULE\n", f"SUMMARY\n{vectors}\nSCHEDULE\n"), "--force"
        )

    assert summary("a group's target", "")["FOPR"] == pytest.approx(50, rel=1e-3)
    assert summary("guide rates", "FVPR")["FVPR"] == pytest.approx(180, rel=1e-3)
    assert summary("a network under a target", "FLPR")["FLPR"] == pytest.approx(200, rel=1e-3)
    assert list(summary("a well test", "")["WOPR:R"][[0, -1]] > 0) == [False, True]
    assert list(summary("an action", "")["WBHP:Q"][[0, -1]]) == pytest.approx([185, 175])


def test_ranks_find_the_gradient_that_one_does(study, mpi, tmp_path):
    deck = with_aquifer(field(NETWORK + NESTED + VOIDAGE), "AQUFETP\n1 2010 1* 2e7 1e-4 5")
    tight = [
        "--set=newton.cell_tolerance=1e-8",
        "--set=newton.relaxed_share=0",
        "--set=adjoint.reduction=1e-9",
    ]
    tight += ["--set=step.tolerance=1", "--set=step.target_iterations=100", "--set=adjoint.memory_mb=0"]
    alone = study(deck, PRODUCTION, [*ROCK, "aquifers = 1", 'contacts = "water"'], *tight)
    mpi(3, "gradient", tmp_path / "CASE.DATA", tmp_path / "study.toml", "--out", tmp_path / "ranks", *tight)
    one, three = (
        np.array([float(row["gradient"]) * float(row["value"]) for row in rows(out / "gradient.csv")])
        for out in (alone, tmp_path / "ranks")
    )
    assert three == pytest.approx(one, rel=1e-3, abs=1e-5 * abs(one).max())


def test_formation_tests_and_maps_are_matched(study, simulate, tmp_path):
    deck = field("")
    (tmp_path / "seismic.csv").write_text("i;j;k;swat\n1;1;1;0,5\n2;1;2;NA\n2;2;2;0,1\n")
    objective = """kind = "mismatch"
        [[objective.rft]]\nwell = "Q"\nday = 80\ndepths = [2002, 2019]\npressures = [190, 195]\nerror = 2
        [[objective.maps]]\nfield = "SWAT"\nday = 120\nsince = 40\nfile = "seismic.csv"\nerror = 0.05"""
    out = study(deck, objective, [*ROCK, 'contacts = "water"'], rest="[gradient]\ntaylor = 2e-3")
    expect_differences_to_agree(out, 4)
    blocks = keyword("BPR", "3 3 1", "3 3 2") + keyword("BWSAT", "1 1 1", "2 2 2")
    run = simulate(deck.replace("SCHEDULE\n", f"SUMMARY\n{blocks}SCHEDULE\n"))
    terms = [(run["BPR:3_3_1"][1] - 190) / 2, (run["BPR:3_3_2"][1] - 195) / 2]
    for cell, seen in (("1_1_1", 0.5), ("2_2_2", 0.1)):
        terms.append((run[f"BWSAT:{cell}"][2] - run[f"BWSAT:{cell}"][0] - seen) / 0.05)
    assert objective_of(out) == pytest.approx(np.sum(np.square(terms)), rel=0.02)


def test_end_points_are_parameters_of_a_deck_without_scaling(study):
    deck = field("").replace("ENDSCALE\n/", "")
    curves = ['arrays = "KRW"\nby = "SATNUM"', 'arrays = "SOWCR"\nby = "all"']
    expect_differences_to_agree(study(deck, PRODUCTION, curves, rest="[gradient]\ntaylor = 2e-3"), 2)
