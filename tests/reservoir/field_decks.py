"""Small decks in metric units, whose answers can be worked out by hand."""

import csv
import json

import numpy as np

DARCY = 0.00852702  # m³ cP / (day bar mD m)

# Both liquids have B = 1 and 1 cP, and together always have a mobility of 1.
LIQUIDS = """SWOF\n0 0 1 0\n1 1 0 0 /\nPVTW\n200 1 1e-4 1 0 /\nPVCDO\n200 1 1e-4 1 0 /
DENSITY\n800 1000 1 /\nROCK\n200 0 /\n"""
STIFF_LIQUIDS = LIQUIDS.replace("1e-4", "1e-8")
GAS = "SGOF\n0 0 1 0\n1 1 0 0 /\nPVDG\n100 0.01 0.02\n400 0.0025 0.02 /\n"


def blocks(nx, ny=1, nz=1, dx=10, dy=10, dz=10):
    cells = nx * ny * nz
    return f"DX\n{cells}*{dx} /\nDY\n{cells}*{dy} /\nDZ\n{cells}*{dz} /\nTOPS\n{nx * ny}*1000 /\n"


def deck(schedule, size=(10, 1, 1), **sections):
    """100 mD, a porosity of 0.25, and oil at 200 bar. `grid` adds to that, and the others replace."""
    cells = np.prod(size)
    part = {
        "runspec": "OIL\nWATER",
        "shape": blocks(*size),
        "rock": "EQUALS\nPORO 0.25 /\nPERMX 100 /\nPERMY 100 /\nPERMZ 100 /\n/",
        "grid": "",
        "props": LIQUIDS,
        "regions": "",
        "solution": f"PRESSURE\n{cells}*200 /\nSWAT\n{cells}*0 /",
        "summary": "",
    } | sections
    return f"""RUNSPEC\nDIMENS\n{size[0]} {size[1]} {size[2]} /\nMETRIC\nSTART\n1 JAN 2020 /
{part["runspec"]}
GRID\n{part["shape"]}\n{part["rock"]}\n{part["grid"]}\nPROPS\n{part["props"]}\nREGIONS\n{part["regions"]}
SOLUTION\n{part["solution"]}\nSUMMARY\n{part["summary"]}\nSCHEDULE\n{schedule}\nEND\n"""


def well(name, i, j=1, layers="1 1", index=10, fluid="OIL", group="G"):
    head = keyword("WELSPECS", f"{name} {group} {i} {j} 1005 {fluid}")
    return head + keyword("COMPDAT", f"{name} 2* {layers} OPEN 1* {index} 0.2")


def keyword(name, *records):
    return f"{name}\n" + "".join(f"{record} /\n" for record in records) + "/\n"


def steps(days):
    return f"TSTEP\n{days} /\n"


def read_summary(out):
    with (out / "summary.csv").open() as file:
        rows = list(csv.DictReader(file))
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}


def largest_imbalance(out):
    figures = json.loads((out / "run.json").read_text())["figures"]
    return max(abs(value) for name, value in figures.items() if name.endswith("_balance_error"))


# Water pushes oil along the row, from I to P.
PAIR = well("I", 1, fluid="WATER") + well("P", 10)
FLOOD = PAIR + keyword("WCONINJE", "I WATER OPEN BHP 2* 220") + keyword("WCONPROD", "P OPEN LRAT 3* 2 1* 50")
