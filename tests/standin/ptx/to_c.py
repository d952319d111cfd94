"""to_c.py IN.ptx OUT.c: turns a module that NVRTC has made into C, for the stand-in driver."""

import re
import sys
from pathlib import Path

from function import Function
from operands import VARIABLE, bits, identifier

MODULE_VARIABLE = r"^(?:\.visible |\.weak |\.extern )?" + VARIABLE + r"(?:\s*=\s*\{?(?P<values>[^;}]*)\}?)?;"
FUNCTION = (
    r"\.(?P<what>entry|func)\s+(?P<results>\([^)]*\))?\s*(?P<name>[\w$]+)\s*\((?P<parameters>[^)]*)\)"
    r"(?P<marks>[^;{]*)(?:;|\{\n(?P<body>.*?)\n\}\n)"
)


def translate(ptx):
    lines, symbols, constants, shared = ['#include "prelude.h"'], {}, [], []
    for variable in re.finditer(MODULE_VARIABLE, ptx, re.M):
        name = identifier(variable["name"])
        if variable["space"] == "shared":
            shared.append(variable)
        elif ptx.count(variable["name"]) > 1:
            values = re.sub(r"0[fd]([0-9A-F]{8,16})", r"0x\1", variable["values"] or "0")
            declaration = f"static u{bits(variable['kind'])} {name}[{variable['count'] or 1}]"
            lines.append(f"{declaration} __attribute__((aligned(16)))={{{values}}};")
            symbols[variable["name"]] = f"constants[{len(constants)}].address"
            constants.append(f"{{{name},sizeof {name}}},")
    lines.append(f"Constant constants[]={{{''.join(constants)}{{0}}}};")

    for found in re.finditer(FUNCTION, ptx + "\n", re.S):
        parameters = (found["results"] or "") + found["parameters"]
        function = Function(found["name"], parameters, found["what"] == "entry", symbols)
        if found["body"] is None:
            lines.append(function.head + ";")
            continue
        for variable in shared:
            if variable["name"] in found["body"]:
                function.declare_variable(variable)
        bound = re.search(r"maxntid (\d+)", found["marks"])
        lines.append(function.define(found["body"], int(bound[1]) if bound else 1024))
        if function.has_barriers and not function.is_kernel:
            raise SystemExit(f"the stand-in cannot run the barrier in {function.name}, which is no kernel")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(translate(Path(sys.argv[1]).read_text()))
