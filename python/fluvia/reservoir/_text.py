"""The keywords of a deck, as text."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from .._core import InputError
from ._deck import Addition, in_deck_order

Item = str | float | None


def words(items: Iterable[Item]) -> str:
    return " ".join("1*" if x is None else f"'{x}'" if isinstance(x, str) else f"{x:.15g}" for x in items)


def record(name: str, *items: Item) -> str:
    return f"{name}\n{words(items)} /\n"


def records(name: str, rows: Iterable[Iterable[Item]]) -> str:
    return f"{name}\n" + "".join(f"{words(row)} /\n" for row in rows) + "/\n"


def table(name: str, rows: ArrayLike, columns: int) -> str:
    return f"{name}\n{table_body(name, rows, columns)}"


def tables(name: str, each: Iterable[ArrayLike], columns: int) -> str:
    """One for each region."""
    return f"{name}\n" + "".join(table_body(name, rows, columns) for rows in each)


def table_body(name: str, rows: ArrayLike, columns: int) -> str:
    array = np.asarray(rows, float)
    if array.ndim != 2 or array.shape[1] != columns:
        raise InputError(
            f"a table for {name} needs rows of {columns} numbers, but has the shape {array.shape}"
        )
    return "".join(f"{words(row)}\n" for row in array) + "/\n"


def grid_array(name: str, origin: str, values: ArrayLike, shape: tuple[int, ...]) -> Addition:
    return Addition("GRID", origin, name, in_deck_order(origin, values, shape))


def addition_text(addition: Addition) -> str:
    """As a deck has it. NaN leaves a value to its default."""
    if addition.numbers is None:
        return addition.text
    numbers = addition.numbers
    if (numbers == numbers[0]).all():
        return f"{addition.text}\n{len(numbers)}*{numbers[0]:.17g} /\n"
    lines = "\n".join(map(repr, numbers.tolist())) + "\n"
    return f"{addition.text}\n" + lines.replace("nan", "1*").replace(".0\n", "\n") + "/\n"
