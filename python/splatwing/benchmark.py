"""The benchmark for a Python callable: the program flies and draws, and this process answers it."""

import contextlib
import csv
import json
import os
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import numpy as np

from splatwing._library import PROGRAM, ArgumentError, Error, StrPath
from splatwing.client import Client, Needs
from splatwing.scene import Scene, Scenes, listed

Policy = Callable[[dict[str, np.ndarray]], Any]
_PREFIX = "splatwing: "


@dataclass(frozen=True)
class Results:
    """summary.json, and episodes.csv as text. After a shard that is not the last, both lack figures."""

    summary: dict[str, Any] = field(repr=False)
    rows: list[dict[str, str]] = field(repr=False)
    report: Path | None


def _words_of(options: dict[str, Any]) -> Iterable[str]:
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if isinstance(value, list | tuple):
            value = {"size": "x", "shard": "/"}.get(name, ",").join(map(str, value))
        if value is not None and value is not False:
            yield option if value is True else f"{option}={value}"


def _scene_words(scenes: Scenes) -> list[str]:
    given = listed(scenes)
    options = [dict(one.options) if isinstance(one, Scene) else {} for one in given]
    if any(own != options[0] for own in options):
        raise ValueError("The scenes were imported with different options; save each, and give the files.")
    sources = [one.source if isinstance(one, Scene) else one for one in given]
    return [*_words_of(options[0] if options else {}), "--", *sources]


def _relay(lines: IO[str]) -> str:
    """Passes progress and warnings on, where a notebook sees them too. Returns the last failure."""
    failure = ""
    for line in lines:
        if line.startswith(_PREFIX) and not line.startswith(f"{_PREFIX}warning: "):
            failure = line.removeprefix(_PREFIX).strip()
        else:
            print(line, end="", file=sys.stderr)
    return failure


def _serve(policy: Policy, name: str, needs: Needs, program: subprocess.Popen[str]) -> None:
    while program.poll() is None:
        try:
            client = Client(name, needs, patience=0.1)
        except TimeoutError:
            continue
        return client.serve(policy)


def _run(policy: Policy, needs: Needs, words: list[str]) -> dict[str, Any]:
    name = uuid.uuid4().hex
    command = [str(PROGRAM), "eval", "--json", f"--policy=shm:{name}", *words]
    # In a group of its own, so that Ctrl-C reaches this process alone.
    with (
        ThreadPoolExecutor(2) as readers,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, errors="replace", process_group=0
        ) as program,
    ):
        assert program.stdout and program.stderr
        report, failure = readers.submit(program.stdout.read), readers.submit(_relay, program.stderr)
        try:
            _serve(policy, name, needs, program)
            program.wait()
        finally:
            program.terminate()
            text, sentence = report.result(), failure.result()
    if program.returncode:
        kind = ArgumentError if program.returncode == 2 else Error
        raise kind(sentence or f"The benchmark ended with status {program.returncode}.")
    return dict(json.loads(text))


def evaluate(
    policy: Policy,
    scenes: Scenes,
    output: StrPath | None = None,
    *,
    needs: Needs | None = None,
    resume: bool = False,
    **options: Any,
) -> Results:
    """Flies `policy`, which maps a dict of arrays with a row for each episode to its answers.

    `needs` defaults to `policy.needs`, if it has that. `options` are those of `splatwing eval`, such as
    modes=["point"] or policy_hz=7. Without `output`, no files are kept. Nothing tells one callable from
    another, so flights that the folder already holds are refused unless `resume` is set.
    """
    if not callable(policy):
        raise TypeError(f"The policy is a {type(policy).__name__}, which cannot be called.")
    if refused := options.keys() & {"count_faults", "help"}:
        raise TypeError(f"{refused.pop()} is only for the command line.")
    needs = needs or getattr(policy, "needs", None) or Needs()
    usual = {
        "name": getattr(policy, "__name__", type(policy).__name__),
        "policy_timeout": 1e6,
        "resume": resume,
    }
    with contextlib.nullcontext(os.fspath(output)) if output else tempfile.TemporaryDirectory() as folder:
        summary = _run(
            policy, needs, [*_words_of(usual | options | {"output": folder}), *_scene_words(scenes)]
        )
        report = summary.pop("report", None)
        if not report:
            return Results(summary, [], None)
        with open(Path(folder, "episodes.csv"), newline="", encoding="utf-8") as table:
            return Results(summary, list(csv.DictReader(table)), Path(report) if output else None)
