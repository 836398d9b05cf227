"""A capture as it comes becomes a scene, and the program says what it did."""

import json

import h5py
import numpy as np
from PIL import Image
from program import QUICK, refusal, report, run, write_room

SIZE = (6, 5, 2.5)
SURVEY = np.array([512345.678, 5412345.678, 345.678])


def rewrite(source, path, change):
    """Copies a room's PLY in double precision, with its rows changed."""
    header, body = source.read_bytes().split(b"end_header\n")
    rows = change(np.frombuffer(body, "<f4").reshape(-1, 14).astype("<f8"))
    lines = header.replace(b"float", b"double").split(b"\n")
    lines[2] = f"element vertex {len(rows)}".encode()
    path.write_bytes(b"\n".join(lines) + b"end_header\n" + rows.tobytes())
    return path


def shifted(rows, by):
    return np.column_stack([rows[:, :3] + by, rows[:, 3:]])


def with_tables(rows):
    tables = rows[(rows[:, 2] == 0) & (rows[:, 0] % 3 > 2) & (abs(rows[:, 1] - 2.5) < 1.5)]
    return np.concatenate([rows, shifted(tables, [-1, 0, 0.7])])


def picture(source, pose, folder, *more):
    folder.mkdir()
    poses = folder / "poses.tum"
    poses.write_text(" ".join(f"{value:.6f}" for value in (0, *pose)))
    report("render", source, "--poses", poses, "-o", folder, "--size", 48, *more)
    return np.asarray(Image.open(folder / "000000.png")).astype(int)


def test_up_is_asked_for_found_or_doubted(tmp_path):
    bare = write_room(tmp_path / "bare.ply", SIZE, 0.125)
    assert "--up" in refusal("import", bare, "-o", tmp_path / "a.h5")
    furnished = rewrite(bare, tmp_path / "furnished.ply", with_tables)
    found = report("import", furnished, "-o", tmp_path / "a.h5", "--ceiling-height", 5)
    assert (found["up"], found["up_from"], found["tilt_deg"]) == ("+z", "geometry", 0)
    np.testing.assert_allclose(found["size_m"], (12, 10, 5), atol=0.05)
    assert report("info", tmp_path / "a.h5").items() <= found.items()
    done = run("generate", furnished, "--up", "-z", "-o", tmp_path / "out", "--trajectories", 1, *QUICK, "-q")
    assert done.returncode == 0 and "warning" in done.stderr and "--up +z" in done.stderr


def test_the_dataparser_gives_metres_unless_it_is_turned_off(tmp_path):
    capture = write_room(tmp_path / "splat.ply", SIZE, 0.125)
    dataparser = tmp_path / "dataparser_transforms.json"
    for scale in (0.5, 0.8):  # the second must not come from the cache
        dataparser.write_text(json.dumps({"transform": np.eye(3, 4).tolist(), "scale": scale}))
        found = report("info", capture, "--voxel", 0.2)
        assert (found["scale"], found["up"]) == (1 / scale, "+z")
    assert report("info", capture, "--up", "+z")["scale"] == 1
    assert "--up" in refusal("import", capture, "--capture-poses", "none", "-o", tmp_path / "a.h5")


def test_survey_coordinates_lose_nothing(tmp_path):
    near = write_room(tmp_path / "near.ply", SIZE, 0.125)
    far = rewrite(near, tmp_path / "far.ply", lambda rows: shifted(rows, SURVEY))
    scene, pose = tmp_path / "far.h5", np.array([1.03, 1.27, 1.11, 0, 0, 0.6, 0.8])
    origin = report("import", far, "--up", "+z", "--scale", 1.5, "-o", scene)["origin"]
    with h5py.File(scene) as file:
        np.testing.assert_array_equal(file.attrs["origin"], origin)
        np.testing.assert_allclose(
            file["splats"][0, :3] / np.float64(1.5) + origin, SURVEY, rtol=0, atol=2e-4
        )
    expected = picture(near, pose, tmp_path / "near", "--up", "+z")
    assert abs(picture(scene, pose + [*SURVEY, 0, 0, 0, 0], tmp_path / "far") - expected).mean() < 0.2
    turned = picture(near, pose, tmp_path / "turned", "--up", "-y", "--pose-frame", "capture")
    assert abs(turned - expected).mean() < 1  # splats at one depth may be drawn in another order
    assert abs(picture(near, pose, tmp_path / "unturned", "--up", "-y") - expected).mean() > 20


def test_render_leaves_floaters_out(tmp_path):
    clean, pose = write_room(tmp_path / "clean.ply", SIZE, 0.125), (1, 2, 1, 0, 0, 0, 1)
    floater = [2, 2, 1, -2, -2, -2, -3, -3, -3, 5, 1, 0, 0, 0]
    dirty = rewrite(clean, tmp_path / "dirty.ply", lambda rows: np.vstack([rows, floater]))
    expected = picture(clean, pose, tmp_path / "clean", "--up", "+z")
    np.testing.assert_array_equal(picture(dirty, pose, tmp_path / "dirty", "--up", "+z"), expected)
    assert (picture(dirty, pose, tmp_path / "unplaced") != expected).any()


def test_a_mesh_is_collided_with_and_exports_come_back(tmp_path):
    capture, scene = write_room(tmp_path / "room.ply", SIZE, 0.125), tmp_path / "room.h5"
    surface, splats = tmp_path / "new/surface.obj", tmp_path / "placed.ply"
    options = ("--up", "+z", "--scale", 1.5)
    first = report(
        "import", capture, *options, "-o", scene, "--export-mesh", surface, "--export-splats", splats
    )
    again = report("import", splats, "--up", "+z", "--mesh", surface, "-o", scene)
    assert again["size_m"] == first["size_m"]
    assert 0.9 < again["navigable_area_m2"] / first["navigable_area_m2"] <= 1
    assert "named twice" in refusal("import", capture, "-o", scene, "--export-splats", capture, status=2)

    mesh = tmp_path / "glass.obj"
    for x in (4, 5):  # a pane that the splats lack; the second must not come from the cache
        corners = f"v 0 0 0\nv 6 0 0\nv 6 5 0\nv 0 5 0\nv {x} -3 0\nv {x} 8 0\nv {x} 8 4\nv {x} -3 4\n"
        mesh.write_text(corners + "f 1 2 3 4\nf 5 6 7 8\n")
        bounds = report("info", capture, *options, "--mesh", mesh)["flyable_bounds"]
        assert abs(bounds["max"][0] - (1.5 * x - 0.3)) < 0.01


def test_band_and_bounds_are_kept_by_a_corpus(capture, tmp_path):
    options = ("--up", "+z", "--band", "0.8, 1.5", "--bounds", "-1,-1,0,3.05,9,9")
    assert report("info", capture, *options)["flyable_bounds"] == {
        "min": [0.3, 0.3, 0.8],
        "max": [3, 2.7, 1.5],
    }
    words = ("generate", capture, "-o", tmp_path, "--trajectories", 1, *QUICK)
    report(*words, *options)
    assert "band" in refusal(*words, *options, "--band", "0.8,1.6")
    for bad in ("1", "1,2,3", "2,1", "1,", "nan,2"):
        assert "--band" in refusal(*words, "--band", bad, status=2)


def test_an_object_is_drawn_in_its_own_axes(tmp_path):
    def small_and_on_its_side(rows):
        rows = with_tables(rows)[:, [2, 1, 0, 3, 4, 5, 8, 7, 6, 9, 10, 11, 12, 13]]
        return np.column_stack([rows[:, :3] / 10, rows[:, 3:6], rows[:, 6:9] - np.log(10), rows[:, 9:]])

    model = rewrite(
        write_room(tmp_path / "room.ply", SIZE, 0.125), tmp_path / "model.ply", small_and_on_its_side
    )
    assert "--up +x" in refusal("import", model, "-o", tmp_path / "a.h5")
    pose = (-1, 0.2, 0.3, 0, 0, 0, 1)
    expected = picture(model, pose, tmp_path / "kept", "--up", "+z")
    assert expected.any()
    np.testing.assert_array_equal(picture(model, pose, tmp_path / "unstated"), expected)
