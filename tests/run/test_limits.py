"""Past a limit, the refusal is quick and clear. Below it, the cost of reading grows with the input."""

import os
import resource
import subprocess

import numpy as np
import pytest

from fluvia import Mesh

pytestmark = pytest.mark.caps_memory

DECK = """RUNSPEC\nDIMENS\n{dimensions} /\nWATER\nGRID\n{grid}
EQUALS\nDX 1 /\nDY 1 /\nDZ 1 /\nTOPS 0 4* 1 1 /\nPERMX 1 /\n/\nPORO\n{porosity} /
PROPS\nPVTW\n1 1 0 1 /\nDENSITY\n1 1000 /\nSOLUTION\nEQUIL\n0 100 /\nSCHEDULE\n{schedule}\n"""
BATCH = 'model.equations = "m.txt"\ninitial.x = 1\ntime.end = 1\n'
FLOOD = "terrain.manning = 0\ntime.end = 10\n"
FLAT_MOSAIC = """<VRTDataset rasterXSize="4000" rasterYSize="4000">
<GeoTransform>0, 9, 0, 0, 0, -9</GeoTransform>
<VRTRasterBand dataType="Float64" band="1"/></VRTDataset>"""
PLASMA = "physics.gamma = 1.5\ninitial = {rho = 1, p = 1}\ntime.end = 1\n"
PLASMA += "[grid]\nboundary = 'periodic'\nx = [0, 1]\ny = [0, 1]\n"


def deck(dimensions="2 1 1", grid="", porosity="2*0.2", schedule="TSTEP\n1 /", **others):
    text = DECK.format(dimensions=dimensions, grid=grid, porosity=porosity, schedule=schedule)
    return "reservoir", {"A.DATA": text, **others}


def batch(equations="dx = -x", case="", **others):
    return "ode", {"c.toml": BATCH + case, "m.txt": equations, **others}


def raster(columns, rows, values, case=""):
    header = f"ncols {columns}\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
    return "flood", {"c.toml": FLOOD + 'terrain.dem = "d.asc"\n' + case, "d.asc": header + values}


def mesh(text):
    return "flood", {"c.toml": FLOOD + 'terrain.mesh = "m.msh"\n', "m.msh": text}


def includes(depth, each):
    return {f"i{k}": f"INCLUDE\ni{k + 1} /\n" * each * (k < depth) for k in range(depth + 1)}


@pytest.fixture
def check(program, tmp_path):
    """Reads a case with 1.5 GB and 10 s of CPU time. Returns the status, the message and what was used."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1500 << 20, 1500 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    def run(solver, files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        command = [program, solver, next(iter(files)), "--check"]
        with subprocess.Popen(
            command, cwd=tmp_path, preexec_fn=cap, stderr=subprocess.PIPE, text=True
        ) as process:
            message = process.stderr.read()
            _, status, used = os.wait4(process.pid, 0)
        return os.waitstatus_to_exitcode(status), message, used

    return run


TOO_MUCH = {
    "A.DATA:3: DIMENS: a grid has at most 500000000 cells": deck("1000 1000 1000"),
    "A.DATA:3: a grid of 400000000 cells needs over": deck("1000 1000 400", porosity="400000000*0.2"),
    "A.DATA: the case needs over 2.7": deck("300 300 100", porosity="9000000*0.2"),
    "PORO has 9000000000 values": deck(porosity="9000000000*0.2"),
    "must be from 1 to 10000000000": deck(porosity="99999999999999999999999*0.2"),
    "a record holds at most 100000 items": deck(schedule="WELSPECS\n1000000000* /\n/"),
    "check its repeat counts": deck(schedule="TSTEP\n1000000000*1 /"),
    "at most 1000000 report steps": deck(schedule="TSTEP\n9000000*1 /"),
    "nested more than 64 deep": deck(grid="INCLUDE\ni0 /", **includes(70, 1)),
    "INCLUDE at most 100000 times": deck(grid="INCLUDE\ni0 /", **includes(40, 2)),
    "m.txt:1:207: the formula nests deeper than 200": batch("dx = " + "(" * 10**6 + "x" + ")" * 10**6),
    "nests deeper than 200 levels": batch("dx = " + "-" * 10**6 + "x"),
    "more than 10^12 runs": batch(
        "dx = a * b", "".join(f"sweep.{n} = {{from = 0, to = 1, count = 1e7}}\n" for n in "ab")
    ),
    "output.every": batch(case="output.every = 1e-15"),
    "c.toml:4": batch(case="sweep.x = " + "[" * 10**6),
    "100000 x 100000 cells are too many": raster(100000, 100000, "1 " * 10),
    "a raster of 30000 x 30000 cells needs over": raster(30000, 30000, "1 " * 10),
    "c.toml:4: output.every": raster(2, 2, "1 " * 4, "output.every = 1e-12"),
    "a count of 2000000000 does not fit": mesh(
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n2000000000\n1 0 0 0\n"
    ),
    "c.toml: the case needs over": ("mhd", {"c.toml": PLASMA + "cells = [2000, 2000]"}),
    "c.toml: the case needs over 2.0": (
        "flood",
        {"c.toml": FLOOD + 'terrain.dem = "d.vrt"', "d.vrt": FLAT_MOSAIC},
    ),
    "the case needs": ("mhd", {"c.toml": PLASMA + "cells = [10000, 10000]"}),
    "ulimit -v allows": batch(
        case=f"output.every = 1e-7\noutput.save = {list('xabcdefghijk')}",
        equations="dx = -x\n" + "".join(f"{n} = x\n" for n in "abcdefghijk"),
    ),
    "million": ("mhd", {"c.toml": PLASMA + "cells = [100000, 100000]"}),
}


@pytest.mark.parametrize("expected", TOO_MUCH)
def test_a_refusal_is_quick_and_clear(check, expected):
    status, message, _ = check(*TOO_MUCH[expected])
    assert status == 2 and expected in message, message


def box(n, folder):
    return Mesh.box(np.arange(n // 100), np.arange(100), triangles=True).write(folder / "box").read_text()


GROWING = {
    "cells": lambda n, _: deck(f"{n // 100} 100 1", porosity="0.2\n" * n),
    "report steps": lambda n, _: deck(schedule="TSTEP\n1 /\n" * (n // 2)),
    "terms": lambda n, _: batch("dx = " + "+".join(f"{k}*x" for k in range(n // 2))),
    "definitions": lambda n, _: batch(
        "dx = a0\n" + "".join(f"a{k} = sin(a{k + 1})\n" for k in range(n // 4)) + f"a{n // 4} = x"
    ),
    "equations": lambda n, _: batch(
        "dx = 1\n" + "".join(f"dy{k} = -a{k} * y{k}\n" for k in range(n // 10)),
        "".join(f"initial.y{k} = 1\nparameters.a{k} = {k}\n" for k in range(n // 10)),
    ),
    "runs": lambda n, _: batch("dx = k", 'sweep.table = "t.csv"', **{"t.csv": "k\n" + "1.5\n" * 10 * n}),
    "raster": lambda n, _: raster(n // 100, 1000, "1.5 " * 10 * n),
    "triangles": lambda n, folder: mesh(box(n, folder)),
}


@pytest.mark.parametrize("kind", GROWING)
def test_ten_times_the_input_costs_no_more_than_about_ten_times(check, tmp_path, kind):
    """A cost that grew as the square would be a hundred times; the bound leaves room for a busy machine."""
    costs = []
    for size in 20_000, 200_000:
        status, message, used = check(*GROWING[kind](size, tmp_path))
        assert status == 0, message
        costs.append((max(used.ru_utime + used.ru_stime, 0.02), used.ru_maxrss))
    assert costs[1][0] < 30 * costs[0][0] and costs[1][1] < 12 * costs[0][1]
