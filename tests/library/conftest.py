import os
import tempfile
from pathlib import Path

import pytest

from tests.support.samples import picture_folder


@pytest.fixture
def mine(dixit):
    """The set `mine`, imported from mine/1.jpg to mine/4.jpg."""
    dixit("import", picture_folder("mine", 4))


@pytest.fixture
def other_disk():
    memory = Path("/dev/shm")
    if not os.access(memory, os.W_OK) or memory.stat().st_dev == Path().stat().st_dev:
        pytest.skip("there is no second disk to write to")
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        yield Path(folder)
