"""The Gymnasium environments. docs/python.md describes them."""

import sys
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from splatwing._arrays import Array, floats
from splatwing.corpus import CONTROL_RATE
from splatwing.drones import Drones, Outcome
from splatwing.scene import Scenes

Observation = dict[str, Array]
Info = dict[str, Any]

_HUGE = float(np.finfo(np.float32).max)
_RANGES = {
    "state": (-1e6, 1e6),
    "goal_mask": (0, 1),
    "depth": (0, _HUGE),
    "rgb": (0, 255),
    "goal_rgb": (0, 255),
}
_INFO = {"pose": "pose", "outcome": "outcome", "is_success": "succeeded", "expert_action": "label"}


def _spaces_of(drones: Drones) -> tuple[spaces.Dict, spaces.Box]:
    boxes: dict[str, spaces.Space] = {}
    for name in drones.inputs:
        shape = tuple(drones.arrays[name].shape[1:])
        boxes[name] = spaces.Box(*_RANGES[name], shape, np.uint8 if "rgb" in name else np.float32)
    return spaces.Dict(boxes), spaces.Box(-drones.action_limits, drones.action_limits)


def _check_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"The render mode is {render_mode!r}; give None or 'rgb_array'.")
    return render_mode


class DroneEnv(gymnasium.Env):
    """One drone. `settings` are those of Drones."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": CONTROL_RATE}

    def __init__(
        self,
        scene: Scenes = "builtin:indoor-0",
        render_mode: str | None = None,
        pool: int = 0,
        **settings: Any,
    ) -> None:
        self.render_mode = _check_render_mode(render_mode)
        self.drones = Drones(scene, 1, pool=pool, autoreset=False, tensors=False, **settings)
        self.observation_space, self.action_space = _spaces_of(self.drones)
        self.metadata = self.metadata | {"render_fps": CONTROL_RATE / settings.get("repeat", 1)}
        self._is_seeded = False

    def _observe(self) -> tuple[Observation, Info]:
        arrays = self.drones.arrays
        outcome = Outcome(arrays["outcome"].item())
        info = {
            "pose": arrays["pose"][0].copy(),
            "outcome": outcome,
            "is_success": outcome is Outcome.SUCCESS,
        }
        if "label" in arrays:
            info["expert_action"] = arrays["label"][0].copy()
        return {name: arrays[name][0].copy() for name in self.drones.inputs}, info

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """The options "start", a pose, and "goal" choose the episode."""
        super().reset(seed=seed)
        if seed is None and not self._is_seeded:
            seed = int(self.np_random.integers(2**63))
        ends = {name: floats(f"the {name}", end, None)[None] for name, end in (options or {}).items()}
        self.drones.reset(seed, None, **ends)
        self._is_seeded = True
        return self._observe()

    def step(self, action: Array) -> tuple[Observation, float, bool, bool, Info]:
        self.drones.step(floats("the action", action, (4,))[None])
        arrays, (observation, info) = self.drones.arrays, self._observe()
        return (
            observation,
            arrays["reward"].item(),
            arrays["terminated"].item(),
            arrays["truncated"].item(),
            info,
        )

    def render(self) -> Any:
        return self.drones.draw()[0] if self.render_mode else None

    def save_state(self) -> bytes:
        return self.drones.save_state()

    def restore_state(self, state: bytes) -> tuple[Observation, Info]:
        self.drones.restore_state(state)
        self._is_seeded = True
        return self._observe()

    def close(self) -> None:
        self.drones.close()


class DroneVectorEnv(gymnasium.vector.VectorEnv):
    """All drones in one call. Without `copy`, the next call overwrites what this one returned."""

    metadata = DroneEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        scene: Scenes = "builtin:indoor-0",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        mode, repeat = AutoresetMode(autoreset_mode), settings.get("repeat", 1)
        if max_episode_steps is not None:
            settings["max_steps"] = max_episode_steps * repeat
        self.num_envs, self.render_mode = num_envs, _check_render_mode(render_mode)
        self.metadata = self.metadata | {"autoreset_mode": mode, "render_fps": CONTROL_RATE / repeat}
        self.drones = Drones(scene, num_envs, autoreset=mode is AutoresetMode.NEXT_STEP, **settings)
        self.single_observation_space, self.single_action_space = _spaces_of(self.drones)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

        arrays = self.drones.arrays
        self._inputs = [(name, arrays[name]) for name in self.drones.inputs]
        self._info = [(key, arrays[name]) for key, name in _INFO.items() if name in arrays]
        self._results = [arrays[name] for name in ("reward", "terminated", "truncated")]
        everywhere = np.broadcast_to(True, num_envs)
        self._info_masks = {f"_{key}": everywhere for key, _ in self._info}
        self._copies = copy or mode is AutoresetMode.SAME_STEP
        self._hand_over: Any = np.ndarray.copy if self._copies else np.asarray
        if self.drones.tensor_device:
            self._hand_over = self._to_tensor
        self._resets_at_once, self._is_seeded = mode is AutoresetMode.SAME_STEP, False

    def _to_tensor(self, array: Array) -> Array:
        return sys.modules["torch"].as_tensor(array).to(self.drones.tensor_device, copy=self._copies)

    def _observe(self) -> tuple[Observation, Info]:
        hand_over, observation, info = self._hand_over, {}, self._info_masks.copy()
        for name, array in self._inputs:
            observation[name] = hand_over(array)
        for key, array in self._info:
            info[key] = hand_over(array)
        return observation, info

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """The option "reset_mask" chooses the drones, and "start" and "goal" their episodes."""
        super().reset(seed=seed if isinstance(seed, int) else None)
        if seed is None and not self._is_seeded:
            seed = int(self.np_random.integers(2**63))
        ends = dict(options or {})
        self.drones.reset(seed, ends.pop("reset_mask", None), **ends)
        self._is_seeded = True
        return self._observe()

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, Info]:
        self.drones.step(actions)
        observation, info = self._observe()
        reward, terminated, truncated = map(self._hand_over, self._results)
        if self._resets_at_once and (ended := self._results[1] | self._results[2]).any():
            final = np.full(self.num_envs, None, object)
            for drone in np.flatnonzero(ended):
                final[drone] = {name: array[drone] for name, array in observation.items()}
            final_info = info | dict.fromkeys(self._info_masks, ended)
            self.drones.reset(mask=ended)
            observation, info = self._observe()
            info |= {"final_obs": final, "_final_obs": ended, "final_info": final_info, "_final_info": ended}
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        return tuple(self.drones.draw()) if self.render_mode else None

    def save_state(self) -> bytes:
        return self.drones.save_state()

    def restore_state(self, state: bytes) -> tuple[Observation, Info]:
        self.drones.restore_state(state)
        self._is_seeded = True
        return self._observe()

    def close_extras(self, **_: Any) -> None:
        self.drones.close()


def register() -> None:
    for name, mode in [("PointGoal", "point"), ("ImageGoal", "image"), ("GoalFree", "free")]:
        gymnasium.register(
            f"splatwing/{name}-v0",
            entry_point=f"{__name__}:DroneEnv",
            vector_entry_point=f"{__name__}:DroneVectorEnv",
            kwargs={"mode": mode},
            order_enforce=False,  # the library does that, and lets a restored state stand in for a reset
        )
