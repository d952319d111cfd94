"""Count the floating-point operations that a run's kernels execute.

The run is on the `reference` device, whose code is scalar, so idle lanes do not count. Callgrind says how
often each instruction ran, and objdump which of them add, subtract, multiply, divide or take a root.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from timing import measure

ARITHMETIC = re.compile(r"^ *([0-9a-f]+):\t(?:add|sub|mul|div|sqrt)s[sd] ", re.MULTILINE)


def executions(profile: str) -> dict[str, Counter[int]]:
    """By object file and address."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    current = ""
    lines = iter(profile.splitlines())
    for line in lines:
        if line.startswith("ob="):
            current = line[3:]
        elif line.startswith("calls="):
            next(lines)  # The cost of the function called, which has lines of its own.
        elif line.startswith("0x"):
            address, count = line.split()
            counts[current][int(address, 16)] += int(count)
    return counts


def count_operations(command: Sequence[object], folder: Path) -> int:
    cache, profile = folder / "kernels", folder / "callgrind.out"
    options = ["--dump-instr=yes", "--dump-line=no", "--compress-pos=no", "--compress-strings=no"]
    callgrind = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={profile}", *options]
    measure([*callgrind, *command, "--device=reference"], {"FLUVIA_CACHE_DIR": str(cache)})
    total = 0
    for file, counts in executions(profile.read_text()).items():
        if Path(file).is_relative_to(cache):
            code = measure(["objdump", "--disassemble", "--no-show-raw-insn", file]).output
            total += sum(counts[int(address, 16)] for address in ARITHMETIC.findall(code))
    return total
