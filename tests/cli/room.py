"""A small capture, made with NumPy alone."""

import numpy as np

SH_CONSTANT = 0.28209479177387814


def write_room(path, size, spacing=0.08):
    """A closed box of flat splats as a PLY file, coloured so that every view of it differs."""
    centres, sigmas = [], []
    for normal in range(3):
        for side in (0, size[normal]):
            axes = [[side] if axis == normal else np.arange(0, size[axis], spacing) for axis in range(3)]
            face = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3)
            centres.append(face)
            sigmas.append(np.where(np.arange(3) == normal, 0.005, 0.7 * spacing) + 0 * face)
    centre, sigma = np.concatenate(centres), np.concatenate(sigmas)
    colour = 0.5 + 0.4 * np.sin(2 * centre + np.roll(centre, 1, axis=1))
    opacity_and_rotation = np.tile([4, 1, 0, 0, 0], (len(centre), 1))
    rows = np.column_stack([centre, (colour - 0.5) / SH_CONSTANT, np.log(sigma), opacity_and_rotation])
    names = "x y z f_dc_0 f_dc_1 f_dc_2 scale_0 scale_1 scale_2 opacity rot_0 rot_1 rot_2 rot_3"
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(rows)}\n"
    header += "".join(f"property float {name}\n" for name in names.split()) + "end_header\n"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(header.encode() + rows.astype("<f4").tobytes())
    return path
