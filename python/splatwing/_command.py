"""What the package's commands share: they behave as the program does."""

import argparse
import contextlib
import json
import signal
import sys
from collections.abc import Callable
from typing import Any

from splatwing._library import Error


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def run(command: Callable[[], dict[str, Any]], as_json: bool, when_stopped: str) -> None:
    """Prints the command's report, or one sentence on why it failed."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with contextlib.redirect_stdout(sys.stderr):  # libraries print their notices there
            report = command()
    except KeyboardInterrupt:
        sys.exit(f"splatwing: {when_stopped}")
    except (Error, OSError) as failure:
        sys.exit(f"splatwing: {str(failure).rstrip('.')}.")
    lines = (f"{key.replace('_', ' '):26}{value}" for key, value in report.items())
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    print(json.dumps(report, indent=2) if as_json else "\n".join(lines))
