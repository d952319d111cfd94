import pytest


@pytest.fixture
def solve(fluvia, tmp_path):
    """Writes the files, runs a solver on the first, and returns the folder of results."""

    def run(solver, files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        fluvia(solver, tmp_path / next(iter(files)), "--out", tmp_path / "out", "--threads=1", "--device=cpu")
        return tmp_path / "out"

    return run


@pytest.fixture
def hold(request):
    """Prints an error, which `make validate` shows, and holds it to its limit."""

    def check(measure, error, limit):
        print(f"\n{request.node.name}: {measure} {error:.2g} (limit {limit:g})", end=" ")
        assert error <= limit

    return check
