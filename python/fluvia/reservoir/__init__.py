"""Reservoir simulation. Values are in the deck's units, and arrays are indexed by i, j and k from 0."""

from ._deck import Corey, Deck, Let, SetStatus, SetTarget
from ._fluids import Component, Equilibrium, Fluid, Gas, Liquid, LiveOil, Mixture, StoredGas, Water
from ._grids import Aquifer, CornerPoints, GmshGrid, Grid, Polyhedra, Rock, SurroundingRock
from ._model import Model
from ._runs import Result, Simulation, run
from ._smoother import es_mda
from ._study import Curves, Parameter, Prior, Study, ensemble, gradient, optimize
from ._wells import HeatLoss, Injector, Producer

__all__ = [
    "Aquifer",
    "Component",
    "Corey",
    "CornerPoints",
    "Curves",
    "Deck",
    "Equilibrium",
    "Fluid",
    "Gas",
    "GmshGrid",
    "Grid",
    "HeatLoss",
    "Injector",
    "Let",
    "Liquid",
    "LiveOil",
    "Mixture",
    "Model",
    "Parameter",
    "Polyhedra",
    "Prior",
    "Producer",
    "Result",
    "Rock",
    "SetStatus",
    "SetTarget",
    "Simulation",
    "StoredGas",
    "Study",
    "SurroundingRock",
    "Water",
    "ensemble",
    "es_mda",
    "gradient",
    "optimize",
    "run",
]
