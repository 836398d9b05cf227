"""The Gymnasium environments."""

import pickle

import gymnasium
import numpy as np
import pytest
import splatwing
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from room import write_room
from splatwing import Camera, Outcome, Renderer, Task

POINT, IMAGE, FREE = (f"splatwing/{name}-v0" for name in ("PointGoal", "ImageGoal", "GoalFree"))
SMALL = {"min_length": 1.5, "max_length": 3, "size": (12, 8), "pool": 6, "threads": 1, "device": "cpu"}
BLIND = SMALL | {"inputs": ["state"]}
AHEAD = {"start": [1, 1.5, 1, 0, 0, 0, 1], "goal": [3, 1.5, 1]}


@pytest.fixture(scope="module")
def hall(tmp_path_factory, scene):
    return splatwing.Scene(write_room(tmp_path_factory.mktemp("hall") / "hall.ply", (9, 1.6, 2.2)), up="+z")


def assert_same(first, second):
    assert data_equivalence(first, second, exact=True)


def fly(env, policy, **reset):
    """Returns the rewards, and the last step's terminated, truncated and info."""
    (observation, info), rewards, ends = env.reset(**reset), [], (False, False)
    while not any(ends):
        observation, reward, *ends, info = env.step(policy(observation, info))
        rewards.append(reward)
    return np.array(rewards), *ends, info


@pytest.mark.filterwarnings("error", "ignore:.*symmetric and normalized")
@pytest.mark.parametrize("name", [POINT, IMAGE, FREE])
def test_check_env(scene, name):
    check_env(gymnasium.make(name, scene=scene, expert=True, **SMALL | {"pool": 0}).unwrapped)


@pytest.mark.parametrize(("name", "mask"), [(POINT, [1, 0]), (IMAGE, [0, 1]), (FREE, [0, 0])])
def test_the_expert_arrives_and_a_mode_withholds_the_rest(scene, name, mask):
    inputs = ["state", "goal_mask", "rgb", "depth", "goal_rgb"]
    env = gymnasium.make(name, scene=scene, expert=True, inputs=inputs, **SMALL)
    renderer, goals = Renderer(scene, "cpu", Camera.pinhole().resized(12, 8), threads=1), []

    def follow(observation, info):
        rgb, depth = renderer.draw_with_depth(info["pose"][None])
        assert (observation["rgb"] == rgb[0]).all() and (observation["depth"] == depth[0]).all()
        assert [observation["state"][6:9].any(), observation["goal_rgb"].any()] == mask
        assert observation["goal_mask"].tolist() == mask
        goals.append(observation["goal_rgb"])
        return info["expert_action"]

    _, terminated, truncated, info = fly(env, follow, options=AHEAD)
    assert (terminated, truncated, info["is_success"]) == (True, False, True)
    assert np.linalg.norm(info["pose"][:3] - AHEAD["goal"]) == pytest.approx(0.49 * (name == FREE), abs=0.1)
    if name == IMAGE:
        at_goal = renderer.draw([[*AHEAD["goal"], 0, 0, 0, 1]])[0]
        assert (
            np.abs(goals[-1] - at_goal.astype(int)).max() <= 2 < np.abs(goals[0] - at_goal.astype(int)).max()
        )


def test_labels_are_the_expert_s_recorded_commands(scene):
    conditions = {"min_length": 1.5, "max_length": 3, "seed": 3, "wind": 1, "latency": 0.06}
    flight = Task(scene, **conditions).fly(0)
    env = gymnasium.make(POINT, scene=scene, expert=True, **BLIND | conditions | {"pool": 1})
    observation, info = env.reset()
    for state, action in zip(flight.state[:100], flight.action, strict=False):
        assert_same((observation["state"], info["expert_action"]), (state, action))
        observation, *_, info = env.step(action)


def test_rewards_worked_out_by_hand(scene):
    weights = {"progress": 4, "success": 7, "time": 3, "crash": 2}
    env = gymnasium.make(POINT, scene=scene, expert=True, rewards=weights, max_steps=300, **BLIND)
    rewards, *_, info = fly(env, lambda _, info: info["expert_action"], options=AHEAD)
    gained = 1 - np.linalg.norm(info["pose"][:3] - AHEAD["goal"]) / 2
    assert rewards.sum() == pytest.approx(4 * gained + 7 - 3 * len(rewards) / 300, abs=1e-3)
    rewards, *ends, info = fly(env, lambda *_: np.zeros(4), options=AHEAD)
    assert (*ends, info["outcome"], len(rewards)) == (False, True, Outcome.TIMEOUT, 300)
    assert rewards.sum() == pytest.approx(-3, abs=1e-3)
    rewards, *ends, info = fly(env, lambda *_: [0, 2, 0, 0], options=AHEAD)
    assert (*ends, info["outcome"]) == (True, False, Outcome.COLLISION)
    assert rewards.sum() == pytest.approx(-4 - 3 - 2, abs=1e-3)


def test_crashing_never_pays_better_than_flying_on(hall):
    """From one saved state: the quickest crash, against random flights that include straying far away."""
    env = gymnasium.make(POINT, scene=hall, max_steps=400, repeat=10, **BLIND).unwrapped
    random = np.random.default_rng(0)
    env.reset(options={"start": [3, 0.8, 1, 0, 0, 0, 1], "goal": [1.5, 0.8, 1]})
    for _ in range(3):
        env.step([-1, 0, 0, 0])
    saved = env.save_state()

    def rewards_of(command):
        env.restore_state(saved)
        steps = [env.step(command)]
        while not any(steps[-1][2:4]):
            steps.append(env.step(command))
        return np.array([step[1] for step in steps])

    crash = rewards_of([0, 3, 0, 0])
    others = [rewards_of([speed, 0, 0, 0]) for speed in (0, 0.7, 3)]
    others += [rewards_of(random.normal(size=4) * [1, 0.2, 0.2, 0.1]) for _ in range(20)]
    for discount in (1, 0.99, 0.9):
        returns = [rewards @ discount ** np.arange(len(rewards)) for rewards in (crash, *others)]
        assert returns[0] <= min(returns[1:]) + 1e-4


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_vector_environment_equals_gymnasium_s_over_single_ones(scene, mode):
    settings = SMALL | {"scene": scene, "repeat": 10, "max_steps": 60, "expert": True}
    ours = gymnasium.make_vec(IMAGE, 4, autoreset_mode=mode, **settings)
    theirs = gymnasium.make_vec(IMAGE, 4, "sync", vector_kwargs={"autoreset_mode": mode}, **settings)
    assert_same(ours.reset(seed=7)[0], theirs.reset(seed=7)[0])
    ours.action_space.seed(0)
    endings = np.zeros(2)
    for _ in range(25):
        actions = ours.action_space.sample() * np.float32([[0.1], [1], [1], [1]]) + np.float32([0, 0, 0.3, 0])
        (observation, *results, info), (expected, *truth, their_info) = (
            ours.step(actions),
            theirs.step(actions),
        )
        assert_same(observation, expected)
        assert observation in ours.observation_space
        np.testing.assert_array_equal(results, truth)
        assert_same(info["expert_action"], their_info["expert_action"])
        ended = results[1] | results[2]
        endings += results[1].sum(), results[2].sum()
        if mode is AutoresetMode.SAME_STEP and ended.any():
            assert_same(list(info["final_obs"]), list(their_info["final_obs"]))
            assert_same(info["final_info"]["pose"][ended], their_info["final_info"]["pose"][ended])
        if mode is AutoresetMode.DISABLED and ended.any():
            assert_same(*(env.reset(options={"reset_mask": ended})[0] for env in (ours, theirs)))
    assert endings.all()


def test_drones_are_dealt_to_the_scenes(scene, hall):
    camera = Camera.pinhole().resized(12, 8)
    renderers = [Renderer(one, "cpu", camera, threads=1) for one in (scene, hall)]

    def scenes_seen(env):
        observation, info = env.reset()
        matches = [(one.draw(info["pose"]) == observation["rgb"]).all(axis=(1, 2, 3)) for one in renderers]
        assert (np.sum(matches, axis=0) == 1).all()
        return np.argmax(matches, axis=0).tolist()

    assert scenes_seen(gymnasium.make_vec(POINT, 4, scene=[scene.source, hall], **SMALL)) == [0, 0, 1, 1]
    lone = gymnasium.make_vec(POINT, 1, scene=[scene, hall], **SMALL)
    lone.reset(seed=0)
    assert {scenes_seen(lone)[0] for _ in range(12)} == {0, 1}


@pytest.mark.parametrize("pool", [0, 6])
def test_a_saved_state_goes_on_bit_for_bit_with_other_threads(scene, hall, pool):
    settings = SMALL | {
        "pool": pool,
        "repeat": 8,
        "wind": 1,
        "state_noise": 1,
        "inputs": ["state", "goal_rgb"],
    }
    first, second = (
        gymnasium.make_vec(IMAGE, 34, scene=[scene, hall], expert=True, **settings | {"threads": threads})
        for threads in (1, 2)
    )
    _, info = first.reset(seed=1)
    errors = np.random.default_rng(0).normal(0, 0.4, (34, 4))
    for _ in range(12):
        observation, *_, info = first.step(info["expert_action"] + errors)
    assert_same(second.restore_state(pickle.loads(pickle.dumps(first.save_state()))), (observation, info))
    endings = 0
    for _ in range(10):
        actions = info["expert_action"] + errors
        assert_same(result := first.step(actions), second.step(actions))
        endings, info = endings + result[2].sum(), result[4]
    assert endings > 0


def test_a_foreign_state_is_refused(scene, hall):
    env = gymnasium.make_vec(POINT, 2, scene=scene, **BLIND)
    env.reset(seed=0)
    env.step(np.ones((2, 4)))
    saved = env.save_state()
    for other in ({"scene": hall}, {"scene": scene, "seed": 1}, {"scene": scene, "num_envs": 3}):
        with pytest.raises(splatwing.Error, match="damaged, or is of other"):
            gymnasium.make_vec(POINT, **{"num_envs": 2} | other, **BLIND).restore_state(saved)
    for damaged in (b"", saved[:-1], saved[:20] + b"\xff" + saved[21:]):
        with pytest.raises(splatwing.Error, match="damaged"):
            env.restore_state(damaged)


def test_misuse_raises(scene):
    def make(**changes):
        return gymnasium.make_vec(POINT, 2, **{"scene": scene} | BLIND | changes)

    def refuses(words, call, *arguments, **keywords):
        with pytest.raises((ValueError, TypeError, splatwing.Error), match=words):
            call(*arguments, **keywords)

    env, still = make(autoreset_mode="Disabled", max_episode_steps=1), np.zeros((2, 4))
    refuses("reset them all first", env.step, still)
    refuses("reset them all first", env.save_state)
    refuses(
        "inside an obstacle", env.reset, options={"start": [[0, 0, 0, 0, 0, 0, 1]] * 2, "goal": still[:, :3]}
    )
    refuses("reset them all first", env.step, still)
    env.reset()
    refuses(r"not \(2, 4\)", env.step, np.zeros(4))
    refuses("drone 1 holds NaN", env.step, [[0] * 4, [np.nan] * 4])
    refuses("not bool", env.reset, options={"reset_mask": [0, 1]})
    refuses("seeds", env.reset, seed=[1])
    assert env.step(still)[3].all()
    refuses("has ended", env.step, still)
    env.close()
    refuses("is closed", env.step, still)
    refuses("list of some of", make, inputs="rgb")
    refuses("no option 'speed'", make, rewards={"speed": 1})
    refuses("rewards.crash is -1", make, rewards={"crash": -1})
    refuses("empty", make, scene=[])
    refuses("No route", make, min_length=20, max_length=30)


def test_forked_workers_step_after_their_parent_has(scene):
    settings = SMALL | {"scene": scene, "threads": 2}
    expected = gymnasium.make_vec(POINT, 2, **settings).reset(seed=0)[0]
    workers = gymnasium.make_vec(POINT, 2, "async", vector_kwargs={"context": "fork"}, **settings)
    assert_same(workers.reset(seed=0)[0], expected)
    workers.close()
