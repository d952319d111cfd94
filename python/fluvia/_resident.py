"""Small batches of ODEs that stay compiled in memory, for loops that solve one model many times."""

from __future__ import annotations

import atexit
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ._core import ResidentBatch

_MOST_KEPT = 8
_idle: dict[bytes, ResidentBatch] = {}
"""The least recently used comes first."""

atexit.register(_idle.clear)
# A batch has a thread of its own, which a child would lack.
os.register_at_fork(before=_idle.clear)


@contextmanager
def borrowed(key: bytes, make: Callable[[], ResidentBatch | None]) -> Iterator[ResidentBatch | None]:
    """The batch for `key`, which no other thread gets meanwhile. After an exception it is not kept."""
    batch = _idle.pop(key, None) or make()
    yield batch
    if batch:
        _idle[key] = batch
        for oldest in list(_idle)[:-_MOST_KEPT]:
            _idle.pop(oldest, None)
