"""Tests against other projects' own code, which is too large for every run. scripts/test-tools runs them."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
sys.path[:0] = [str(ROOT / "tests/cli"), str(ROOT / "python")]
os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "RAY_USAGE_STATS_ENABLED": "0"}
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on Linux too, this keeps Ray to the loopback address
pytest.register_assert_rewrite("program")

from program import report, write_room  # noqa: E402


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    path = tmp_path_factory.mktemp("scene") / "room.h5"
    report("import", write_room(path.with_suffix(".ply"), (4, 3, 2.2)), "--up", "+z", "-o", path)
    return path
