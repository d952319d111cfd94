"""Small decks for the tests of gradients, one for each model. Rock varies from cell to cell."""

import random

NX, NY, NZ = 5, 3, 2
CELLS = NX * NY * NZ


def array(name, low, high):
    numbers = random.Random(name)
    return f"{name}\n" + " ".join(f"{numbers.uniform(low, high):.6g}" for _ in range(CELLS)) + " /\n"


def curves(keyword, first, last, capillary):
    """Straight lines, since each row is a kink. Nothing starts at a critical saturation."""
    rows = [f"{first} 0 0.9 {capillary(0)}"]
    for saturation, own in ((first + 0.05, 0), (last, 0.6)):
        s = (saturation - first) / (last - first)
        rows.append(f"{saturation:.8g} {own} {0.9 * (1 - s):.12g} {capillary(s):.12g}")
    rows.append(f"{1 if keyword == 'SWOF' else 0.85} 0.9 0 {capillary(1.2):.8g}")
    return f"{keyword}\n" + "\n".join(rows) + " /\n"


SWOF = curves("SWOF", 0.15, 0.8, lambda s: 0.5 * (1.2 - s))
SGOF = curves("SGOF", 0, 0.7, lambda s: 0.2 * s)
WATER = "PVTW\n200 1.02 4e-5 0.5 0 /\nDENSITY\n850 1030 0.9 /\nROCK\n200 5e-5 /\n"
DEAD_OIL = "PVCDO\n200 1.1 1.5e-4 3 0 /\n"
LIVE_OIL = """PVTO\n20 40 1.08 1.5\n 400 1.04 2.0 /\n160 400 1.45 0.6\n 600 1.41 0.7 /\n/
PVDG\n50 0.022 0.014\n500 0.0024 0.034 /\n"""
HEAT = array("THCONR", 150, 250) + array("HEATCR", 1800, 2400)


def deck(runspec, props, solution, wells, grid="", size=50):
    return f"""RUNSPEC\nDIMENS\n{NX} {NY} {NZ} /\nMETRIC\n{runspec}
GRID\nEQUALS\nDX {size} /\nDY {size} /\nDZ 10 /\n/\nTOPS\n{NX * NY}*2000 /
{array("PERMX", 50, 400)}{array("PERMY", 50, 400)}{array("PERMZ", 5, 40)}{array("PORO", 0.15, 0.3)}
FAULTS\nA 2 2 1 2 1 2 X /\nB 2 4 1 1 1 2 Y /\n/\nMULTFLT\nA 0.2 /\n/\n{grid}
--GRID.INC\nEDIT\n--EDIT.INC\nPROPS\n{props}--PROPS.INC
REGIONS\nFIPNUM\n{CELLS // 2}*1 {CELLS // 2}*2 /\nSOLUTION\n{solution}--SOLUTION.INC
SCHEDULE\n{wells}END\n"""


def pair(fluid, skin=0):
    return (
        f"WELSPECS\nI A 1 1 1990 {fluid} /\nP B 5 3 1990 OIL /\n/\n"
        f"COMPDAT\n* 2* 1 2 OPEN 2* 0.2 1* {skin} /\n/\n"
        "WEFAC\nP 0.9 /\n/\nGEFAC\nB 0.95 /\n/\n"
    )


# The producer soon leaves its rate for its pressure limit, and a second one starts late.
IMMISCIBLE = deck(
    "OIL\nWATER\nENDSCALE\n/",
    SWOF + WATER + DEAD_OIL,
    "EQUIL\n2000 200 2025 /\n",
    pair("WATER")
    + """WCONINJE\nI WATER OPEN RATE 250 1* 500 /\n/\nWCONPROD\nP OPEN ORAT 200 4* 170 /\n/\nTSTEP\n2*40 /
WELSPECS\nQ B 3 3 1980 OIL /\n/\nCOMPDAT\nQ 2* 1 2 OPEN 2* 0.2 /\n/
WCONPROD\nQ OPEN RESV 4* 60 100 /\n/\nTSTEP\n3*60 /\n""",
)

# Gas comes out of solution at the producer, and dissolves ahead of the injector at a limited rate.
BLACK_OIL = deck(
    "OIL\nWATER\nGAS\nDISGAS\nENDSCALE\n/",
    SWOF + SGOF + WATER + LIVE_OIL,
    "EQUIL\n2000 200 2025 0 1900 0 1 /\nRSVD\n1900 75\n2100 75 /\n",
    "DRSDT\n0.05 /\n"
    + pair("GAS")
    + "WCONINJE\nI GAS OPEN RATE 20000 1* 500 /\n/\nWCONPROD\nP OPEN ORAT 180 4* 120 /\n/\nTSTEP\n5*30 /\n",
)

THERMAL = deck(
    "OIL\nWATER\nTHERMAL",
    SWOF
    + WATER
    + DEAD_OIL
    + """SPECHEAT\n0 2 4.2 1\n200 2.2 4.2 1 /\nVISCREF\n200 0 /
OILVISCT\n0 9\n200 1 /\nWATVISCT\n0 1\n200 0.2 /\nWATDENT\n293 3e-4 2e-6 /\n""",
    "EQUIL\n2000 200 2025 /\nRTEMP\n40 /\n",
    pair("WATER")
    + """WCONINJE\nI WATER OPEN RATE 60 1* 500 /\n/\nWTEMP\nI 150 /\n/
WCONPROD\nP OPEN BHP 5* 190 /\n/\nTSTEP\n4*40 /\n""",
    HEAT,
    size=15,
)

CO2 = deck(
    "WATER\nGAS\nCO2STORE\nDISGASW\nVAPWAT\nDIFFUSE\nTHERMAL",
    SGOF.replace("SGOF", "SGWFN") + "ROCK\n200 5e-5 /\nDIFFAWAT\n1e-2 /\nDIFFAGAS\n0.1 /\n",
    "EQUIL\n2000 200 0 0 /\nRTEMP\n60 /\n",
    pair("GAS").replace("OIL", "WATER")
    + """WCONINJE\nI GAS OPEN RATE 30000 1* 500 /\n/\nWTEMP\nI 40 /\n/
WCONPROD\nP OPEN WRAT 1* 50 3* 100 /\n/\nSOURCE\n3 2 2 GAS 5000 1* 30 /\n/\nTSTEP\n4*30 /\n""",
    HEAT,
    size=30,
)

MIXTURE = """TCRIT\n190.6 369.8 617.7 /\nPCRIT\n46 42.5 21.1 /\nZCRIT\n0.29 0.28 0.25 /\nMW\n16 44 142 /
ACF\n0.011 0.152 0.49 /\nBIC\n0 0.04 0 /\nZI\n0.3 0.2 0.5 /\nRTEMP\n90 /\n"""
COMPOSITIONAL = deck(
    "WATER\nCOMPS\n3 /",
    SWOF + SGOF + WATER + MIXTURE,
    "EQUIL\n2000 150 2025 /\n",
    pair("GAS", skin=60)
    + """WELLSTRE\nLEAN 0.9 0.1 /\n/\nWCONINJE\nI GAS OPEN RATE 14000 1* 500 /\n/\nWINJGAS\nI STREAM LEAN /\n/
WCONPROD\nP OPEN ORAT 70 4* 50 /\n/\nTSTEP\n4*30 /\n""",
    size=30,
)

K_VALUES = COMPOSITIONAL.replace("GRID\n", "KVALUES\nGRID\n", 1).replace(
    "TCRIT", "KVTABLE\n50 4.8 0.7 0.002\n250 1.3 0.4 0.01 /\nTCRIT"
)

POLYMER = deck(
    "OIL\nWATER\nPOLYMER",
    SWOF
    + WATER
    + DEAD_OIL
    + """PLYVISC\n0 1\n2 9 /\nPLYROCK\n0.05 1.5 2000 2 4e-5 /\nPLYADS\n0 0\n2 4e-5 /
PLMIXPAR\n0.7 /\nPLYMAX\n2 0 /\n""",
    "EQUIL\n2000 200 2025 /\n",
    pair("WATER", skin=5)
    + """WCONINJE\nI WATER OPEN RATE 100 1* 500 /\n/\nWCONPROD\nP OPEN BHP 5* 190 /\n/
WPOLYMER\nI 1.5 /\n/\nTSTEP\n3*40 /\nWPOLYMER\nI 0.2 /\n/\nTSTEP\n2*40 /\n""",
    size=20,
)

# Gas and then water, with hysteresis, into a segmented producer that is held to a tubing head pressure.
LIFT = """VFPPROD\n1 1980 LIQ WCT GOR THP 1* METRIC BHP /\n10 3000 /\n10 50 /\n0 1 /\n50 5000 /\n0 /
1 1 1 1 140 220 /\n1 1 2 1 120 215 /\n1 2 1 1 170 240 /\n1 2 2 1 150 235 /
2 1 1 1 185 265 /\n2 1 2 1 165 260 /\n2 2 1 1 215 285 /\n2 2 2 1 195 280 /\n"""
ALTERNATING = deck(
    "OIL\nWATER\nGAS\nDISGAS\nSATOPTS\nHYSTER /\nTABDIMS\n2 /",
    SWOF
    + SWOF.removeprefix("SWOF\n")
    + SGOF
    + "0 0 0.9 0\n0.3 0 0.35 0.07\n0.7 0.6 0 0.21\n0.85 0.9 0 0.24 /\nEHYSTR\n0.1 2 2* KR /\n"
    + WATER
    + LIVE_OIL,
    "EQUIL\n2000 200 2025 0 1900 0 1 /\nRSVD\n1900 75\n2100 75 /\n",
    LIFT
    + "VAPPARS\n0 0.5 /\n"
    + pair("GAS", skin=20)
    + """WELSEGS\nP 1990 0 1e-5 INC HFA HO /\n2 3 1 1 12 12 0.05 1e-4 /\n/
COMPSEGS\nP /\n5 3 1 1 6 18 /\n5 3 2 1 18 30 /\n/
WCONINJE\nI GAS OPEN RATE 30000 1* 500 /\n/\nWCONPROD\nP OPEN THP 5* 50 20 1 /\n/\nTSTEP\n3*30 /
WCONINJE\nI WATER OPEN RATE 200 1* 500 /\n/\nTSTEP\n3*30 /\n""",
).replace("FIPNUM", f"IMBNUM\n{CELLS}*2 /\nFIPNUM")
