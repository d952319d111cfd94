"""Reservoir simulation. Values are in the deck's units, and arrays are indexed by i, j and k from 0."""

from ._deck import Corey, Deck, Let, SetStatus, SetTarget
from ._model import Equilibrium, Fluid, Gas, Grid, Injector, Liquid, LiveOil, Model, Producer, Rock
from ._runs import Result, Simulation, run
from ._study import Curves, Parameter, Study, gradient, optimize

__all__ = [
    "Corey",
    "Curves",
    "Deck",
    "Equilibrium",
    "Fluid",
    "Gas",
    "Grid",
    "Injector",
    "Let",
    "Liquid",
    "LiveOil",
    "Model",
    "Parameter",
    "Producer",
    "Result",
    "Rock",
    "SetStatus",
    "SetTarget",
    "Simulation",
    "Study",
    "gradient",
    "optimize",
    "run",
]
