"""Where the lessons are, and how a user gets copies to work in."""

from contextlib import suppress
from pathlib import Path

START = "00-start.ipynb"
_PACKAGE = Path(__file__).parents[1]


def lesson_paths() -> list[Path]:
    """The start page and the lessons, in order: inside an installed package, or in a checkout."""
    installed = _PACKAGE / "lessons"
    folder = installed if installed.is_dir() else _PACKAGE.parent / "lessons"
    return sorted(folder.glob("[0-9][0-9]-*.ipynb"))


def page_name(notebook: str) -> str:
    """The file that a notebook is exported to."""
    return "index.html" if notebook == START else notebook.removesuffix(".ipynb") + ".html"


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the lessons that `folder` lacks, and return the new files. Nothing is overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for lesson in lesson_paths():
        content = lesson.read_bytes()
        with suppress(FileExistsError), (folder / lesson.name).open("xb") as copy:
            copy.write(content)
            copied.append(folder / lesson.name)
    return copied
