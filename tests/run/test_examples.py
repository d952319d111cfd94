import json

import pytest

import fluvia as package

SHIPPED = package.examples()
# These take from several seconds to a minute; the gas flood takes a quarter of an hour.
LONG = {
    "torus",
    "jet",
    "disc",
    "match",
    "twin",
    "waterflood",
    "co2-aquifer",
    "hydrogen",
    "doublet",
    "gas-flood",
}


def run_example(fluvia, folder, name, *options):
    command = fluvia("example", name, "--out", folder).stdout.splitlines()[-1].split()[1:]
    fluvia(*command, "--device=cpu", "--threads=1", "--out", folder / "out", *options)
    assert (folder / "out/report.html").exists()
    return json.loads((folder / "out/run.json").read_text())


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n in LONG)) for n in SHIPPED.index]
)
def test_an_example_runs_to_its_end_and_balances(fluvia, tmp_path, name):
    record = run_example(fluvia, tmp_path, name)
    assert record["status"] == "finished"
    assert record["counts"].get("failed_runs", 0) == 0
    assert all(abs(x) < 1e-4 for key, x in record["figures"].items() if key.endswith("balance_error"))


@pytest.mark.parametrize("name", sorted(LONG & set(SHIPPED.index)))
def test_a_long_example_starts(fluvia, tmp_path, name):
    assert run_example(fluvia, tmp_path, name, "--steps=2")["counts"]["steps"] == 2


def test_every_solver_has_one_and_every_file_is_shipped(fluvia, tmp_path, examples):
    assert set(SHIPPED["command"]) >= {"reservoir", "flood", "ode", "cfd", "mhd"}
    listing = fluvia("example").stdout
    for name in SHIPPED.index:
        assert name in listing
        package.example(name, tmp_path)
    sources = [f for f in examples.glob("*/*") if f.parent.name not in ("library", "python") and f.is_file()]
    assert {f.name: f.read_bytes() for f in tmp_path.iterdir()} == {f.name: f.read_bytes() for f in sources}


def test_an_edited_example_is_not_overwritten(fluvia, tmp_path):
    (tmp_path / "torus.toml").write_text("mine")
    assert "--force" in fluvia("example", "torus", "--out", tmp_path, status=2).stderr
    assert (tmp_path / "torus.toml").read_text() == "mine"
    assert 'did you mean "torus"' in fluvia("example", "taurus", status=2).stderr
