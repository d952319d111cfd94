"""Runs open-DARTS on layers of SPE10, as `darts open_darts.py DECK RESULT.json [LONGEST_STEP_IN_DAYS]`.

It reads no decks, so this takes the rock from the deck's files and states the rest of model 2 (Christie and
Blunt 2001) again. Its units are bar, metres and days.
"""

# mypy: ignore-errors
import json
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from darts.engines import well_control_iface as control
from darts.models.darts_model import DartsModel
from darts.physics.dead_oil import DeadOil
from darts.reservoirs.struct_reservoir import StructReservoir

FOOT, PSI, BARREL, POUND_PER_CUBIC_FOOT = 0.3048, 0.0689476, 0.158987, 16.0185
OIL_AT_SURFACE, WATER_AT_SURFACE = 53 * POUND_PER_CUBIC_FOOT, 64 * POUND_PER_CUBIC_FOOT
TEXT = "".join(file.read_text() for file in sorted(Path(sys.argv[1]).parent.glob("*.[ID][NA]*")))


def numbers(keyword: str) -> np.ndarray:
    values = []
    for word in re.search(rf"(?m)^{keyword}\s([^/]*)/", TEXT)[1].split():
        count, _, value = word.rpartition("*")
        values += [float(value)] * int(count or 1)
    return np.array(values)


SWOF, PVDO = numbers("SWOF").reshape(-1, 4).T, numbers("PVDO").reshape(-1, 3).T
NX, NY, NZ = numbers("DIMENS").astype(int)


def oil_density(pressure, *_):
    return OIL_AT_SURFACE * np.interp(pressure / PSI, PVDO[0], 1 / PVDO[1])


def water_density(pressure, *_):
    return WATER_AT_SURFACE / 1.01 * np.exp(3e-6 * (pressure / PSI - 6000))


def by_phase(water, oil) -> dict:
    return {"water": SimpleNamespace(evaluate=water), "oil": SimpleNamespace(evaluate=oil)}


class Model(DartsModel):
    def __init__(self) -> None:
        super().__init__()
        rock = {"permx": numbers("PERMX"), "permy": numbers("PERMX"), "permz": numbers("PERMZ")}
        sizes = 20 * FOOT, 10 * FOOT, 2 * FOOT
        porosity = np.maximum(numbers("PORO"), 1e-4)
        self.reservoir = StructReservoir(self.timer, NX, NY, NZ, *sizes, poro=porosity, **rock)
        fluid = SimpleNamespace(
            components=["water", "oil"],
            phases=["water", "oil"],
            Mw=np.ones(2),
            density=by_phase(water_density, oil_density),
            viscosity=by_phase(lambda *_: 0.3, lambda p, *_: np.interp(p / PSI, PVDO[0], PVDO[2])),
            rel_perm=by_phase(
                lambda s: np.interp(s, SWOF[0], SWOF[1]), lambda s: np.interp(1 - s, SWOF[0], SWOF[2])
            ),
        )
        axes = SimpleNamespace(p_step=10.0, p_origin=1.0, z_step=0.005, z_origin=1e-11, epsilon_z=1e-11)
        self.physics = DeadOil(SimpleNamespace(fluid=fluid, obl=axes), self.timer, thermal=False)
        compaction = self.physics.property_containers[0].rock_compr_ev
        compaction.Pref, compaction.compres = 6000 * PSI, 1e-6 / PSI
        self.ts_control.dt_max = float(sys.argv[3]) if len(sys.argv) > 3 else 100

    def set_solver(self) -> None:
        super().set_solver()
        self.linear_solver.spec.tolerance = 1e-3  # Quicker than its default of 1e-5.

    def set_wells(self, verbose=None) -> None:
        places = [(NX // 2, NY // 2), (1, 1), (NX, 1), (NX, NY), (1, NY)]
        for number, (i, j) in enumerate(places):
            self.reservoir.add_well(f"W{number}")
            for k in range(NZ):
                self.reservoir.add_perforation(f"W{number}", (i, j, k + 1), well_diameter=2 * FOOT)

    def set_initial_conditions(self) -> None:
        pressure = 6060 * PSI
        water, oil = 0.2 * water_density(pressure), 0.8 * oil_density(pressure)
        start = {"pressure": pressure, "water": water / (water + oil)}
        self.physics.set_initial_conditions_from_array(self.reservoir.mesh, start)

    def set_well_controls(self) -> None:
        injector, *producers = self.reservoir.wells
        rate = 5000 * NZ / 85 * BARREL
        self.physics.set_well_controls(
            injector.control, control.VOLUMETRIC_RATE, True, rate, "water", [1 - 1e-8]
        )
        for producer in producers:
            self.physics.set_well_controls(producer.control, control.BHP, False, 4000 * PSI)

    def barrels_of_oil(self) -> float:
        mesh = self.reservoir.mesh
        count = mesh.n_res_blocks
        pressure, water = np.array(self.physics.engine.X)[: 2 * count].reshape(-1, 2).T
        pores = (np.array(mesh.volume) * np.array(mesh.poro))[:count] * (1 + 1e-6 * (pressure / PSI - 6000))
        volume_of_a_mass = water / water_density(pressure) + (1 - water) / oil_density(pressure)
        return float(np.sum(pores * (1 - water) / volume_of_a_mass)) / OIL_AT_SURFACE / BARREL


model = Model()
model.init(verbose=0)
model.set_output(output_folder=str(Path(sys.argv[2]).with_suffix("")), save_initial=False)
at_start, produced = model.barrels_of_oil(), []
for days in numbers("TSTEP"):
    model.run(
        days, save_well_data=False, save_well_data_after_run=False, save_reservoir_data=False, verbose=0
    )
    produced.append(at_start - model.barrels_of_oil())
counts = model.nonlinear_solver.stats
result = {"TIME": np.cumsum(numbers("TSTEP")).tolist(), "FOPT": produced}
result |= {"steps": counts.n_timesteps_total, "iterations": counts.n_newton_total + counts.n_newton_wasted}
Path(sys.argv[2]).write_text(json.dumps(result))
