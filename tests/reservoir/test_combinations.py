"""The manual's table of what combines."""

from pathlib import Path

import numpy as np
import pytest
from field_decks import largest_imbalance
from process_decks import KINDS, features, injected_by, liquid_of, process_deck


def table_of_manual():
    """For each kind of model, the features that it is said to take."""
    lines = (Path(__file__).parents[2] / "docs/reservoir-models.md").read_text().splitlines()
    first = next(k for k, line in enumerate(lines) if line.startswith("| Feature |"))
    head, _, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in lines[first : lines.index("", first)]
    )
    by_name = {name.lower(): name for name in features("geothermal")}
    return {
        kind.lower(): [by_name[row[0].lower()] for row in rows if row[column] == "yes"]
        for column, kind in enumerate(head[1:], 1)
    }


TABLE = table_of_manual()
# By default, Newton's method keeps the balances within 1e-4.
CLOSE_BOOKS = "--set=newton.flow_tolerance=5e-6"


def check_effect(kind, name, summary, plain):
    _, rate = injected_by(kind)
    injected = summary["WWIR:I" if kind == "geothermal" else "WGIR:I"]
    if name == "groups":
        assert injected[-1] == pytest.approx(rate / 2)
    elif name == "economic limits":
        assert summary[f"W{liquid_of(kind)[0]}PR:P"][-1] == 0
    elif name == "tracers":
        assert summary["FTITA"][-1] == pytest.approx(
            30 * rate * (0.9 if kind == "compositional" else 1), rel=1e-4
        )
    elif name != "hysteresis":  # Gas only advances here.
        assert not np.allclose(summary["WBHP:I"], plain["WBHP:I"], rtol=1e-9, atol=0)


def test_the_table_has_every_kind():
    assert TABLE.keys() == KINDS.keys()


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_takes_all_its_features_at_once(simulate, tmp_path, kind):
    summary = simulate(
        process_deck(kind, *(name for name in TABLE[kind] if name != "economic limits")), CLOSE_BOOKS
    )
    assert summary["TIME"][-1] == 30 and largest_imbalance(tmp_path / "CASE") < 1e-5


def test_wells_across_a_gas_oil_contact_flow_steadily(simulate, tmp_path):
    """The cell below the injector stays at its bubble point, and oil stands in both wells."""
    summary = simulate(process_deck("compositional", "gas-oil contact"), CLOSE_BOOKS)
    # Of the 1500 that go in, a little dissolves in the oil or condenses at the surface.
    assert summary["WGPR:P"].min() > 0.9 * 1500 and np.ptp(summary["WGPR:P"]) < 0.01 * 1500
    assert largest_imbalance(tmp_path / "CASE") < 1e-5


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_every_pair_runs_and_balances(simulate, tmp_path, kind):
    plain = simulate(process_deck(kind), CLOSE_BOOKS)
    for number, name in enumerate(TABLE[kind]):
        summary = simulate(process_deck(kind, name), CLOSE_BOOKS, name=f"CASE{number}")
        assert largest_imbalance(tmp_path / f"CASE{number}") < 1e-5, name
        check_effect(kind, name, summary, plain)
