import io
from pathlib import Path

import pytest

import ordviz as ov


@pytest.fixture(scope="session")
def samples():
    """The folder of our own small exports."""
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def read_upload():
    """Read text or bytes as if they had been uploaded under a file name."""

    def read(content, name="poll.csv", **options):
        upload = io.BytesIO(content.encode() if isinstance(content, str) else content)
        upload.name = name
        return ov.read(upload, **options)

    return read
