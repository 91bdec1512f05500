"""Rendering templates, and writing pages without ever losing a file."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from markupsafe import Markup

from ordviz import DataError
from ordviz.pages.html import render, write_page

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX modes and links")


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def test_only_markup_goes_in_unescaped():
    assert '<html lang="en">' in render("page.html")
    assert 'class="&#34;&gt;&lt;b&gt; {{ x }}"' in render("page.html", html_class='"><b> {{ x }}')
    page = render("page.html", html_class=Markup("a&amp;b"))
    assert isinstance(page, Markup) and page.startswith("<!doctype html>")
    assert 'class="a&amp;b"' in page


def test_half_an_emoji_is_no_obstacle(tmp_path):
    assert b'class="Zo\xc3\xab ?"' in render("page.html", html_class="Zoë \ud83d").encode()
    assert write_page(tmp_path / "p.html", "Zoë \ud83d\n").read_bytes() == b"Zo\xc3\xab ?\n"


@pytest.mark.parametrize("name", ["p.html", "no suffix", "~draft.html", "n" * 250 + ".html"])
def test_a_page_replaces_the_old_one_and_leaves_nothing_else(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_page(name, "old")
    assert write_page(name, Markup("<p>new")) == Path(name)
    assert contents(tmp_path) == {name: "<p>new"}


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert write_page("~/p.html", "page") == tmp_path / "p.html"
    assert contents(tmp_path) == {"p.html": "page"}


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("nowhere/p.html", "no folder .*nowhere"),
        ("mine.txt/p.html", r"no folder .*mine\.txt"),
        (".", "not a file"),
        ("", "not a file"),
        ("n" * 300, "Cannot write"),
        ("a\0b.html", "a file's name"),
        (None, "a file's name"),
    ],
)
def test_a_bad_path_is_named(path, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.txt").write_text("mine")
    with pytest.raises(DataError, match=message):
        write_page(path, "page")
    assert contents(tmp_path) == {"mine.txt": "mine"}


@pytest.mark.parametrize(
    ("failure", "raised", "message"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), DataError, "no space left"),
        (OSError(errno.EACCES, "Permission denied"), DataError, "denied. Check the folder"),
        (KeyboardInterrupt("stop"), KeyboardInterrupt, "stop"),
    ],
)
def test_failing_halfway_keeps_the_old_page(failure, raised, message, tmp_path, monkeypatch):
    def write_half(path, content):
        path.write_text(content[:2].decode())
        raise failure

    page = write_page(tmp_path / "p.html", "old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(raised, match=message):
        write_page(page, "the new page")
    assert contents(tmp_path) == {"p.html": "old"}


def test_a_read_only_page_stays(tmp_path, monkeypatch):
    page = write_page(tmp_path / "p.html", "old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # a mode would not stop an administrator
    with pytest.raises(DataError, match="read-only"):
        write_page(page, "new")
    assert contents(tmp_path) == {"p.html": "old"}


@posix_only
def test_modes_and_links_are_those_of_an_ordinary_write(tmp_path):
    ordinary, link = tmp_path / "ordinary", tmp_path / "link.html"
    ordinary.touch()
    page = write_page(tmp_path / "p.html", "old")
    assert page.stat().st_mode == ordinary.stat().st_mode
    page.chmod(0o600)
    link.symlink_to(page)
    write_page(link, "new")
    assert link.is_symlink() and page.read_text() == "new"
    assert stat.S_IMODE(page.stat().st_mode) == 0o600


def test_an_explorer_and_a_guide_open_without_jinja():
    program = (
        "import sys, ordviz as ov, ordviz.pages.html;"
        "ov.explore(ov.compare({'A': [3, 4, 3], 'B': [1, 4, 5]}));"
        "ov.explore(ov.dataset('wine'));"
        "print('jinja2' in sys.modules)"
    )
    found = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert found.stdout.split() == ["False"], found.stderr
