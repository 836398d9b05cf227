"""What each goal mode shows, and normalising in a way that keeps the rest hidden."""

import ctypes as c
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from splatwing._arrays import Array, is_tensor
from splatwing._library import Error, StrPath, choice, function, struct

MODES = ("point", "image", "free")


class _State(c.Structure):
    _fields_ = [("values", c.c_float * 13)]


_senses = function(
    "sw_mode_senses", struct("sw_senses", state=_State, goal_mask=c.c_float * 2), c.c_int, _State
)
# The benchmark's own rule, applied to a state of ones.
_OF_ONES = [_senses(choice("SW_MODE_", mode), _State((1,) * 13)) for mode in MODES]
SHOWN = np.array([senses.state.values for senses in _OF_ONES], np.float32)  # (modes, 13)
GOAL_MASKS = np.array([senses.goal_mask for senses in _OF_ONES], np.float32)  # (modes, 2)


def _like(array: Array, values: Any) -> Array:
    return array.new_tensor(values) if is_tensor(array) else np.asarray(values, np.float32)


@dataclass(frozen=True)
class Normalisation:
    """A corpus's means and scales, as plain numbers. The methods take NumPy arrays or tensors."""

    state_mean: list[float]
    state_scale: list[float]
    action_mean: list[float]
    action_scale: list[float]

    @staticmethod
    def of(corpus: StrPath) -> "Normalisation":
        totals = json.loads(Path(corpus, "manifest.json").read_bytes())["statistics"]
        if not totals:
            raise Error(f"{corpus} has no statistics yet; let generate finish a scene.")
        return Normalisation(
            *(totals[key][measure] for key in ("state", "action") for measure in ("mean", "scale"))
        )

    def state(self, state: Array, goal_mask: Array) -> Array:
        """(..., 13) in physical units to normalised ones. What the mode withholds stays zero."""
        shown = _like(state, SHOWN[2]) + goal_mask @ _like(goal_mask, SHOWN[:2] - SHOWN[2])
        if shown.ndim < state.ndim:  # a clip
            shown = shown[..., None, :]
        return shown * (state - _like(state, self.state_mean)) / _like(state, self.state_scale)

    def action(self, command: Array) -> Array:
        """(..., 4) in physical units to normalised ones."""
        return (command - _like(command, self.action_mean)) / _like(command, self.action_scale)

    def command(self, action: Array) -> Array:
        """The other way."""
        return action * _like(action, self.action_scale) + _like(action, self.action_mean)
