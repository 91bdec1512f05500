"""Turn whatever a library raises on a broken file into advice."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from ordviz.errors import DataError

_UNPACKING = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError)
# RuntimeError is zipfile's word for a password, and SyntaxError the XML parser's for bad XML.
_PARSING = (RuntimeError, SyntaxError, KeyError, ValueError)


@contextmanager
def refusing_damage(message: str, *own_errors: type[Exception]) -> Iterator[None]:
    """Raise a DataError with `message` in place of the usual errors, and a library's own."""
    damage: tuple[type[Exception], ...] = (*_UNPACKING, *_PARSING, *own_errors)
    try:
        yield
    except DataError:
        raise
    except damage as error:
        raise DataError(message) from error
