"""The `splatwing` command: this process becomes the program."""

import importlib.util
import os
import signal
import sys
from pathlib import Path

from splatwing._library import PROGRAM


def main() -> None:
    # The program cannot know of an environment that has not been activated.
    if (runtime := importlib.util.find_spec("onnxruntime")) and runtime.origin:
        for library in Path(runtime.origin).parent.glob("capi/libonnxruntime.so*"):
            os.environ.setdefault("SPLATWING_ONNXRUNTIME", str(library))
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(PROGRAM, ["splatwing", *sys.argv[1:]])


if __name__ == "__main__":
    main()
