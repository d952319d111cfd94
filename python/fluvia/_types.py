"""Type names, and the look-up that all modules share."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._core import InputError

Array = NDArray[np.float64]
PathLike = str | os.PathLike[str]
Section = Mapping[str, Any]
T = TypeVar("T")


def pick(known: Mapping[str, T], name: str, kind: str) -> T:
    if name not in known:
        raise InputError(f'there is no {kind} "{name}"; there are: {", ".join(known) or "none"}')
    return known[name]
