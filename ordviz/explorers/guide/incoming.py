"""A file on its way from the browser.

It comes in pieces, because Jupyter drops the whole connection, with no error, at a message of
more than 10 MiB.
"""

import io

from ordviz.data.files.reading import refuse_unreadable
from ordviz.errors import DataError


class Incoming:
    """Collects an upload. A file of the wrong kind or size is refused before any of it is sent."""

    def __init__(self, name: str, size: int) -> None:
        refuse_unreadable(name, size)
        self.size, self.received = size, 0
        self.file = io.BytesIO()
        self.file.name = name

    def add(self, offset: int, piece: memoryview) -> None:
        if offset != self.received or offset + piece.nbytes > self.size:
            raise DataError(f"Part of {self.file.name!r} went missing on the way. Upload it again.")
        self.received += self.file.write(piece)

    @property
    def is_whole(self) -> bool:
        return self.received == self.size
