"""The PyTorch dataset, held to the NumPy samples of test_data.py. It draws on a GPU too, if there is one."""

import subprocess
import sys

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from corpora import make_corpora  # noqa: E402
from program import generate  # noqa: E402
from splatwing.data import Dataset, Samples, samples  # noqa: E402

WHOLE = {"mode": {"image": 1, "point": 1}, "keys": samples.KEYS, "history": 2, "chunk": 3, "every": 20}
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


@pytest.fixture(scope="module")
def corpora(scene, tmp_path_factory):
    return make_corpora(scene, tmp_path_factory.mktemp("corpora"))


def on_host(batch):
    return {key: values.cpu().numpy() for key, values in batch.items()}


@pytest.mark.parametrize("workers", [0, 2])
def test_the_loader_gives_each_epoch_whatever_its_workers(corpora, workers):
    data, plain = (kind(corpora["lossless"], normalise=True, **WHOLE) for kind in (Dataset, Samples))
    loader = data.loader(16, num_workers=workers, persistent_workers=workers > 0)
    for epoch in range(2):
        np.testing.assert_equal(list(map(on_host, loader)), list(plain.batches(16, epoch)))
    assert len(loader) == -(-len(data) // 16)


@pytest.mark.parametrize("images", ["lossless", "none"])
def test_any_data_loader_with_forked_workers(corpora, images):
    options = WHOLE | {"sources": corpora.sources, "device": "cpu"}
    data, expected = Dataset(corpora[images], **options), Samples(corpora[images], **options)
    data[0]
    first, *_ = torch.utils.data.DataLoader(data, 40, num_workers=2)
    np.testing.assert_equal(on_host(first), expected[np.arange(40)])


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("variation", [{}, {"vary_camera": (2, 3), "vary_light": 1}])
def test_drawing_into_tensors(corpora, device, variation):
    options = WHOLE | variation | {"sources": corpora.sources, "device": device}
    data, plain = Dataset(corpora["none"], **options), Samples(corpora["none"], **options)
    batch = next(iter(data.loader(16, num_workers=4, pin_memory=True)))
    assert {values.device.type for values in batch.values()} == {device}
    np.testing.assert_equal(on_host(batch), next(plain.batches(16)))
    np.testing.assert_equal(on_host(data[[-1, 0, -2]]), plain[[-1, 0, -2]])


@pytest.mark.parametrize("device", DEVICES)
def test_drawn_tensors_equal_that_devices_stored_frames(scene, tmp_path, device):
    for images in ("none", "lossless"):
        generate(
            scene.source, tmp_path / images, 1, "--images", images, "--perturb", "blur=1", "--device", device
        )
    drawn = Dataset(tmp_path / "none", sources=scene.source, device=device)
    np.testing.assert_equal(on_host(drawn[[5, 90]]), Samples(tmp_path / "lossless")[[5, 90]])


def test_normalising_tensors(corpora):
    raw, data = (Dataset(corpora["jpeg"], mode="free", normalise=flag) for flag in (False, True))
    batch, expected = raw[[1, 99]], data[[1, 99]]
    torch.testing.assert_close(
        data.normalisation.state(batch["state"], batch["goal_mask"]), expected["state"]
    )
    torch.testing.assert_close(data.normalisation.command(expected["action"]), batch["action"])


def test_distributed_ranks_find_their_own_shares(corpora, tmp_path):
    script = """import sys, torch
from splatwing.data import Dataset
corpus, folder, rank = sys.argv[1:]
torch.distributed.init_process_group("gloo", f"file://{folder}/meeting", rank=int(rank), world_size=2)
rows = [batch["row"] for batch in Dataset(corpus, keys=["row"]).loader(32)]
torch.save(torch.cat(rows), f"{folder}/{rank}.pt")
torch.distributed.barrier()"""
    words = ["env", "GLOO_SOCKET_IFNAME=lo", sys.executable, "-c", script, corpora["none"], tmp_path]
    assert [rank.wait() for rank in [subprocess.Popen([*words, rank]) for rank in "01"]] == [0, 0]
    shares, total = (
        [torch.load(tmp_path / f"{rank}.pt") for rank in "01"],
        len(Samples(corpora["none"], keys=[])),
    )
    assert len(shares[0]) == len(shares[1]) == len(torch.cat(shares).unique(dim=0)) / 2 == total // 2
