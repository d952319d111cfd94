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


@pytest.fixture
def study(fluvia, tmp_path):
    """Runs a command on a deck's text and a study. It returns the folder, or the message of a refusal."""

    def run(deck, objective, parameters, *options, rest="", command="gradient", status=0, out="out"):
        (tmp_path / "CASE.DATA").write_text(deck)
        tables = "".join(f"[[parameter]]\n{parameter}\n" for parameter in parameters)
        (tmp_path / "study.toml").write_text(
            (f"[objective]\n{objective}\n" if objective else "") + tables + rest
        )
        inputs = [tmp_path / "CASE.DATA", tmp_path / "study.toml"]
        done = fluvia(command, *inputs, "--out", tmp_path / out, "--device=cpu", *options, status=status)
        return done.stderr if status else tmp_path / out

    return run
