"""Spreads `splatwing generate` or `rerender` over a Ray cluster, as parts of `--shard I/N`."""

import argparse
import json
import math
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import ray

from splatwing._command import positive, run
from splatwing._library import PROGRAM, Error

PARTS_PER_SLOT = 4  # so that quick machines take more of them
RETRIES = 3
WRONG_USAGE = 2  # the program's exit status
SUMMED = ("trajectories_written", "frames_written", "shards_written", "bytes_written")


def _make_task() -> Any:
    # A local function travels by value, so the workers need the program but not this package.
    def run_program(words: list[str], folder: str) -> dict[str, Any]:
        # The program must not outlive a worker that is killed.
        words = ["setpriv", "--pdeathsig", "KILL", *words, "--json", "--quiet"]
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode == 0:
            return dict(json.loads(done.stdout))
        said = done.stderr.strip().rpartition("\n")[2].removeprefix("splatwing: ")
        failure = ValueError if done.returncode == WRONG_USAGE else ChildProcessError
        raise failure(said or f"The program ended with status {done.returncode}.")

    return ray.remote(max_retries=RETRIES, retry_exceptions=[ChildProcessError])(run_program)


def _slots(cpus: int | None, use_gpus: bool) -> tuple[int, dict[str, int]]:
    """How many parts can run at once, and what each asks for: a GPU and its share of cores, or a machine."""
    nodes = [
        node["Resources"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU", 0) >= 1
    ]
    gpus = int(use_gpus and any(node.get("GPU") for node in nodes))
    sizes = [
        (int(node["CPU"]), int(node["GPU"]) if gpus else 1) for node in nodes if node.get("GPU", 0) >= gpus
    ]
    if not sizes:
        raise Error("The Ray cluster has no machine with a free core; start its workers first.")
    cpus = cpus or max(min(cores // shares for cores, shares in sizes), 1)
    count = sum(min(cores // cpus, shares if gpus else cores) for cores, shares in sizes)
    if count == 0:
        raise Error(f"No machine of the Ray cluster has {cpus} cores; give a smaller --cpus.")
    return count, {"num_cpus": cpus, "num_gpus": gpus}


def _result(task: Any) -> dict[str, Any]:
    try:
        return dict(ray.get(task))
    except ray.exceptions.RayError as failure:
        raise Error(str(getattr(failure, "cause", failure)).splitlines()[0]) from None


def _is_complete(folder: str) -> bool:
    try:
        manifest = json.loads(Path(folder, "manifest.json").read_text())
    except OSError:
        return False
    scenes = manifest["scenes"]
    return not manifest["awaited"] and all(each["trajectories"] >= each.get("planned", 0) for each in scenes)


def _gather(tasks: list[Any]) -> list[dict[str, Any]]:
    """A part that keeps failing does not stop the others."""
    reports, failures, waiting = [], [], tasks
    while waiting:
        (task,), waiting = ray.wait(waiting)
        try:
            reports.append(_result(task))
        except Error as failure:
            failures.append(f"part {tasks.index(task)}: {failure}")
        print(f"{len(reports)} of {len(tasks)} parts are written.", file=sys.stderr)
    if failures:
        raise Error(
            f"{len(failures)} of {len(tasks)} parts failed, and the same command resumes; {failures[0]}"
        )
    return reports


def spread(
    arguments: list[str],
    program: str = str(PROGRAM.resolve()),
    parts: int | None = None,
    cpus: int | None = None,
    use_gpus: bool = True,
) -> dict[str, Any]:
    """Runs the program's `arguments` on the cluster that ray.init has joined, and returns a report.

    Every machine must see the program, the scenes and this working folder under the same paths.
    """
    if any(word.partition("=")[0] in ("--shard", "--gpu", "--renderers") for word in arguments):
        raise Error("Leave out --shard, --gpu and --renderers: each part is given its own.")
    slots, resources = _slots(cpus, use_gpus)
    task, words = (
        _make_task().options(**resources),
        [program, *arguments, "--threads", str(resources["num_cpus"])],
    )

    def start(*more: str) -> Any:
        return task.remote([*words, *more], os.getcwd())

    # Each part checks only that its own share fits on the disk.
    plan = _result(start("--dry-run"))
    forecast = plan["forecast"]
    print(
        f"To write: {forecast['trajectories']} flights, about {forecast['bytes'] / 1e9:.3g} GB, "
        f"in about {math.ceil(forecast['seconds'] / slots / 60)} min, {slots} parts at a time.",
        file=sys.stderr,
    )
    if "--dry-run" in arguments:
        return plan
    parts = parts or PARTS_PER_SLOT * slots
    reports = _gather([start("--shard", f"{part}/{parts}") for part in range(parts)])
    if not _is_complete(plan["corpus"]):  # on a disk without locks, parts can undo each other's totals
        reports.append(_result(start()))
    totals = {key: sum(report[key] for report in reports) for key in SUMMED}
    return {"corpus": plan["corpus"], "parts": parts} | totals


def main() -> None:
    parser = argparse.ArgumentParser(
        "scripts/ray",
        description=__doc__,
        epilog="Example: scripts/ray generate builtin:train -o corpus --trajectories 1000 --images jpeg",
    )
    parser.add_argument("--address", default="auto", help="the cluster's, as ray.init takes it")
    parser.add_argument("--program", default=str(PROGRAM.resolve()), help="splatwing's path on the workers")
    parser.add_argument(
        "--parts", type=positive, metavar="N", help="default: four for each that can run at once"
    )
    parser.add_argument("--cpus", type=positive, metavar="N", help="cores for each part")
    parser.add_argument("--no-gpus", action="store_true", help="ask for none, as for --images none")
    parser.add_argument("command", choices=("generate", "rerender"))
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="the command's own")
    given = parser.parse_args()

    def join_and_spread() -> dict[str, Any]:
        try:
            ray.init(given.address, logging_level="ERROR", log_to_driver=False)
        except (ConnectionError, ValueError) as failure:
            cause = str(failure).strip().partition("\n")[0].rstrip(".")
            raise Error(
                f"Cannot join a Ray cluster at {given.address} ({cause}); start one, or give --address."
            ) from None
        words = [given.command, *given.arguments]
        return spread(words, given.program, given.parts, given.cpus, not given.no_gpus)

    run(join_and_spread, "--json" in given.arguments, when_stopped="Stopped; the same command resumes.")


if __name__ == "__main__":
    main()
