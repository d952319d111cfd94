"""Heat, salt, stored gas and components, each against a known solution."""

import math
import subprocess

import numpy as np
import pytest
import resfo
from field_decks import blocks, deck, keyword, read_summary, steps, well
from process_decks import COMPONENTS, GAS_ROWS, HEAT, KINDS, WATER, process_deck
from scipy.integrate import solve_ivp
from scipy.special import erf

DAY = 86400


def cells(name, *numbers):
    return keyword(name, *(f"{i} 1 1" for i in numbers))


def geothermal(schedule, size=(10, 1, 1), celsius=150, bar=200, **sections):
    parts = {
        "runspec": "WATER\nTHERMAL",
        "grid": HEAT,
        "props": f"ROCK\n200 0 /\nRTEMP\n{celsius} /\n",
        "solution": f"PRESSURE\n{np.prod(size)}*{bar} /\n",
    }
    return deck(
        schedule,
        size,
        **{name: parts.get(name, "") + "\n" + sections.get(name, "") for name in parts | sections},
    )


DOUBLET = (
    well("I", 1, index=1e4, fluid="WATER")
    + well("P", 10, index=1e4, fluid="WATER")
    + keyword("WCONINJE", "I WATER OPEN MASS 5000 1* 400")
    + keyword("WCONPROD", "P OPEN BHP 5* 200")
    + keyword("WTEMP", "I 40")
)


def test_a_doublet_reports_its_power_with_the_water_of_iapws(simulate):
    """The expected values are CoolProp's."""
    vectors = (
        "FTPRHEA\nFTPTHEA\nFWMPR\nFWMIR\nFTPCHEA\nWTICHEA\n/\n" + cells("BWDEN", 10) + cells("BWVIS", 10)
    )
    summary = simulate(geothermal(DOUBLET + steps("1 1"), summary=vectors))
    assert summary["BWDEN:10_1_1"][-1] == pytest.approx(927.69, rel=1e-4)
    assert summary["BWVIS:10_1_1"][-1] == pytest.approx(0.18751, rel=1e-3)
    assert summary["FWMIR"][-1] == pytest.approx(5000)
    assert summary["FTPCHEA"][-1] == pytest.approx(150, abs=0.02)
    assert summary["WTICHEA:I"][-1] == pytest.approx(40)
    assert summary["FTPRHEA"][-1] / summary["FWMPR"][-1] == pytest.approx(560.22, rel=3e-4)
    assert np.diff(summary["FTPTHEA"])[-1] == pytest.approx(summary["FTPRHEA"][-1], rel=0.01)


def test_water_that_would_boil_names_its_cell(fluvia, tmp_path):
    schedule = well("P", 10, fluid="WATER") + keyword("WCONPROD", "P OPEN BHP 5* 2") + steps("10")
    (tmp_path / "A.DATA").write_text(geothermal(schedule))
    error = fluvia("reservoir", tmp_path / "A.DATA", "--out", tmp_path / "a", status=1).stderr
    assert "cell (" in error and "where water boils below 4." in error


def test_the_rock_above_takes_heat_as_a_half_space_does(simulate):
    """A cell of vast heat capacity holds its face 50 K above the rock (Carslaw and Jaeger).

    The profile of Vinsome and Westerveld holds 12/11 in place of 2/√π, which is 3.3% less.
    """
    around = "HEATCR\n1e7 /\n" + keyword("ROCKPROP", "1 100 200 2000") + keyword("ROCKCON", "1 6* K-")
    summary = simulate(geothermal(steps("20*50"), (1, 1, 1), grid=around, summary=cells("BTEMP", 1)))
    lost = 0.967 * 2 * 100 * 50 * math.sqrt(200 * 2000 * 1000 / math.pi)
    assert 150 - summary["BTEMP:1_1_1"][-1] == pytest.approx(lost / (1e7 * 750), rel=0.01)


def test_wells_lose_heat_to_the_rock_around_them(simulate):
    """Against the heat balance of a pipe beside a line source, which holds after a few weeks."""
    schedule = (
        DOUBLET.replace("5000", "2e5").replace("5* 200", "5* 199")
        + keyword("WHEATLOS", "* 10 200 2000 0.2 2e4")
        + steps("100*1")
    )
    long_row = {"shape": blocks(10, dx=100, dy=200, dz=50).replace("*1000", "*980")}
    summary = simulate(geothermal(schedule, summary="WBHT\n/\nWTPCHEA\n/\nWWMPR\n/\n", **long_row))
    resistance = (1 / (0.1 * 2e4) + (math.log(2 * math.sqrt(0.1 * 100) / 0.1) - 0.2886) / 200) / (2 * math.pi)

    def leaving(celsius, heat_rate, depths):
        def slope(depth, fluid):
            return (
                np.sign(depths[1] - depths[0]) * (10 + 140 * depth / 1005 - fluid) / (resistance * heat_rate)
            )

        return solve_ivp(slope, depths, [celsius], rtol=1e-8).y[0, -1]

    assert summary["WBHT:I"][-1] == pytest.approx(leaving(40, 2e5 * 4.13, (0, 1005)), abs=0.2)
    bottom, heat_rate = summary["WBHT:P"][-1], summary["WWMPR:P"][-1] * 4.25
    assert summary["WTPCHEA:P"][-1] == pytest.approx(leaving(bottom, heat_rate, (1005, 0)), abs=0.3)
    assert summary["WTPCHEA:P"][-1] < bottom - 15


def test_reinjected_water_keeps_its_tracer(simulate):
    schedule = (
        DOUBLET + keyword("WCONINJE", "I WATER OPEN GRUP 2* 400") + keyword("GCONINJE", "G WATER REIN 2* 1")
    )
    schedule += keyword("WCONPROD", "P OPEN WRAT 1* 50 3* 20") + keyword("WTEMP", "I 150")
    schedule += keyword("WTRACER", "I A 0 1* G") + steps("400*1")
    text = geothermal(
        schedule, props=keyword("TRACER", "A WATER"), solution="TBLKFA\n1 9*0 /", summary="FTPCA\nFTICA"
    )
    summary = simulate(text)
    # A tenth of the water had the tracer, and the loop has mixed it.
    assert summary["FTPCA"][-1] == pytest.approx(0.1, rel=0.03)
    assert summary["FTICA"][-1] == pytest.approx(0.1, rel=0.03)


def stored(schedule, size=(1, 1, 1), runspec="", props="", solution="", **sections):
    return deck(
        schedule,
        size,
        runspec=KINDS["gas in water"]["runspec"] + runspec,
        props="SGWFN\n0 0 0 0\n1 1 0 0 /\nROCK\n100 0 /\nRTEMP\n90 /\n" + props,
        solution=f"PRESSURE\n{np.prod(size)}*100 /\n" + solution,
        **sections,
    )


def test_brine_starts_with_the_gas_of_rsw(simulate):
    summary = simulate(stored(steps("1"), solution="SGAS\n0 /\nRSW\n10 /"))
    assert summary["FGIP"][-1] / summary["FWIP"][-1] == pytest.approx(10)


def test_dissolved_gas_disperses_in_brine_that_flows(simulate):
    """A step in the concentration spreads as the error function, by the dispersivity times the speed."""
    count, dispersivity, days, rate = 200, 5, 50, 10
    schedule = well("I", 1, index=1e3, fluid="WATER") + well("P", count, index=1e3, fluid="WATER")
    schedule += keyword("WCONINJE", f"I WATER OPEN RESV 1* {rate} 300") + keyword(
        "WCONPROD", "P OPEN BHP 5* 100"
    )
    text = stored(
        schedule + steps(days),
        (count, 1, 1),
        runspec="DIFFUSE\n",
        props="DIFFAWAT\n0 0 /\nDIFFAGAS\n0 0 /\n",
        solution=f"SGAS\n{count}*0 /\nRSW\n90*0 {count - 90}*1 /",
        shape=blocks(count, dx=1),
        grid=f"DISPERC\n{count}*{dispersivity} /",
        summary=cells("BRSW", *range(80, 141, 10)),
    ).replace("SGWFN\n0 0 0 0", "SGWFN\n0 0 1 0")
    summary = simulate(text, "--set=step.max_days=0.25")
    speed = rate / (100 * 0.25)
    # Upwinding adds half a cell, and implicit steps half the way of a step.
    spread = 2 * math.sqrt((dispersivity + 0.5 + speed * 0.25 / 2) * speed * days)
    for i in range(80, 141, 10):
        expected = (1 + erf((i - 0.5 - 90 - speed * days) / spread)) / 2
        assert summary[f"BRSW:{i}_1_1"][-1] == pytest.approx(expected, abs=0.005)


def test_dry_gas_leaves_the_salt_of_immobile_brine_as_a_solid(simulate):
    schedule = well("I", 1, index=1e3, fluid="GAS") + well("P", 1, index=1e3, fluid="GAS")
    schedule += keyword("WCONINJE", "I GAS OPEN RATE 1e5 1* 300") + keyword("WCONPROD", "P OPEN BHP 5* 100")
    vectors = cells("BSALTP", 1) + cells("BSALTTOT", 1) + cells("BWSAT", 1) + cells("BSCN", 1)
    text = stored(
        schedule + steps("0.01 20*10"),
        runspec="BRINE\nPRECSALT\n",
        solution="SGAS\n0.7 /\nSALT\n200 /",
        summary=vectors,
    )
    summary = simulate(text)
    assert summary["BSCN:1_1_1"][0] == pytest.approx(200, rel=0.02) and summary["BSALTP:1_1_1"][0] == 0
    assert summary["BWSAT:1_1_1"][-1] == 0
    # Halite has 2165 kg/m³, and the brine is some 3% lighter at 90 °C than at the surface.
    assert summary["BSALTP:1_1_1"][-1] == pytest.approx(0.3 * 200 * 0.97 / 2165, rel=0.02)


@pytest.mark.slow
def test_salt_that_varies_acts_as_that_of_a_uniform_brine(simulate):
    vectors = "".join(cells(name, 1) for name in ("BWDEN", "BWVIS"))
    closed = {"grid": "MULTX\n2*0 /", "summary": vectors + "RGMDS\n/\n", "regions": "FIPNUM\n1 2 /"}
    gas = "SGAS\n2*0.5 /\n"
    varied = simulate(stored(steps("1"), (2, 1, 1), "BRINE\n", solution=gas + "SALT\n0 200 /", **closed))
    fresh = simulate(stored(steps("1"), (2, 1, 1), solution=gas, **closed), name="FRESH")
    for name in ("BWDEN:1_1_1", "BWVIS:1_1_1", "RGMDS:1"):
        assert varied[name][-1] == pytest.approx(fresh[name][-1], rel=0.005), name
    assert varied["RGMDS:2"][-1] < 0.6 * varied["RGMDS:1"][-1]


def test_a_site_reports_its_plume_and_its_pressure(simulate):
    schedule = well("I", 3, fluid="GAS") + keyword("WCONINJE", "I GAS OPEN MASS 10 1* 300") + steps("1")
    solution = "SGAS\n0 0.5 0.5 0.5 0.5 0 /\nPRESLIM\n5*200 125 /"
    summary = simulate(
        stored(
            schedule,
            (6, 1, 1),
            solution=solution,
            grid="MULTX\n6*0 /",
            summary="FPLAREA\nFPLDIST\nFPRLIM\nFPRMAX\nFGMIT\n" + cells("BPR", 3),
        )
    )
    assert (summary["FPLAREA"][-1], summary["FPLDIST"][-1]) == (400, 20)
    assert summary["FPRLIM"][-1] == pytest.approx(100 / 125)
    assert summary["FPRMAX"][-1] == summary["BPR:3_1_1"][-1] > 100
    assert summary["FGMIT"][-1] == pytest.approx(10)


def mixture(
    schedule, fractions, size=(1, 1, 1), runspec="", props="", solution="PRESSURE\n150 /", **sections
):
    props += COMPONENTS + f"{fractions} /\nSGOF\n{GAS_ROWS.split('/')[0]} /\nROCK\n150 0 /\nRTEMP\n70 /\n"
    return deck(schedule, size, runspec="COMPS\n3 /\n" + runspec, props=props, solution=solution, **sections)


def test_methane_cools_as_a_tank_is_drawn_down(simulate):
    """At constant entropy, from 150 to 100 bar, CoolProp's methane goes from 70 to 37.2 °C."""
    schedule = (
        well("P", 1, index=0.002, fluid="GAS") + keyword("WCONPROD", "P OPEN BHP 5* 100") + steps("200*0.5")
    )
    heats = "SPECHG\n2.205 1.7 1.6 /\nSPECHH\n0.0026 0 0 /\n"
    text = mixture(
        schedule,
        "ZI\n1 0 0",
        runspec="THERMAL",
        props=heats,
        grid="THCONR\n0 /\nHEATCR\n0 /",
        summary=cells("BTEMP", 1),
    )
    summary = simulate(text)
    assert summary["FPR"][-1] == pytest.approx(100, abs=0.3)
    assert summary["BTEMP:1_1_1"][-1] == pytest.approx(37.2, abs=0.7)


def test_components_diffuse_along_the_error_function(simulate, tmp_path):
    column = {"shape": blocks(1, 1, 40, dz=0.5), "solution": "PRESSURE\n40*10 /\nRPTRST\nBASIC=2 /"}
    table = "ZMFVD\n1009.9 1 0 0\n1010.1 0.99 0.01 0"
    props = "DIFFCGAS\n3*0.1 /\n"
    simulate(mixture(steps("40*1"), table, (1, 1, 40), "DIFFUSE\nNOGRAV", props, **column))
    found = [values for name, values in resfo.read(tmp_path / "CASE/CASE.UNRST") if name.strip() == "ZMF2"][
        -1
    ]
    expected = 0.005 * (1 + erf((np.arange(40) * 0.5 - 9.75) / math.sqrt(4 * 0.1 * 40)))
    assert found == pytest.approx(expected, abs=5e-5)


def test_a_gas_cap_rests_on_oil_at_its_bubble_point(simulate):
    """CoolProp's Peng-Robinson gives 112.3 bar, and a gas with 0.944 of methane."""
    schedule = (
        well("P", 1, fluid="GAS") + steps("100") + keyword("WCONPROD", "P OPEN GRAT 2* 10") + steps("1")
    )
    vectors = (
        "FZMF_1\nFYMF_1\nFCMPR_1\nFGMPR\nFOMPR\n"
        + keyword("BGSAT", "1 1 2", "1 1 3")
        + keyword("BPR", "1 1 2")
    )
    text = mixture(
        schedule,
        "ZI\n0.4 0.2 0.4",
        (1, 1, 4),
        solution="EQUIL\n1000 200 2000 0 1020 0 3* 3 /",
        summary=vectors,
    )
    summary = simulate(text)
    assert summary["BPR:1_1_2"][-2] == pytest.approx(112.3, rel=0.005)
    assert summary["BGSAT:1_1_2"][-2] > 0.999 and summary["BGSAT:1_1_3"][-2] < 0.001
    assert summary["FZMF_1"][-1] == pytest.approx(0.944, abs=0.002)
    # A kilomole of ideal gas takes 23.69 m³ at 60 °F.
    assert summary["FCMPR_1"][-1] == pytest.approx(10 / 23.69 * summary["FYMF_1"][-1], rel=1e-3)
    molar_mass = (summary["FGMPR"] + summary["FOMPR"])[-1] * summary["FZMF_1"][-1] / summary["FCMPR_1"][-1]
    assert molar_mass == pytest.approx(0.944 * 16.04 + 0.0523 * 58.12 + 0.0037 * 142.28, rel=0.005)


def test_warm_brine_leaves_for_an_aquifer_with_its_heat(simulate):
    """A tank that is flushed with hot water comes to that water's temperature, and no higher."""
    aquifer = "AQUFETP\n1 1005 1* 1e12 1e-4 1e3 /\n/\n" + keyword("AQUANCON", "1 6* I+")
    schedule = well("I", 1, index=1e4, fluid="WATER") + keyword("WCONINJE", "I WATER OPEN RATE 100 1* 400")
    text = geothermal(
        schedule + keyword("WTEMP", "I 90") + steps("10*20"),
        (1, 1, 1),
        50,
        solution=aquifer,
        summary=cells("BTEMP", 1),
    )
    assert simulate(text)["BTEMP:1_1_1"][-1] == pytest.approx(90, abs=0.05)


def everything(kind):
    around = keyword("ROCKPROP", "1 1* 200 2000") + keyword("ROCKCON", "1 6* K-")
    names = ("temperature", "diffusion", "analytic aquifer", "tracers", *["salt"] * (kind != "compositional"))
    schedule = keyword("WHEATLOS", "* 10 200 2000") + keyword("WTRACER", "I A 1 1* G")
    return process_deck(
        kind, *names, grid=around, schedule=schedule, summary="FTPTHEA\nWBHT\n/\nFPLDIST\nFGMPT\n"
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["gas in water", "compositional"])
def test_checkpoints_ranks_and_devices_agree(simulate, mpi, program, examples, tmp_path, kind):
    whole = simulate(everything(kind))
    simulate(everything(kind), "--until", 10, name="PARTS")
    resumed = simulate(everything(kind), "--resume", name="PARTS")
    mpi(2, "reservoir", tmp_path / "CASE.DATA", "--out", tmp_path / "ranks")
    simulate(everything(kind), "--device=reference", name="reference")
    on_opencl = [examples.parent / "tools/toolchain", "pocl", program, "reservoir", "--device=opencl"]
    subprocess.run([*on_opencl, tmp_path / "CASE.DATA", "--out", tmp_path / "opencl"], check=True)
    others = [read_summary(tmp_path / name) for name in ("ranks", "reference", "opencl")]
    for name, values in whole.items():
        assert np.array_equal(resumed[name], values), name
        for other in others:
            assert other[name] == pytest.approx(values, rel=5e-3, abs=1e-3), name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (mixture(steps("1"), "ZI\n1 0 0", runspec="THERMAL", grid=HEAT), "SPECHG"),
        (
            mixture(steps("1"), "ZI\n1 0 0", solution="EQUIL\n1000 200 2000 0 1005 0 3* 3 /"),
            "no saturation pressure",
        ),
        (
            mixture(steps("1"), "ZI\n0.4 0.2 0.4", solution="EQUIL\n1000 200 2000 0 1005 0 3* 2 /"),
            "must be 3",
        ),
        (geothermal(steps("1"), grid=keyword("ROCKCON", "1 6* K-")), "ROCKPROP defines no type 1"),
        (
            geothermal(
                steps("1"), runspec="BRINE", props=WATER + "DENSITY\n/\nSPECHEAT\n0 1 4 1\n200 1 4 1 /"
            ),
            "built in",
        ),
        (stored(steps("1"), runspec="BRINE\n", solution="SGAS\n0 /\nSALT\n900 /"), "at most 450"),
    ],
    ids=range(6),
)
def test_faulty_input_is_explained(refusal, text, message):
    assert message in refusal(text)
