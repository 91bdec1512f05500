import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ordviz as ov
from ordviz.data import limits

PEOPLE = "A,3\nB,1\nA,2\nB,3\n"
CLEAN = {"team": ["A", "B", "A", "B"], "mood": [3, 1, 2, 3]}


@pytest.mark.parametrize(
    "text",
    [
        "team,mood\n" + PEOPLE,
        "Staff poll\nteam,mood\n" + PEOPLE,
        "Staff poll,\n,\nteam,mood\n" + PEOPLE,
        "Staff poll, spring\n\nteam,mood\n" + PEOPLE,
        "Staff poll\nExported:,4 March\nteam,mood\n" + PEOPLE,
        '"A title\nof two lines"\nteam,mood\n' + PEOPLE,
        "# made by hand\nteam,mood\n" + PEOPLE,
        "sep=;\nteam;mood\n" + PEOPLE.replace(",", ";"),
        "Poll, spring\nBy HR, London\nteam;mood\n" + PEOPLE.replace(",", ";"),
        "\n\nteam,mood\n\n" + PEOPLE.replace("\n", "\n,\n \n"),
        " team , mood \n" + PEOPLE.replace(",", " , "),
        "team,mood\n" + PEOPLE.replace("\n", ",\n"),
        ",team,,mood,\n,A,,3,\n,B,,1,\n,A,,2,\n,B,,3,",
        "team,mood\nA,3\nB,1\nteam,mood\nA,2\nB,3\n",
        "team,mood\n" + PEOPLE + "Total,9\n\nSource: our own poll\n",
        "team,mood\nWhich team are you in?,How do you feel today?\n" + PEOPLE,
        ("team,mood\n" + PEOPLE).replace("\n", "\r"),
        "team,mood\n,(1 to 5)\n" + PEOPLE,
        "```csv\nteam,mood\n" + PEOPLE + "```\n",
    ],
)
def test_untidy_files_read_as_the_clean_one(read_upload, text):
    pd.testing.assert_frame_equal(read_upload(text), pd.DataFrame(CLEAN))


@given(
    people=st.lists(
        st.tuples(
            st.sampled_from(["North", "South, coast", 'The "hub"', "NA"]),
            st.sampled_from(["None", "Mild", "Severe"]),
            st.integers(1, 40).map(lambda n: n / 4),
        ),
        min_size=1,
        max_size=12,
    ),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    titles=st.lists(st.sampled_from([[], ["Pain survey"], ["Ward 3; nights"]]), max_size=3),
)
def test_nobody_is_lost_or_added(read_upload, people, separator, decimal, encoding, ending, titles):
    text = io.StringIO()
    rows = [[site, pain, str(weight).replace(".", decimal)] for site, pain, weight in people]
    writer = csv.writer(text, delimiter=separator, lineterminator=ending)
    writer.writerows([*titles, ["région", "pain", "weight"], *rows])
    frame = read_upload(text.getvalue().encode(encoding))
    assert list(frame.columns) == ["région", "pain", "weight"]
    assert list(frame.itertuples(index=False, name=None)) == people


@given(st.binary(max_size=60) | st.text('ab1 ,;\t"\n\r.', max_size=40))
def test_any_content_is_read_or_refused(read_upload, content):
    try:
        frame = read_upload(content)
    except ov.DataError:
        return
    assert len(frame) > 0
    assert frame.columns.is_unique


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("rating\n3\n1\n", {"rating": [3, 1]}),
        ("Our poll\n\nrating\n3\n1\n2\n", {"rating": [3, 1, 2]}),
        ("Our poll\nrating\n3\n1\n2\n", {"rating": [3, 1, 2]}),
        ("rating\nabsent\n3\n1\n2\n", {"rating": ["absent", "3", "1", "2"]}),
        ("rating\n2,5\n1,5\n", {"rating": [2.5, 1.5]}),
        ("view\nGood, mostly\nBad\nBad\n", {"view": ["Good, mostly", "Bad", "Bad"]}),
        ("Agree\nDisagree\nNeutral\n", {"Column 1": ["Agree", "Disagree", "Neutral"]}),
        (PEOPLE, {"Column 1": CLEAN["team"], "Column 2": CLEAN["mood"]}),
        ("1,2\n2,5\n", {"Column 1": [1, 2], "Column 2": [2, 5]}),
        ("q,q,q (2)\n1,2,3\n", {"q": [1], "q (3)": [2], "q (2)": [3]}),
        (",mood\n0,3\n1,2\n", {"Column 1": [0, 1], "mood": [3, 2]}),
        ('"team","mood"\n"1","A",3\n', {"Column 1": [1], "team": ["A"], "mood": [3]}),
        ("team,1,2\nA,1,2\nB,2,1\n", {"team": ["A", "B"], "1": [1, 2], "2": [2, 1]}),
        ("who,mood\nAl,off\nBo,3\nCy,1\n", {"who": ["Al", "Bo", "Cy"], "mood": ["off", "3", "1"]}),
        (
            "a,b,\nAl,gut,hi\nBo,mies,x\n",
            {"a": ["Al", "Bo"], "b": ["gut", "mies"], "Column 3": ["hi", "x"]},
        ),
        ("team,likes\nA,x;y;z\nB,x;y;w\n", {"team": ["A", "B"], "likes": ["x;y;z", "x;y;w"]}),
        ('team,n\nA,"1,200"\nB,35\n', {"team": ["A", "B"], "n": [1200, 35]}),
        ('n, team\n1, "A, east"\n', {"n": [1], "team": ["A, east"]}),
        ("team,w\nA,1.000\nB,1.250\n", {"team": ["A", "B"], "w": [1, 1.25]}),
        ("team,w\nA,1\nB,1.125\n", {"team": ["A", "B"], "w": [1, 1.125]}),
        ("n,team\n3,A\n4,B\n7,Total\n", {"n": [3, 4], "team": ["A", "B"]}),
        ("n,team\n3,A\n4,B\n2,Total\n", {"n": [3, 4, 2], "team": ["A", "B", "Total"]}),
        ("team;n;w\nA;1.200;0,5\n", {"team": ["A"], "n": [1200], "w": [0.5]}),
    ],
)
def test_headers_and_people_are_told_apart(read_upload, text, columns):
    assert read_upload(text).to_dict("list") == columns


def test_a_last_person_with_no_answer_is_not_a_footnote(read_upload):
    assert len(read_upload("team,mood\n" + PEOPLE + "Notes team,\n")) == 5


def test_a_long_header_is_kept_whole(read_upload):
    question = "How do you feel " * 500 + "?"
    assert list(read_upload(f"team,{question}\n" + PEOPLE)) == ["team", question]


def test_na_among_numbers_is_a_blank_and_is_counted(read_upload):
    frame = read_upload("site,age\nNA,NA\nEU,30\nNA,41\n")
    assert frame["site"].tolist() == ["NA", "EU", "NA"]
    assert frame["age"].mean() == 35.5
    assert frame.attrs["declared_missing"] == {"age": {"NA": 1}}


def test_a_word_far_down_a_column_of_numbers(read_upload):
    frame = read_upload("team,mood\n" + PEOPLE * 150_000 + "A,Not sure\n")
    assert ov.compare(frame, "mood", "team").counts.to_numpy().sum() == 600_000


def test_a_large_file_is_tidied_like_a_small_one(read_upload):
    part = "team,mood\n" + "Team 10 ,Good\nTeam 9,Poor\nTeam 10,None\n,\n" * 80_000
    frame = read_upload(part * 2 + ",Good\n" * 600_000)
    assert frame["team"].cat.categories.tolist() == ["Team 9", "Team 10"]
    assert frame["mood"].value_counts().to_dict() == {
        "Good": 760_000,
        "Poor": 160_000,
        "None": 160_000,
    }


def test_the_layout_can_be_stated(read_upload):
    frame = read_upload("a,b\nteam,mood\n" + PEOPLE, skip_rows=1, header_rows=1)
    assert frame.to_dict("list") == CLEAN
    assert len(read_upload("team,mood\n" + PEOPLE, header_rows=0)) == 5
    assert read_upload("a;n\nx;1.200\n", decimal=",")["n"].tolist() == [1200]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        (" \n\n", {}, "empty"),
        (",,\n,,\n", {}, "empty"),
        ("team,mood\n", {}, "no rows"),
        ("x", {"name": "poll.pdf"}, r"'poll\.pdf'.*\.xlsx"),
        (bytes(range(256)) * 4, {}, "not text"),
        ("<!DOCTYPE html>\n<p>Sign in</p>", {}, "web page"),
        ('[{"team": "A"}]', {}, "JSON"),
        ("team,mood\nA,3\nB, east,1\nA,2\n", {}, "line 3 has 3 cells"),
        ("team,mood\n" + PEOPLE * 100 + "B, east,1\n", {}, "line 402 has 3 cells"),
        ('team,mood\nA,3\n"B,1\nA,2\n', {}, "quote"),
        (b"team,mood\nK\xf6ln,1\n", {"encoding": "utf-8"}, "encoding="),
        ("a\n1\n", {"encoding": "klingon"}, "unknown"),
        ("a\n1\n", {"sheet": "x"}, "only workbooks"),
        ("a\n1\n", {"header_rows": -1}, "0 or more"),
    ],
)
def test_bad_files_are_refused_with_the_cause(read_upload, content, options, cause):
    with pytest.raises(ov.DataError, match=cause):
        read_upload(content, **options)


def test_an_upload_can_be_read_twice():
    upload = io.BytesIO(f"team,mood\n{PEOPLE}".encode())
    upload.name = "POLL.CSV"
    assert ov.read(upload).to_dict("list") == ov.read(upload).to_dict("list") == CLEAN


def test_a_path_that_leads_nowhere(tmp_path):
    with pytest.raises(ov.DataError, match="no such file"):
        ov.read(tmp_path / "gone.csv")


def test_a_file_past_the_limit(read_upload, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    with pytest.raises(ov.DataError, match="GROUP BY"):
        read_upload("team,mood\n" + PEOPLE)


def test_a_header_may_start_with_a_tag(read_upload):
    frame = read_upload("<b>Team</b>,<i>Mood</i>\nA,1\nB,2\n")
    assert frame.to_dict("list") == {"<b>Team</b>": ["A", "B"], "<i>Mood</i>": [1, 2]}
    for page in ("<table><tr><td>A,1", "<answers>\n<row>A,1</row>\n</answers>"):
        with pytest.raises(ov.DataError, match="web page"):
            read_upload(page)


@pytest.mark.parametrize("separator", [",", "\t", "|"])
@pytest.mark.parametrize(("titles", "people"), [(2, 1), (3, 1), (3, 2)])
def test_titles_with_semicolons_do_not_pass_for_a_short_table(
    read_upload, separator, titles, people
):
    table = "site,pain,weight\n" + "North,Mild,1.5\nSouth,None,2.5\n"[: 15 * people]
    text = "Ward 3; nights\n" * titles + table.replace(",", separator)
    frame = read_upload(text)
    assert frame.to_dict("list")["pain"] == ["Mild", "None"][:people]


def test_footnotes_with_commas_do_not_pass_for_the_table(read_upload):
    notes = "Source: ward survey, spring, nights\nNote: adults, awake, consenting\n"
    frame = read_upload("site;pain\n" + "North;Mild\nSouth;None\n" * 3 + "\n" + notes)
    assert frame["pain"].tolist() == ["Mild", "None"] * 3


def test_a_file_cut_short_is_noted(faults):
    frame = ov.read(faults / "cut_short.csv")
    assert frame["answer"].value_counts()["Agree"] == 9
    (note,) = frame.attrs["notes"]
    assert note.kind == "cut short" and "2 of 4 cells" in note


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    ("end", "team", "score"),
    [("Sales,1", "Sales", None), ("Sales,7", "Sales", 7), ("Sales,1\r\n", "Sales", 1)],
)
def test_a_cell_that_may_be_cut_in_half_is_left_out(read_upload, encoding, end, team, score):
    text = "team,score,town\n" + "Sales,10,X\nSupport,1,Y\n" * 400 + end
    frame = read_upload(text.encode(encoding))
    last = frame.iloc[-1]
    assert (last["team"], None if pd.isna(last["score"]) else last["score"]) == (team, score)
    assert [note.kind for note in frame.attrs["notes"]] == ["cut short"]


def test_half_a_name_is_no_group(read_upload):
    frame = read_upload("score,team,town\n1,Sales,X\n2,Support,Y\n3,Sup")
    assert set(frame["team"].dropna()) == {"Sales", "Support"}


@pytest.mark.parametrize(
    "rows",
    [
        "A,1,x\nB,2,y\nA,3,",
        "A,1,x\nB,2\nA,3",
        'A,1,x\nB,2,y\nA,3,"two\nlines"',
        "A,1,x\nB,2,y\nA,3,z\n,\n \n",
        "A,1,x\nB,2,y\nA,3,z\nSource: our poll",
    ],
)
def test_a_whole_file_is_not_called_cut_short(read_upload, rows):
    frame = read_upload("team,score,remark\n" + rows)
    assert frame["score"].tolist() == [1, 2, 3]
    assert "cut short" not in [note.kind for note in frame.attrs["notes"]]
