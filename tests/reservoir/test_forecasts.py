"""A finished run goes on with another future. See docs/runs.md."""

import json
import shutil

import pandas as pd
import pytest
from resdata.resfile import ResdataFile

# A new group, a new well, and a connection of an old well that comes before its others.
FUTURE = """WELSPECS
P4 NORTH 9 7 1* OIL /
/
COMPDAT
P4 2* 2 4 OPEN 2* 0.2 /
P1 2* 1 1 OPEN 2* 0.2 /
/
WCONPROD
P4 OPEN ORAT 200 4* 110 /
/
"""


@pytest.fixture(scope="module")
def history_text(examples):
    """Three days, in which P2 closes at once."""
    model, schedule = (examples / "reservoir" / "DEMO.DATA").read_text().split("\nSCHEDULE\n")
    wells = schedule.split("DATES")[0]
    return f"{model}\nGOPT\n/\nCOPT\n'P*' /\n/\nSCHEDULE\n{wells}WECON\nP2 1e4 /\n/\nTSTEP\n2*0.5 2*1 /\n"


@pytest.fixture(scope="module")
def run(fluvia):
    def start(deck, text, out, *options, status=0):
        deck.write_text(text)
        # No step is shortened for its error, which is judged against the whole schedule.
        usual = ["--device=cpu", "--threads=1", "--set=step.tolerance=1", "--set=step.first_days=0.5"]
        return fluvia("reservoir", deck, "--out", out, *usual, *options, status=status)

    return start


@pytest.fixture(scope="module")
def history(run, history_text, tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    run(folder / "HISTORY.DATA", history_text, folder / "out")
    return folder / "out"


def arrays(file, name):
    return [list(values) for values in ResdataFile(str(file))[name]]


def steps_of(out):
    return json.loads((out / "run.json").read_text())["counts"]["steps"]


def test_a_forecast_with_new_wells_equals_the_unbroken_run(run, history_text, history, tmp_path):
    deck, whole, branch = tmp_path / "FORECAST.DATA", tmp_path / "whole", tmp_path / "branch"
    (tmp_path / "FUTURE.INC").write_text(FUTURE)
    text = history_text + "INCLUDE\nFUTURE.INC /\nTSTEP\n3*1 /\n"
    run(deck, text, whole)
    run(deck, text, branch, "--from", history, "--steps=1")
    assert steps_of(branch) == steps_of(history) + 1
    run(deck, text, branch, "--resume")

    found, expected = (pd.read_csv(out / "summary.csv") for out in (branch, whole))
    assert list(found.columns) == list(expected.columns)
    for column in expected:
        assert list(found[column]) == pytest.approx(list(expected[column]), rel=1e-4, abs=1e-4), column
    assert list(found["WOPR:P4"]) == pytest.approx([0] * 4 + [200] * 3)
    assert found["WOPR:P2"].iloc[-1] == 0
    assert sorted(file.name for file in branch.rglob("*")) == sorted(file.name for file in whole.rglob("*"))
    assert (branch / "FORECAST.SMSPEC").read_bytes() == (whole / "FORECAST.SMSPEC").read_bytes()
    for row, (_, values) in zip(arrays(branch / "FORECAST.UNSMRY", "PARAMS"), found.iterrows(), strict=True):
        assert list(row) == pytest.approx(list(values), rel=1e-6)
    assert [int(step[0]) for step in arrays(branch / "FORECAST.UNRST", "SEQNUM")] == [0, 7]


def test_a_forecast_may_drop_a_well_that_was_yet_to_come(run, history_text, tmp_path):
    deck, out = tmp_path / "A.DATA", tmp_path / "out"
    run(deck, history_text + FUTURE + "TSTEP\n1 /\n", out, "--until=2.5")
    run(deck, history_text + "TSTEP\n2 /\n", out, "--resume")
    table = pd.read_csv(out / "summary.csv")
    assert "WOPR:P4" not in table
    assert list(table["TIME"]) == [0.5, 1, 2, 3, 5]
    assert table["COPT:P1:9_4_2"].is_monotonic_increasing
    assert list(table["WOPR:P1"]) == pytest.approx([450] * 5)


def test_an_edited_comment_changes_no_result(run, history_text, history, tmp_path):
    out = shutil.copytree(history, tmp_path / "out")
    run(
        tmp_path / "HISTORY.DATA",
        "-- Checked.\n" + history_text.replace("P2 1e4", "P2   1e4"),
        out,
        "--resume",
    )
    for name in ("summary.csv", "HISTORY.UNSMRY", "HISTORY.UNRST", "fields.pvd", "fields/0001.vtu"):
        assert (out / name).read_bytes() == (history / name).read_bytes(), name


def test_output_settings_hold_from_the_checkpoint_on(run, history_text, tmp_path):
    deck, out = tmp_path / "A.DATA", tmp_path / "out"
    run(deck, history_text, out, "--set=output.eclipse=false")
    run(deck, history_text + "TSTEP\n2*1 /\n", out, "--resume", "--set=output.fields=all")
    assert (out / "A.EGRID").exists()
    assert len(arrays(out / "A.UNSMRY", "PARAMS")) == 6
    assert [int(step[0]) for step in arrays(out / "A.UNRST", "SEQNUM")] == [5, 6]
    assert (out / "fields.pvd").read_text().count("<DataSet") == 3


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("ORAT 450", "ORAT 451", "the schedule differs before the time 3"),
        ("2*0.5 2*1 /", "1 2*1 /", "the schedule differs before the time 3"),
        ("\nPROPS", "\nMULTIPLY\nPERMX 2 /\n/\nPROPS", "MULTIPLY in GRID"),
        ("\nFOE", "\nFOE\nFLPT", "the list of summary vectors differs"),
        ("2*0.5 2*1 /", "2*0.5 2*1 /\nDRSDT\n0 /", "DRSDT or DRVDT was not given"),
    ],
)
def test_another_past_is_refused(run, history_text, history, tmp_path, old, new, reason):
    out = shutil.copytree(history, tmp_path / "out")
    assert old in history_text
    text = history_text.replace(old, new) + "TSTEP\n1 /\n"
    assert reason in run(tmp_path / "HISTORY.DATA", text, out, "--resume", status=2).stderr
    assert (out / "HISTORY.UNRST").read_bytes() == (history / "HISTORY.UNRST").read_bytes()
