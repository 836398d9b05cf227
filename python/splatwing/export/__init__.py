"""A corpus in other tools' layouts. docs/exports.md describes each."""

import importlib
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from splatwing._library import Error, StrPath
from splatwing.corpus import Corpus
from splatwing.export.selection import Selection

# With each, the rows from one exported frame to the next unless the caller says otherwise.
FORMATS = {"lerobot": 1, "robomimic": 1, "minari": 1, "vint": 10}


def export(
    format: str,
    corpus: StrPath,
    output: StrPath,
    scenes: Sequence[str] = (),
    trajectories: int | None = None,
    stride: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Any]:
    """Writes `output`, which gets its name only once it is whole, and returns a report.

    `trajectories` keeps the first of each scene. `progress` is told of finished episodes.
    """
    if format not in FORMATS:
        raise ValueError(f"{format!r} is none of {', '.join(FORMATS)}.")
    target = Path(output).resolve()
    if target.exists() and not (target.is_dir() and format != "robomimic" and not os.listdir(target)):
        raise Error(f"{output} is there already; remove it, or choose another name.")
    writer = importlib.import_module(f"{__name__}.{format}")
    selection = Selection(Corpus(corpus), scenes, trajectories, stride or FORMATS[format], progress)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".partial", f"{target.name}.", target.parent) as folder:
        draft = Path(folder, target.name)
        details = writer.write(selection, draft)
        draft.rename(target)
    return {"output": os.fspath(output), "episodes": len(selection), "fps": selection.frame_rate} | details
