"""How quickly a corpus opens as a PyTorch dataset, and gives random samples.

python bench/dataset.py CORPUS [SCENE...] [--workers N] [--batches N]
"""

import argparse
import itertools
import os
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
from splatwing.data import Dataset  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("scenes", nargs="*", help="the files, for a corpus without pictures")
    parser.add_argument("--workers", type=int, default=0)
    parser.add_argument("--batch", type=int, default=256)
    parser.add_argument("--batches", type=int, default=20)
    parser.add_argument("--keys", default="rgb,state,action")
    given = parser.parse_args()

    start, used = time.perf_counter(), time.process_time()
    dataset = Dataset(given.corpus, keys=given.keys.split(","), chunk=16, sources=given.scenes)
    opening = f"{time.perf_counter() - start:.2f} s ({time.process_time() - used:.2f} s of CPU)"
    print(f"{len(dataset):,} samples opened in {opening}")

    loader = dataset.loader(given.batch, num_workers=given.workers, persistent_workers=given.workers > 0)
    batches = itertools.chain.from_iterable(itertools.repeat(loader))
    next(batches)
    print(f"The first batch came after {time.perf_counter() - start:.2f} s")
    start, before = time.perf_counter(), os.times()
    count = sum(len(batch["action"].cpu()) for batch in itertools.islice(batches, given.batches))
    seconds = time.perf_counter() - start
    del batches, loader  # ends the workers, whose time then counts
    used = sum(os.times()[:4]) - sum(before[:4])
    print(f"{count / seconds:,.0f} samples a second, and {count / used:,.0f} for each second of CPU")


if __name__ == "__main__":
    main()
