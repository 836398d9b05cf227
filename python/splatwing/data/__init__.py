"""Training data from a corpus. See docs/training-data.md. Only `Dataset` needs PyTorch."""

from typing import TYPE_CHECKING, Any

from splatwing.data.modes import Normalisation
from splatwing.data.order import Order
from splatwing.data.samples import Samples

if TYPE_CHECKING:
    from splatwing.data.dataset import Dataset

__all__ = ["Dataset", "Normalisation", "Order", "Samples"]


def __getattr__(name: str) -> Any:
    if name != "Dataset":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from splatwing.data.dataset import Dataset

    return Dataset
