"""Teaches Stable-Baselines3's PPO to fly to a goal and stop there, from the state alone.

    pip install stable-baselines3
    python train_ppo.py builtin:forest-0

The drone is blind, so it learns the routes that are clear. For pictures, add "depth" or "rgb" to INPUTS,
and give the environments and the policy's needs a `size`.
"""

import sys

import splatwing
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

INPUTS = ["state"]
RATE = 5  # Hz
ROUTES = {"min_length": 1.5, "max_length": 3, "max_steps": 500}
STEPS = 150_000

torch.set_num_threads(1)
scene = splatwing.Scene(sys.argv[1] if len(sys.argv) > 1 else "builtin:forest-0")
settings = {"scene": scene, "inputs": INPUTS, "repeat": splatwing.CONTROL_RATE // RATE, "pool": 128, **ROUTES}
envs = make_vec_env("splatwing/PointGoal-v0", n_envs=8, env_kwargs=settings)
model = PPO(
    "MultiInputPolicy",
    envs,
    n_steps=256,
    batch_size=256,
    gamma=0.95,
    learning_rate=1e-3,
    policy_kwargs={"log_std_init": -1},
    seed=0,
    device="cpu",
)


def benchmark() -> str:
    """On routes that training never draws."""
    summary = splatwing.evaluate(
        lambda seen: model.predict({name: seen[name] for name in INPUTS}, deterministic=True)[0],
        scene,
        needs=splatwing.Needs(INPUTS, rate=RATE),
        modes=["point"],
        **ROUTES,  # type: ignore[arg-type]
    ).summary
    own, straight = summary["modes"]["point"]["sr"], summary["baselines"]["straight"]["point"]["sr"]
    return f"{own:.1%} success, where flying straight at the goal has {straight:.1%}"


print("Untrained:", benchmark())
model.learn(STEPS)
print("Trained:", benchmark())
