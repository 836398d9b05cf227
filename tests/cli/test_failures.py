"""Each failure is one sentence, with the right status, and leaves no half-written file."""

import resource
import subprocess

import numpy as np
import pytest
from program import QUICK, command, files_in, generate, refusal, report, sentence, write_poses, write_room

COMMANDS = ["import", "info", "render", "generate", "bench"]


@pytest.fixture(scope="module")
def poses(tmp_path_factory):
    return write_poses(tmp_path_factory.mktemp("poses") / "poses.tum", [[2, 1.5, 1, 0, 0, 0, 1]])


def arguments(name, source, poses, out):
    return (name, source, "--up", "+z") + {
        "import": ("-o", out / "scene.h5"),
        "info": (),
        "render": ("--poses", poses, "-o", out),
        "generate": ("-o", out, "--trajectories", 1, *QUICK),
        "bench": (),
    }[name]


@pytest.mark.parametrize("name", COMMANDS)
def test_missing_cut_and_foreign_files(name, capture, scene, poses, tmp_path):
    contents = {
        "cut.ply": capture.read_bytes()[:-1000],
        "cut.h5": scene.read_bytes()[:-1000],
        "empty.ply": b"",
        "noise.ply": np.random.default_rng(0).bytes(5000),
    }
    for file, data in contents.items():
        (tmp_path / file).write_bytes(data)
    for file in [*contents, "missing.ply"]:
        assert file in refusal(*arguments(name, tmp_path / file, poses, tmp_path / "out"))
    assert not files_in(tmp_path / "out")


def test_no_room_to_fly(poses, tmp_path):
    box, out = write_room(tmp_path / "box.ply", (0.5, 0.5, 0.5), 0.02), tmp_path / "out"
    for name in ("import", "generate", "bench"):
        assert "box.ply" in refusal(*arguments(name, box, poses, out))
    assert not files_in(out)
    assert "no room to fly" in report(*arguments("info", box, poses, out))["not_flyable"]
    assert report(*arguments("render", box, poses, out))["views"] == 1


def test_routes_longer_than_the_scene_leave_no_trace(scene, tmp_path):
    options = ("--trajectories", 1, "--min-length", 50, "--max-length", 60)
    assert "50" in refusal("generate", scene, "-o", tmp_path / "out", *options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("name", "room"), [("import", 50_000), ("render", 500), ("generate", 500)])
def test_a_limit_on_file_size(name, room, scene, poses, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    assert "free some space" in refusal(*arguments(name, scene, poses, tmp_path), preexec_fn=limit)
    assert not files_in(tmp_path)


def test_a_full_disk_keeps_whole_shards_and_resumes(scene, tmp_path):
    disk, saved, direct = tmp_path / "disk", tmp_path / "saved", tmp_path / "direct"
    disk.mkdir()
    generate(scene, direct, 3, "--shard-size", 1)
    room = (direct / "room/shard-00000.h5").stat().st_size + 60_000
    # The small disk is mounted in a namespace of its own, and goes with the process.
    mounted = ["unshare", "--mount", "--map-root-user", "sh", "-c"]
    mount = f"mount -t tmpfs -o size={room} tmpfs disk"
    if subprocess.run([*mounted, mount], cwd=tmp_path, capture_output=True).returncode != 0:
        pytest.skip("this machine does not allow mounting a small disk")
    words = command(
        "generate", scene, "-o", disk, "--trajectories", 3, *QUICK, "--shard-size", 1, "--quiet", "--force"
    )
    script = f'{mount}; "$@"; status=$?; cp -r disk saved; exit $status'
    done = subprocess.run([*mounted, script, "sh", *words], cwd=tmp_path, capture_output=True, text=True)
    assert "shard-00001.h5: No space left on device" in sentence(done)
    assert sorted(files_in(saved)) == ["manifest.json", "room/shard-00000.h5", "room/shards.index"]
    generate(scene, saved, 3, "--shard-size", 1)
    assert files_in(saved) == files_in(direct)


def test_outputs_never_replace_other_files(capture, scene, poses):
    before = capture.read_bytes()
    assert "not a prepared scene" in refusal("import", capture, "--up", "+z", "-o", capture)
    for name in ("render", "generate"):
        assert "not a folder" in refusal(*arguments(name, scene, poses, capture))
    assert capture.read_bytes() == before


def test_a_gpu_that_is_not_there(scene, poses, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    for name in ("render", "generate"):
        assert "CUDA" in refusal(*arguments(name, scene, poses, tmp_path), "--device", "cuda")
    assert "CUDA" in refusal(
        *arguments("generate", scene, poses, tmp_path), "--device", "cuda", "--images", "none"
    )
    assert not files_in(tmp_path)


BAD_VALUES = {
    "trajectories": ["0", "-1", "1e3", "1.5", "99999999999999999999", "nan", "", "3 "],
    "threads": ["0", "100000"],
    "size": ["0x8", "8x-8", "4097x8", "8x", "x8", "8x8x8", "4294967304x8"],
    "fov": ["0", "180", "nan", "inf", "90,5"],
    "scale": ["0", "-1", "nan", "1e39"],
    "seed": ["-1", str(2**64), "x"],
    "shard": ["2/2", "0/0", "-1/2", "1", "0"],
    "up": ["w", "unstated"],
    "images": ["png"],
    "supersample": ["0", "5"],
    "jpeg-quality": ["101", "80"],  # the second lacks --images jpeg
    "output": [""],
}


@pytest.mark.parametrize("option", BAD_VALUES)
def test_bad_values_are_wrong_usage(option, scene, tmp_path):
    for value in BAD_VALUES[option]:
        words = ("generate", scene, "-o", tmp_path, "--trajectories", 1, f"--{option}", value)
        assert f"--{option}" in refusal(*words, status=2)
    assert not files_in(tmp_path)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("fly", "no command"),
        ("info", "Too few"),
        ("info a b", "Too many"),
        ("info a --colour", "--colour: unknown option"),
        ("render a -o b", "--poses is missing"),
        ("render a -o b --poses c --camera d --fov 60", "not both"),
    ],
)
def test_wrong_usage(words, said):
    assert said in refusal(*words.split(), status=2)
