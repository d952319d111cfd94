"""`fluvia ensemble`, against plain runs and against posteriors that are known in closed form."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import study_decks as decks
from field_decks import keyword, read_summary

PERMEABILITY = 'arrays = ["PERMX", "PERMY"]\nprior = { deviation = 0.5, ranges = [150, 100, 10] }'
INFILL = keyword("WELSPECS", "N B 4 1 1990 OIL") + keyword("COMPDAT", "N 2* 1 2 OPEN 2* 0.2")
INFILL += keyword("WCONPROD", "N OPEN ORAT 30 4* 100") + "TSTEP\n2*50 /\n"
BRANCHES = f"""
[[branch]]\nname = "as is"\nschedule = "TSTEP\\n2*50 /"
[[branch]]\nname = "infill"\nschedule = '''{INFILL}'''
"""


@pytest.fixture
def ensemble(study):
    def run(settings, *options, parameters=(PERMEABILITY,), deck=decks.IMMISCIBLE, objective="", **more):
        return study(
            deck, objective, parameters, *options, rest=f"[ensemble]\n{settings}", command="ensemble", **more
        )

    return run


def table(out, name):
    return pd.read_csv(out / f"{name}.csv")


def counts(out):
    return json.loads((out / "run.json").read_text())["counts"]


def test_each_branch_of_a_member_is_the_plain_run_of_its_deck(ensemble, fluvia, tmp_path):
    out = ensemble("members = 3\nincludes = true" + BRANCHES)
    rows = table(out, "ensemble")
    steps = 0
    for name, future in (("as is", "TSTEP\n2*50 /\n"), ("infill", INFILL)):
        deck = decks.IMMISCIBLE.replace("--GRID.INC", "INCLUDE\n'out/members/2/GRID.INC' /")
        (tmp_path / "PLAIN.DATA").write_text(deck.replace("END\n", future))
        fluvia("reservoir", tmp_path / "PLAIN.DATA", "--out", tmp_path / name, "--threads=1")
        plain = read_summary(tmp_path / name)
        own = rows[(rows.member == 2) & (rows.branch == name)]
        for vector, values in plain.items():
            assert own[vector].to_numpy() == pytest.approx(values, rel=1e-4, abs=1e-6), vector
        steps += counts(tmp_path / name)["steps"]
    assert rows[rows.branch == "as is"]["WOPR:N"].isna().all()
    assert counts(out)["forecast_time_steps"] < 0.8 * 3 * steps  # The history is run once.

    last = rows[(rows.branch == "infill") & (rows.TIME == 360)].FOPT
    percentiles = table(out, "percentiles").iloc[-1]
    expected = np.percentile(last, [10, 50, 90], method="weibull")
    assert [percentiles[f"FOPT:P{p}"] for p in (10, 50, 90)] == pytest.approx(expected)


def test_threads_ranks_and_a_stop_change_no_result(ensemble, mpi, tmp_path):
    settings = 'members = 5\nvectors = ["FOPT", "WBHP"]' + BRANCHES
    whole = ensemble(settings, "--threads=1")
    parts = ensemble(settings, "--threads=2", "--steps=2", out="parts")
    assert len(table(parts, "members")) == 2
    inputs = tmp_path / "CASE.DATA", tmp_path / "study.toml"
    mpi(2, "ensemble", *inputs, "--out", parts, "--resume", "--device=cpu")
    for name in ("ensemble", "percentiles", "members"):
        pd.testing.assert_frame_equal(table(parts, name), table(whole, name))


def test_a_member_that_fails_costs_only_itself(ensemble, simulate, tmp_path):
    (tmp_path / "rock").mkdir()
    texts = {1: "MULTX\n30*0.5 /", 2: "MULTX\n29*1 /", 10: "MULTX\n30*0.1 /"}
    for number, text in texts.items():
        (tmp_path / "rock" / f"r{number}.inc").write_text(text)
    deck = decks.IMMISCIBLE.replace("--GRID.INC", "INCLUDE\n'rock/r1.inc' /")
    out = ensemble('files = "rock/r*.inc"\nreplaces = "rock/r1.inc"', parameters=(), deck=deck)
    members = table(out, "members")
    assert list(members.failure.isna()) == [True, False, True]
    assert re.search(r"r2.inc:\d+: .*MULTX", members.failure[1])
    assert (table(out, "percentiles").members == 2).all()
    plain = simulate(deck.replace("r1.inc", "r10.inc"), name="PLAIN")
    assert table(out, "ensemble").query("member == 3").FOPT.to_numpy() == pytest.approx(
        plain["FOPT"], rel=1e-9
    )


def test_matched_members_sample_the_posterior_of_a_linear_problem(ensemble, tmp_path):
    """A well under a rate yields that rate, so observing it is observing the parameter."""
    (tmp_path / "seen.csv").write_text("TIME,WWIR:I\n40,230\n")
    objective = 'kind = "mismatch"\nobservations = "seen.csv"\nerrors = { "WWIR:I" = 10 }'
    rate = 'controls = "I"\nsteps = 10\nprior = { deviation = 20 }'
    deck = decks.IMMISCIBLE[: decks.IMMISCIBLE.index("TSTEP")] + "TSTEP\n40 /\n"
    out = ensemble(
        "members = 200",
        "--set=step.tolerance=1",
        "--set=step.first_days=40",
        parameters=[rate],
        objective=objective,
        deck=deck,
    )
    rates = table(out, "members")["WRAT:I:1"]
    variance = 1 / (1 / 20**2 + 1 / 10**2)
    # Three standard errors of the mean and of the deviation.
    assert rates.mean() == pytest.approx(
        variance * (250 / 20**2 + 230 / 10**2), abs=3 * np.sqrt(variance / 200)
    )
    assert rates.std() == pytest.approx(np.sqrt(variance), rel=3 / np.sqrt(400))
    written = float(re.search(r"WRAT'? +([\d.]+)", (out / "members/7/SCHEDULE.INC").read_text())[1])
    assert written == pytest.approx(rates[6])


def test_controls_are_optimised_for_the_mean_of_an_ensemble(study, ensemble, tmp_path):
    objective = 'kind = "npv"\nprices = { FOPT = 400, FWPT = -300, FWIT = -100 }'
    control = 'controls = "I"\nby = "well"\nfactors = [0.2, 2]'
    rest = "[ensemble]\nmembers = 3\n[optimize]\nevaluations = 4"
    best = study(
        decks.IMMISCIBLE, objective, [PERMEABILITY, control], rest=rest, command="optimize", out="best"
    )
    figures = json.loads((best / "run.json").read_text())["figures"]
    assert figures["objective"] > figures["first_objective"]
    deck = (
        decks.IMMISCIBLE[: decks.IMMISCIBLE.index("SCHEDULE")] + "SCHEDULE\nINCLUDE\n'best/SCHEDULE.INC' /\n"
    )
    last = table(ensemble("members = 3", deck=deck), "ensemble").query("TIME == 260")
    assert (400 * last.FOPT - 300 * last.FWPT - 100 * last.FWIT).mean() == pytest.approx(
        figures["objective"], rel=0.01
    )


@pytest.mark.parametrize(
    ("settings", "parameter", "message"),
    [
        ("members = 3", 'arrays = "PORO"', "all members would be alike"),
        ("members = 0", PERMEABILITY, "study.toml:5: ensemble.members"),
        ('files = "none*"', PERMEABILITY, "fits no file"),
        ('members = 2\nvectors = "FOPTT"', PERMEABILITY, '"FOPTT", which no branch computes'),
        ("members = 2", 'faults = "A"\nprior = { deviation = 1, ranges = [1, 1, 1] }', "array by cell"),
        ("members = 2", 'faults = "A"\nprior = { deviation = 1, ranges = [1, 1] }', "three distances"),
        (
            'members = 2\n[[branch]]\nname = "a"\nschedule = "WELOPEN\\nP SHUT /\\n/"',
            PERMEABILITY,
            "give it TSTEP",
        ),
        (
            'members = 2\nday = 40\n[[branch]]\nname = "a"\nschedule = "WELOPEN\\nX SHUT /\\n/"',
            PERMEABILITY,
            "study.toml:.*X",
        ),
    ],
)
def test_a_faulty_study_is_refused_before_any_run(ensemble, settings, parameter, message):
    assert re.search(message, ensemble(settings, "--check", parameters=[parameter], status=2))
