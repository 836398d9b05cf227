"""The examples of each page run, one after another."""

import re
from pathlib import Path

import pytest
from program import generate

ROOT = Path(__file__).parents[2]


def test_the_examples_run(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL))
    # A room that is at hand stands in for the world, which takes seconds to make each time.
    names = {}
    exec(code.replace('"builtin:indoor-0"', repr(scene.source)), names)
    assert names["clearance"].min() > 0.2 and names["results"].summary["modes"]["point"]["sr"] > 0.9


@pytest.mark.parametrize(("page", "name"), [("corpus.md", "picture"), ("training-data.md", "command")])
def test_those_on_a_corpus_run(scene, tmp_path, monkeypatch, page, name):
    monkeypatch.chdir(tmp_path)
    generate(scene.source, "corpus", 1)
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL))
    exec(code, names := {})
    assert names[name].any()
