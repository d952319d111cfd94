"""Results and models pass between processes, and a resumed run is of the same model."""

import copy
import gc
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import fluvia as package
from fluvia import reservoir as rs

CPU = {"device": "cpu", "threads": 1, "progress": False}


def model_of(permeability):
    return rs.Model(
        rs.Grid(shape=(5, 5, 1), size=(25, 25, 5), top=2000),
        rs.Rock(porosity=0.2, permeability=permeability),
        rs.Fluid(water=rs.Liquid(1000, 0.5, 4e-5), oil=rs.Liquid(850, 3, 1e-4)),
        rs.Equilibrium(pressure=200),
        [rs.Injector("I", 0, 0, bhp=220), rs.Producer("P", 4, 4, bhp=180)],
        days=[50, 100],
    )


def test_a_pool_takes_models_and_returns_results():
    here = [rs.run(model_of(permeability), **CPU) for permeability in (50, 400)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        futures = [pool.submit(rs.run, model_of(permeability), **CPU) for permeability in (50, 400)]
    for future, expected in zip(futures, here, strict=True):
        assert future.result().summary.equals(expected.summary)
        assert np.array_equal(future.result().field("SWAT"), expected.field("SWAT"))


def test_a_pool_works_after_a_run_on_several_threads():
    options = {"initial": {"x": np.ones(999), "v": 0}, "end": 1, **CPU, "threads": 2}
    expected = package.ode.solve("dx = v\ndv = -x", **options).final["x"]
    rs.run(model_of(50), **CPU | {"threads": 2})
    with multiprocessing.get_context("fork").Pool(1) as pool:
        batch = pool.apply_async(package.ode.solve, ["dx = v\ndv = -x"], options).get(120)
        pool.apply_async(rs.run, [model_of(50)], CPU | {"threads": 2}).get(120)
    assert np.array_equal(batch.final["x"], expected)


def test_a_pickle_outlives_its_original():
    model = model_of(100)
    result = rs.run(model, progress=lambda share, line: None, device="cpu", threads=1)
    summary, folder = result.summary, result.folder
    pickled, twin = pickle.dumps((model, result)), copy.deepcopy(model)
    del model, result
    gc.collect()
    assert not folder.exists()
    model, result = pickle.loads(pickled)
    for found in result, rs.run(model, **CPU), rs.run(twin, **CPU):
        assert found.summary.equals(summary)


@pytest.mark.parametrize("stop", [{"steps": 2}, {}], ids=["stopped", "finished"])
def test_a_resume_names_what_has_changed(tmp_path, stop):
    rs.run(model_of(100), out=tmp_path, **stop, **CPU)
    model = model_of(100)
    model.properties["oil_viscosity"] = "5 * oil_viscosity"
    with pytest.raises(package.InputError, match=r"oil_viscosity was not given and is 5 \* oil_viscosity"):
        rs.run(model, out=tmp_path, resume=True, **CPU)
    model = model_of(100)
    model["PERMX"] *= 2
    with pytest.raises(package.InputError, match=r"PERMX in GRID was checksum"):
        rs.run(model, out=tmp_path, resume=True, **CPU)
    assert rs.run(model_of(100), out=tmp_path, resume=True, **CPU).record["status"] == "finished"


def test_a_result_shows_only_its_own_run(examples, tmp_path):
    valley = examples / "flood/valley.toml"
    package.flood.run(valley, out=tmp_path, steps=2, **CPU)
    stray = (tmp_path / "max_depth.tif").read_bytes()
    options = {"settings": {"output.formats": ["vtk"]}, "steps": 20, **CPU}
    result = package.flood.run(valley, out=tmp_path, force=True, **options)
    (tmp_path / "max_depth.tif").write_bytes(stray)
    assert np.array_equal(result.field("max_depth"), package.flood.run(valley, **options).field("max_depth"))
    assert "max_depth.tif" not in [file.name for file in result.save(tmp_path / "copy").iterdir()]


def test_a_run_starts_from_a_result():
    pond = {"manning": 0.03, "cell_size": 10, "initial": {"depth": np.eye(4)}, "output": {"every": 5}, **CPU}
    history = package.flood.solve(np.zeros((4, 4)), end=5, **pond)
    forecast = package.flood.solve(np.zeros((4, 4)), end=10, start_from=history, **pond)
    whole = package.flood.solve(np.zeros((4, 4)), end=10, **pond)
    assert any("resuming after" in line for line in forecast.log)
    assert forecast.balance.equals(whole.balance)
    for frame in range(3):
        assert np.array_equal(forecast.field("depth", frame), whole.field("depth", frame))
    with pytest.raises(package.InputError, match=r"terrain\.dem was an array"):
        package.flood.solve(np.ones((4, 4)), end=10, start_from=history, **pond)
