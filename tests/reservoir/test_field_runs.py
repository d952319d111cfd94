"""Restart files, the files and vectors of field studies, and runs that are broken, split or moved."""

import re
import subprocess

import numpy as np
import pytest
import resfo
from field_decks import FLOOD, STIFF_LIQUIDS, deck, keyword, read_summary, steps, well
from resdata.rft import ResdataRFTFile
from resdata.summary import Summary

HISTORY = FLOOD + "RPTRST\nBASIC=2 /\n" + steps("4*200")
FORECAST = keyword("WELTARG", "P LRAT 3") + steps("2*200")
RESTART = "RESTART\n'BASE/BASE' 4 /"


@pytest.mark.parametrize("schedule", ["SKIPREST\n" + HISTORY + FORECAST, FORECAST])
def test_a_restart_goes_on_with_the_wells_and_totals_of_the_file(simulate, schedule):
    unbroken = simulate(deck(HISTORY + FORECAST), name="BASE")
    restarted = simulate(deck(schedule, solution=RESTART))
    assert restarted["TIME"] == pytest.approx([1000, 1200])
    assert restarted["FOPT"] + restarted["FWPT"] == pytest.approx([2200, 2800], rel=1e-4)
    for name in ("FOPT", "FWIT", "WBHP:P"):
        assert restarted[name] == pytest.approx(unbroken[name][-2:], rel=0.01)


@pytest.mark.parametrize("drawdown, water", [(0.05, 0), (0.3, 10 * (0.3 - 0.0981))])
def test_water_stands_in_a_well_that_cannot_lift_it(simulate, drawdown, water):
    """Oil lies on water, and their centres 10 m apart. A column of water outweighs them by 0.0981 bar."""
    schedule = well("P", 1, layers="1 2") + keyword("WCONPROD", f"P OPEN BHP 5* {200 - drawdown}")
    grid = "EQUALS\nPERMZ 0 /\nMULTPV 1e7 /\n/"
    text = deck(schedule + steps("12*1"), (1, 1, 2), grid=grid, solution="EQUIL\n1005 200 1010 0 4* 0 /")
    summary = simulate(text)
    assert summary["WOPR:P"][-3:] == pytest.approx(10 * drawdown, rel=1e-3)
    assert summary["WWPR:P"][-3:] == pytest.approx(water, abs=2e-3)


def test_a_restart_names_the_steps_that_its_file_has(simulate, refusal):
    simulate(deck(HISTORY), name="BASE")
    assert "from 0 to 4" in refusal(deck(FORECAST, solution=RESTART.replace("4", "7")))


def test_the_restart_file_has_the_fields_that_are_asked_for(fluvia, tmp_path):
    (tmp_path / "A.DATA").write_text(deck(FLOOD + "RPTRST\nBASIC=2 KRW DEN FIP FLORES /\n" + steps(200)))
    done = fluvia("reservoir", tmp_path / "A.DATA", "--out", tmp_path / "out")
    assert "not written: FLORES" in done.stdout + done.stderr
    last = {name.strip(): values for name, values in resfo.read(tmp_path / "out" / "A.UNRST")}
    assert last["WATKR"] == pytest.approx(last["SWAT"], abs=1e-5)
    assert last["OIL_DEN"] == pytest.approx(800 * np.exp(1e-4 * (last["PRESSURE"] - 200)), rel=1e-5)
    assert last["FIPOIL"].sum() == pytest.approx(2500 - read_summary(tmp_path / "out")["FOPT"][-1], rel=1e-4)


def test_regions_account_for_what_crosses_between_them(simulate, tmp_path):
    summary = "ROIP\n/\nROIP_END\n/\n" + keyword("ROFT", "1 2") + keyword("RWFT", "2 1") + "RWIP\n/\n"
    regions = "FIPNUM\n4*1 6*2 /\nFIPEND\n9*1 2 /"
    table = simulate(deck(FLOOD + steps("2*300"), regions=regions, summary=summary))
    assert table["ROFT:1-2"] == pytest.approx(1000 - table["ROIP:1"], rel=1e-3)
    assert -table["RWFT:2-1"] == pytest.approx(table["RWIP:2"] + table["FWPT"], rel=1e-3)
    assert table["ROIP_END:1"] + table["ROIP_END:2"] == pytest.approx(table["FOIP"])
    assert Summary(str(tmp_path / "CASE" / "CASE")).numpy_vector("ROFT:1-2") == pytest.approx(
        table["ROFT:1-2"]
    )
    assert re.search(r"\b1000(\.0*)?\b", (tmp_path / "CASE" / "CASE.PRT").read_text())


def test_block_averages_completions_and_formation_tests(simulate, tmp_path):
    wells = (
        well("P", 2, 2, "1 2")
        + keyword("COMPLUMP", "P 2 2 1 2 7")
        + keyword("WCONPROD", "P OPEN ORAT 1 4* 1")
    )
    schedule = wells + "WPAVE\n0.25 1 NONE /\n" + keyword("WRFTPLT", "P YES") + steps(1)
    cells = keyword("BPR", *(f"{i} 2 {k}" for i in (1, 2) for k in (1, 2)))
    table = simulate(deck(schedule, (3, 3, 2), summary="WBP\n/\nWBP4\n/\nWBP5\n/\nWOPRL\nP 7 /\n/\n" + cells))
    inner, outer = ([table[f"BPR:{i}_2_{k}"][0] for k in (1, 2)] for i in (2, 1))
    expected = [np.mean(inner), np.mean(outer), 0.25 * np.mean(inner) + 0.75 * np.mean(outer)]
    assert [table[f"{name}:P"][0] for name in ("WBP", "WBP4", "WBP5")] == pytest.approx(expected, abs=1e-4)
    assert table["WOPRL:P:7"] == pytest.approx([1], rel=1e-5)
    (test,) = ResdataRFTFile(str(tmp_path / "CASE" / "CASE.RFT"))
    assert test.get_well_name() == "P"
    assert [cell.depth for cell in test] == [1005, 1015]
    assert [cell.get_ijk() for cell in test] == [(1, 1, 0), (1, 1, 1)]


def test_the_program_stands_in_for_flow_in_an_ensemble(program, tmp_path):
    """ERT runs `flow DECK`, and reads the count of errors and the summary from beside the deck."""
    (tmp_path / "flow").symlink_to(program)
    (tmp_path / "CASE.DATA").write_text(deck(FLOOD + steps("2*10"), props=STIFF_LIQUIDS))
    command = [tmp_path / "flow", tmp_path / "CASE.DATA", "--threads-per-process=1", "--linear-solver=cprw"]
    for _ in range(2):
        done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Skipped --linear-solver" in done.stdout
    assert re.findall(r"(Errors|Bugs) +(\d+)", (tmp_path / "CASE.PRT").read_text()) == [
        ("Errors", "0"),
        ("Bugs", "0"),
    ]
    assert Summary(str(tmp_path / "CASE")).numpy_vector("FOPT") == pytest.approx([20, 40], rel=1e-4)


def test_a_real_keyword_gets_no_spelling_hint(refusal):
    message = refusal(deck(FLOOD + keyword("WELDRAW", "P 10") + steps(1)))
    assert "not supported" in message
    assert "mean" not in message


PIPE = "0 100 /\n1 200 /\n0 /\n0 /\n0 /\n1 1 1 1 {0} {1} /\n2 1 1 1 {2} {3} /\n"
BUSY_FIELD = deck(
    "VFPPROD\n1 1005 LIQ WCT GOR THP 1* METRIC BHP /\n"
    + PIPE.format(151, 251, 350, 450)
    + "VFPPROD\n2 1005 LIQ WCT GOR THP 1* METRIC BHP /\n"
    + PIPE.format(6, 56, 205, 255)
    + FLOOD
    + keyword("WCONPROD", "P OPEN THP 5* 1 20 1")
    + keyword("GRUPNET", "FIELD 30", "G 1* 2")
    + keyword("UDQ", "ASSIGN FUSUM 0", "DEFINE FUSUM FUSUM + FWPR * TIMESTEP")
    + keyword("ACTIONX", "SEAL 2 30", "FOPT > 500")
    + keyword("MULTFLT", "F 0.2")
    + keyword("WELPI", "P 5")
    + "ENDACTIO\n"
    + steps("4*50"),
    (10, 3, 1),
    grid=keyword("FAULTS", "F 2 2 1 3 1 1 X") + "CARFIN\nL 5 6 1 2 1 1 4 4 2 /\nENDFIN",
    regions="FIPNUM\n" + "5*1 5*2 " * 3 + "/",
    summary="FUSUM\nGPR\nG /\n" + keyword("ROFT", "1 2"),
)


@pytest.mark.parametrize("first", [9, 30])
def test_a_busy_field_resumes_to_the_same_bits(simulate, tmp_path, first):
    unbroken = simulate(BUSY_FIELD, name="WHOLE")
    assert (tmp_path / "WHOLE" / "run.json").read_text().count("action SEAL runs") == 2
    simulate(BUSY_FIELD, "--steps", first)
    simulate(BUSY_FIELD, "--resume", "--until", 100)
    resumed = simulate(BUSY_FIELD, "--resume")
    assert {name: list(values) for name, values in resumed.items()} == {
        name: list(values) for name, values in unbroken.items()
    }


def test_a_busy_field_is_the_same_on_ranks_and_on_another_device(simulate, mpi, tmp_path):
    expected = simulate(BUSY_FIELD)
    mpi(3, "reservoir", tmp_path / "CASE.DATA", "--out", tmp_path / "ranks")
    for table in (read_summary(tmp_path / "ranks"), simulate(BUSY_FIELD, "--device=reference", name="OTHER")):
        for name in ("FOPT", "FWIT", "GPR:G", "ROFT:1-2"):
            assert table[name] == pytest.approx(expected[name], rel=2e-3), name
