import io
import sys
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

import ordviz as ov
from ordviz.data import limits
from ordviz.data.files.reading import sheet_names

POLL = [["team", "pain"], ["A", "None"], ["B", "Mild"], ["A", "Mild"]]
COLUMNS = {"team": ["A", "B", "A"], "pain": ["None", "Mild", "Mild"]}


def workbook(**sheets):
    book, upload = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(upload)
    upload.name = "poll.xlsx"
    return upload


def test_the_only_table_is_found_behind_a_cover_sheet_and_a_title():
    indented = [["Pain survey"], [], *([None, *row] for row in POLL)]
    frame = ov.read(workbook(Cover=[["About"], ["Our poll"]], Data=indented))
    assert frame.to_dict("list") == COLUMNS
    assert frame.attrs["sheet"] == "Data"


def test_several_tables_need_a_choice():
    upload = workbook(Spring=POLL[:2], Autumn=POLL)
    assert sheet_names(upload) == ["Spring", "Autumn"]
    with pytest.raises(ov.DataError, match="several sheets: 'Spring', 'Autumn'"):
        ov.read(upload)
    assert ov.read(upload, sheet="autumn").to_dict("list") == COLUMNS
    with pytest.raises(ov.DataError, match="no sheet 'Winter'"):
        ov.read(upload, sheet="Winter")


def test_numbers_typed_as_text():
    frame = ov.read(workbook(Data=[["team", "mood"], ["A", 1], ["B", " 2"], ["A", 3.0]]))
    assert frame["mood"].tolist() == [1, 2, 3]


def test_thousands_typed_as_text_among_numbers_are_asked_about():
    upload = workbook(Data=[["mood", "pay"], [1, "2.000"], [2, 950], [1, "1.200"]])
    with pytest.raises(ov.DataError, match="decimal=',' if not"):
        ov.fit("mood ~ pay", ov.read(upload))
    assert ov.read(upload, decimal=",")["pay"].tolist() == [2000, 950, 1200]


def test_counts_under_a_merged_header():
    rows = [["Team", "Stars"], [None, 1, 2, 3], ["A", 3, 4, 3], ["B", 1, 4, 5]]
    assert ov.compare(ov.read(workbook(Data=rows))).counts.loc["B"].tolist() == [1, 4, 5]


def test_an_empty_workbook():
    with pytest.raises(ov.DataError, match="empty"):
        ov.read(workbook())


def test_the_limit_is_on_the_unpacked_size(monkeypatch):
    upload = workbook(Data=POLL)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", len(upload.getvalue()))
    with pytest.raises(ov.DataError, match="the limit"):
        ov.read(upload)


@pytest.mark.parametrize(
    "name", ["microsoft_forms.xlsx", "worked.xls", "worked.ods", "spss.sav", "stata.dta"]
)
def test_damaged_and_misnamed_files(samples, read_upload, name):
    whole = (samples / name).read_bytes()
    for content in (whole[: len(whole) // 2], b"team,mood\nA,1\n"):
        with pytest.raises(ov.DataError, match="damaged"):
            read_upload(content, name)
    with pytest.raises(ov.DataError, match="not text"):
        read_upload(whole, "poll.csv")


def test_a_missing_reader_gives_its_install_command(samples, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ov.DataError, match="pip install python-calamine"):
        ov.read(samples / "microsoft_forms.xlsx")


def test_a_cell_merged_downwards_belongs_to_every_record_beside_it():
    rows = pd.DataFrame({"team": [*"AAABB"], "seat": range(5), "mood": [1, 2, 3, 2, 3]})
    upload = io.BytesIO()
    upload.name = "poll.xlsx"
    with pd.ExcelWriter(upload) as writer:
        rows.head(2).to_excel(writer, sheet_name="Other")
        rows.set_index(["team", "seat"]).to_excel(writer, sheet_name="Data")
        sheet = writer.sheets["Data"]
        assert {str(cells) for cells in sheet.merged_cells} == {"A2:A4", "A5:A6"}
        sheet.append([None, 5, 1])
        sheet.append(["C", 6, 2])
        sheet.merge_cells("C8:C9")  # one tall record
    c = ov.compare(ov.read(upload, sheet="Data"), "mood", "team")
    assert c.counts.to_numpy().tolist() == [[1, 1, 1], [0, 1, 1], [0, 1, 0]]
    assert c.left_out == {"no group": 1}


@pytest.mark.parametrize("name", ["worked.xlsx", "worked.xls", "worked.ods"])
def test_each_format_of_a_sheet_that_has_been_worked_in(samples, read_upload, name):
    frame = ov.read(samples / name)
    assert sheet_names(samples / name) == ["Poll"]
    assert frame["team"].tolist() == ["A", "A", "A", "B", "B", "B"]
    assert frame["postcode"].tolist() == ["02139", "94110"] * 3
    assert frame["score"].fillna(0).tolist() == [0, 2, 3, 0, 5, 4]
    assert frame["mood"].fillna("").tolist() == ["Poor", "Good", "", "Good", "Fair", "Poor"]
    assert frame["sent"].tolist() == [datetime(2024, 3, 4, hour) for hour in range(6)]
    notes = {note.kind: note for note in frame.attrs["notes"]}
    assert notes.keys() == {"title", "error cells", "hidden rows"}
    assert "3 cell(s)" in notes["error cells"] and "'score', 'mood'" in notes["error cells"]
    assert "2 row(s)" in notes["hidden rows"] and "5, 8" in notes["hidden rows"]
    assert read_upload((samples / name).read_bytes(), "misnamed.xls").equals(frame)


def edited(edit):
    book, upload = openpyxl.load_workbook(workbook(Data=POLL, Other=POLL)), io.BytesIO()
    edit(book["Data"])
    book.save(upload)
    upload.name = "poll.xlsx"
    return upload


def test_hidden_rows_with_no_record_are_not_noted():
    upload = edited(lambda sheet: sheet.row_dimensions.group(5, 40, hidden=True))
    assert ov.read(upload, sheet="Data").attrs["notes"] == []


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_takes_all_memory():
    upload = edited(lambda sheet: sheet.cell(1_048_576, 16_384, "x"))
    with pytest.raises(ov.DataError, match="row 1,048,576 and column 16,384"):
        ov.read(upload, sheet="Data")
    assert ov.read(upload, sheet="Other").to_dict("list") == COLUMNS


def test_a_far_cell_with_only_a_format_does_not_count():
    upload = edited(lambda sheet: setattr(sheet.cell(1_048_576, 16_384), "number_format", "0.0"))
    assert ov.read(upload, sheet="Data").to_dict("list") == COLUMNS


@pytest.mark.parametrize("name", ["worked.xlsx", "worked.xls", "worked.ods"])
def test_the_limit_on_cells_holds_for_each_format(samples, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 9 * 5 - 1)
    with pytest.raises(ov.DataError, match="row 9 and column 5"):
        ov.read(samples / name)


def test_versions_typed_as_numbers_and_as_text():
    frame = ov.read(workbook(Data=[["app", "mood"], [1.1, 1], ["1.10", 2], [1.9, 2]]))
    assert frame["app"].tolist() == ["1.1", "1.10", "1.9"]
