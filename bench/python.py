"""Times drawing and stepping from Python against the same calls from C: python.py SCENE [--device D]

Each pair takes turns on one object, and the shares are medians over the turns.
"""

import argparse
import ctypes as c
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from library import Frames, Renderer

from splatwing import Drones, Scene, Task  # isort: skip
from splatwing._library import PROGRAM  # isort: skip
from splatwing.envs import DroneVectorEnv  # isort: skip

LOOPS = c.CDLL(str(PROGRAM.with_name("libbench_loops.so")))
LOOPS.draw_in_c.restype = LOOPS.step_in_c.restype = c.c_bool


def compare(
    label: str, work: int, in_c: Callable[[], bool], in_python: Callable[[], Any], rewind: Any, options: Any
) -> None:
    clock = time.process_time if options.processor_time else time.perf_counter
    seconds: dict[Any, list[float]] = {in_c: [], in_python: []}
    for turn in range(options.turns + 1):  # the first warms up
        for loop in (in_c, in_python)[:: 1 if turn % 2 else -1]:
            rewind()
            start = clock()
            if loop() is False:
                raise RuntimeError("The C loop failed.")
            seconds[loop].append(clock() - start)
    ours, theirs = np.array(seconds[in_python][1:]), np.array(seconds[in_c][1:])
    rates = f"{work / statistics.median(theirs):12,.0f} {work / statistics.median(ours):12,.0f}"
    print(f"{label:44} {rates} {statistics.median(theirs / ours):7.1%}", flush=True)


def time_drawing(scene: Scene, batch: int, options: Any) -> None:
    renderer = Renderer(scene, options.device, threads=options.threads)
    poses = np.resize(Task(scene).fly(0).pose[::4], (max(batch, 32), 7))
    out = np.empty((batch, 256, 256, 3), np.uint8)
    places = (c.byref(renderer.camera.to_struct()), c.c_void_p(poses.ctypes.data))
    arguments = (*places, c.c_size_t(len(poses)), c.c_size_t(batch), c.byref(Frames(rgb=out.ctypes.data)))

    def in_python() -> None:
        for first in range(0, len(poses), batch):
            renderer.draw(poses[first : first + batch], out)

    def in_c() -> bool:
        return LOOPS.draw_in_c(renderer.pointer, *arguments)

    compare(f"Renderer.draw, batch {batch}", len(poses), in_c, in_python, lambda: None, options)


def time_stepping(scene: Scene, batch: int, has_pictures: bool, options: Any) -> None:
    inputs, steps = (None, max(32 // batch, 1)) if has_pictures else (["state"], 400)
    env = DroneVectorEnv(batch, scene, inputs=inputs, device=options.device, threads=options.threads, pool=64)
    drones: Drones = env.drones
    actions = np.random.default_rng(0).uniform(-1, 1, (batch, 4)).astype(np.float32)  # they crash, and reset

    def rewind() -> None:
        drones.reset(0)
        drones.arrays["action"][...] = actions

    def in_c() -> bool:
        return LOOPS.step_in_c(drones.pointer, c.c_size_t(steps))

    steppers: dict[str, Any] = {"vector env": env} if has_pictures else {"Drones": drones, "vector env": env}
    for name, stepper in steppers.items():

        def in_python(step: Any = stepper.step) -> None:
            for _ in range(steps):
                step(actions)

        label = f"{name}.step, batch {batch}, {'with' if has_pictures else 'no'} pictures"
        compare(label, batch * steps, in_c, in_python, rewind, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--turns", type=int, default=9)
    parser.add_argument("--processor-time", action="store_true", help="for a busy machine, with --threads 1")
    parser.add_argument("--no-pictures", action="store_true")
    options = parser.parse_args()
    scene = Scene(options.scene)
    print(f"{'views or control steps a second':44} {'C':>12} {'Python':>12} {'share':>7}")
    for batch in (1, 256):
        time_stepping(scene, batch, False, options)
        if not options.no_pictures:
            time_drawing(scene, batch, options)
            time_stepping(scene, batch, True, options)


if __name__ == "__main__":
    main()
