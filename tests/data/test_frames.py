from datetime import date

import pandas as pd
import polars as pl
import pytest

import ordviz as ov
from ordviz.data.frames import as_frame


@pytest.mark.parametrize("data", [pd.DataFrame({"a": [1]}), {"A": [1, 2]}, "poll.csv", None])
def test_what_is_no_foreign_frame_is_untouched(data):
    assert as_frame(data) is data


@pytest.mark.parametrize("lazy", [False, True])
def test_each_kind_of_column_keeps_its_values_and_blanks(lazy):
    columns = {
        "whole": [1, None, 3],
        "text": ["02139", None, "None"],
        "flag": [True, None, False],
        "tags": [["a"], None, ["b", "c"]],
        "pair": [{"a": 1}, None, {"a": 2}],
        "unordered": ["z", None, "a"],
        "ordered": ["z", None, "a"],
    }
    types = {"unordered": pl.Categorical, "ordered": pl.Enum(["z", "m", "a"])}
    given = pl.DataFrame(columns, schema_overrides=types).with_columns(day=date(2024, 3, 4))
    frame = as_frame(given.lazy() if lazy else given)
    for name, (first, _, last) in columns.items():
        assert frame[name].isna().tolist() == [False, True, False]
        assert frame[name].dropna().tolist() == [first, last]
    assert frame["ordered"].dtype == pd.CategoricalDtype(["z", "m", "a"], ordered=True)
    assert not isinstance(frame["unordered"].dtype, pd.CategoricalDtype)
    assert frame["day"].iloc[0] == pd.Timestamp("2024-03-04")


def test_an_arrow_table():
    arrow = pytest.importorskip("pyarrow", reason="needs the parquet extra")
    wine = ov.dataset("wine")
    assert as_frame(arrow.Table.from_pandas(wine)).equals(wine)


def test_each_entry_point_takes_a_polars_frame():
    wine = ov.dataset("wine")[["rating", "temp", "contact"]].astype({"temp": str, "contact": str})
    polar = pl.DataFrame(wine.to_dict("list"))
    expected = ov.compare(wine, "rating", "temp").groups
    pd.testing.assert_frame_equal(ov.compare(polar, "rating", "temp").groups, expected)
    guide = ov.explore(polar)
    pd.testing.assert_frame_equal(guide.value.groups, expected)
    guide.close()
    ours, theirs = (ov.fit("rating ~ temp + contact", data) for data in (polar, wine))
    pd.testing.assert_frame_equal(ours.predict(polar), theirs.predict(wine))
    pd.testing.assert_frame_equal(ours.predict_intervals(polar), theirs.predict_intervals(wine))


def test_the_order_in_which_a_pivot_meets_the_answers_is_no_scale():
    rows = pl.DataFrame({"g": [*"AAAABBBB"], "y": ["yay", "meh", "meh", "ugh"] * 2})
    table = rows.pivot("y", index="g", values="y", aggregate_function="len")
    with pytest.raises(ov.DataError, match="order is not known"):
        ov.compare(table)
    known = table.rename({"yay": "Good", "meh": "Fair", "ugh": "Poor"})
    assert ov.compare(known).categories == ("Poor", "Fair", "Good")
