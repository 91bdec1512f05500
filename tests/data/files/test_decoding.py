import pytest

import ordviz as ov
from ordviz.data.files import decoding
from ordviz.data.files.reading import ENCODINGS

TEXT = "Büro\tWie häufig?\nKöln\tsehr häufig\nMünchen\tselten\nKöln\tgelegentlich\n"


@pytest.mark.parametrize(
    ("encoding", "used", "is_noted"),
    [
        ("cp1252", "cp1252", True),
        ("mac-roman", "mac-roman", True),
        ("utf-8", "utf-8", False),
        ("utf-8-sig", "utf-8", False),
        ("utf-16", "utf-16", False),
    ],
)
def test_the_encodings_that_excel_writes(read_upload, encoding, used, is_noted):
    frame = read_upload(TEXT.encode(encoding), "poll.txt")
    assert frame["Büro"].tolist() == ["Köln", "München", "Köln"]
    assert frame.attrs["encoding"] == used
    shown = [used in note and "'Büro'" in note for note in frame.attrs["notes"]]
    assert shown == [True] * is_noted


def test_two_umlauts_in_a_file_of_numbers(faults):
    frame = ov.read(faults / "two_umlauts.csv")
    assert "eher übel, dauert länger" in set(frame["remark"])
    (note,) = frame.attrs["notes"]
    assert note.kind == "encoding" and "cp1252" in note and "'übel'" in note


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_a_megabyte_in(read_upload, encoding):
    frame = read_upload(("city,mood\n" + "Paris,1\n" * 130_000 + "Besançon,2\n").encode(encoding))
    assert (frame["city"].iloc[-1], frame.attrs["encoding"]) == ("Besançon", encoding)


def test_an_accent_past_the_bytes_that_are_judged_is_never_garbled(read_upload, monkeypatch):
    monkeypatch.setattr(decoding, "_BYTES_JUDGED", 1000)
    text = "city,mood\n" + "Paris,1\n" * 200 + "Besançon,2\n"
    assert read_upload(text)["city"].iloc[-1] == "Besançon"
    with pytest.raises(ov.DataError, match=r"not utf-8.*encoding="):
        read_upload(text.encode("cp1252"))


@pytest.mark.parametrize("judged", range(1000, 1004))
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_the_bytes_judged_may_end_inside_a_letter(read_upload, monkeypatch, encoding, judged):
    monkeypatch.setattr(decoding, "_BYTES_JUDGED", judged)
    frame = read_upload(("mood;team\n" + "非常满意这个服务;A\n" * 200).encode(encoding))
    assert set(frame["mood"]) == {"非常满意这个服务"}


@pytest.mark.parametrize(
    ("encoding", "label"),
    [("cp1251", "очень доволен"), ("gb18030", "非常满意这个服务"), ("cp1250", "spíše nespokojený")],
)
def test_other_alphabets(read_upload, encoding, label):
    frame = read_upload(("mood;team\n" + f"{label};A\n" * 20).encode(encoding))
    assert set(frame["mood"]) == {label}


@pytest.mark.parametrize(
    ("encoding", "word", "before"),
    [
        ("cp1252", "Tromsø", 0),
        ("cp1251", "Москва", 12_000),
        ("big5", "滿意", 0),
        ("cp850", "Köln", 9),
    ],
)
def test_a_guess_shows_the_word_as_it_was_read_and_can_be_overruled(
    read_upload, encoding, word, before
):
    content = ("town;mood\n" + "Oslo;1\n" * before + f"{word};2\n" * 30).encode(encoding)
    guessed = read_upload(content)
    assert repr(guessed["town"].iloc[-1]) in guessed.attrs["notes"][0]
    chosen = read_upload(content, encoding=encoding)
    assert (chosen["town"].iloc[-1], chosen.attrs["notes"]) == (word, [])


@pytest.mark.parametrize("codec", [codec for _, codec in ENCODINGS])
def test_each_encoding_on_the_menu_is_reported_under_the_same_name(read_upload, codec):
    assert read_upload("a,b\nx,1\n".encode(codec), encoding=codec).attrs["encoding"] == codec


@pytest.mark.parametrize("encoding", ["klingon", "hex", "", 1252])
def test_what_is_no_encoding(read_upload, encoding):
    with pytest.raises(ov.DataError, match="is unknown"):
        read_upload("a\n1\n", encoding=encoding)
