"""What the tests of studies read from their results."""

import csv
import json

# The Jacobian's blocks are in single precision, which leaves a gradient about five digits.
ROUNDING = 2e-5


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def objective_of(out):
    return json.loads((out / "run.json").read_text())["figures"]["objective"]


def expect_second_order(out, kinds):
    table = rows(out / "taylor.csv")
    assert len(table) == 4 * kinds
    # The longer steps may cross a kink of a table. A wrong gradient would give the shortest an order of 1.
    noise = 1e-10 * abs(objective_of(out))  # What Newton's method leaves.
    for last in table[3::4]:
        change = abs(float(last["change"]))
        is_noise = float(last["remainder"]) < max(min(noise, 1e-3 * change), ROUNDING * change)
        assert float(last["order"]) > 1.8 or is_noise, last


def taylor(deck, varied, step=None):
    """Squares the straight curves of the deck, with `n` as the exponent of one."""
    runspec = deck[: deck.index("GRID")].replace("COMPS", "OIL GAS")
    # The tables of CO2 are fine, and each row is a kink.
    step = step or (2e-4 if "CO2STORE" in deck else 2e-3)
    text = f"[gradient]\ntaylor = {step}\n[properties]\n"
    for phase in ("water", "oil", "gas"):
        curve = f"{phase}_relative_permeability"
        if phase.upper() in runspec.split():
            text += f'{curve} = "pow({curve} + 1e-6, {"n" if phase == varied else 2})"\n'
    return text
