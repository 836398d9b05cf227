import argparse
import sys
import time

from splatwing._command import positive, run
from splatwing.export import FORMATS, export

LOG_INTERVAL = 30  # s, where stderr is no terminal


class Progress:
    def __init__(self) -> None:
        self.start = self.last_line = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        now, is_terminal = time.monotonic(), sys.stderr.isatty()
        if done and (is_terminal or now > self.last_line + LOG_INTERVAL):
            line = f"Exporting: {done / total:.0%}, {(now - self.start) * (total - done) / done:.0f} s left"
            sys.stderr.write(f"{line}\033[K\r" if is_terminal else f"{line}\n")
            self.last_line = now


def main() -> None:
    parser = argparse.ArgumentParser(
        "scripts/export",
        description="Writes a corpus in another tool's layout.",
        epilog="Example: scripts/export lerobot corpus -o flights --stride 5",
    )
    parser.add_argument("format", choices=FORMATS)
    parser.add_argument("corpus")
    parser.add_argument("-o", "--output", required=True, help="a new folder, or for robomimic a new file")
    parser.add_argument(
        "--scene", action="append", default=[], metavar="NAME", help="only this one; repeatable"
    )
    parser.add_argument("--trajectories", type=positive, metavar="N", help="only the first N of each scene")
    parser.add_argument("--stride", type=positive, metavar="N", help="every Nth row (default 1; for vint 10)")
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")
    given = parser.parse_args()
    choice = (given.scene, given.trajectories, given.stride)
    run(
        lambda: export(given.format, given.corpus, given.output, *choice, Progress()),
        given.json,
        when_stopped=f"Stopped; {given.output} was not written.",
    )


if __name__ == "__main__":
    main()
