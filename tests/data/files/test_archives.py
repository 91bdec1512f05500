import gzip
import io
import zipfile

import pytest

import ordviz as ov
from ordviz.data import limits
from ordviz.data.files.reading import refuse_unreadable, sheet_names

POLL = b"team,mood\n" + b"A,3\nB,1\n" * 500


def zipped(files):
    upload = io.BytesIO()
    with zipfile.ZipFile(upload, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    upload.name = "poll.zip"
    return upload


@pytest.mark.parametrize("name", ["qualtrics.csv", "limesurvey.csv", "worked.xlsx", "spss.sav"])
def test_a_packed_file_reads_as_the_bare_one(samples, read_upload, name):
    bare, content = ov.read(samples / name), (samples / name).read_bytes()
    litter = {f"__MACOSX/._{name}": b"\0", f"~${name}": b"\0", "guide.pdf": b"%PDF"}
    for frame in (
        ov.read(zipped({f"export/{name}": content} | litter)),
        read_upload(gzip.compress(content), f"{name}.GZ"),
    ):
        assert frame.equals(bare)
        assert frame.attrs | {"file": name} == bare.attrs


def test_several_files_need_a_choice():
    upload = zipped({"readme.txt": b"About\nour poll\n", "spring.csv": POLL})
    assert sheet_names(upload) == ["readme.txt", "spring.csv"]
    with pytest.raises(ov.DataError, match=r"several files: 'readme\.txt', 'spring\.csv'"):
        ov.read(upload)
    frame = ov.read(upload, sheet="spring.csv")
    assert (len(frame), frame.attrs["sheet"]) == (1000, "spring.csv")


def test_the_sheets_of_a_zipped_workbook(faults):
    upload = zipped({"umfrage.xlsx": (faults / "umfrage.xlsx").read_bytes()})
    assert sheet_names(upload) == sheet_names(faults / "umfrage.xlsx")
    assert ov.read(upload, sheet="Welle 1").attrs["sheet"] == "Welle 1"


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (zipped({"a.pdf": b"x"}).getvalue(), "poll.zip", "holds no file"),
        (zipped({"a.zip": zipped({"a.csv": POLL}).getvalue()}).getvalue(), "poll.zip", "no file"),
        (zipped({"a.csv": b""}).getvalue(), "poll.zip", "empty"),
        (zipped({"a.csv": POLL}).getvalue()[:-30], "poll.zip", "damaged"),
        (gzip.compress(POLL)[:-9], "poll.csv.gz", "damaged"),
        (POLL, "poll.csv.gz", "damaged"),
    ],
    ids=range(6),
)
def test_bad_archives(read_upload, content, name, cause):
    with pytest.raises(ov.DataError, match=cause):
        read_upload(content, name)


@pytest.mark.parametrize("name", ["poll.gz", "poll.tar.gz", "poll.zip.gz", "poll.csv.gz.gz"])
def test_a_gz_must_name_what_it_holds(name):
    with pytest.raises(ov.DataError, match=r"poll\.csv\.gz\)"):
        refuse_unreadable(name, 100)


def test_the_limit_is_on_the_unpacked_size(read_upload, monkeypatch):
    packed = {"poll.zip": zipped({"a.csv": POLL}).getvalue(), "poll.csv.gz": gzip.compress(POLL)}
    for name, content in packed.items():
        monkeypatch.setattr(limits, "MAX_FILE_BYTES", len(POLL))
        assert len(read_upload(content, name)) == 1000
        monkeypatch.setattr(limits, "MAX_FILE_BYTES", len(POLL) - 1)
        with pytest.raises(ov.DataError, match="the limit"):
            read_upload(content, name)
