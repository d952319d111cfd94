"""Simulates reservoirs, floods, batches of ODEs, compressible flow and plasmas, on CPUs and GPUs."""

from . import _core, cfd, flood, mhd, ode, reservoir
from ._core import Error, InputError, devices
from ._examples import example, examples
from ._launch import Options
from ._mesh import Mesh
from ._result import Result

__version__: str = _core.version()

__all__ = [
    "Error",
    "InputError",
    "Mesh",
    "Options",
    "Result",
    "cfd",
    "devices",
    "example",
    "examples",
    "flood",
    "mhd",
    "ode",
    "reservoir",
]
