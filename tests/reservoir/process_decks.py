"""One small reservoir in each kind of model, to which features can be added."""

import re

from field_decks import blocks, deck, keyword, steps, well

SIZE = (5, 1, 2)
HEAT = "EQUALS\nTHCONR 200 /\nHEATCR 2300 /\n/\n"
SPECIFIC_HEATS = "SPECHEAT\n0 2 4.2 2.2\n200 2 4.2 2.2 /\n"
WATER = "PVTW\n150 1 4e-5 0.5 0 /\n"
# Each table is followed by that for imbibition.
SWOF = "SWOF\n0.2 0 1 0\n0.6 0.2 0.2 0\n1 1 0 0 /\n0.2 0 1 0\n0.7 0.3 0 0\n1 1 0 0 /\n"
GAS_ROWS = "0 0 1 0\n0.4 0.2 0.2 0\n0.8 1 0 0 /\n0 0 1 0\n0.3 0 0.3 0\n0.8 1 0 0 /\n"
COMPONENTS = """CNAMES\nC1 C4 C10 /\nTCRIT\n190.6 425.1 617.7 /\nPCRIT\n46 38 21.1 /
ZCRIT\n0.286 0.274 0.256 /\nMW\n16.04 58.12 142.28 /\nACF\n0.011 0.2 0.49 /\n"""
MIXTURE = COMPONENTS + "ZI\n0.4 0.2 0.4 /\n" + WATER + SWOF + "SGOF\n" + GAS_ROWS
STREAM = keyword("WELLSTRE", "LEAN 0.9 0.1") + keyword("WINJGAS", "I STREAM LEAN")
IN_OIL = "EQUIL\n1000 150 1100 0 900 /\n"

KINDS = {
    "black oil with heat": {
        "runspec": "OIL\nWATER\nGAS\nTHERMAL\n",
        "grid": HEAT,
        "props": SWOF
        + "SGOF\n"
        + GAS_ROWS
        + WATER
        + SPECIFIC_HEATS
        + "PVCDO\n150 1.1 1e-4 2 0 /\nPVDG\n50 0.02 0.02\n400 0.0025 0.02 /\nDENSITY\n800 1000 1 /\n",
        "solution": IN_OIL,
    },
    "geothermal": {
        "runspec": "WATER\nTHERMAL\n",
        "grid": HEAT,
        "props": "",
        "solution": "EQUIL\n1000 150 /\n",
    },
    "gas in water": {
        "runspec": "WATER\nGAS\nCO2STORE\nDISGASW\nVAPWAT\n",
        "props": "SGWFN\n" + GAS_ROWS,
        "solution": "EQUIL\n1000 150 900 /\n",
    },
    "gas in oil": {
        "runspec": "OIL\nGAS\nH2STORE\nDISGAS\n",
        "props": "SGOF\n" + GAS_ROWS,
        "solution": "EQUIL\n1000 150 1100 0 900 0 1 /\nRSVD\n0 0\n2000 0 /\n",
    },
    "compositional": {
        "runspec": "WATER\nCOMPS\n3 /\n",
        "props": MIXTURE,
        "solution": IN_OIL,
        "schedule": STREAM,
    },
}


def liquid_of(kind):
    return "WATER" if kind in ("geothermal", "gas in water") else "OIL"


def injected_by(kind):
    """The phase, and a rate that moves a like volume."""
    return ("WATER", 8) if kind == "geothermal" else ("GAS", 1500)


def features(kind):
    """What each adds to the sections."""
    phase, rate = injected_by(kind)
    liquid = liquid_of(kind)
    carrier = "C1" if kind == "compositional" else phase
    flow = "WAT" if liquid == "WATER" else "OIL"
    pipe = "1005 0 1* INC HF- /\n2 3 1 1 5 5 0.1 1e-4"
    lift = f"VFPPROD\n1 1005 {flow.replace('WAT', 'LIQ')} WCT GLR THP /\n1 100 /\n10 100 /\n0 /\n0 /\n0 /\n"
    return {
        "analytic aquifer": {
            "solution": "AQUFETP\n1 1010 1* 1e6 1e-4 0.5 /\n/\n" + keyword("AQUANCON", "1 2 2 1 1 1 2 J+")
        },
        "numerical aquifer": {
            "grid": keyword("AQUNUM", "1 3 1 2 100 200 0.25 100 1015") + keyword("AQUCON", "1 2 2 1 1 2 2 J+")
        },
        "hysteresis": {
            "runspec": "SATOPTS\nHYSTER /\n",
            "props": "EHYSTR\n0.1 2 1* 0.1 KR /\n",
            "regions": "IMBNUM\n10*2 /\n",
        },
        "end-point scaling": {"runspec": "ENDSCALE\n/\n", "props": "SGCR\n5*0.05 5*0.1 /\n"},
        "groups": {"schedule": keyword("GCONINJE", f"G {phase} RATE {rate / 2}")},
        "economic limits": {"schedule": keyword("WECON", "P 12* 1e4")},
        "VFP tables": {
            "schedule": lift
            + "1 1 1 1 110 115 /\n2 1 1 1 200 205 /\n"
            + keyword("WCONPROD", "P OPEN THP 5* 50 45 1")
        },
        "segments": {
            "schedule": f"WELSEGS\nP {pipe} /\n/\nCOMPSEGS\nP /\n5 1 1 1 0 5 /\n5 1 2 1 5 10 /\n/\n",
            "summary": "SPR\nP 3 /\n/\n",
        },
        "tracers": {
            "props": keyword("TRACER", f"A {carrier}"),
            "schedule": keyword("WTRACER", "I A 1"),
            "summary": "FTITA\nFTPTA\n",
        },
        "temperature": {
            "runspec": "THERMAL\n",
            "grid": HEAT,
            "props": "SPECHG\n2.2 1.7 1.6 /\n" + SPECIFIC_HEATS if kind == "compositional" else "",
        },
        "diffusion": {
            "runspec": "DIFFUSE\n",
            "props": "DIFFCOIL\n0.03 0.02 0.01 /\nDIFFCGAS\n0.3 0.2 0.1 /\n"
            if kind == "compositional"
            else "",
        },
        "gas-oil contact": {
            "solution": {
                "compositional": "EQUIL\n1000 150 1100 0 1010 0 3* 3 1 /\n",
                "gas in water": "EQUIL\n1000 150 1010 /\n",
            }.get(kind, "EQUIL\n1000 150 1100 0 1010 0 1 /\n")
        },
        "salt": {"runspec": "BRINE\n", "solution": "SALTVD\n1000 80\n1020 120 /\n"},
    }


def process_deck(kind, *names, **more):
    phase, rate = injected_by(kind)
    schedule = well("I", 1, layers="1 2", fluid=phase) + well("P", 5, layers="1 2", fluid=liquid_of(kind))
    schedule += keyword("WCONINJE", f"I {phase} OPEN RATE {rate} 1* 300") + keyword("WTEMP", "I 30")
    schedule += keyword("WCONPROD", "P OPEN BHP 5* 148")
    parts = {
        "runspec": "TABDIMS\n2 /\n",
        "grid": "",
        "props": "ROCK\n150 5e-5 /\nRTEMP\n70 /\n",
        "regions": "",
        "solution": "",
        "summary": "",
        "schedule": schedule,
    }
    for addition in (KINDS[kind], *(features(kind)[name] for name in names), more):
        for section, text in addition.items():
            if text.startswith("EQUIL"):  # It takes the place of the one before.
                parts[section] = re.sub(r"EQUIL\n.*\n", "", parts[section])
            parts[section] += text
    return deck(parts.pop("schedule") + steps("3*10"), SIZE, shape=blocks(*SIZE), **parts)
