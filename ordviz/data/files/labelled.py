"""Read SPSS and Stata files, whose numeric codes come with labels."""

from collections import Counter
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.numbering import standing_apart, unused_steps
from ordviz.data.answers.scales import is_non_answer
from ordviz.data.files.extras import file_reader
from ordviz.errors import DataError, listing

# With more unlabelled values than a 0–10 scale has, a variable is a quantity such as age.
_MOST_UNLABELLED = 11


def read_labelled(file: BinaryIO, program: str, *, encoding: str | None) -> pd.DataFrame:
    """Read a file of `program`, "SPSS" or "Stata", with its value labels in code order."""
    pyreadstat = file_reader("pyreadstat")
    reader = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    try:
        codes, meta = reader(file, user_missing=True, encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise DataError(
            f"it is damaged or was not saved by {program} ({error}). Export it again; "
            "if only its text is at fault, pass encoding=."
        ) from error
    columns, declared = {}, {}
    for name, values in codes.items():
        # Stata's .a to .z arrive as letters among the numbers.
        letters = meta.missing_user_values.get(name, [])
        ranges = meta.missing_ranges.get(name, []) + [{"lo": x, "hi": x} for x in letters]
        columns[name], missing = _decode(values, meta.variable_value_labels.get(name, {}), ranges)
        if missing:
            declared[name] = missing
    frame = pd.DataFrame(columns, copy=False)
    total = sum(sum(missing.values()) for missing in declared.values())
    note = f"Blanked {total:,} value(s) that the file marks as missing, in {listing(declared)}."
    frame.attrs = {
        "notes": [note] if declared else [],
        "questions": {name: text for name, text in meta.column_names_to_labels.items() if text},
        "declared_missing": declared,
    }
    return frame


def _decode(
    values: pd.Series, value_labels: dict[Any, str], ranges: list[dict[str, Any]]
) -> tuple[pd.Series, dict[Any, int]]:
    """One variable with its labels applied, and the people under each missing code."""
    if not value_labels and not ranges:
        return (values.mask(values == "") if values.dtype.kind == "O" else values), {}
    positions, uniques = lb.factorize(values)
    used = [lb.tidy(code) for code in uniques]
    labels = {lb.tidy(code): text for code, raw in value_labels.items() if (text := lb.tidy(raw))}
    is_text = any(isinstance(code, str) and not _is_within(code, ranges) for code in used)
    valid = {
        code
        for code in (*used, *labels)
        if code is not None and isinstance(code, str) == is_text and not _is_within(code, ranges)
    }
    answers = {code for code in valid & labels.keys() if not is_non_answer(labels[code])}
    is_quantity = not answers or (not is_text and len(valid - labels.keys()) > _MOST_UNLABELLED)
    if is_quantity:
        valid -= labels.keys() - answers
    missing = Counter[Any]()
    people = np.bincount(positions + 1, minlength=len(used) + 1)[1:].tolist()
    for code, n in zip(used, people, strict=True):
        if code is not None and code not in valid:
            missing[labels.get(code, code)] += n
    if is_quantity:
        kept = pd.Series([code if code in valid else np.nan for code in used])
        return pd.Series(kept.array.take(positions, allow_fill=True)), dict(missing)
    codes, is_ordered = (sorted(valid), False) if is_text else _scale(valid, labels, set(used))
    place = {code: at for at, code in enumerate(codes)}
    recoded = lb.recode(positions, [place.get(code, -1) for code in used])
    categorical = pd.Categorical.from_codes(recoded, _names(codes, labels), is_ordered)
    return pd.Series(categorical), dict(missing)


def _is_within(code: Any, ranges: list[dict[str, Any]]) -> bool:
    return any(
        isinstance(code, str) == isinstance(bounds["lo"], str)
        and bounds["lo"] <= code <= bounds["hi"]
        for bounds in ranges
    )


def _scale(valid: set[Any], labels: dict[Any, str], used: set[Any]) -> tuple[list[Any], bool]:
    """The codes in order, and whether that order can be trusted as a ranking.

    It cannot when someone gave a code that stands apart, such as 9 for "Weiß nicht".
    """
    ranked = {code for code in valid if not is_non_answer(labels.get(code))}
    apart = standing_apart(list(ranked))
    steps = ranked - apart
    # Where only the ends have labels, a step that nobody chose is in neither list.
    gaps = unused_steps(list(steps)) if steps - labels.keys() else []
    unused = {code for code in gaps if code not in labels and code not in used}
    return sorted(valid - (apart - used) | unused), not apart & used


def _names(codes: list[Any], labels: dict[Any, str]) -> list[Any]:
    """Each code's label; two codes with one label stay two answers."""
    names = [labels.get(code, code) for code in codes]
    uses = Counter(map(lb.key, names))
    pairs = zip(codes, names, strict=True)
    return [name if uses[lb.key(name)] == 1 else f"{name} ({code})" for code, name in pairs]
