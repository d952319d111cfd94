"""Networks and lift gas, with tables that are straight where it matters."""

import pytest
from field_decks import DARCY, GAS, STIFF_LIQUIDS, deck, keyword, steps, well


def lift_table(number, rise, loss, gains=((0, 0),)):
    """The inlet has the outlet's pressure, `rise`, and `loss` for each m³/day, less the gain by lift gas."""
    rows = "".join(
        f"{outlet} 1 1 {lift} {pressure + rise - gain} {pressure + rise - gain + 100 * loss} /\n"
        for lift, (_, gain) in enumerate(gains, 1)
        for outlet, pressure in enumerate((1, 200), 1)
    )
    lifts = " ".join(str(rate) for rate, _ in gains)
    axes = f"0 100 /\n1 200 /\n0 /\n0 /\n{lifts} /\n"
    return f"VFPPROD\n{number} 1005 LIQ WCT GOR THP GRAT METRIC BHP /\n{axes}{rows}"


# Between 220 bar in the injector and each producer, five cells away, in bar for each m³/day.
RESISTANCE = 1 / 10 + 5 / (DARCY * 100 * 10)
WELLS = (
    well("I", 6, fluid="WATER", index=1e6, group="IN")
    + well("P", 1, group="A")
    + well("Q", 11, group="A")
    + keyword("WCONINJE", "I WATER OPEN BHP 2* 220")
    + keyword("WCONPROD", "P OPEN THP 5* 1 20 1", "Q OPEN THP 5* 1 20 1")
)
PIPE = lift_table(2, rise=5, loss=0.5)
NETWORKS = [
    keyword("GRUPNET", "FIELD 30", "A 1* 2"),
    keyword("BRANPROP", "A FIELD 2") + keyword("NODEPROP", "FIELD 30", "A"),
]


@pytest.mark.parametrize("network", NETWORKS)
def test_two_wells_share_the_loss_of_their_pipe(simulate, network):
    schedule = lift_table(1, rise=150, loss=1) + PIPE + WELLS + network + steps("2*1")
    table = simulate(deck(schedule, (11, 1, 1), props=STIFF_LIQUIDS, summary="GPR\nA /\nWTHP\n/\nFLPR"))
    rate = (220 - 150 - 5 - 30) / (RESISTANCE + 1 + 2 * 0.5)
    assert table["FLPR"][-1] == pytest.approx(2 * rate, rel=2e-3)
    assert table["GPR:A"][-1] == pytest.approx(35 + rate, rel=2e-3)
    assert table["WTHP:P"][-1] == pytest.approx(35 + rate, rel=2e-3)


# Lift gas gains 10 bar for the first 1000 m³/day, 4 for the next, and then 0.1.
GAINS = ((0, 0), (1000, 10), (2000, 14), (3000, 14.1))


@pytest.mark.parametrize(("supply", "each"), [("1*", 2000), (2000, 1000)])
def test_lift_gas_goes_where_it_pays_as_far_as_it_lasts(simulate, supply, each):
    rules = "LIFTOPT\n500 1e-3 /\n" + keyword("WLIFTOPT", "P YES 3000", "Q YES 3000")
    schedule = (
        lift_table(1, 180, 1, GAINS) + WELLS + rules + keyword("GLIFTOPT", f"A {supply}") + steps("2*1")
    )
    table = simulate(
        deck(
            schedule,
            (11, 1, 1),
            runspec="OIL\nWATER\nGAS",
            props=STIFF_LIQUIDS + GAS,
            solution="PRESSURE\n11*220 /\nSWAT\n11*0 /\nSGAS\n11*0 /",
            summary="WGLIR\n/\nFLPR",
        )
    )
    assert [table["WGLIR:P"][-1], table["WGLIR:Q"][-1]] == pytest.approx([each, each])
    rate = (220 - 180 - 20 + dict(GAINS)[each]) / (RESISTANCE + 1)
    assert table["FLPR"][-1] == pytest.approx(2 * rate, rel=2e-3)
