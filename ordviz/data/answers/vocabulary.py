"""The words that ordviz knows, from a file for each language under wordings/."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from ordviz.data.labels import unaccented

_LANGUAGES = ("en", "de", "es", "fr", "pt")
_CODE_IN_FRONT = re.compile(r"^[(\[]?[-−+]?\d+[\s.)\]:=–-]+(?=\D)")
_REMARK_AT_END = re.compile(r"\s*\([^()]*\)$")
_GENDER_MARK = re.compile(r"(?<=\w{3})(\([aeo]\)|[/·.-][aeo]\b)")
_PUNCTUATION = re.compile(r"[\s,;./()\[\]–-]+")


@cache
def languages() -> list[dict[str, Any]]:
    """Each language's file, as written."""
    folder = files(__package__) / "wordings"
    return [tomllib.loads((folder / f"{x}.toml").read_text(encoding="utf-8")) for x in _LANGUAGES]


def alternatives(text: str) -> list[str]:
    """The entries of a list that bars or line breaks part."""
    return [entry.strip() for entry in re.split(r"[|\n]", text.strip())]


@cache
def words(kind: str) -> frozenset[str]:
    """All languages' entries under one key, such as "units", as `wording` gives them."""
    return frozenset(wording(x) for language in languages() for x in alternatives(language[kind]))


@lru_cache(maxsize=8192)
def wording(label: str) -> str:
    """The words of a label, without what surveys put around them.

    Examples
    --------
    >>> wording("9. Don’t know (skip)"), wording("Très satisfait(e)"), wording("--")
    ('dont know', 'tres satisfait', '--')
    """
    text = unaccented(re.sub("['’´`]", "", label)).replace("_", " ")
    if not any(map(str.isalpha, text)):
        return text
    text = _GENDER_MARK.sub("", _CODE_IN_FRONT.sub("", text))
    parts = _PUNCTUATION.split(_REMARK_AT_END.sub("", text) or text)
    return " ".join(_spellings().get(word, word) for word in parts if word)


@cache
def _spellings() -> dict[str, str]:
    pairs = (pair for language in languages() for pair in language["spellings"].items())
    return {unaccented(other): unaccented(usual) for other, usual in pairs}
