"""PyTorch tensors. Each test runs on the CPU, and again on a GPU if there is one.

It needs only the library, NumPy, PyTorch and pytest.
"""

import numpy as np
import pytest
from splatwing import Camera, Drones, Renderer

torch = pytest.importorskip("torch")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")

CAMERA = Camera.pinhole(45, 31)
SHORT = {"min_length": 1.5, "max_length": 3, "pool": 8, "camera": CAMERA}
POSES = np.random.default_rng(0).uniform([0.5] * 3 + [-1] * 4, [1.8] * 3 + [1] * 4, (9, 7)).astype(np.float32)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def device(request):
    return request.param


def assert_equal(tensor, array, device):
    assert tensor.device.type == device
    np.testing.assert_array_equal(tensor.cpu().numpy(), array)


def test_frames_land_in_the_caller_s_tensors(scene, device):
    renderer = Renderer(scene, device, CAMERA)
    rgb, depth = renderer.draw_with_depth(POSES)
    assert rgb.std() > 20
    drawn = renderer.draw_with_depth(torch.tensor(POSES, device=device))
    assert_equal(drawn[0], rgb, device)
    assert_equal(drawn[1], depth, device)
    padded = torch.full((11, 31, 45, 3), 7, dtype=torch.uint8, device=device)
    assert renderer.draw(POSES, padded[1:-1]).data_ptr() == padded[1].data_ptr()
    assert_equal(padded[1:-1], rgb, device)
    assert (padded[[0, -1]] == 7).all()


@needs_gpu
def test_frames_keep_to_the_current_stream(scene):
    renderer = Renderer(scene, "cuda", CAMERA)
    expected = renderer.draw(POSES)
    with torch.cuda.stream(torch.cuda.Stream()):
        out = torch.empty(expected.shape, dtype=torch.uint8, device="cuda")
        torch.cuda._sleep(200_000_000)
        out.zero_()  # on any other stream, the frames would come first and be wiped
        assert_equal(renderer.draw(POSES, out).clone(), expected, "cuda")


def test_unfit_tensors_raise(scene, device):
    renderer, shape = Renderer(scene, device, CAMERA), (9, 31, 45, 3)
    for words, out in [
        ("not uint8", torch.empty(shape, device=device)),
        ("shape", torch.empty(shape, dtype=torch.uint8, device=device)[1:]),
        ("contiguous", torch.empty((1, 1, 1, 3), dtype=torch.uint8, device=device).expand(shape)),
        ("is on meta", torch.empty(shape, dtype=torch.uint8, device="meta")),
    ]:
        with pytest.raises((TypeError, ValueError), match=words):
            renderer.draw(POSES, out)


@needs_gpu
def test_the_wrong_device_raises(scene):
    out = torch.empty((9, 31, 45, 3), dtype=torch.uint8, device="cuda")
    with pytest.raises(ValueError, match="the renderer on cpu"):
        Renderer(scene, "cpu", CAMERA).draw(POSES, out)
    with pytest.raises(ValueError, match="different devices"):
        Renderer(scene, "cuda", CAMERA).draw_with_depth(POSES, out, torch.empty(9, 31, 45))


def test_distances_equal_the_library_s(scene, device):
    points = np.random.default_rng(0).uniform(-2, 6, (4, 500, 3)).astype(np.float32)  # some beyond the grid
    distance = scene.distance(torch.tensor(points, device=device))
    assert distance.device.type == device
    np.testing.assert_allclose(distance.cpu(), scene.distance(points), atol=1e-5)
    with torch.inference_mode():
        gradient = scene.gradient(torch.tensor(points, device=device))
    np.testing.assert_allclose(gradient.cpu(), scene.gradient(points), atol=1e-3)
    inside = torch.tensor(POSES[:, :3], device=device, requires_grad=True)
    scene.distance(inside).sum().backward()
    np.testing.assert_allclose(inside.grad.cpu(), scene.gradient(POSES[:, :3]), atol=1e-3)


def test_drones_draw_into_tensors(scene, device):
    settings = SHORT | {
        "mode": "image",
        "inputs": ["rgb", "depth", "goal_rgb"],
        "repeat": 20,
        "device": device,
    }
    plain, ours = (Drones([scene, scene], 5, tensors=tensors, **settings) for tensors in (False, True))
    plain.reset(0)
    ours.reset(0)
    for actions in np.random.default_rng(0).normal(size=(8, 5, 4)):
        plain.step(actions)
        ours.step(torch.tensor(actions, device=device))
        for name in settings["inputs"]:
            assert_equal(ours.arrays[name], plain.arrays[name], device)


def test_the_vector_environment_gives_tensors(scene, device):
    gymnasium = pytest.importorskip("gymnasium")
    plain, ours = (
        gymnasium.make_vec("splatwing/PointGoal-v0", 3, scene=scene, device=device, tensors=tensors, **SHORT)
        for tensors in (False, True)
    )
    (first, _), (expected_first, _) = ours.reset(seed=0), plain.reset(seed=0)
    result, expected = ours.step(torch.ones(3, 4, device=device)), plain.step(np.ones((3, 4)))
    for name in first:
        assert_equal(first[name], expected_first[name], device)
        assert_equal(result[0][name], expected[0][name], device)
    assert_equal(result[1], expected[1], device)
