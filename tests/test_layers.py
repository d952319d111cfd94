import subprocess
from pathlib import Path

import pytest

CHECK = Path(__file__).parent.parent / "tools" / "check-layers"


def test_the_source_keeps_its_layers():
    done = subprocess.run([CHECK], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("base/a.cpp", '#include "device/device.hpp"'),
        ("flood/a.cpp", '#include "mhd/input/case.hpp"'),
        ("flood/physics/a.hpp", "#include <cmath>"),
        ("flood/kernels/a.hpp", '#include "base/text.hpp"'),
        ("reservoir/field/a.cpp", '#include "reservoir/wells/well_system.hpp"'),
        ("reservoir/unlisted/a.cpp", '#include "reservoir/model/case.hpp"'),
        ("mhd/input/a.cpp", '#include "mhd/scheme/solver.hpp"'),
        ("linalg/a.cpp", "#ifdef __AVX2__"),
    ],
)
def test_a_breach_is_found(tmp_path, path, line):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(line)
    done = subprocess.run([CHECK, tmp_path], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert f"{path}:1:" in done.stdout
