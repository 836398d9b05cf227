"""Running the program as a user does, and reading what it writes with plain h5py."""

import csv
import json
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
from room import write_room as write_room

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("SPLATWING_BUILD", ROOT / "build"))
PROGRAM = BUILD / "splatwing"
MOODY = BUILD / "tests/cli/moody_policy.so"
QUICK = ("--size", "24x16", "--min-length", 1.5, "--max-length", 3)


def command(*arguments):
    return [str(word) for word in (PROGRAM, *arguments)]


def run(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, text=True, errors="replace", **options)


def report(*arguments):
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def generate(scene, folder, trajectories, *more):
    return report("generate", scene, "-o", folder, "--trajectories", trajectories, *QUICK, *more)


def sentence(done, status=1):
    """The one line that a failed run printed."""
    assert done.returncode == status, done.stderr
    assert done.stdout == ""
    (line,) = done.stderr.splitlines()
    assert line.startswith("splatwing: ") and line.endswith(".")
    return line


def refusal(*arguments, status=1, **options):
    return sentence(run(*arguments, "--quiet", **options), status)


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def trajectories_in(folder):
    """{(scene, number): {dataset or attribute: array}}"""
    found = {}
    for path in sorted(folder.glob("*/shard-*.h5")):
        with h5py.File(path) as shard:
            for name, group in shard.items():
                key = (path.parent.name, int(name.removeprefix("traj_")))
                assert key not in found
                found[key] = {field: data[()] for field, data in group.items()} | dict(group.attrs)
    return found


def write_poses(path, poses):
    np.savetxt(path, np.column_stack([np.arange(len(poses)), poses]), fmt="%.9g")
    return path


def evaluation(scene, folder, policy, *more):
    """The arguments of a small benchmark; later options override earlier ones."""
    small = ("--episodes", 8, "--seeds", 2, "--max-steps", 30, "--modes", "point", *QUICK[2:])
    return ("eval", scene, "-o", folder, "--policy", policy, *small, *more)


def rows_in(folder):
    with open(folder / "episodes.csv", newline="") as table:
        return list(csv.DictReader(table))
