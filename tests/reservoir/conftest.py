import pytest
from field_decks import read_summary


@pytest.fixture
def simulate(fluvia, tmp_path):
    """Runs a deck's text as NAME.DATA into the folder NAME, and returns its summary."""

    def run(text, *options, name="CASE"):
        path = tmp_path / f"{name}.DATA"
        path.write_text(text)
        fluvia("reservoir", path, "--out", tmp_path / name, "--threads", 1, *options)
        return read_summary(tmp_path / name)

    return run


@pytest.fixture
def refusal(fluvia, tmp_path):
    """The message with which a deck's text is refused."""

    def check(text):
        (tmp_path / "BAD.DATA").write_text(text)
        return fluvia("reservoir", tmp_path / "BAD.DATA", "--check", status=2).stderr

    return check
