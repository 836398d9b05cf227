"""A LeRobot dataset of format v3.0: Parquet tables, and a video of many episodes for each camera."""

import json
from collections import defaultdict
from contextlib import ExitStack, closing
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from splatwing.export.selection import ACTION_NAMES, POSE_NAMES, STATE_NAMES, Episode, Selection, Stream
from splatwing.imaging import Video

TASK = "Fly to the goal."
DATA_PATH = "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
EPISODES_PATH = "meta/episodes/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
VIDEO_PATH = "videos/{video_key}/chunk-{chunk_index:03d}/file-{file_index:03d}.mp4"
FILES_IN_CHUNK = 1000
FILE_SECONDS = 400  # the reader finds a frame by its time in float32, to within 0.1 ms
KEYFRAME_INTERVAL = 2
QUANTILES = {"q01": 0.01, "q10": 0.1, "q50": 0.5, "q90": 0.9, "q99": 0.99}
SAMPLED_ROWS = 1_000_000  # for the whole dataset's quantiles
SAMPLED_PIXELS = 4096  # of each clip

# A policy is given every key that begins with "observation", so the pose in the world must not.
VECTORS = {"observation.state": STATE_NAMES, "action": ACTION_NAMES, "world.pose": POSE_NAMES}
SCALARS = {"timestamp": "float32"} | dict.fromkeys(
    ("frame_index", "episode_index", "index", "task_index"), "int64"
)


def _statistics(values: np.ndarray, count: int) -> dict[str, np.ndarray]:
    values = values.astype(float).reshape(len(values), *(values.shape[1:] or (1,)))
    moments = {name: getattr(values, name)(axis=0) for name in ("min", "max", "mean", "std")}
    quantiles = np.quantile(values, list(QUANTILES.values()), axis=0)
    return moments | {"count": np.array([count])} | dict(zip(QUANTILES, quantiles, strict=True))


class _Totals:
    """One feature's statistics over all episodes. Only the quantiles come from a sample."""

    def __init__(self) -> None:
        self._parts: list[list[np.ndarray]] = []
        self._counts: list[int] = []
        self._samples: list[np.ndarray] = []

    def add(self, values: np.ndarray, count: int, sampled: int) -> dict[str, np.ndarray]:
        part = _statistics(values, count)
        self._parts.append([part[name] for name in ("min", "max", "mean", "std")])
        self._counts.append(count)
        rows = np.random.default_rng(len(self._counts)).permutation(len(values))[:sampled]
        self._samples.append(values[rows])
        return part

    def result(self) -> dict[str, Any]:
        least, most, means, deviations = np.swapaxes(self._parts, 0, 1)
        mean = np.average(means, 0, self._counts)
        deviation = np.sqrt(np.average(deviations**2 + (means - mean) ** 2, 0, self._counts))
        exact = {"min": least.min(0), "max": most.max(0), "mean": mean, "std": deviation}
        sampled = _statistics(np.concatenate(self._samples), sum(self._counts))
        return {name: values.tolist() for name, values in (sampled | exact).items()}


class _Writer:
    def __init__(self, selection: Selection, folder: Path) -> None:
        self.selection, self.folder = selection, folder
        self.streams = {
            f"observation.images.{selection.corpus.cameras[stream.camera].name}": stream
            for stream in selection.streams
            if not stream.is_depth
        }
        self.totals: defaultdict[str, _Totals] = defaultdict(_Totals)
        self.frames = self.files = 0

    def path(self, template: str, **names: Any) -> Path:
        path = self.folder / template.format(**names)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def columns(self, episode: Episode) -> dict[str, np.ndarray]:
        rows, flight = np.arange(len(episode.rows)), episode.flight
        times = (rows / self.selection.frame_rate).astype(np.float32)
        scalars = (times, rows, np.full_like(rows, episode.index), self.frames + rows, 0 * rows)
        return dict(
            zip([*VECTORS, *SCALARS], (flight.state, flight.action, flight.pose, *scalars), strict=True)
        )

    def film(self, episode: Episode, stream: Stream, video: Video) -> np.ndarray:
        """Returns a sample of the pixels, in the shape and range of LeRobot's statistics."""
        samples, random = [], np.random.default_rng(episode.index)
        for _, clip in self.selection.clips(episode, stream):
            video.write(clip)
            pixels = clip.reshape(-1, 3, 1, 1)
            samples.append(pixels[random.integers(len(pixels), size=SAMPLED_PIXELS)])
        return np.concatenate(samples) / np.float32(255)

    def describe(
        self, episode: Episode, place: dict[str, int], first: int, values: dict[str, Any]
    ) -> dict[str, Any]:
        """The episode's row of metadata. `first` is the index of its file's first frame."""
        length, rate = len(episode.rows), self.selection.frame_rate
        row = {
            "episode_index": episode.index,
            "tasks": [TASK],
            "length": length,
            "dataset_from_index": self.frames,
            "dataset_to_index": self.frames + length,
            "scene": episode.scene,
            "trajectory": episode.trajectory.number,
        }
        for table in ("data", "meta/episodes", *(f"videos/{key}" for key in self.streams)):
            row |= {f"{table}/{name}": index for name, index in place.items()}
        for key in self.streams:
            row[f"videos/{key}/from_timestamp"] = (self.frames - first) / rate
            row[f"videos/{key}/to_timestamp"] = (self.frames - first + length) / rate
        sampled = 1 + length * SAMPLED_ROWS // self.selection.frames
        for key, rows in values.items():
            part = self.totals[key].add(rows, length, sampled)
            row |= {f"stats/{key}/{name}": value.tolist() for name, value in part.items()}
        return row

    def write_files(self, episodes: Any) -> None:
        """One table of rows, one of episodes, and one video for each camera."""
        place = dict(zip(("chunk_index", "file_index"), divmod(self.files, FILES_IN_CHUNK), strict=True))
        first, described, rate = self.frames, [], self.selection.frame_rate
        types = {key: pa.list_(pa.float32(), len(names)) for key, names in VECTORS.items()} | SCALARS
        with ExitStack() as stack:
            data = stack.enter_context(pq.ParquetWriter(self.path(DATA_PATH, **place), pa.schema(types)))
            videos = {}
            for key, stream in self.streams.items():
                path, (height, width, _) = self.path(VIDEO_PATH, video_key=key, **place), stream.shape
                videos[key] = stack.enter_context(
                    closing(Video(path, width, height, rate, KEYFRAME_INTERVAL))
                )
            for episode in episodes:
                columns = self.columns(episode)
                data.write_table(pa.table({key: _column(rows) for key, rows in columns.items()}))
                pixels = {key: self.film(episode, self.streams[key], video) for key, video in videos.items()}
                described.append(self.describe(episode, place, first, columns | pixels))
                self.frames += len(episode.rows)
            for video in videos.values():
                video.finish()
        pq.write_table(pa.Table.from_pylist(described), self.path(EPISODES_PATH, **place))
        self.files += 1

    def features(self) -> dict[str, Any]:
        features: dict[str, Any] = {
            key: {"dtype": "float32", "shape": [len(names)], "names": names} for key, names in VECTORS.items()
        }
        for key, stream in self.streams.items():
            height, width, channels = stream.shape
            video = {"height": height, "width": width, "channels": channels, "codec": "h264"}
            video |= {"pix_fmt": "yuv444p" if height % 2 or width % 2 else "yuv420p"}
            video |= {"fps": self.selection.frame_rate, "is_depth_map": False}
            features[key] = {
                "dtype": "video",
                "shape": stream.shape,
                "names": ["height", "width", "channels"],
                "info": {f"video.{name}": value for name, value in video.items()} | {"has_audio": False},
            }
        return features | {key: {"dtype": kind, "shape": [1], "names": None} for key, kind in SCALARS.items()}


def _column(rows: np.ndarray) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(rows.ravel(), rows.shape[1]) if rows.ndim > 1 else pa.array(rows)


def _tasks() -> pa.Table:
    """LeRobot reads it with pandas, and wants the text as the index."""
    columns = [
        {"name": name, "field_name": name, "pandas_type": kind, "numpy_type": numpy_kind, "metadata": None}
        for name, kind, numpy_kind in (("task_index", "int64", "int64"), ("task", "unicode", "object"))
    ]
    for_pandas = json.dumps({"index_columns": ["task"], "columns": columns})
    return pa.table({"task_index": [0], "task": [TASK]}, metadata={"pandas": for_pandas})


def write(selection: Selection, folder: Path) -> dict[str, Any]:
    writer = _Writer(selection, folder)
    for _, episodes in groupby(selection, lambda _: writer.frames // (FILE_SECONDS * selection.frame_rate)):
        writer.write_files(episodes)
    info = {
        "codebase_version": "v3.0",
        "robot_type": "quadrotor",
        "total_episodes": len(selection),
        "total_frames": writer.frames,
        "total_tasks": 1,
        "chunks_size": FILES_IN_CHUNK,
        "data_files_size_in_mb": 100,
        "video_files_size_in_mb": 200,
        "fps": selection.frame_rate,
        "splits": {"train": f"0:{len(selection)}"},
        "data_path": DATA_PATH,
        "video_path": VIDEO_PATH if writer.streams else None,
        "features": writer.features(),
    }
    statistics = {key: totals.result() for key, totals in writer.totals.items()}
    writer.path("meta/info.json").write_text(json.dumps(info, indent=2))
    writer.path("meta/stats.json").write_text(json.dumps(statistics, indent=2))
    pq.write_table(_tasks(), writer.path("meta/tasks.parquet"))
    return {"frames": writer.frames}
