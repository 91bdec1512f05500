import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

CHECK_DATA = Path(__file__).parents[2] / "shared" / "data" / "check"


@pytest.fixture(scope="session")
def faults():
    """The folder of small made-up files, each awkward in one way."""
    return Path(__file__).parent / "data" / "faults"


@pytest.fixture(scope="session")
def check_data():
    """The folder of other people's survey files, which cannot ship with the project."""
    folder = Path(os.environ.get("ORDVIZ_CHECK_DATA", CHECK_DATA))
    if not folder.is_dir():
        pytest.skip("needs third-party survey files: set ORDVIZ_CHECK_DATA to their folder")
    return folder
