import math

import numpy as np
import pytest

import fluvia
from fluvia.reservoir import (
    Corey,
    Deck,
    Equilibrium,
    Fluid,
    Gas,
    Grid,
    Injector,
    Liquid,
    LiveOil,
    Model,
    Producer,
    Rock,
    Simulation,
    run,
)

WATER, OIL = Liquid(1000, 1, 1e-6), Liquid(1000, 1, 1e-6)


def core(cells=50, permeability=100, days=(10, 20, 30, 40), fluid=None):
    wells = [Injector("I", 0, 0, rate=10), Producer("P", cells - 1, 0, bhp=100)]
    grid = Grid((cells, 1, 1), (100 / cells, 10, 10), top=1000)
    return Model(
        grid, Rock(0.2, permeability), fluid or Fluid(WATER, OIL), Equilibrium(100), wells, days=days
    )


def test_a_front_moves_as_buckley_and_leverett_say(cpu):
    result = run(core(200, days=np.arange(1, 201) / 2), **cpu)
    saturation = result.field("SWAT")[:, 0, 0]
    # Square curves and equal viscosities: the front has S = 1/sqrt(2) and moves at (1 + sqrt(2))/2.
    assert (saturation > 0.35).mean() == pytest.approx(0.5 * (1 + math.sqrt(2)) / 2, abs=0.02)
    assert result.summary.loc[100, "FWIT"] == pytest.approx(1000)
    assert result.summary.attrs["units"]["WBHP:I"] == result.units["PRESSURE"] == "BARSA"
    assert result.times[-1] == 100


def test_a_changed_permeability_gives_darcys_pressure_drop(cpu, tmp_path):
    deck = Deck(core(days=[0.1, 0.2, 0.3]).write(tmp_path / "CORE.DATA"))
    text = deck.path.read_text()
    assert deck["PERMX"].shape == (50, 1, 1)
    deck["PERMX"][30:] *= 4
    slopes = -np.diff(run(deck, **cpu).field("PRESSURE").ravel()) / 2
    darcy = 10 / 86400 / 100 * 1e-3 / (100 * 9.869233e-16) / 1e5
    assert slopes[[20, 40]] == pytest.approx([darcy, darcy / 4], rel=1e-3)
    assert deck.path.read_text() == text


def test_arrays_keep_their_axes_and_inactive_cells_are_nan(cpu):
    porosity = np.random.default_rng(1).uniform(0.1, 0.3, (4, 3, 2))
    active = porosity < 0.27
    grid = Grid((4, 3, 2), (10, [5, 10, 20], 2), top=np.arange(12).reshape(4, 3) + 1000, active=active)
    model = Model(grid, Rock(porosity, 100), Fluid(WATER, OIL), Equilibrium(100), [], days=1)
    result = run(model, **cpu)
    volumes = np.where(active, porosity * np.array([100, 200, 400])[:, None], np.nan)
    assert result.field("PORV") == pytest.approx(volumes, rel=1e-6, nan_ok=True)
    assert model["PORO"] == pytest.approx(porosity)
    mesh = result.mesh()
    assert mesh.n_cells == active.sum() and {"PRESSURE", "PORO"} <= set(mesh.array_names)
    with pytest.raises(fluvia.InputError, match=r"PORO has the shape \(3, 2\)"):
        model["PORO"] = porosity[0]


def test_gas_comes_out_of_a_live_oil_below_its_bubble_point(cpu):
    oil = LiveOil(850, [[10, 20, 1.05, 2], [80, 150, 1.25, 1], [80, 300, 1.22, 1.1]])
    gas = Gas(1, [[20, 0.05, 0.012], [100, 0.01, 0.015], [300, 0.0035, 0.025]])
    fluid = Fluid(WATER, oil, gas, water_oil=(Corey(0.2, 0.8), Corey(0.2, 0.8)))
    wells = [Producer("P", 0, 0, oil_rate=2, bhp=50)]
    grid = Grid((3, 1, 1), (20, 20, 10), 1000)
    model = Model(grid, Rock(0.2, 100), fluid, Equilibrium(200), wells, days=[1, 60], summary=["FGOR"])
    result = run(model, **cpu)
    assert result.summary.loc[1, "FGOR"] == pytest.approx(80)
    assert result.field("SGAS", 1).max() == 0 < result.field("SGAS").min()
    assert result.field("PRESSURE").max() < 150


def test_corey_end_points_lie_at_the_other_phases_residual():
    curves = Corey(residual=0.2, end_point=0.5), Corey(residual=0.2, end_point=0.9)
    table = Fluid(WATER, OIL, water_oil=curves).text(100).split("SWOF")[1].split("/")[0]
    saturation, water, oil, _ = np.array(table.split(), float).reshape(-1, 4).T
    assert np.interp([0.2, 0.5, 0.8], saturation, water) == pytest.approx([0, 0.125, 0.5], abs=1e-3)
    assert np.interp([0.2, 0.5, 0.8], saturation, oil) == pytest.approx([0.9, 0.225, 0], abs=1e-3)


def test_a_property_replaces_the_decks(cpu):
    thick, replaced = core(fluid=Fluid(WATER, Liquid(1000, 3, 1e-6))), core()
    replaced.properties["oil_viscosity"] = "3 * oil_viscosity"
    replaced.properties["water_relative_permeability"] = Corey()
    expected, found = (run(model, **cpu).summary["WBHP:I"].to_numpy() for model in (thick, replaced))
    assert found == pytest.approx(expected, rel=2e-3)


def test_steps_without_changes_give_the_whole_run(cpu):
    simulation = Simulation(core(), **cpu)
    while not simulation.finished:
        simulation.step()
    saturation = simulation.field("SWAT")
    stepped = simulation.close()
    assert stepped.summary.equals(run(core(), **cpu).summary)
    assert stepped.field("SWAT") == pytest.approx(saturation, abs=1e-7)
    assert stepped.record["status"] == "finished"
    with pytest.raises(fluvia.InputError, match="closed"):
        simulation.step()


def test_controls_change_between_steps(cpu):
    simulation = Simulation(core(), **cpu)
    assert simulation.step(4)["FWIT"] == pytest.approx(40)
    simulation.control("I", water_rate=np.float32(2))
    assert simulation.step(11)["FWIT"] == pytest.approx(62)
    simulation.control("I", status="shut")
    assert simulation.step()["FWIT"] == pytest.approx(62)
    assert simulation.days == 20
    simulation.control("I", status="open", water_rate=math.inf, bhp=150)
    assert simulation.step()["WBHP:I"] == pytest.approx(150)
    with pytest.raises(fluvia.InputError, match='no well "Q"'):
        simulation.control("Q", bhp=1)
    assert simulation.close().record["status"] == "stopped"


def test_a_field_is_drawn_flat_and_in_3d(cpu, tmp_path):
    result = run(core(), **cpu)
    drawn = result.plot("WBHP").axes[0].lines[0].get_ydata()
    assert drawn == pytest.approx(result.summary["WBHP:I"].to_numpy())
    axes = result.plot_field("SWAT")
    values = axes.images[0].get_array() if axes.images else axes.lines[0].get_ydata()
    assert np.nanmax(values) == result.field("SWAT").max()
    picture = result.view("SWAT", off_screen=True, screenshot=True, window_size=[200, 200])
    assert len(np.unique(picture.reshape(-1, 3), axis=0)) > 20
