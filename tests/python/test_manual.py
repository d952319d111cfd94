import re

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_code_of_a_page_runs(page, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (examples.parent / page).read_text(), re.DOTALL)
    names = {}
    exec("\n".join(blocks), names)
    assert names["result"].record["status"] == "finished"
