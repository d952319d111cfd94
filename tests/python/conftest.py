import matplotlib
import pytest

matplotlib.use("agg")


@pytest.fixture(scope="session")
def cpu():
    return {"device": "cpu", "threads": 1}
