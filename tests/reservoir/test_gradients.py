import json
import re

import numpy as np
import pytest
import study_decks as decks
from resdata.resfile import ResdataFile
from study_checks import expect_second_order, objective_of, rows, taylor

TIGHT = [
    f"--set={setting}"
    for setting in (
        "newton.cell_tolerance=1e-9",
        "newton.relaxed_share=0",
        "newton.balance_tolerance=1e-12",
        "step.first_days=1000",
        "step.target_iterations=100",
        "step.tolerance=1",
        "newton.max_iterations=40",
    )
]
EVERY_KIND = [
    'arrays = ["PERMX", "PERMY", "PERMZ"]',
    'arrays = "PORO"',
    'arrays = "MULTX"',
    'faults = "*"',
    'well_indices = "*"',
    'controls = "*"',
    'arrays = "PRESSURE"',
    'coefficient = "n"\nvalue = 2',
]


MODELS = {
    "immiscible": (
        decks.IMMISCIBLE,
        'kind = "npv"\ndiscount_rate = 0.1\nprices = { FOPT = 400, FWPT = -40, "WVPT:Q" = 9 }',
        ['arrays = "KRW"', 'arrays = "SOWCR"', 'arrays = "SWAT"', 'controls = "P"\nlimit = "BHP"'],
        "oil",
    ),
    "black oil": (
        decks.BLACK_OIL,
        'kind = "integral"\nvectors = ["WGOR:P", "WBHP", "FPR", "BPR:3_2_1"]',
        ['arrays = "SGCR"', 'arrays = "RS"'],
        "gas",
    ),
    "thermal": (
        decks.THERMAL,
        'kind = "integral"\nvectors = ["BTEMP:2_1_1", "WOPR:P", "WBHP:I"]',
        ['arrays = "THCONR"', 'arrays = "HEATCR"'],
        "oil",
    ),
    "co2": (decks.CO2, 'kind = "final"\nvectors = ["RGMDS:1", "FGKMO"]', ['arrays = "THCONR"'], "gas"),
    "compositional": (decks.COMPOSITIONAL, 'kind = "integral"\nvectors = ["WGOR:P", "WBHP"]', [], "gas"),
    "k-values": (decks.K_VALUES, 'kind = "integral"\nvectors = ["WGOR:P", "WBHP"]', [], "gas"),
    "polymer": (decks.POLYMER, 'kind = "integral"\nvectors = ["WCPR:P", "WOPR:P", "WBHP:I"]', [], "water"),
    "alternating": (
        decks.ALTERNATING,
        'kind = "integral"\nvectors = ["WOPR:P", "WTHP:P", "WBHP"]',
        [],
        "oil",
    ),
}


@pytest.mark.parametrize("model", MODELS)
def test_remainders_are_of_second_order(study, model):
    deck, objective, more, phase = MODELS[model]
    # With few time steps, few cells stand at a kink of a table as one ends.
    out = study(deck, objective, EVERY_KIND + more, "--set=step.tolerance=1", rest=taylor(deck, phase))
    expect_second_order(out, len(EVERY_KIND + more))


def test_the_gradient_holds_with_steps_chosen_by_their_error(study):
    deck, objective, _, phase = MODELS["black oil"]
    # The first steps are so short that most faces are nearly at rest, where a small change turns a flow.
    table = rows(study(deck, objective, EVERY_KIND, rest=taylor(deck, phase, step=2e-6)) / "taylor.csv")
    assert len(table) == 4 * len(EVERY_KIND)
    for last in table[3::4]:
        assert float(last["remainder"]) < 2e-3 * abs(float(last["change"])), last


@pytest.mark.parametrize(
    ("name", "shown", "moved", "scale"),
    [
        ("MULTFLT:A", "A 0.2 /", "A {} /", 0.2),
        ("WRAT:I", "RATE 250", "RATE {}", 250),
        ("TRANY:all", "--EDIT.INC", "MULTIPLY\nTRANY {} /\n/", 1),
        ("PORV:FIPNUM_2", "--EDIT.INC", "MULTIPLY\nPORV {} 4* 2 2 /\n/", 1),
        ("SWL:all", "--PROPS.INC", "MULTIPLY\nSWL {} /\n/", 1),
        ("WPIMULT:Q", "TSTEP\n3*60", "WPIMULT\nQ {} /\n/\nTSTEP\n3*60", 1),
    ],
)
def test_a_gradient_matches_runs_of_edited_decks(study, fluvia, tmp_path, name, shown, moved, scale):
    vectors = ["FOPT", "FOE", "CWPT:P:5_3_2", "WBHP:Q", "ROIP:2", "GLPR:B"]
    weights = "FOPT\nFOE\nCWPT\nP 5 3 2 /\n/\nROIP\n2 /\nGLPR\nB /\n"
    deck = decks.IMMISCIBLE.replace("SCHEDULE\n", f"SUMMARY\n{weights}SCHEDULE\n")
    parameter = {
        "MULTFLT:A": 'faults = "A"',
        "WRAT:I": 'controls = "I"\nby = "well"',
        "TRANY:all": 'arrays = "TRANY"\nby = "all"',
        "PORV:FIPNUM_2": 'arrays = "PORV"\nby = "fipnum"',
        "SWL:all": 'arrays = "SWL"\nby = "all"',
        "WPIMULT:Q": 'well_indices = "Q"\nby = "well"',
    }[name]
    objective = f'kind = "final"\nvectors = {json.dumps(vectors)}'
    out = study(deck, objective, [parameter], *TIGHT, "--set=adjoint.reduction=1e-10")
    row = next(row for row in rows(out / "gradient.csv") if row["parameter"] == name)

    def run(factor):
        (tmp_path / "EDITED.DATA").write_text(deck.replace(shown, moved.format(scale * factor)))
        fluvia("reservoir", tmp_path / "EDITED.DATA", "--out", tmp_path / "edited", "--force", *TIGHT)
        return sum(float(rows(tmp_path / "edited" / "summary.csv")[-1][vector]) for vector in vectors)

    difference = (run(1 + 1e-4) - run(1 - 1e-4)) / 2e-4
    assert float(row["gradient"]) * float(row["value"]) == pytest.approx(difference, rel=1e-4)


HISTORY = (
    decks.IMMISCIBLE[: decks.IMMISCIBLE.index("WCONINJE")]
    + """WCONINJH\nI WATER OPEN 250 230 /\n/\nWCONHIST\nP OPEN RESV 150 40 0 3* 190 /\n/\nTSTEP\n2*40 /
WCONHIST\nP OPEN LRAT 120 90 0 /\n/\nTSTEP\n60 /\n"""
)
MISMATCH = 'kind = "mismatch"\nerrors = { WBHP = 2, "WWPR:P" = 5 }'


def test_the_mismatch_to_the_history_of_a_deck(study):
    out = study(HISTORY, MISMATCH, EVERY_KIND[:2], rest="[gradient]\ntaylor = 4e-4")
    expect_second_order(out, 2)
    at = {round(float(row["TIME"]), 6): row for row in rows(out / "curves.csv")}
    # The last record observes no pressure.
    seen = [("WBHP:I", 2, {40: 230, 80: 230, 140: 230}), ("WBHP:P", 2, {40: 190, 80: 190})]
    seen.append(("WWPR:P", 5, {40: 40, 80: 40, 140: 90}))
    terms = [(float(at[t][name]) - v) / error for name, error, days in seen for t, v in days.items()]
    assert objective_of(out) == pytest.approx(np.sum(np.square(terms)), rel=1e-12)


def test_the_mismatch_to_a_spreadsheet_between_time_steps(study, tmp_path):
    (tmp_path / "seen.csv").write_text("\ufeffGauges\r\ntime;WBHP:I;WWPR:P\r\n50,5;231,5;\r\n\r\n140;;70\r\n")
    out = study(HISTORY, MISMATCH + '\nobservations = "seen.csv"', EVERY_KIND[:1])
    curves = np.genfromtxt(out / "curves.csv", delimiter=",", skip_header=1)
    expected = ((np.interp(50.5, curves[:, 0], curves[:, 1]) - 231.5) / 2) ** 2 + (
        (curves[-1, 2] - 70) / 5
    ) ** 2
    assert objective_of(out) == pytest.approx(expected, rel=1e-12)


def test_observations_may_have_dates_units_and_gaps(study, tmp_path):
    objective = MISMATCH + '\nobservations = "seen.csv"'
    (tmp_path / "seen.csv").write_text("TIME,WBHP:I,WWPR:P\n50,231.5,\n140,,72\n")
    clean = objective_of(study(HISTORY, objective, EVERY_KIND[:1]))
    start = np.datetime64("2030-01-01")
    table = f"DATE,wbhp: i (MPa),WWPR:P [Sm3/h],FOPT,remark\n{start + 140},-999.25,3,1,late\n"
    (tmp_path / "seen.csv").write_text(f"{table}{start},20,0,0,\n{start + 50},23.15,NaN,1,\n")
    dated = HISTORY.replace("RUNSPEC\n", "RUNSPEC\nSTART\n1 JAN 2030 /\n")
    out = study(dated, objective, EVERY_KIND[:1], out="typed")
    assert objective_of(out) == pytest.approx(clean, rel=1e-12)
    assert "out of the match: FOPT" in (out / "run.json").read_text()


@pytest.mark.parametrize(
    ("header", "message"),
    [
        (
            "TIME,WBHP:I,WBHP:PP",
            'seen.csv:1: the column "WBHP:PP" is no summary vector of this deck; did you',
        ),
        ("TIME,WBHP:I,WBHP:P (m)", "no unit that can be converted to BARSA"),
        ("TIME,WBHP:I,WBHP:I (bar)", "two columns hold WBHP:I"),
        ("FOPT,WBHP:I,WBHP:P", "need a column TIME"),
    ],
)
def test_an_observation_that_matches_nothing_is_refused(study, tmp_path, header, message):
    (tmp_path / "seen.csv").write_text(f"{header}\n50,230,190\n")
    assert message in study(HISTORY, MISMATCH + '\nobservations = "seen.csv"', EVERY_KIND[:1], status=2)


def test_recomputed_states_give_the_same_gradient_which_resinsight_can_read(study):
    kept = study(HISTORY, MISMATCH, ['arrays = "PERMX"'], *TIGHT, "--set=step.max_days=4")
    few = study(
        HISTORY,
        MISMATCH,
        ['arrays = "PERMX"'],
        *TIGHT,
        "--set=step.max_days=4",
        "--set=adjoint.memory_mb=0.05",  # About ten of its 36 states.
        out="few",
    )
    counts = json.loads((few / "run.json").read_text())["counts"]
    assert 0 < counts["recomputed_steps"] < 2 * counts["time_steps"]
    slopes = [float(row["gradient"]) for row in rows(kept / "gradient.csv")]
    assert [float(row["gradient"]) for row in rows(few / "gradient.csv")] == pytest.approx(slopes, rel=1e-5)
    assert list(ResdataFile(str(kept / "CASE.INIT"))["D_PERMX"][0]) == pytest.approx(slopes, rel=1e-6)


@pytest.mark.parametrize(
    ("schedule", "objective", "parameter", "words"),
    [
        ("UDQ\nDEFINE FU_X SUM(WOPP) /\n/\n", "FU_X", 'faults = "A"', "WOPP, which a formula of UDQ uses"),
        ("", "FOPT", "aquifers = 1", 'study.toml:5: the deck has no analytic aquifer "1"'),
        ("", "FOPT", 'contacts = "oil"', 'study.toml:5: a contact is that of "water" or of "gas"'),
        ("", "SWAT@10", 'faults = "A"', "study.toml:3: a map is matched through"),
        ("", "WOPP:P", 'faults = "A"', "study.toml:3: the adjoint does not cover the summary vector WOPP"),
        ("", "WOPR:X", 'faults = "A"', "study.toml:3: .* well X"),
        ("", "FOPT", 'arrays = "PERMXX"', 'study.toml:5: .*"PERMXX"; did you mean "PERMX"'),
        ("", "FOPT", 'faults = "C"', 'study.toml:5: the deck has no fault "C"'),
        ("", "FOPT", 'faults = "A"\nlimit = "BHP"', 'study.toml:6: unknown key "limit"'),
        ("", "FOPT", 'arrays = "THCONR"', "study.toml:5: the deck gives no THCONR"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(study, schedule, objective, parameter, words):
    deck = decks.IMMISCIBLE.replace("TSTEP\n3*60", schedule + "TSTEP\n3*60")
    assert re.search(words, study(deck, f'kind = "final"\nvectors = "{objective}"', [parameter], status=2))


def test_the_includes_give_a_deck_the_optimum(study, fluvia, tmp_path):
    kinds = ['arrays = "PERMX"', 'arrays = "PORV"', 'arrays = "SOWCR"', 'arrays = "PRESSURE"\nby = "all"']
    kinds += ['faults = "A"', 'well_indices = "*"', 'controls = "*"\nsteps = 2']
    out = study(
        decks.IMMISCIBLE,
        'kind = "final"\nvectors = "FOPT"',
        [kind + "\nfactors = [0.9, 1.1]" for kind in kinds],
        *TIGHT,
        "--set=step.max_days=10",
        rest="[optimize]\nevaluations = 4",
        command="optimize",
    )
    assert objective_of(out) > 1.01 * float(rows(out / "objective.csv")[0]["objective"])
    deck = re.sub(r"--(\w+\.INC)", r"INCLUDE\n'out/\1' /", decks.IMMISCIBLE)
    deck = (
        re.sub(r"EQUIL\n.*\n", "", deck[: deck.index("SCHEDULE")])
        + "SCHEDULE\nINCLUDE\n'out/SCHEDULE.INC' /\n"
    )
    (tmp_path / "BEST.DATA").write_text(deck)
    fluvia("reservoir", tmp_path / "BEST.DATA", "--out", tmp_path / "best", *TIGHT, "--set=step.max_days=10")
    assert float(rows(tmp_path / "best" / "summary.csv")[-1]["FOPT"]) == pytest.approx(
        objective_of(out), rel=1e-8
    )


def test_the_example_matches_its_history_and_resumes(fluvia, examples, tmp_path):
    command = [
        "optimize",
        examples / "reservoir/MATCH.DATA",
        examples / "reservoir/match.toml",
        "--threads=1",
    ]
    fluvia(*command, "--out", tmp_path / "whole")
    history = rows(tmp_path / "whole" / "objective.csv")
    assert float(history[-1]["best"]) < float(history[0]["objective"]) / 100
    fluvia(*command, "--out", tmp_path / "parts", "--steps=5")
    assert len(rows(tmp_path / "parts" / "objective.csv")) == 5
    fluvia(*command, "--out", tmp_path / "parts", "--steps=4", "--resume")
    assert rows(tmp_path / "parts" / "objective.csv") == history[:9]


def test_the_example_raises_the_net_present_value(fluvia, examples, tmp_path):
    inputs = [examples / "reservoir/WATERFLOOD.DATA", examples / "reservoir/waterflood.toml"]
    fluvia("optimize", *inputs, "--out", tmp_path, "--threads=1")
    history = rows(tmp_path / "objective.csv")
    assert float(history[-1]["best"]) > 1.05 * float(history[0]["objective"]) > 0
    assert all(2 <= float(row["value"]) <= 250 for row in rows(tmp_path / "parameters.csv"))
