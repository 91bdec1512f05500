"""Which encoding turns a file's bytes into text."""

import codecs
import re
from typing import BinaryIO

import chardet

from ordviz.errors import DataError, listing
from ordviz.notes import Note

ENCODINGS = (
    ("Unicode (UTF-8)", "utf-8"),
    ("Unicode (UTF-16)", "utf-16"),
    ("Western European", "cp1252"),
    ("Western European (Mac)", "mac-roman"),
    ("Central European", "cp1250"),
    ("Baltic", "cp1257"),
    ("Cyrillic", "cp1251"),
    ("Greek", "cp1253"),
    ("Turkish", "cp1254"),
    ("Hebrew", "cp1255"),
    ("Arabic", "cp1256"),
    ("Thai", "cp874"),
    ("Vietnamese", "cp1258"),
    ("Japanese", "cp932"),
    ("Korean", "cp949"),
    ("Simplified Chinese", "gb18030"),
    ("Traditional Chinese", "big5hkscs"),
)
_LABELS = {codec: label for label, codec in ENCODINGS}
# These two must be chosen: given the chance, chardet finds them in Western files with few accents.
_NEVER_GUESSED = {"big5hkscs", "cp1257"}
_GUESSED = {*_LABELS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32"} - _NEVER_GUESSED
# Judging a byte takes a third as long as parsing it, so a large file is judged by its start.
_BYTES_JUDGED = 8_000_000
_AS_ASCII_OR_NOT = bytes(byte >= 128 for byte in range(256))


def guess_encoding(file: BinaryIO) -> tuple[str, list[Note]]:
    """The likeliest codec and, unless it is Unicode, a note by which to check it."""
    data = file.read(_BYTES_JUDGED + 1)
    found = chardet.detect(data, max_bytes=_BYTES_JUDGED, include_encodings=_GUESSED)["encoding"]
    if found is None:
        raise DataError(
            "it is not text, so it is damaged or another kind of file under this name. Give it "
            "its true ending (such as .xlsx), or export it again."
        )
    codec = codec_name(found)
    if codec.startswith("utf"):
        return codec, []
    text = (
        f"Guessed the encoding {_LABELS.get(codec, codec)}, {codec}, which gives "
        f"{listing(_telling_words(data, codec)[:1])}. If that is misspelt, choose another "
        "(encoding=)."
    )
    return codec, [Note("encoding", text)]


def codec_name(encoding: str) -> str:
    """Python's own name for an encoding, and "utf-8" for whatever that reads."""
    try:
        str.encode("", encoding)
    except (LookupError, TypeError, ValueError):
        raise DataError(f"encoding={encoding!r} is unknown. Try 'utf-8' or 'cp1252'.") from None
    name = codecs.lookup(encoding).name
    return "utf-8" if name in ("ascii", "utf-8-sig") else name


def _telling_words(data: bytes, codec: str) -> list[str]:
    """The words near the first accent that the encoding decides, those of letters alone first."""
    first = data.translate(_AS_ASCII_OR_NOT).find(1)
    text = data[max(first - 100, 0) : first + 10_000].decode(codec, "ignore")
    words = [word for word in re.split(r'[\t\r\n ,;|"?!.()]', text) if not word.isascii()]
    return sorted(words, key=lambda word: not word.isalpha())
