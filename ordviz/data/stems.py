"""The words that a battery's items share, which need saying only once."""

import re
from collections.abc import Sequence
from itertools import takewhile

_FEWEST_WORDS = 5  # of a stem that no punctuation marks


def split_stem(wordings: Sequence[str]) -> tuple[str, list[str]]:
    """What all the wordings start with, and what is left of each.

    Examples
    --------
    >>> split_stem(["Do you agree? [My pay is fair]", "Do you agree? [My team is kind]"])
    ('Do you agree?', ['My pay is fair', 'My team is kind'])
    >>> split_stem(["I am paid fairly", "I am heard"])
    ('', ['I am paid fairly', 'I am heard'])
    """
    whole = [" ".join(text.split()) for text in wordings]
    alike = takewhile(lambda letters: len({*letters}) == 1, zip(*whole, strict=False))
    shared = "".join(letters[0] for letters in alike) if len(whole) > 1 else ""
    if marked := re.match(r".+(\[|[?:…] |\.\.\. | [-–—] )|.+\. ", shared):
        start, stem = marked.end(), marked[0].rstrip(" [-–—")
    elif shared.count(" ") >= _FEWEST_WORDS:
        start = shared.rindex(" ")
        stem = f"{shared[:start]} …"
    else:
        return "", whole
    rests = [text[start:].strip() for text in whole]
    if shared[:start].count("[") > shared[:start].count("]"):
        rests = [text.removesuffix("]") for text in rests]
    return (stem, rests) if all(rests) else ("", whole)
