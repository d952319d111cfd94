"""Ten times the frames cost ten times the work."""

import re
from pathlib import Path

import pytest


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="this system does not count reads and writes")
def test_the_bytes_and_calls_grow_with_the_frames(example):
    """The frames are tiny, so that an index or a list that was written again for each would show."""
    case, costs = example("mhd"), []
    counting = ["sh", "-c", '"$@" && cat /proc/$$/io', "sh"]
    case.run("warm", "--steps=1")
    for frames in 100, 1000:
        settings = ["grid.cells=[4,4]", f"time.end={frames / 1000}", "output.every=0.001"]
        printed = case.run(
            str(frames), *(f"--set={x}" for x in [*settings, "report=false"]), launcher=counting
        )
        assert len(case.record(str(frames))["files"]) > frames
        costs.append(dict(re.findall(r"^([rw]char|sysc[rw]): (\d+)$", printed, re.MULTILINE)))
    assert len(costs[0]) == 4
    assert [name for name in costs[0] if int(costs[1][name]) > 11 * int(costs[0][name])] == []
