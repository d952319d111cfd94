"""Large decks for the benchmarks."""

from __future__ import annotations

import itertools
import math
import random

from timing import ROOT


def storage_section(columns: int, layers: int) -> str:
    """A deck of the size, the physics and the rate of SPE11b, with uniform rock under a tighter top."""
    return f"""RUNSPEC\nDIMENS\n{columns} 1 {layers} /\nMETRIC
WATER\nGAS\nCO2STORE\nDISGASW\nVAPWAT\nDIFFUSE\nTHERMAL
GRID\nEQUALS\nDX {8400 / columns} /\nDY 1 /\nDZ {1200 / layers} /\nPORO 0.2 /
PERMX 500 /\nPERMY 500 /\nPERMZ 50 /\nTHCONR 108 /\nHEATCR 2125 /\nDISPERC 10 /
TOPS 0 4* 1 1 /\nPERMZ 0.01 4* 1 {layers // 4} /\nMULTPV 5e4 1 1 1 1 1 {layers} /\n/
PROPS\nSGWFN\n0 0 1 0.04\n0.1 0 0.83 0.044\n0.5 0.3 0.27 0.07\n0.88 0.8 0 5\n1 1 0 100 /
DIFFAWAT\n8.64e-5 /\nDIFFAGAS\n1.728e-3 /\nSOLUTION\nEQUIL\n900 300 0 0 4* 0 /\nRTEMPVD\n0 40\n1200 70 /
SCHEDULE\nSOURCE\n{columns // 3} 1 {3 * layers // 4} GAS 3024 1* 10 /\n/\nTSTEP\n1825 /
"""


def faulted_field() -> str:
    """200,000 cells in four fault blocks, with the demo's fluids, 100 wells and 240 months of history."""
    side, layers, width = 100, 20, 75
    numbers = random.Random(1)
    corners = [(cell, cell + far) for cell in range(side) for far in (0, 1)]
    top = [2010 + 0.3 * x + 0.1 * y + 7 * (i // 50) + 4 * (j // 50) for j, y in corners for i, x in corners]
    depths = (f"{z + 2 * (k + far):.1f}" for k in range(layers) for far in (0, 1) for z in top)
    lines = range(0, (side + 1) * width, width)
    pillars = (f"{x} {y} 1900 {x} {y} 2200" for y in lines for x in lines)
    permeabilities = (f"{150 * math.exp(numbers.gauss(0, 1)):.0f}" for _ in range(side * side * layers))
    demo = (ROOT / "examples/reservoir/DEMO.DATA").read_text()
    deck = [f"RUNSPEC\nDIMENS\n{side} {side} {layers} /\nMETRIC\nOIL\nWATER\nGAS\nDISGAS\nGRID"]
    deck += ["COORD", *pillars, "/\nZCORN", *depths, "/\nPERMX", *permeabilities, "/"]
    deck += ["EQUALS\nPORO 0.2 /\n/\nCOPY\nPERMX PERMY /\nPERMX PERMZ /\n/\nMULTIPLY\nPERMZ 0.1 /\n/"]
    deck += [demo[demo.index("PROPS") : demo.index("AQUFETP")], "SCHEDULE\nWELSPECS"]
    places = itertools.product(range(5, side, 10), repeat=2)
    wells = {f"{'P' if k % 3 else 'I'}{k}": place for k, place in enumerate(places)}
    deck += [f"{name} G {i} {j} 1* {'OIL' if 'P' in name else 'WATER'} /" for name, (i, j) in wells.items()]
    deck += [f"/\nCOMPDAT\n'*' 2* 1 {layers} OPEN 2* 0.2 /\n/"]
    for month in range(240):
        cut = month / 400
        rates = {name: numbers.uniform(80, 120) for name in wells}
        deck += ["WCONHIST"]
        deck += [f"{n} OPEN LRAT {q * (1 - cut):.1f} {q * cut:.1f} /" for n, q in rates.items() if "P" in n]
        deck += ["/\nWCONINJH", *(f"{n} WATER OPEN {2.4 * q:.1f} /" for n, q in rates.items() if "I" in n)]
        deck += ["/\nTSTEP\n30.4375 /"]
    return "\n".join(deck)
