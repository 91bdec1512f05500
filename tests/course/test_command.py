"""`ordviz lab` and `ordviz export`."""

import json
import re
import signal
import sys
import urllib.error
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from ordviz.cli import main
from ordviz.course import export
from ordviz.course.lab import split_arguments
from ordviz.course.notebooks import START, copy_lessons, lesson_paths
from tests.browser.lab import Server

SEALED_BY_0_1_0 = (
    b"<!doctype html>\n"
    b"<!-- ordviz export fe26c59e91ac8de694b2531dc3bdc1b7faf471d3d7e4e00870af60f5f22897cb -->\n"
)


@pytest.mark.parametrize(
    ("typed", "folder", "passed_on"),
    [
        ("", "ordviz-lessons", ""),
        ("--port 9000", "ordviz-lessons", "--port 9000"),
        ("mine --port 9000 --no-browser", "mine", "--port 9000 --no-browser"),
        ("--no-browser mine", "mine", "--no-browser"),
        ("--ServerApp.ip localhost mine", "mine", "--ServerApp.ip localhost"),
        ("--port 9000 9000", "9000", "--port 9000"),
    ],
)
def test_the_folder_is_told_from_jupyters_options(typed, folder, passed_on):
    found, options = split_arguments(typed.split())
    assert found == Path(folder).resolve()
    assert options[:-3] == passed_on.split()


def test_copies_never_overwrite_and_a_deleted_one_comes_back(tmp_path):
    folder = tmp_path / "new" / "place"
    assert len(copy_lessons(folder)) == 10
    (folder / START).write_text("my notes")
    last = folder / lesson_paths()[-1].name
    last.unlink()
    assert copy_lessons(folder) == [last]
    assert (folder / START).read_text() == "my notes"
    assert last.read_bytes() == lesson_paths()[-1].read_bytes()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("lab my lessons", "Name one folder"),
        ("lab --notebook-dir elsewhere", "ordviz lab FOLDER"),
        ("lab taken", "taken"),
        ("export taken", "taken"),
    ],
)
def test_mistakes_get_one_line_and_change_nothing(typed, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("taken").write_text("a file")
    assert main(typed.split()) == 1
    assert message in capsys.readouterr().err
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("taken", "a file")]


def kernels_of(server):
    """Jupyter has other, short-lived children too, which look for language servers."""
    for child in psutil.Process(server.process.pid).children():
        with suppress(psutil.NoSuchProcess):
            if "ipykernel_launcher" in child.cmdline():
                yield child


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_lab_serves_the_lessons_behind_a_token_and_stops_cleanly(stop, tmp_path):
    with Server(tmp_path, (sys.executable, "-m", "ordviz", "lab")) as server:
        assert len(server.api("contents")["content"]) == 10
        assert (tmp_path / "ordviz-lessons" / START).exists()
        server.api("kernels", "POST", {"name": "python3"})
        (kernel,) = kernels_of(server)
        assert kernel.cmdline()[0] == sys.executable
        server.token = "wrong"
        with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
            server.api("contents")
        refusal.value.close()
        server.process.send_signal(stop)
        assert server.process.wait(60) == 0
    assert not kernel.is_running()
    assert not list(tmp_path.glob(".jupyter/runtime/*.json"))
    assert f"/lab/tree/{START}" in server.log.read_text()


@pytest.fixture
def short_course(tmp_path, monkeypatch):
    """Two pages, the second of which shows each kind of output."""
    code = ["print('<b>'); open('stray.txt', 'w').close(); 6 * 7", "import ordviz; ordviz.upload()"]
    paths = [tmp_path / START, tmp_path / "01-one.ipynb"]
    for path, title, sources in zip(paths, ["# Start", "# 1. One"], [[], code], strict=True):
        cells = [{"cell_type": "markdown", "source": title, "metadata": {}}]
        blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        cells += [blank | {"source": source} for source in sources]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        path.write_text(json.dumps(notebook))
    monkeypatch.setattr(export, "lesson_paths", lambda: paths)
    return tmp_path / "site"


def test_export_writes_its_pages_and_nothing_else(short_course, capsys):
    short_course.mkdir()
    (short_course / "notes.txt").write_text("mine")
    assert main(["export", str(short_course)]) == 0
    assert main(["export", str(short_course)]) == 0
    assert {p.name for p in short_course.iterdir()} == {"index.html", "01-one.html", "notes.txt"}
    page = (short_course / "01-one.html").read_text(encoding="utf-8")
    assert re.findall('<pre class="ordviz-output".*?>(.*?)\n?</pre>', page) == ["&lt;b&gt;", "42"]
    assert "needs a running notebook" in page
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("edit", [lambda page: b"my own", lambda page: page.replace(b"One", b"Un")])
def test_export_refuses_to_replace_a_page_that_is_not_as_it_left_it(edit, short_course, capsys):
    main(["export", str(short_course)])
    (short_course / "index.html").unlink()
    page = short_course / "01-one.html"
    page.write_bytes(mine := edit(page.read_bytes()))
    assert main(["export", str(short_course)]) == 1
    assert "01-one.html" in capsys.readouterr().err
    assert [p.read_bytes() for p in short_course.iterdir()] == [mine]


def test_export_replaces_a_page_as_the_first_release_sealed_it(short_course):
    short_course.mkdir()
    page = short_course / "01-one.html"
    page.write_bytes(SEALED_BY_0_1_0)
    assert main(["export", str(short_course)]) == 0
    assert "<title>1. One · ordviz</title>" in page.read_text(encoding="utf-8")


def test_binder_installs_the_readers_and_opens_the_start_page():
    root = Path(__file__).parents[2]
    assert (root / "binder" / "requirements.txt").read_text().split() == [".[files]"]
    workspace = json.loads((root / "binder" / "workspace.json").read_text())["data"]
    opened = workspace[workspace["layout-restorer:data"]["main"]["current"]]["data"]["path"]
    assert (root / opened).read_bytes() == lesson_paths()[0].read_bytes()
