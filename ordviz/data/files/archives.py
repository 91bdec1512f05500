"""Take a file out of a .zip or a .gz, in memory and within the limit on size."""

import gzip
import io
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import BinaryIO

from ordviz.data import limits
from ordviz.data.files.damage import refusing_damage

_DAMAGED = (
    "it is damaged, locked with a password, or packed in another way. Unpack it yourself, or "
    "download it again."
)


def zipped_names(file: BinaryIO, is_wanted: Callable[[str], bool]) -> list[str]:
    """The wanted files in a .zip, without the hidden ones that macOS and Excel leave."""
    with refusing_damage(_DAMAGED), zipfile.ZipFile(file) as archive:
        names = archive.namelist()
    shown = (name for name in names if not PurePosixPath(name).name.startswith((".", "~$")))
    return list(filter(is_wanted, shown))


def unzipped(file: BinaryIO, name: str) -> BinaryIO:
    with refusing_damage(_DAMAGED), zipfile.ZipFile(file) as archive:
        limits.refuse_large_file(archive.getinfo(name).file_size)
        with archive.open(name) as member:
            # Asking for the stated size keeps a false one from unpacking any more.
            return io.BytesIO(member.read(archive.getinfo(name).file_size))


def gunzipped(file: BinaryIO) -> BinaryIO:
    with refusing_damage(_DAMAGED), gzip.GzipFile(fileobj=file, mode="rb") as stream:
        # A .gz does not state its whole size, so a first pass measures it and keeps nothing.
        size = 0
        while block := stream.read(2**20):
            limits.refuse_large_file(size := size + len(block))
        stream.rewind()
        return io.BytesIO(stream.read(size))
