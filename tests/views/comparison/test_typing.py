"""Counts as people type and paste them into the poll."""

import pytest

import ordviz as ov
from ordviz.data.typed import MOST_CHARACTERS, read_typed
from ordviz.models.comparison.polling import as_typed, compare_typed
from tests.views.comparison.comparisons import example, labelled

COUNTS = [[3, 4, 3], [1, 0, 5]]
WORDS = ["not at all", "a bit", "a lot"]


@pytest.mark.parametrize(
    ("text", "groups", "answers"),
    [
        ("A 3 4 3\nB 1 0 5", "AB", None),
        ("\n A: 3, 4, 3,\r\n\r\nB:1,0,5\n", "AB", None),
        ("A 3, 4 3\nB = 1,0,5", "AB", None),
        ("A 3,4,3\nB 1,0,5", "AB", None),
        ("A;3;4;3\nB;1;0;5", "AB", None),
        ("A\t3\t4\t3\nB\t1\t\t5", "AB", None),
        ("A\u00a03\u00a04\u00a03\nB\u30001 0 5", "AB", None),
        ("Front row 3 4 3\nO'Neil, Jr: 1 0 5", ["Front row", "O'Neil, Jr"], None),
        ("Year 1 3 4 3\nYear 2 1 0 5", ["Year 1", "Year 2"], None),
        ("Year 1,3,4,3\nStaff,1,0,5", ["Year 1", "Staff"], None),
        ("Year 1, 3, 4, 3\nYear 2, 1, 0, 5", ["Year 1", "Year 2"], None),
        ("9:30: 3 4 3\n007: 1 0 5", ["9:30", "007"], None),
        ("前排：3，4，3\n后排：1，0，5", ["前排", "后排"], None),
        ("team,1,2,3\nRoom 9,3,4,3\nHall 2,1,0,5", ["Room 9", "Hall 2"], None),
        ("Class: 3 4 3\nStaff: 1 0 5", ["Class", "Staff"], None),
        ("3 4 3\n1 0 5", ["Group 1", "Group 2"], None),
        ("0 1 2\nA 3 4 3\nB 1 0 5", "AB", [0, 1, 2]),
        ("group,1,2,3\nA,3,4,3\nB,1,0,5", "AB", None),
        ("\t1\t2\t3\n2019\t3\t4\t3\n2020\t1\t0\t5", [2019, 2020], None),
        ("year,1,2,3\n2019,3,4,3\n2020,1,0,5", [2019, 2020], None),
        ("no some yes\nA 3 4 3\nB 1 0 5", "AB", ["no", "some", "yes"]),
        ('"not at all" "a bit" "a lot"\nA 3 4 3\nB 1 0 5', "AB", WORDS),
        ("Answers: not at all, a bit, a lot\nA 3 4 3\nB 1 0 5", "AB", WORDS),
        ("team\tnot at all\ta bit\ta lot\nA\t3\t4\t3\nB\t1\t0\t5", "AB", WORDS),
        (
            "| | not at all | a bit | a lot |\n|-|-|-|-|\n| A | 3 | 4 | 3 |\n| B | 1 | 0 | 5 |",
            "AB",
            WORDS,
        ),
    ],
)
def test_ways_of_typing_one_table(text, groups, answers):
    table = read_typed(text)
    assert table.to_numpy().tolist() == COUNTS
    assert table.index.tolist() == list(groups)
    assert table.columns.tolist() == (answers or [1, 2, 3])


@pytest.mark.parametrize(
    "text", ["A: 1,200 950\nB: 3 4", "A\t1,200\t950\nB\t3\t4", 'A,"1,200",950\nB,3,4']
)
def test_thousands_stay_whole(text):
    assert read_typed(text).to_numpy().tolist() == [[1200, 950], [3, 4]]


@pytest.mark.parametrize("text", ["A,1,2,3\nB,3,2,1\nC,2,2,2", "Red 1 2 3\nBlue 3 2 1\nGold 2 2 2"])
def test_counts_that_happen_to_run_1_2_3_are_counts(text):
    assert read_typed(text).shape == (3, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "two or more groups"),
        ("A 3 4 3", "two or more groups"),
        ("A 3 4 3\nB 1 4", "Line 2 .* has 2 counts, but line 1 has 3"),
        ("A 3 4 3\n\nB 1 x 5", "Line 3 .* holds 'x'"),
        ("A 3 4 3\nB 1 4 5\nC", "Line 3"),
        ("A 3 4 3\n1 4 5", "has no name"),
        ("ant bee cat\nA 3 4 3\nB 1 4 5", "start their line with “Answers:”"),
        ("x y\nPoor 3 4\nFair 1 4\nGood 2 2", "look like answers"),
        ("A: 3 4 3\na: 1 4 5", "repeats a name"),
        ("A 3 4 3\nA 1 4 5", "repeats a name"),
        ("A 3 4 3\nB 1 -4 5", "holds '-4'"),
        ("A 0.3 0.7\nB 0.5 0.5", "whole numbers"),
        ("A 30% 70%\nB 50% 50%", "sample sizes"),
        ("low high\nA 3 4 3\nB 1 4 5", "should name 3 different answers"),
        ("a a b\nA 3 4 3\nB 1 4 5", "should name 3 different answers"),
        ("2019 3 4\n2020 1 4", "could be a name or a count"),
        ("sex,1,2,3\nmen,3,4,3\nwomen,1,4,5", "could be the answers or a group's counts"),
        ("A 0 0 0\nB 1 4 5", "at least one answer each"),
        pytest.param("1" * (MOST_CHARACTERS + 1), "the limit is", id="too long"),
    ],
)
def test_faulty_text_is_refused_with_the_way_out(text, message):
    with pytest.raises(ov.DataError, match=message):
        compare_typed(text, example("base"))


@pytest.mark.parametrize("name", ["", "Back ", "Back: ", "Back row\t"])
@pytest.mark.parametrize("line", [1, 2, 3])
@pytest.mark.parametrize(
    ("counts", "slip"),
    [("1 5 1O 6 2", "1O"), ("1 5 10 6 2x", "2x"), ("1 5 ten 6 2", "ten"), ("1 2 3 4 l", "l")],
)
def test_a_slip_among_the_counts_is_pointed_at(name, line, counts, slip):
    lines = [name.replace("Back", other) + "3 4 3 2 1" for other in ("Front", "Side")]
    lines.insert(line - 1, name + counts)
    text = "\n".join(lines).replace(" ", "\t" if "\t" in name else " ").replace("\trow", " row")
    with pytest.raises(ov.DataError, match=f"Line {line} .* holds '{slip}' where a count"):
        read_typed(text)


@pytest.mark.parametrize("answers", ["1 2 more", "0 5 10+", "100 500 1k", "low 2 high"])
def test_a_word_among_numbered_answers_is_no_slip(answers):
    table = read_typed(f"{answers}\nA 3 4 3\nB 1 0 5")
    assert list(map(str, table.columns)) == answers.split()


def test_answers_keep_the_order_typed_unless_they_are_a_known_scale():
    rows = "\nA 1 2 3 4\nB 4 3 2 1"
    assert compare_typed("Answers: ant bee cat dog" + rows, example("base")).categories[0] == "ant"
    known = compare_typed("excellent good fair poor" + rows, example("base"))
    assert known.counts.loc["A"].to_dict() == {"poor": 4, "fair": 3, "good": 2, "excellent": 1}


@pytest.mark.parametrize(
    "model",
    [
        *map(example, ["countries", "lecturers", "long", "sparse"]),
        labelled(COUNTS, ["Group", 'a: "b", 3'], ["good", "fair", "poor"]),
        labelled(COUNTS, [1972, 2006], ['5" or less', "6, 7", "8:00|later"]),
    ],
)
def test_a_table_survives_being_written_out_and_read_back(model):
    again = compare_typed(as_typed(model), model)
    assert again.counts.to_dict("split") == model.counts.to_dict("split")
    assert again.loglik == pytest.approx(model.loglik)
