"""What users kept from each release still runs. The files here are never edited."""

import json
from pathlib import Path

import ipywidgets as widgets
import nbformat
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

import ordviz as ov

RELEASES = Path(__file__).parent


def entries(name):
    return [
        pytest.param(stored, id=f"{path.parent.name} {key}")
        for path in sorted(RELEASES.glob(f"*/{name}"))
        for key, stored in json.loads(path.read_text(encoding="utf-8")).items()
    ]


def files(pattern):
    return [
        pytest.param(path, id=f"{path.parents[1].name} {path.name}")
        for path in sorted(RELEASES.glob(pattern))
    ]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    widgets.Widget.close_all()
    yield
    widgets.Widget.close_all()


def run(sources):
    names = {}
    for source in sources:
        exec(source, names)
    assert not [widget.error for widget in open_widgets.values() if getattr(widget, "error", "")]
    return names


@pytest.mark.parametrize("examples", entries("manual.json"))
def test_the_manuals_examples_run(examples):
    run(examples)


@pytest.mark.parametrize("path", files("*/lessons/*.ipynb"))
def test_lessons_run(path):
    cells = nbformat.read(path, as_version=4).cells
    run(cell.source for cell in cells if cell.cell_type == "code")


@pytest.mark.parametrize("path", files("*/quizzes/*.toml"))
def test_quiz_files_open(path):
    assert ov.Quiz(path).questions


@pytest.mark.parametrize("code", entries("copied-code.json"))
def test_copied_code_opens_its_view(code):
    assert f"view={run([code])['e'].view!r}" in code
