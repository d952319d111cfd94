"""The options of a run, its scratch folder, and what it prints."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, cast

import numpy as np
import tomli_w

from ._core import InputError, release_threads
from ._types import PathLike

if TYPE_CHECKING:
    from ._result import Result

# A child has none of its parent's threads, and OpenMP would wait for them for ever.
os.register_at_fork(before=release_threads)

RESULTS = "results"
"""The folder of a run within a scratch one."""


class Options(TypedDict, total=False):
    """The options of the command line, as keywords."""

    out: PathLike
    """Where results go. By default a `Simulation` keeps them in memory, and a run in a scratch folder."""
    device: str
    threads: int
    force: bool
    resume: bool
    start_from: PathLike | Result
    """As `--from`: the run whose last checkpoint, and whose results up to there, this one starts from."""
    steps: int
    until: float
    precision: Literal["double", "single"]
    allow: Sequence[str]
    settings: Mapping[str, Any]
    """As `--set`."""
    progress: bool | Callable[[float, str], object]
    """False shows nothing. A function gets the share that is done, and a line about it."""


def _remove(folder: Path, owner: int) -> None:
    """A forked child has a copy of the object, but the folder stays its parent's."""
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


class Scratch:
    """A folder that is removed with the last reference to this object. A pickle holds its files."""

    def __init__(self, files: Mapping[Path, bytes] | None = None) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="fluvia-"))
        weakref.finalize(self, _remove, self.path, os.getpid())
        for name, content in (files or {}).items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content)

    def __reduce__(self) -> tuple[type[Scratch], tuple[dict[Path, bytes]]]:
        files = filter(Path.is_file, self.path.rglob("*"))
        return Scratch, ({file.relative_to(self.path): file.read_bytes() for file in files},)


def split_options(arguments: dict[str, Any]) -> Options:
    """Take the options out of the keywords of a call, and leave those of the model."""
    return cast(Options, {name: arguments.pop(name) for name in arguments.keys() & Options.__annotations__})


def setting_text(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str | Path):
        return str(value)
    if isinstance(value, list | tuple):
        return (
            f"[{', '.join(tomli_w.dumps({'v': item})[4:-1] for item in np.asarray(value, object).tolist())}]"
        )
    if isinstance(value, Mapping):
        raise InputError("settings: give each entry of a table its own dotted key")
    return str(value).lower()


class Launch:
    """One run, as the compiled module reads it."""

    def __init__(self, options: Options, *, needs_folder: bool = True) -> None:
        """A run that needs a folder and is given no `out` gets a scratch one."""
        for name in options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unknown option {name!r}; the options are {', '.join(Options.__annotations__)}")
        self.in_scratch = needs_folder and "out" not in options
        self.scratch = Scratch() if self.in_scratch else None
        self.out = Path(options["out"]).absolute() if "out" in options else None
        if self.scratch:
            self.out = self.scratch.path / RESULTS
        earlier: Any = options.get("start_from")
        self.start_from = None if earlier is None else Path(getattr(earlier, "folder", earlier))
        self.device = options.get("device", "auto")
        self.threads = int(options.get("threads", 0))
        self.force = bool(options.get("force", False))
        self.resume = bool(options.get("resume", False))
        self.steps = int(options["steps"]) if "steps" in options else None
        self.until = float(options["until"]) if "until" in options else None
        self.precision = options.get("precision")
        allow = options.get("allow", ())
        self.allow = [allow] if isinstance(allow, str) else list(allow)
        self.settings = {key: setting_text(value) for key, value in options.get("settings", {}).items()}
        self.log: list[str] = []
        self._progress = options.get("progress", True)
        self._drawn = 0
        if self.resume and (self.force or "out" not in options):
            raise InputError("resume needs the folder of the earlier run as out, and excludes force")
        if not 0 <= self.threads <= 4096 or any(
            x is not None and not x > 0 for x in (self.steps, self.until)
        ):
            raise InputError("steps and until must be positive, and threads at most 4096")

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._draw("")

    def on_message(self, line: str) -> None:
        self.log.append(line)
        if line.startswith(("note: ", "Compiling ")) and self._progress is not False:
            self._draw("")
            print(line, file=sys.stderr)

    def on_progress(self, fraction: float, line: str) -> None:
        if callable(self._progress):
            self._progress(fraction, line)
        elif self._progress and (sys.stderr.isatty() or "ipykernel" in sys.modules):
            self._draw(f"[{'#' * int(24 * fraction):24}] {line}")

    def _draw(self, line: str) -> None:
        if line or self._drawn:
            print(f"\r{line:{self._drawn}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._drawn = len(line)
