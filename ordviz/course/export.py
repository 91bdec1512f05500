"""`ordviz export`: the course as pages that need no kernel and no network."""

from collections.abc import Iterator
from contextlib import chdir
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from markupsafe import Markup
from tqdm import tqdm

from ordviz.course.cards import card_colors
from ordviz.course.notebooks import lesson_paths, page_name
from ordviz.course.outputs import cell_html
from ordviz.errors import DataError, listing
from ordviz.explorers.saved import page_assets
from ordviz.pages.html import write_page
from ordviz.pages.lesson import Lesson, lesson_page


def export_course(folder: Path) -> Path:
    """Run every lesson and write its page. Returns the path of the start page."""
    folder = folder.resolve()
    lessons = [_read(path) for path in lesson_paths()]
    _check_replaceable([folder / lesson.page for lesson in lessons])
    folder.mkdir(parents=True, exist_ok=True)
    assets = Markup("{}<style>{}</style>").format(Markup(page_assets()), card_colors())
    # Files that a lesson writes land in the scratch folder, and go with it.
    with (
        TemporaryDirectory(dir=folder, prefix=".ordviz-") as scratch,
        chdir(scratch),
        tqdm(total=sum(len(x.cells) for x in lessons), unit="cell", mininterval=1) as progress,
    ):
        for lesson in lessons:
            progress.set_description(lesson.page)
            page = str(lesson_page(lesson, lessons, list(_run(lesson, progress)), assets))
            _check_replaceable([folder / lesson.page])
            write_page(folder / lesson.page, page + _seal(page.encode()))
    return folder / lessons[0].page


def _read(path: Path) -> Lesson:
    cells = [(cell.cell_type, cell.source) for cell in nbformat.read(path, as_version=4).cells]
    return Lesson.from_cells(page_name(path.name), cells, page_name)


def _run(lesson: Lesson, progress: tqdm) -> Iterator[Markup]:
    names: dict[str, Any] = {}
    for cell in lesson.cells:
        yield cell if isinstance(cell, Markup) else cell_html(cell, names)
        progress.update()


def _seal(page: bytes) -> str:
    """A last line by which every later release knows that the page is ours and untouched."""
    return f"\n<!-- ordviz export {sha256(page).hexdigest()} -->\n"


def _is_ours(path: Path) -> bool:
    content = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    return content.endswith(_seal(content[: -len(_seal(b""))]).encode())


def _check_replaceable(paths: list[Path]) -> None:
    if taken := [p.name for p in paths if (p.is_symlink() or p.exists()) and not _is_ours(p)]:
        raise DataError(
            f"{paths[0].parent} already has {listing(taken)}, which ordviz did not write or "
            "someone has edited. Move that away, or choose another folder."
        )
