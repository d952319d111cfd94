"""Quantities that a deck defines, and the actions that they set off."""

import pytest
from field_decks import FLOOD, PAIR, deck, keyword, steps, well

STEP_TOLERANCE = 0.01  # What the default steps promise for a total.
TWO_PRODUCERS = FLOOD + well("Q", 8) + keyword("WCONPROD", "Q OPEN LRAT 3* 1 1* 50")


def action(head, condition, commands):
    return keyword("ACTIONX", head, *condition) + commands + "ENDACTIO\n"


def shut(wells):
    return keyword("WELOPEN", f"'{wells}' SHUT")


def test_formulas_have_their_arithmetic_values(simulate):
    expected = {
        "2 + 3 * 4 ^ 2 / 8": 8,
        "(2+3)*-4": -20,
        "10 - 3 - 2": 5,
        "SUM(WLPR)": 3,
        "MAX(WLPR) - WLPR Q": 1,
        "WLPR 'P' / GLPR 'G'": 2 / 3,
        "NORM2(WLPR)": 5**0.5,
        "LN(EXP(2)) + LOG(1000) + NINT(1.6) + ABS(-1)": 8,
        "(FLPR > 2) + (FLPR > 4)": 1,
        "(1 / 0) UADD 7": 7,
    }
    names = [f"FU{number}" for number in range(len(expected))]
    formulas = [f"DEFINE {name} {formula}" for name, formula in zip(names, expected, strict=True)]
    table = simulate(deck(TWO_PRODUCERS + keyword("UDQ", *formulas) + steps(5), summary="\n".join(names)))
    assert [table[name][-1] for name in names] == pytest.approx(list(expected.values()), rel=1e-5)


def test_a_quantity_can_sum_itself_over_the_steps_and_be_frozen(simulate):
    total = keyword("UDQ", "ASSIGN FUSUM 0", "DEFINE FUSUM FUSUM + FLPR * TIMESTEP")
    frozen = keyword("UDQ", "UPDATE FUSUM OFF")
    table = simulate(deck(FLOOD + total + steps("2*10") + frozen + steps(10), summary="FUSUM"))
    assert table["FUSUM"] == pytest.approx([20, 40, 40], rel=1e-5)


def test_a_quantity_is_the_target_of_each_well(simulate):
    rates = keyword("UDQ", "ASSIGN WURATE P 1.5", "ASSIGN WURATE Q 0.5", "DEFINE FUHALF 0.5 * FLPR")
    wells = keyword("WCONPROD", "P OPEN LRAT 3* WURATE 1* 50", "Q OPEN LRAT 3* WURATE 1* 50")
    later = keyword("WCONINJE", "I WATER OPEN RATE FUHALF 1* 400") + keyword("UDQ", "ASSIGN WURATE Q 0.1")
    schedule = TWO_PRODUCERS + rates + wells + steps(2) + later + steps(2)
    table = simulate(deck(schedule, summary="WLPR\n/"))
    assert table["WLPR:P"] == pytest.approx([1.5, 1.5], rel=1e-5)
    assert table["WLPR:Q"] == pytest.approx([0.5, 0.1], rel=1e-5)
    assert table["WWIR:I"][-1] == pytest.approx(0.8, rel=1e-5)


@pytest.mark.parametrize("days", ["60", "60*1"])
def test_an_action_runs_when_its_condition_comes_true_whatever_the_report_times(simulate, days):
    table = simulate(deck(FLOOD + action("STOP", ["FOPT > 74.6"], shut("P")) + steps(days)))
    assert table["FOPT"][-1] == pytest.approx(74.6, rel=STEP_TOLERANCE)


def test_an_action_acts_on_the_wells_that_met_its_condition(simulate):
    condition = ["WLPR '*' > 1.5 AND", "DAY >= 11"]
    table = simulate(deck(TWO_PRODUCERS + action("BIG", condition, shut("?")) + steps("4*5")))
    assert table["WOPR:P"][0] > 0 == table["WOPR:P"][-1]
    assert table["WOPR:Q"][-1] + table["WWPR:Q"][-1] == pytest.approx(1, rel=1e-5)


def test_an_action_repeats_after_its_wait_as_often_as_it_may(simulate):
    halve = action("HALVE 2 10", ["FLPT > 10"], keyword("WTMULT", "P LRAT 0.5"))
    table = simulate(deck(FLOOD + halve + steps(45), summary="FLPT"))
    assert table["FLPT"][-1] == pytest.approx(2 * 5 + 1 * 10 + 0.5 * 30, rel=STEP_TOLERANCE)


def test_an_action_drills_a_well(simulate):
    drill = well("NEW", 7) + keyword("WCONPROD", "NEW OPEN LRAT 3* 1 1* 50")
    table = simulate(deck(FLOOD + action("DRILL", ["FLPT > 30"], drill) + steps(25), summary="WLPT\n/"))
    assert table["WLPT:NEW"][-1] == pytest.approx(10, rel=STEP_TOLERANCE)


def test_an_action_ends_the_run(simulate):
    table = simulate(deck(FLOOD + action("DONE", ["FOPT > 25"], "EXIT\n0 /\n") + steps("9*10")))
    assert 12.5 <= table["TIME"][-1] <= 20


def test_the_older_form_of_an_action(simulate):
    table = simulate(deck(FLOOD + "ACTIONW\nA P WOPT > 33 /\n" + shut("?") + "ENDACTIO\n" + steps(30)))
    assert table["FOPT"][-1] == pytest.approx(33, rel=STEP_TOLERANCE)


def test_an_injector_closes_below_its_least_rate(simulate):
    limit = keyword("WECONINJ", "I 1.5")
    slower = keyword("WELTARG", "P LRAT 1")
    table = simulate(deck(FLOOD + steps(5) + limit + steps(5) + slower + steps(2)))
    assert table["WWIR:I"] == pytest.approx([2, 2, 0], rel=0.01)


@pytest.mark.parametrize(
    ("schedule", "line", "words"),
    [
        (keyword("UDQ", "DEFINE FUX (1 + 2"), "DEFINE FUX", ")"),
        (keyword("UDQ", "DEFINE FUX WOPR"), "DEFINE FUX", "each well"),
        (keyword("UDQ", "DEFINE FUX FNONSUCH"), "DEFINE FUX", "FNONSUCH"),
        (action("A", ["FOPR > 1"], shut("NOBODY")), "'NOBODY'", "NOBODY"),
        (keyword("ACTIONX", "A", "FOPR > 1") + shut("P"), "", "ENDACTIO"),
        ("PYACTION\nA UNLIMITED /\n'act.py' /\n", "PYACTION", "Simulation"),
    ],
)
def test_a_fault_is_named_before_the_run(refusal, schedule, line, words):
    text = deck(PAIR + schedule + steps(1))
    message = refusal(text)
    assert words in message
    number = text[: text.index(line)].count("\n") + 1 if line else ""
    assert f"BAD.DATA:{number}" in message
