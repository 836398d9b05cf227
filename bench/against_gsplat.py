"""Times the CUDA renderer beside gsplat, on one GPU in one run. Needs `pip install torch gsplat`.

Both draw 256x256 views at 90 degrees, as 8-bit frames in GPU memory. gsplat gets the quickest of its batch
sizes and modes, ready-made covariances, and the filter nearest to ours. A capture without view-dependent
colour is given random coefficients for SH degree 3.
"""

import argparse
import itertools
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import gsplat
import numpy as np
import torch
from library import SIDE, Frames, Renderer, Splats, mean_psnr, read_poses, with_random_sh

SH_CONSTANT = 0.28209479177387814
GSPLAT_BATCHES = (1, 4, 16, 32, 64)
ROUNDS = 3


def on_gpu(array: np.ndarray) -> torch.Tensor:
    return torch.as_tensor(np.ascontiguousarray(array), dtype=torch.float32).cuda()


def world_to_camera(poses: np.ndarray) -> np.ndarray:
    """(views, 4, 4), for cameras with x right, y down and z ahead."""
    x, y, z, w = (poses[:, 3:] / np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)).T
    ahead = np.stack([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)], axis=1)
    left = np.stack([2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)], axis=1)
    matrices = np.tile(np.eye(4), (len(poses), 1, 1))
    matrices[:, :3, :3] = np.stack([-left, -np.cross(ahead, left), ahead], axis=1)
    matrices[:, :3, 3] = -np.einsum("vij,vj->vi", matrices[:, :3, :3], poses[:, :3])
    return matrices


class Gsplat:
    def __init__(self, splats: Splats, poses: np.ndarray) -> None:
        rows = splats.rows
        self.means, self.scales, self.opacities = (
            on_gpu(rows[:, :3]),
            on_gpu(rows[:, 3:6]),
            on_gpu(rows[:, 10]),
        )
        self.quats = on_gpu(rows[:, [9, 6, 7, 8]])
        self.covars, _ = gsplat.quat_scale_to_covar_preci(self.quats, self.scales, compute_preci=False)
        self.degree = splats.degree or None
        constant = (rows[:, None, 11:] - 0.5) / SH_CONSTANT
        self.colours = on_gpu(np.hstack([constant, splats.sh]) if self.degree else rows[:, 11:].clip(0))
        self.views = on_gpu(world_to_camera(poses))
        intrinsics = np.array([[SIDE / 2, 0, SIDE / 2], [0, SIDE / 2, SIDE / 2], [0, 0, 1]])
        self.intrinsics = on_gpu(np.tile(intrinsics, (len(poses), 1, 1)))

    @torch.no_grad()
    def draw(self, frames: torch.Tensor, batch: int, packed: bool, with_covars: bool) -> None:
        for first in range(0, len(frames), batch):
            part = slice(first, first + batch)
            colour, _, _ = gsplat.rasterization(
                *(self.means, self.quats, self.scales, self.opacities, self.colours),
                *(self.views[part], self.intrinsics[part], SIDE, SIDE),
                near_plane=0.1,
                eps2d=0.1,
                rasterize_mode="antialiased",
                sh_degree=self.degree,
                packed=packed,
                covars=self.covars if with_covars else None,
            )
            frames[part] = colour.clamp_(0, 1).mul_(255).add_(0.5)


def draw_ours(renderer: Renderer, poses: np.ndarray, frames: torch.Tensor, batch: int) -> None:
    stream = torch.cuda.current_stream().cuda_stream
    for first in range(0, len(poses), batch):
        renderer.draw_to(
            poses[first : first + batch], Frames(rgb=frames[first].data_ptr(), on_gpu=True, stream=stream)
        )


def views_per_second(draw: Callable[[], object], views: int) -> float:
    """The best of a few rounds, after one to warm up; 0 if it does not fit the GPU."""
    seconds = []
    try:
        for _ in range(ROUNDS + 1):
            start = time.perf_counter()
            draw()
            torch.cuda.synchronize()
            seconds.append(time.perf_counter() - start)
    except torch.cuda.OutOfMemoryError:
        return 0
    return views / min(seconds[1:])


def compare(splats: Splats, poses: np.ndarray) -> None:
    views = len(poses)
    our_frames, their_frames = torch.zeros((2, views, SIDE, SIDE, 3), dtype=torch.uint8, device="cuda")
    renderer = Renderer(splats, "cuda")
    batched, single = (
        views_per_second(partial(draw_ours, renderer, poses, our_frames, batch), views)
        for batch in (views, 1)
    )
    to_host = views_per_second(partial(renderer.draw, poses), views)

    peer = Gsplat(splats, poses)
    rates = {
        settings: views_per_second(partial(peer.draw, their_frames, *settings), views)
        for settings in itertools.product(GSPLAT_BATCHES, (False, True), (False, True))
    }
    best = max(rates, key=rates.__getitem__)
    best_single = max(rate for settings, rate in rates.items() if settings[0] == 1)
    agreement = mean_psnr(our_frames.cpu().numpy(), their_frames.cpu().numpy())
    print(f"SH degree {splats.degree}; the two agree to {agreement:.1f} dB")
    print(f"  batched: {batched:.0f} views/s against {rates[best]:.0f}, {batched / rates[best]:.1f}x")
    print(f"           gsplat's best has (batch, packed, covariances) = {best}")
    print(f"  one at a time: {single:.0f} against {best_single:.0f}, {single / best_single:.1f}x")
    print(f"  batched, into host memory: {to_host:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path)
    parser.add_argument("poses", type=Path, help="TUM lines")
    parser.add_argument("--lod", type=int, default=0)
    arguments = parser.parse_args()
    splats, poses = Splats.read(arguments.capture, arguments.lod), read_poses(arguments.poses)
    print(f"{torch.cuda.get_device_name()}, gsplat {gsplat.__version__}, {len(splats.rows):,} splats")
    for degree in (0, 3):
        compare(splats if splats.degree == degree else with_random_sh(splats, degree), poses)
        torch.cuda.empty_cache()


if __name__ == "__main__":
    main()
