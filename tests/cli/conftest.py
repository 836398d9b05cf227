import os

import pytest

pytest.register_assert_rewrite("program")

from program import report, write_room  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    os.environ["XDG_CACHE_HOME"] = str(folder)
    return folder / "splatwing"


@pytest.fixture(scope="session")
def capture(tmp_path_factory):
    return write_room(tmp_path_factory.mktemp("capture") / "room.ply", (4, 3, 2.2))


@pytest.fixture(scope="session")
def scene(capture):
    path = capture.with_suffix(".h5")
    report("import", capture, "--up", "+z", "-o", path)
    return path
