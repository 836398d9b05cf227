"""Times the CPU renderer's settings against each other, and against another program if one is given.

They take turns in short runs, so that a machine's changing load falls on all alike. Each figure is the
median of the rounds.
"""

import argparse
import multiprocessing
import re
import shlex
import statistics
import subprocess
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from library import Renderer, Splats, read_poses, with_random_sh

VIEWS_IN_A_TURN = 64


def seconds_for(renderer: Renderer, poses: np.ndarray) -> float:
    start = time.perf_counter()
    renderer.draw(poses)
    return time.perf_counter() - start


def seconds_in_two_processes(renderer: Renderer, poses: np.ndarray) -> float:
    """What the poses would take at the summed rate of two processes that each draw them all."""
    context = multiprocessing.get_context("fork")
    results, ready = context.SimpleQueue(), context.Barrier(2)

    def work() -> None:
        renderer.draw(poses[:4])  # a forked process starts by copying the pages that it writes
        ready.wait()
        results.put(seconds_for(renderer, poses))

    processes = [context.Process(target=work) for _ in range(2)]
    for process in processes:
        process.start()
    rate = sum(1 / results.get() for _ in processes)
    for process in processes:
        process.join()
    return 1 / rate


def rate_of_program(command: str) -> float:
    output = subprocess.run(shlex.split(command), capture_output=True, text=True, check=True).stdout
    return float(re.findall(r"([\d.]+) views/s", output)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path, help="a streamed capture with levels 0 and 1")
    parser.add_argument("poses", type=Path, help="TUM lines")
    parser.add_argument("--baseline", help='a command that draws the same views and prints "N views/s"')
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    splats, poses = Splats.read(arguments.capture), read_poses(arguments.poses)
    renderers = {
        "one core": Renderer(splats, "cpu", threads=1),
        "two threads": Renderer(splats, "cpu", threads=2),
        "AVX2": Renderer(splats, "cpu", threads=1, simd="avx2"),
        "level 1": Renderer(Splats.read(arguments.capture, 1), "cpu", threads=1),
        "supersample 2": Renderer(splats, "cpu", threads=1, supersample=2),
        "full detail": Renderer(splats, "cpu", threads=1, full_detail=True),
        "SH degree 3": Renderer(with_random_sh(splats, 3), "cpu", threads=1),
    }
    rates = defaultdict(list)
    for _ in range(arguments.rounds):
        seconds: dict[str, float] = defaultdict(float)
        for first in range(0, len(poses), VIEWS_IN_A_TURN):
            turn = poses[first : first + VIEWS_IN_A_TURN]
            seconds["two processes"] += seconds_in_two_processes(renderers["one core"], turn)
            for name, renderer in renderers.items():
                renderer.draw(turn[:2])  # and the parent, by taking them back
                seconds[name] += seconds_for(renderer, turn)
        for name, total in seconds.items():
            rates[name].append(len(poses) / total)
        if arguments.baseline:
            rates["baseline"].append(rate_of_program(arguments.baseline))

    for name, rounds in rates.items():
        ratio = statistics.median(rate / usual for rate, usual in zip(rounds, rates["one core"], strict=True))
        print(f"{name:16} {statistics.median(rounds):6.1f} views/s, {ratio:.2f} of one core's")


if __name__ == "__main__":
    main()
