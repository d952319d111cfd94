"""Reservoir simulation. Values are in the deck's units, and arrays are indexed by i, j and k from 0."""

from ._deck import Corey, Deck, Let, SetStatus, SetTarget
from ._fluids import Component, Equilibrium, Fluid, Gas, Liquid, LiveOil, Mixture, StoredGas, Water
from ._grids import Aquifer, CornerPoints, GmshGrid, Grid, Polyhedra, Rock, SurroundingRock
from ._model import Model
from ._runs import Result, Simulation, run
from ._study import Curves, Parameter, Study, gradient, optimize
from ._wells import HeatLoss, Injector, Producer

__all__ = [
    "Aquifer",
    "Component",
    "Corey",
    "CornerPoints",
    "GmshGrid",
    "HeatLoss",
    "Mixture",
    "Polyhedra",
    "StoredGas",
    "SurroundingRock",
    "Water",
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
