"""A case as a tree of keys, whose leaves may be arrays. The readers of case files check it."""

from __future__ import annotations

import numbers
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ._core import InputError
from ._mesh import Mesh
from ._types import Array, PathLike, Section

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass
class Table:
    """It stands for a CSV file."""

    columns: dict[str, Array | list[str]]


def as_floats(values: ArrayLike) -> Array:
    """An array of floats, with NaN where a masked array is masked."""
    if isinstance(values, int | float):  # This is many times quicker.
        return np.array(values, float)
    filled: Array = np.ma.asarray(values, float).filled(np.nan)
    return filled


def series_table(series: pd.Series[float], name: str) -> Table:
    """Durations count in seconds, and dates stay. A unit in brackets counts, in the index's name too."""
    index = series.index.to_timestamp() if isinstance(series.index, pd.PeriodIndex) else series.index
    values = {name + _unit_in(series.name): as_floats(series)}
    if index.inferred_type in ("datetime64", "datetime", "date"):
        stamps = pd.to_datetime(index, utc=True).strftime("%Y-%m-%dT%H:%M:%S.%f")
        return Table({"t": list(stamps), **values})
    if isinstance(index, pd.TimedeltaIndex):
        return Table({"t (s)": as_floats(index.total_seconds()), **values})
    return Table({"t" + _unit_in(index.name): as_floats(index), **values})


def _unit_in(name: object) -> str:
    found = re.search(r"[(\[][^()\[\]]+[)\]]$", name) if isinstance(name, str) else None
    return f" {found[0]}" if found else ""


class KeyedModel:
    """The keys of a case file, if there is one, and those that are set. They are checked when a run starts.

    `model["time.end"] = 60` sets a key. An array is kept as it is given, so a change in place counts.
    """

    def __init__(self, keys: Section) -> None:
        self.file: Path | None = None
        self._keys = {key: value for key, value in keys.items() if value is not None}

    @classmethod
    def _from_file(cls, file: PathLike) -> Self:
        model = cls.__new__(cls)
        KeyedModel.__init__(model, {})
        model.file = Path(file)
        return model

    def __setitem__(self, key: str, value: Any) -> None:
        kept = {old: item for old, item in self._keys.items() if not f"{old}.".startswith(f"{key}.")}
        self._keys = kept | {key: value}

    def __getitem__(self, key: str) -> Any:
        """A value that was given or set; those of a file are read only when a run starts."""
        for outer, value in reversed(self._keys.items()):
            if not f"{key}.".startswith(f"{outer}."):
                continue
            found = value
            for part in key[len(outer) :].split(".")[1:]:
                found = found.get(part) if isinstance(found, Mapping) else None
            if found is not None:
                return found
        raise KeyError(key)

    def _leaf(self, key: str, value: Any) -> Any:
        """A solver may change how the value of a dotted key is handed over."""
        return value

    def _plain(self) -> dict[str, Any]:
        """The keys in the few types that the compiled module takes. None leaves a key out."""

        def plain(key: str, given: Any) -> Any:
            if isinstance(given, pd.Series):
                return series_table(given, key)
            value = self._leaf(key, given)
            if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
                value = value.item()
            if isinstance(value, bool | str | Table | Mesh):
                return value
            if isinstance(value, numbers.Real):
                return float(value)
            if isinstance(value, Mapping):
                return {str(n): plain(f"{key}.{n}", item) for n, item in value.items() if item is not None}
            if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
                return np.ascontiguousarray(as_floats(value))
            if isinstance(value, list | tuple | range | np.ndarray):
                return [plain(f"{key}.{k}", item) for k, item in enumerate(value)]
            if isinstance(value, os.PathLike):
                return os.path.abspath(value)
            if hasattr(value, "isoformat"):
                return value.isoformat()
            raise InputError(f"{key} cannot be a {type(value).__name__}")

        return {key: plain(key, value) for key, value in self._keys.items() if value is not None}
