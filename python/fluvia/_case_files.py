"""Writes a case from Python as the files that the solvers read, so that both get the same checks."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tomli_w
from numpy.typing import ArrayLike

from . import _core
from ._core import InputError
from ._types import Array, Section

Converter = Callable[[str, Any], Any]


def as_floats(values: ArrayLike) -> Array:
    """An array of floats, with NaN where a masked array is masked."""
    if isinstance(values, int | float):  # This is many times quicker.
        return np.array(values, float)
    filled: Array = np.ma.asarray(values, float).filled(np.nan)
    return filled


def write_series(file: Path, series: pd.Series[float]) -> str:
    """Write a series as CSV, and return the file's name. Durations count in seconds, and dates stay dates.

    A unit in brackets counts, in the name of the series and in that of its index.
    """
    index = series.index.to_timestamp() if isinstance(series.index, pd.PeriodIndex) else series.index
    name = file.stem + _unit_in(series.name)
    if index.inferred_type in ("datetime64", "datetime", "date"):
        stamps = pd.to_datetime(index, utc=True).strftime("%Y-%m-%dT%H:%M:%S.%f")
        if not np.isfinite(as_floats(series)).all():
            raise InputError(f"{file.stem} has values that are not finite")
        pd.DataFrame({"t": stamps, name: as_floats(series)}).to_csv(file, index=False)
        return file.name
    if isinstance(index, pd.TimedeltaIndex):
        return write_table(file, {"t (s)": index.total_seconds(), name: series})
    return write_table(file, {"t" + _unit_in(index.name): index, name: series})


def _unit_in(name: object) -> str:
    found = re.search(r"[(\[][^()\[\]]+[)\]]$", name) if isinstance(name, str) else None
    return f" {found[0]}" if found else ""


def write_table(file: Path, columns: Mapping[str, ArrayLike]) -> str:
    """Write columns of numbers as CSV, and return the file's name."""
    arrays = [as_floats(column) for column in columns.values()]
    for name, array in zip(columns, arrays, strict=True):
        if not np.isfinite(array).all():
            raise InputError(f"{name} has values that are not finite")
    _core.write_table(file, list(columns), np.column_stack(arrays))
    return file.name


def write_case(folder: Path, sections: Section, convert: Converter = lambda _, value: value) -> Path:
    """Write case.toml. `convert` sees each value under its dotted key, and may replace it with a file's name.

    A pandas Series, whose index is the time, becomes a CSV file, and None leaves a key out.
    """

    def plain(key: str, value: Any) -> Any:
        if isinstance(value, pd.Series):
            return write_series(folder / f"{key}.csv", value)
        value = convert(key, value)
        if isinstance(value, Mapping):
            prefix = f"{key}." if key else ""
            return {name: plain(prefix + name, item) for name, item in value.items() if item is not None}
        if isinstance(value, list | tuple):
            return [plain(f"{key}.{k}", item) for k, item in enumerate(value)]
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        return os.path.abspath(value) if isinstance(value, os.PathLike) else value

    file = folder / "case.toml"
    file.write_text(tomli_w.dumps(plain("", sections)), encoding="utf-8")
    return file
