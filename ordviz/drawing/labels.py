"""Naming the answers along an axis: in words where those fit and differ, or else by codes."""

import math
from collections.abc import Hashable, Sequence
from functools import lru_cache
from numbers import Real

from ordviz.drawing.chart import TICK_SIZE, Axis
from ordviz.drawing.text import number, tell_apart, text_width, wrap_label
from ordviz.models.scoring import answer_scores

SHORT_LABEL = 28  # pixels; such labels are thinned out where they crowd, and never coded
_LEAST_FOR_A_CUT_WORD = 52
_LEAST_FOR_AN_END = 40

Answers = tuple[Hashable, ...]


def answer_codes(answers: Answers) -> tuple[str, ...]:
    """What stands for each answer where its words do not fit: its score, so 0 to 10 stay that."""
    return _codes(answers, tuple(map(str, answers)))


@lru_cache(maxsize=64)
def _codes(answers: Answers, labels: tuple[str, ...]) -> tuple[str, ...]:
    """The labels are part of the key, since 1, 1.0 and True are equal but read differently."""
    return tuple(
        label if isinstance(x, Real) and not isinstance(x, bool) else number(score, 6, trim=True)
        for x, label, score in zip(answers, labels, answer_scores(answers).tolist(), strict=True)
    )


def answer_axis(answers: Answers, width: float, title: str = "", lines: int = 2) -> Axis:
    """The answers at 0, 1, 2… Where codes stand in, a title that explains them replaces `title`.

    Examples
    --------
    >>> axis = answer_axis(("Not at all", *range(1, 10), "Completely"), 300)
    >>> axis.ticks[0], axis.title
    ((0, '0'), '0 = Not at all, 10 = Completely')
    """
    return _axis(tuple(map(str, answers)), answer_codes(answers), width, title, lines)


@lru_cache(maxsize=128)
def _axis(
    labels: tuple[str, ...], codes: tuple[str, ...], width: float, title: str, lines: int
) -> Axis:
    count = len(labels)
    if labels == codes or _widest(labels) <= SHORT_LABEL:
        ticks = _thinned(labels, width)
    elif words := _in_words(labels, width / count - 2, lines):
        ticks = tuple(enumerate(words))
    else:
        ticks, title = _thinned(codes, width), _legend(labels, codes, width)
    return Axis(-0.5, count - 0.5, ticks, title, line=False)


def _widest(labels: Sequence[str]) -> float:
    return max((text_width(label, TICK_SIZE) for label in labels), default=0)


def _thinned(labels: tuple[str, ...], width: float) -> tuple[tuple[int, str], ...]:
    """Evenly, so that none touches the next or hangs far over an end."""
    slot, widest = width / len(labels), _widest(labels)
    within = [
        (k, label)
        for k, label in enumerate(labels)
        if text_width(label, TICK_SIZE) / 2 < min(k + 0.5, len(labels) - k - 0.5) * slot + 8
    ]
    return tuple(within[:: math.ceil((widest + 2) / slot)])


def _in_words(labels: tuple[str, ...], room: float, lines: int) -> list[str]:
    """Each label within its room, or none if they would be cut past knowing."""
    is_word_cut = _widest([word for label in labels for word in label.split()]) > room
    if is_word_cut and room < _LEAST_FOR_A_CUT_WORD:
        return []
    wrapped = [wrap_label(label, room, lines, TICK_SIZE) for label in labels]
    has_every_word = all(len(label.split()) <= lines for label in labels)
    if len(set(wrapped)) < len(wrapped) or not (has_every_word or _are_apart(wrapped)):
        is_cramped = room < least_label_room(labels)
        wrapped = [] if is_cramped else list(wrapped_apart(labels, room, lines))
    return ["\n".join(own) for own in wrapped]


def _are_apart(wrapped: Sequence[tuple[str, ...]]) -> bool:
    cut = [line for own in wrapped for line in own if line.endswith("…")]
    return len(set(wrapped)) == len(wrapped) and len(set(cut)) == len(cut)


def _legend(labels: tuple[str, ...], codes: tuple[str, ...], width: float) -> str:
    room = (width - text_width(f"{codes[0]} = , {codes[-1]} = ", TICK_SIZE)) / 2
    if room >= _LEAST_FOR_AN_END:
        ends = tell_apart(labels, room, TICK_SIZE)
        legend = f"{codes[0]} = {ends[0]}, {codes[-1]} = {ends[-1]}"
        if text_width(legend, TICK_SIZE) <= width:
            return legend
    return "Lowest first"


def least_label_room(labels: Sequence[str]) -> float:
    """The pixels that each needs on an axis. Those that start alike need room for their ends."""
    is_plain = len({label[:4] for label in labels}) == len(labels) or max(map(len, labels)) < 10
    return 38 if is_plain else 70


@lru_cache(maxsize=64)
def wrapped_apart(labels: tuple[str, ...], width: float, most: int) -> tuple[tuple[str, ...], ...]:
    """Each label on at most so many lines, and no two cut alike."""
    for shorter in (labels, tell_apart(labels, 0.8 * most * width, TICK_SIZE)):
        lines = tuple(wrap_label(label, width, most, TICK_SIZE) for label in shorter)
        if _are_apart(lines):
            return lines
    return tuple((label,) for label in tell_apart(labels, width, TICK_SIZE))
