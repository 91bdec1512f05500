"""Well-known wordings of answers and non-answers, as listed in scales.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from ordviz.data.labels import key

_CODE_IN_FRONT = re.compile(r"^\(?[-−]?\d+[\s.):=–-]+")
_REMARK_AT_END = re.compile(r"\s*\([^()]*\)$")


@cache
def _wordings() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("scales.toml").read_text(encoding="utf-8"))


@cache
def _steps() -> dict[str, dict[str, int]]:
    return {
        name: {wording: step for step, wordings in enumerate(steps) for wording in wordings}
        for name, steps in _wordings()["scales"].items()
    }


@lru_cache(maxsize=4096)
def _wording(label: str) -> str:
    """The words of a label, without what surveys put around them: "9. Not sure (skip)"."""
    text = _CODE_IN_FRONT.sub("", key(label).replace("_", " "))
    for british, american in _wordings()["spellings"].items():
        text = text.replace(british, american)
    return (_REMARK_AT_END.sub("", text) or text).strip("()[]")


def is_non_answer(label: Any) -> bool:
    """Whether a label says that there is no answer, as "Don't know / Refused" does."""
    if not isinstance(label, str):
        return False
    known, text = _wordings()["non_answers"], _wording(label)
    if text in known or key(label).endswith("(n/a)"):
        return True
    parts = re.split(r"\s*(?<!\bn)/\s*|, | or ", text)
    return len(parts) > 1 and all(part in known for part in parts)


def is_scale_wording(label: str) -> bool:
    """Whether a label is a step of any well-known scale."""
    return any(_wording(label) in steps for steps in _steps().values())


def units_in(label: str) -> frozenset[str]:
    """The units of time or size that a label mentions."""
    words = {word.removesuffix("s") for word in re.findall(r"[^\W\d]+", key(label))}
    return frozenset(words.intersection(_wordings()["units"]))


def known_scale(labels: Sequence[Any]) -> tuple[str, list[Any]] | None:
    """The name of the scale that has a step for each label, and the labels lowest first."""
    if not all(isinstance(label, str) for label in labels):
        return None
    for name, steps in _steps().items():
        on_step = {steps.get(_wording(label), -1): label for label in labels}
        if -1 not in on_step and len(on_step) == len(labels):
            return name, [on_step[step] for step in sorted(on_step)]
    return None
