"""Merged answers, and the code that repeats a fit."""

import pandas as pd

import ordviz as ov

WINE = ov.dataset("wine")


def test_a_merged_answer_knows_its_parts():
    m = ov.fit("rating ~ temp", WINE, order=[[1, 2], 3, 4, 5])
    assert m.answer_parts == ((1, 2), (3,), (4,), (5,))
    twice = m.merge("1 + 2", 3).merge(4, 5)
    assert twice.answer_parts == ((1, 2, 3), (4, 5))
    assert twice.categories == ("1 + 2 + 3", "4 + 5")


def test_a_plus_in_a_label_is_no_merge():
    names = ["a + b", "c", "d", "e + f + g", "h"]
    m = ov.fit("rating ~ temp", WINE.assign(rating=WINE["rating"].cat.rename_categories(names)))
    assert m.answer_parts == m.stated("temp").answer_parts == tuple((name,) for name in names)


def test_the_code_shares_no_list_with_the_caller():
    order, exclude = [[1, 2], 3, 4], [5]
    m = ov.fit("rating ~ temp", WINE, order=order, exclude=exclude)
    before = m.to_code(), m.to_code("wine")
    order[0].pop(), order.reverse(), exclude.clear()
    assert (m.to_code(), m.to_code("wine")) == before


def test_an_order_that_can_be_read_once_is_kept():
    m = ov.fit("rating ~ temp", WINE, order=reversed(range(1, 5)), exclude=iter([5]))
    assert repr(eval(m.to_code("wine"), {"ov": ov, "pd": pd, "wine": WINE})) == repr(m)
