"""Pore volumes and transmissibilities of faulted corner-point grids against those of OPM Flow."""

import shutil
import subprocess

import numpy as np
import pytest
from resdata.resfile import ResdataFile

NX, NY, NZ = 5, 4, 7
CELLS = NX * NY * NZ
REST = """PROPS
SWOF
 0.2 0 1 0
 1 1 0 0 /
PVTW
 200 1 4e-5 0.5 0 /
PVCDO
 200 1.1 1e-4 1 0 /
DENSITY
 800 1000 1 /
ROCK
 200 1e-5 /
SOLUTION
EQUIL
 2000 200 2100 0 /
SCHEDULE
TSTEP
 1 /
"""
EDITS = """MULTX-
 140*0.7 /
MULTPV
 140*1.5 /
FAULTS
 A 3 3 1 4 1 7 X /
 B 1 5 4 4 2 5 Y- /
/
MULTFLT
 A 0.2 /
 B 0.5 /
/
MULTREGT
 1 2 0.1 /
 3 1* 0.5 /
/
NNC
 1 1 1 5 4 7 3.0 /
/
EDIT
MULTIPLY
 TRANX 0.5 1 3 1 4 1 3 /
 PORV 2 /
/
EDITNNC
 3 1 1 4 1 2 0.1 /
/
"""


def keyword(name, values):
    return "\n".join([name, *map(str, np.ravel(values).tolist()), "/\n"])


def faulted_deck(hand, extra):
    """Leaning pillars, a scissor fault, a fault of even throw, and a layer that is partly eroded."""
    random = np.random.default_rng(1)
    j, i = np.mgrid[: NY + 1, : NX + 1]
    top = np.stack([100 * i, 80 * hand * j, 1900 + 0 * i], axis=-1) + random.uniform(-15, 15, (*i.shape, 3))
    bottom = top + [0, 0, 300] + random.uniform(-20, 20, top.shape)
    thickness = random.uniform(3, 8, (NZ + 1, *i.shape))
    thickness[3, :3, :4] = 0
    surfaces = 2000 + thickness.cumsum(axis=0)
    k, c, j, b, i, a = np.indices((NZ, 2, NY, 2, NX, 2))
    depths = surfaces[k + c, j + b, i + a] + (i >= 3) * (7 * (j + b) - 11) + (j >= 3) * 6
    text = f"RUNSPEC\nDIMENS\n {NX} {NY} {NZ} /\nOIL\nWATER\nGRIDOPTS\n YES /\nFAULTDIM\n 9 /\nGRID\nINIT\n"
    text += keyword("COORD", np.concatenate([top, bottom], axis=-1)) + keyword("ZCORN", depths)
    text += keyword("FLUXNUM", random.integers(1, 4, CELLS))
    for name, scale in {"PORO": 0.3, "NTG": 1, "MULTZ": 1, "PERMX": 500, "PERMY": 300, "PERMZ": 50}.items():
        text += keyword(name, scale * random.uniform(0.3, 1, CELLS))
    return text + extra + REST


def volumes_and_faces(stem):
    grid, init = ResdataFile(f"{stem}.EGRID"), ResdataFile(f"{stem}.INIT")
    active = np.array(grid["ACTNUM"][0])
    faces = {}
    for axis, stride in {"X": 1, "Y": NX, "Z": NX * NY}.items():
        for cell, value in zip(np.flatnonzero(active), init["TRAN" + axis][0], strict=True):
            if value > 0:  # Flow keeps the connection across a pinch-out in TRANZ.
                faces[cell, cell + stride * (1 + np.argmax(active[cell + stride :: stride]))] = value
    for first, second, value in zip(grid["NNC1"][0], grid["NNC2"][0], init["TRANNNC"][0], strict=True):
        pair = min(first, second) - 1, max(first, second) - 1
        faces[pair] = faces.get(pair, 0) + value
    return np.array(init["PORV"][0]) * active, faces


@pytest.mark.skipif(shutil.which("flow") is None, reason="OPM Flow is not installed")
@pytest.mark.parametrize(
    ("hand", "extra"), [(1, EDITS), (-1, "MINPV\n 3000 /\nPINCH\n/\n")], ids=["edits", "pinch"]
)
def test_the_grid_is_that_of_flow(fluvia, tmp_path, hand, extra):
    deck = tmp_path / "A.DATA"
    deck.write_text(faulted_deck(hand, extra))
    fluvia("reservoir", deck, "--out", tmp_path / "ours", "--threads", 1)
    command = ["flow", deck, "--enable-dry-run=true", f"--output-dir={tmp_path / 'flow'}"]
    subprocess.run(command, check=True, capture_output=True)
    volumes, faces = volumes_and_faces(tmp_path / "ours" / "A")
    expected_volumes, expected_faces = volumes_and_faces(tmp_path / "flow" / "A")
    assert 0 < np.count_nonzero(volumes) < CELLS
    assert volumes == pytest.approx(expected_volumes, rel=1e-4)
    assert faces == pytest.approx(expected_faces, rel=1e-4)
