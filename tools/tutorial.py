"""Follows a page of docs/tutorials as a reader would. The tests and tools/pictures use this."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path
from typing import Any

PAGES = sorted((Path(__file__).resolve().parent.parent / "docs" / "tutorials").glob("*.md"))

# A block of code. If it is a file, the sentence before it ends in: as `NAME`:
BLOCK = re.compile(r"(?:as `(?P<file>[^`]+)`:\n\n)?```(?P<language>\w+)\n(?P<text>.*?)```", re.DOTALL)


def follow(page: Path) -> dict[str, Any]:
    """Save the page's files in the working folder, run its code, and return the names of its Python.

    The command `fluvia` must be on the path.
    """
    names: dict[str, Any] = {}
    for block in BLOCK.finditer(page.read_text()):
        if block["file"]:
            Path(block["file"]).write_text(block["text"])
        elif block["language"] == "sh":
            subprocess.run(["sh", "-ec", block["text"]], check=True)
        elif block["language"] == "python":
            exec(block["text"], names)
        else:
            raise ValueError(f"{page}: a block of {block['language']} is neither code nor a named file")
    return names
