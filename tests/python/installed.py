"""What `scripts/wheel --check` runs in a clean environment, with no compiler and no checkout in sight."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import splatwing
from room import write_room

# All that the manylinux standard lets a wheel take from the system, of what Splatwing uses.
SYSTEM = re.compile(r"(ld-linux|lib(c|m|mvec|dl|pthread|resolv|rt|z|gcc_s|stdc\+\+)\.so)")

assert Path(splatwing.__file__).is_relative_to(sys.prefix)
program = Path(splatwing.__file__).parent / "bin/splatwing"
loaded = subprocess.check_output(program, env={"LD_TRACE_LOADED_OBJECTS": "1"}, text=True)
paths = [Path(path) for path in re.findall(r"=> (\S+)", loaded)]
strangers = [path for path in paths if not path.is_relative_to(sys.prefix) and not SYSTEM.match(path.name)]
assert paths and not strangers, strangers

write_room(Path("room.ply"), (4, 3, 2.2))
generate = "splatwing generate room.ply --up +z -o corpus --trajectories 2 --size 24x16 --min-length 1.5"
subprocess.run(generate.split(), check=True)
subprocess.run(["splatwing", "verify", "corpus"], check=True)

corpus, scene = splatwing.Corpus("corpus"), splatwing.Scene("room.ply", up="+z")
first = corpus.trajectories[0]
drawn = splatwing.Renderer(scene, camera=splatwing.Camera.pinhole(24, 16)).draw(corpus.flight(first).pose)
assert (drawn == corpus.rgb(first, range(first.frames))).all()

small = {"episodes": 2, "seeds": 1, "max_steps": 5, "min_length": 1.5}
results = splatwing.evaluate(lambda seen: np.zeros((len(seen["rgb"]), 4)), scene, **small)
assert [row["outcome"] for row in results.rows] == ["timeout"] * 6
print("The wheel works.")
