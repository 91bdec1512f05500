"""Formulas and their design matrices. This is the only module that uses formulaic.

A formula is Python code that its author wrote. Never build one from the headers of a file.
"""

import ast
import builtins
import re
import warnings
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ordviz.errors import DataError

_LARGEST_VALUE = 1e100
_EXAMPLE = 'Write it like "answer ~ age + sex", with backticks around names that have spaces.'


@dataclass(frozen=True)
class Terms:
    """The right-hand side of a formula, always with an intercept."""

    parsed: Any
    columns: dict[str, tuple[str, ...]]  # the data columns that each term reads
    as_levels: frozenset[str]  # columns wrapped in C(...)
    stepped: frozenset[str]  # columns that are cut into steps, as in I(age > 65)
    has_code: bool
    dropped_intercept: bool

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for names in self.columns.values() for name in names))


@dataclass(frozen=True)
class Design:
    """Turns rows into the columns that a fit had. The intercept is left out."""

    spec: Any
    names: tuple[str, ...]
    terms: dict[str, list[int]]

    def matrix(self, rows: pd.DataFrame) -> np.ndarray:
        """Shape (n, p)."""
        if not self.names:
            return np.empty((len(rows), 0))
        with _as_data_error("The formula cannot be applied to these rows"):
            matrix = self.spec.get_model_matrix(rows)
        return _checked(matrix, self.names)


def parse_formula(formula: str, headers: Container[Any]) -> tuple[str, Terms]:
    """The answer's column and the terms."""
    if not isinstance(formula, str):
        raise DataError(f"The formula comes first, as text. {_EXAMPLE}")
    parsed, forced = _parse(formula)
    left = [
        factor for term in _plain(getattr(parsed, "lhs", []), formula) for factor in term.factors
    ]
    if len(left) != 1 or left[0].eval_method.value != "lookup":
        raise DataError(f"{formula!r} needs one column of answers before its ~. {_EXAMPLE}")
    return left[0].expr, _terms(_plain(parsed.rhs, formula), forced.rhs, headers)


def parse_scale(scale: str | None, headers: Container[Any]) -> Terms:
    """The terms of the scale model, with or without a leading ~."""
    if scale is None:
        return Terms(None, {}, frozenset(), frozenset(), False, False)
    if not isinstance(scale, str) or not scale.strip(" ~"):
        raise DataError(f'scale= takes terms as text, such as "age + sex", not {scale!r}.')
    parsed, forced = _parse(scale.strip().removeprefix("~"))
    return _terms(_plain(parsed, scale), forced, headers)


def build_design(terms: Terms, rows: pd.DataFrame) -> tuple[Design, np.ndarray]:
    """Learn levels and transforms from complete rows. Also returns their matrix."""
    if not terms.columns:
        return Design(None, (), {}), np.empty((len(rows), 0))
    with _as_data_error("The formula cannot be worked out"):
        built = terms.parsed.get_model_matrix(rows, output="numpy", na_action="ignore", context={})
    spec = built.model_spec
    places = {
        str(term): [at - 1 for at in columns]
        for term, columns in spec.term_indices.items()
        if term.degree
    }
    design = Design(spec, tuple(spec.column_names[1:]), places)
    matrix = _checked(built, design.names)
    if terms.has_code:
        _refuse_terms_that_read_other_rows(design, rows, matrix)
    return design, matrix


def _parse(text: str) -> tuple[Any, Any]:
    """As written, and with an intercept, whose place the thresholds take in any case."""
    from formulaic import Formula

    _refuse_vanishing_terms(text)
    if random_effect := re.search(r"(?<!\w)\(\s*1\s*\|\s*([^()]+?)\s*\)", text):
        raise DataError(
            f"{random_effect[0]} is a random effect, which ordviz does not fit. "
            f"C({random_effect[1]}) gives each level a coefficient of its own instead."
        )
    with _as_data_error(f"{text!r} is not a formula", _EXAMPLE):
        parsed = Formula(text)
        may_drop_intercept = re.search(r"-|\b0\b", text)
        return parsed, Formula(f"{text} + 1") if may_drop_intercept else parsed


def _refuse_vanishing_terms(text: str) -> None:
    """The formula language would drop these without a word."""
    if number := re.search(r"[~+*:]\s*`([01])`|^\s*`([01])`(?!\s*~)", text):
        raise DataError(
            f"A predictor called {number[1] or number[2]!r} reads as the intercept. Rename it."
        )
    bare, inner = text, 1
    while inner:
        bare, inner = re.subn(r"`[^`]*`|\w+\([^()]*\)|\{[^{}]*\}", "x", bare)
    if re.search(r"\w\s*(\*\*|\^)", bare):
        raise DataError(
            f"In {text!r}, a power of one term is that term again. For a square, write I(x**2)."
        )


def _plain(side: Any, text: str) -> list[Any]:
    if not isinstance(side, tuple) and all(hasattr(term, "factors") for term in side):
        return list(side)
    raise DataError(f"{text!r} has too many parts. {_EXAMPLE} Terms for the spread go in scale=.")


def _terms(written: list[Any], parsed: Any, headers: Container[Any]) -> Terms:
    columns: dict[str, tuple[str, ...]] = {}
    as_levels: set[str] = set()
    stepped: set[str] = set()
    has_code = False
    for term in parsed:
        names = []
        for factor in term.factors:
            if factor.eval_method.value == "lookup":
                names.append(factor.expr)
            elif factor.eval_method.value == "python":
                names += _read_code(factor.expr, headers, as_levels, stepped)
                has_code = True
        if term.degree:
            columns[str(term)] = tuple(dict.fromkeys(names))
    dropped = all(term.degree for term in written)
    return Terms(parsed, columns, frozenset(as_levels), frozenset(stepped), has_code, dropped)


def _read_code(
    code: str, headers: Container[Any], as_levels: set[str], stepped: set[str]
) -> list[str]:
    """The columns in a piece of Python. formulaic's own list misses those inside center(...)."""
    from formulaic.transforms import TRANSFORMS

    with _as_data_error(f"{code!r} is not a term", _EXAMPLE):
        quoted = re.sub(r"`([^`]*)`", lambda match: f"Q({match[1]!r})", code)
        nodes = list(ast.walk(ast.parse(quoted, mode="eval")))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    functions = {id(call.func): ast.unparse(call.func) for call in calls}
    provided: Mapping[str, Any] = vars(builtins) | TRANSFORMS

    def column_of(node: ast.AST) -> str | None:
        match node:
            case ast.Call(func=ast.Name(id="Q"), args=[ast.Constant(value=str(name))]):
                return name
            case ast.Name(id=name) if id(node) not in functions:
                return name if name in headers or name not in provided else None
        return None

    names = [name for node in nodes if (name := column_of(node))]
    wrapped = [call.args[0] for call in calls if functions[id(call.func)] == "C" and call.args]
    as_levels.update(name for node in wrapped if (name := column_of(node)))
    if wrapped or any(isinstance(node, ast.Compare | ast.FloorDiv) for node in nodes):
        stepped.update(names)
    return names


@contextmanager
def _as_data_error(problem: str, advice: str = "") -> Iterator[None]:
    from formulaic.errors import DataMismatchWarning

    # Any exception can come out of the user's own code.
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("error", DataMismatchWarning)
            yield
    except Exception as error:
        cause = (
            str(error).splitlines()[0].split(" They are being")[0] if str(error) else repr(error)
        )
        if "`.` operator" in cause:
            cause = "name each predictor instead of a dot."
        if "'xor'" in cause:
            advice = "Python writes a power as **, not ^."
        if "name 'factor' is not defined" in cause:
            advice = "R's factor(x) is C(x) here."
        if "'Series' object is not callable" in cause:
            advice = "A column has the name of a function in the formula: rename the column."
        raise DataError(f"{problem}: {cause} {advice}".strip()) from error


def _checked(built: Any, names: tuple[str, ...]) -> np.ndarray:
    with _as_data_error("A term does not give numbers", "Wrap it in C(...) to use it as levels."):
        matrix = np.asarray(built, dtype=float)[:, 1:]
    if matrix.size and not -_LARGEST_VALUE < matrix.min() <= matrix.max() < _LARGEST_VALUE:
        wrong = ~(np.abs(matrix) < _LARGEST_VALUE)
        at = int(wrong.any(axis=0).argmax())
        raise DataError(
            f"{names[at]} is not a finite number in {wrong[:, at].sum():,} of the rows. "
            "Leave those rows out, or change the term."
        )
    return matrix


def _refuse_terms_that_read_other_rows(
    design: Design, rows: pd.DataFrame, matrix: np.ndarray
) -> None:
    """A term such as I(x - x.mean()) would silently mean something else in every prediction."""
    for at in {0, len(rows) // 2, len(rows) - 1}:
        alone = design.matrix(rows.iloc[[at]].reset_index(drop=True))[0]
        differs = ~np.isclose(alone, matrix[at], rtol=1e-6, atol=1e-12)
        if differs.any():
            raise DataError(
                f"{design.names[int(differs.argmax())]} depends on other rows, so it cannot be "
                "predicted from. Use center(...) or scale(...), or make it a column first."
            )
