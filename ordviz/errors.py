"""The two errors that users are meant to see, and how their messages quote labels."""

from collections.abc import Iterable
from typing import Any

_LONGEST_SHOWN = 60


class DataError(ValueError):
    """The input cannot be used as it is. The message names the cause and the way out.

    Examples
    --------
    >>> import ordviz as ov
    >>> ov.Scenario({"A": 0}, {"A": -1}, [0])
    Traceback (most recent call last):
    ordviz.errors.DataError: sds must be above 0, but 'A' has -1.
    """


class FitError(RuntimeError):
    """The model has no finite best fit. The message names what is at fault and what to try.

    Examples
    --------
    >>> import ordviz as ov, pandas as pd
    >>> separated = pd.DataFrame({"y": [1, 1, 2, 2], "dose": [1, 2, 3, 4]})
    >>> ov.fit("y ~ dose", separated)
    Traceback (most recent call last):
    ordviz.errors.FitError: ...dose...
    """


def describe_error(error: Exception) -> str:
    """An error as a widget shows it. One that was not meant for users also gives its kind."""
    expected = isinstance(error, DataError | FitError)
    return str(error) if expected else f"{type(error).__name__}: {error}"


def listing(labels: Iterable[Any], most: int = 12) -> str:
    """Quote labels for a message, cutting long ones and long lists short."""
    labels = list(labels)
    shown = ", ".join(repr(_shortened(label)) for label in labels[:most])
    return shown if len(labels) <= most else f"{shown} and {len(labels) - most:,} more"


def _shortened(label: Any) -> Any:
    if not isinstance(label, str) or len(label) <= _LONGEST_SHOWN:
        return label
    half = _LONGEST_SHOWN // 2
    return f"{label[:half]}…{label[-half:]}"
