import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = re.compile(r"^(?:(?:mpirun -np \d+ |build/)?fluvia |python examples/).*", re.MULTILINE)
PAGES = [p for p in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if COMMAND.search(p.read_text())]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/ode-python.md"])
def test_the_code_of_a_page_runs(page, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (examples.parent / page).read_text(), re.DOTALL)
    names = {}
    exec("\n".join(blocks), names)
    assert names["result"].record["status"] == "finished"


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_of_a_page_run_as_typed(page, program, examples, tmp_path):
    shutil.copytree(examples, tmp_path / "examples")
    (tmp_path / "build").mkdir()
    (tmp_path / "build/fluvia").symlink_to(program)
    environment = os.environ | {
        "PATH": f"{tmp_path / 'build'}:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    }
    for command in COMMAND.findall(page.read_text()):
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
