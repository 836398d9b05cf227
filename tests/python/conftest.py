import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
sys.path[1:1] = [str(ROOT / folder) for folder in ("python", "tests/cli", "examples")]
os.environ["PYTHONPATH"] = str(ROOT / "python")

from room import write_room  # noqa: E402
from splatwing import Scene  # noqa: E402


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    """An empty room of 4 by 3 m."""
    folder = tmp_path_factory.mktemp("room")
    os.environ["XDG_CACHE_HOME"] = str(folder)
    Scene(write_room(folder / "room.ply", (4, 3, 2.2)), up="+z").save(folder / "room.h5")
    return Scene(folder / "room.h5")
