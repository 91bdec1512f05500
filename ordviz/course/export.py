"""`ordviz export`: the course as pages that need no kernel and no network."""

from contextlib import chdir
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from ordviz.course.notebooks import lesson_paths
from ordviz.course.outputs import cell_html
from ordviz.course.pages import Lesson, page_html, prose_html
from ordviz.errors import DataError, listing


def export_course(folder: Path) -> Path:
    """Run every lesson and write its page. Returns the path of the start page."""
    folder = folder.resolve()
    lessons = [Lesson.read(path) for path in lesson_paths()]
    _check_replaceable([folder / lesson.page for lesson in lessons])
    folder.mkdir(parents=True, exist_ok=True)
    total = sum(kind == "code" for lesson in lessons for kind, _ in lesson.cells)
    # Pages are made beside their place and then moved, so that stopping leaves none half written.
    with (
        TemporaryDirectory(dir=folder, prefix=".ordviz-") as scratch,
        chdir(scratch),
        tqdm(total=total, unit="cell", mininterval=1) as progress,
    ):
        for lesson in lessons:
            progress.set_description(lesson.page)
            page = page_html(lesson, lessons, _body(lesson, progress)).encode()
            Path(lesson.page).write_bytes(page + _seal(page))
            _check_replaceable([folder / lesson.page])
            Path(lesson.page).replace(folder / lesson.page)
    return folder / lessons[0].page


def _body(lesson: Lesson, progress: tqdm) -> str:
    names: dict[str, Any] = {}
    parts = []
    for kind, source in lesson.cells:
        parts.append(cell_html(source, names) if kind == "code" else prose_html(source))
        progress.update(kind == "code")
    return "\n".join(parts)


def _seal(page: bytes) -> bytes:
    """A last line by which a later export knows that the page is ours and untouched."""
    return f"\n<!-- ordviz export {sha256(page).hexdigest()} -->\n".encode()


def _is_ours(path: Path) -> bool:
    content = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    return content.endswith(_seal(content[: -len(_seal(b""))]))


def _check_replaceable(paths: list[Path]) -> None:
    if taken := [p.name for p in paths if (p.is_symlink() or p.exists()) and not _is_ours(p)]:
        raise DataError(
            f"{paths[0].parent} already has {listing(taken)}, which ordviz did not write or "
            "someone has edited. Move that away, or choose another folder."
        )
