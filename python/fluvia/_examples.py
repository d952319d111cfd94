"""The cases that ship with Fluvia."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from . import _core
from ._types import PathLike


def examples() -> pd.DataFrame:
    """The examples by name, each with its command."""
    return pd.DataFrame(_core.examples(), columns=["name", "command", "description"]).set_index("name")


def example(name: str, folder: PathLike | None = None, *, force: bool = False) -> list[Path]:
    """Write an example into a folder, by default its name, and return the files that its command takes."""
    target = Path(name if folder is None else folder)
    return [target / file for file in _core.write_example(name, target, force)]
