import io

import pandas as pd
import polars as pl
import pytest

import ordviz as ov
from ordviz.data import limits

pytest.importorskip("pyarrow", reason="needs the parquet extra")

SCALE = ["cold", "mild", "warm", "hot"]
POLL = pd.DataFrame(
    {
        "postcode": ["02139", "94110", None],
        "felt": pd.Categorical(["hot", "cold", "mild"], SCALE, ordered=True),
        "weight": [0.5, 1.5, None],
    }
)


def test_types_and_declared_orders_are_kept(read_upload):
    frame = read_upload(POLL.to_parquet(), "poll.parquet")
    pd.testing.assert_frame_equal(frame, POLL)
    assert (frame.attrs["file"], frame.attrs["notes"]) == ("poll.parquet", [])


def test_an_index_is_kept_only_if_it_holds_labels(read_upload):
    assert read_upload(POLL.set_index("postcode").to_parquet(), "a.parquet").equals(POLL)
    assert read_upload(POLL.set_axis([7, 2, 4]).to_parquet(), "a.parquet").equals(POLL)


def test_a_file_from_polars(read_upload):
    file = io.BytesIO()
    pl.DataFrame({"felt": ["hot", "cold"]}, {"felt": pl.Enum(SCALE)}).write_parquet(file)
    felt = read_upload(file.getvalue(), "poll.parquet")["felt"]
    assert (felt.tolist(), felt.dtype) == (["hot", "cold"], POLL["felt"].dtype)


def test_damaged_and_empty_files(read_upload):
    with pytest.raises(ov.DataError, match="damaged"):
        read_upload(POLL.to_parquet()[:-20], "poll.parquet")
    with pytest.raises(ov.DataError, match="no rows"):
        read_upload(POLL.head(0).to_parquet(), "poll.parquet")


@pytest.mark.parametrize("cells", [[1] * 20_000, ["long " * 200] * 200], ids=["many", "long"])
def test_the_limit_is_on_the_unpacked_size(read_upload, monkeypatch, cells):
    content = pd.DataFrame({"x": cells}).to_parquet()
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100_000)
    assert len(content) < 10_000
    with pytest.raises(ov.DataError, match="the limit"):
        read_upload(content, "poll.parquet")
