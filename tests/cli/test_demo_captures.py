"""The demo. It is as heavy as the tests on the big captures, and so named to be left out with them."""

import numpy as np
from PIL import Image
from program import report, trajectories_in


def test_demo(tmp_path):
    result = report("demo", "-o", tmp_path)
    assert len(trajectories_in(tmp_path / "corpus")) == result["trajectories_written"] == 4
    assert result["device"] in ("cpu", "cuda")
    assert result["report"] == str(tmp_path / "benchmark/report.html")
    assert (
        result["benchmark"]["modes"]["point"]["sr"]
        > result["benchmark"]["baselines"]["straight"]["point"]["sr"]
    )
    for picture in ("map", "frames"):
        assert np.std(Image.open(result[picture])) > 20
