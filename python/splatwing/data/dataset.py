"""The samples as a PyTorch dataset."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from splatwing._library import ArgumentError
from splatwing.data.samples import Batch, Samples


class Dataset(Samples, torch.utils.data.Dataset):
    """Stored pictures give tensors on the CPU. Drawn ones give every tensor on the device that draws."""

    def _choose_device(self, device: Any) -> str:
        is_free = str(device) == "auto"
        if is_free:
            device = "cuda" if torch.cuda.is_available() else "cpu"
        device = torch.device(device)
        if device.type not in ("cpu", "cuda"):
            raise ArgumentError(f"The device is {device}; give the CPU or a CUDA device.")
        if device.type == "cpu":
            self._tensor_device = torch.device("cpu")
            return "cpu"
        if not torch.cuda.is_available():
            raise ArgumentError('PyTorch finds no CUDA device; use device="cpu".')
        gpu = torch.cuda.current_device() if device.index is None else device.index
        self._tensor_device = torch.device("cuda", gpu)
        return f"{'auto' if is_free else 'cuda'}:{gpu}"

    def _read(self, indices: np.ndarray, epoch: int) -> Batch:
        if getattr(self._tensor_device, "type", None) == "cuda" and torch.utils.data.get_worker_info():
            raise ArgumentError('A worker cannot draw on the GPU; use num_workers=0, or device="cpu".')
        batch = super()._read(indices, epoch)
        return {
            key: torch.as_tensor(values, device=self._tensor_device or "cpu") for key, values in batch.items()
        }

    def __getitems__(self, indices: Sequence[int]) -> list[Batch]:
        """So that any DataLoader reads or draws a whole batch in one call."""
        batch = self[indices]
        return [{key: values[i] for key, values in batch.items()} for i in range(len(indices))]

    def loader(
        self,
        batch_size: int,
        *,
        shuffle: bool = True,
        drop_last: bool = False,
        num_workers: int = 0,
        rank: int | None = None,
        world_size: int | None = None,
        **options: Any,
    ) -> torch.utils.data.DataLoader:
        """This rank's batches, each pass a new epoch. `options` go to the DataLoader.

        Drawn pictures need no workers, and get none: the renderer has its own threads or a GPU.
        """
        is_distributed = torch.distributed.is_available() and torch.distributed.is_initialized()
        if world_size is None:
            world_size = torch.distributed.get_world_size() if is_distributed else 1
        if rank is None:
            if world_size > 1 and not is_distributed:
                raise ArgumentError("world_size needs rank, or an initialised torch.distributed.")
            rank = torch.distributed.get_rank() if world_size > 1 else 0
        order = self.order(batch_size, shuffle=shuffle, drop_last=drop_last, rank=rank, world_size=world_size)
        if self.draws:
            unused = (
                "persistent_workers",
                "prefetch_factor",
                "multiprocessing_context",
                "pin_memory",
                "timeout",
            )
            num_workers, options = 0, {name: value for name, value in options.items() if name not in unused}
        return torch.utils.data.DataLoader(
            self, batch_size=None, sampler=order, num_workers=num_workers, **options
        )
