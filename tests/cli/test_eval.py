"""A run's files, sharing its episodes, sweeps, and comparing runs."""

import json
import re

import numpy as np
import pytest
from program import (
    MOODY,
    evaluation,
    generate,
    refusal,
    report,
    rows_in,
    run,
    trajectories_in,
    write_room,
)

WHOLE = ("--max-steps", 400, "--modes", "point,free")
AWKWARD = '=1+1 </script><b>"a_b" | 100%'


@pytest.fixture(scope="module")
def runs(scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    report(*evaluation(scene, folder / "expert", "expert", *WHOLE))
    report(*evaluation(scene, folder / "wander", "wander", *WHOLE, "--name", AWKWARD))
    return folder


def column(rows, name, mode):
    return np.array([float(row[name]) for row in rows if row["mode"] == mode])


def test_the_summary_the_rows_and_the_flights_agree(runs):
    summary, rows = json.loads((runs / "wander/summary.json").read_text()), rows_in(runs / "wander")
    for mode, figures in summary["modes"].items():
        assert figures["episodes"] == 16 == sum(part["episodes"] for part in figures["by_length"])
        for figure, name in [("sr", "success"), ("os", "os"), ("ne", "ne"), ("spl", "spl"), ("jerk", "jerk")]:
            values = column(rows, name, mode)
            assert figures[figure] == pytest.approx(values.mean(), rel=1e-4)
            over_seeds = values.reshape(2, 8).mean(axis=1).std(ddof=1)
            assert figures[f"{figure}_std"] == pytest.approx(over_seeds, rel=1e-3, abs=1e-6)
            assert figures[f"{figure}_ci95"][0] <= figures[figure] <= figures[f"{figure}_ci95"][1]
        assert figures["ne"] == summary["baselines"]["wander"][mode]["ne"]
    flights = {number: flight for (_, number), flight in trajectories_in(runs / "wander/flights").items()}
    for row in rows:
        flight = flights[int(row["trajectory"])]
        assert len(flight["pose"]) == int(row["steps"]) + 1
        assert np.linalg.norm(flight["pose"][-1, :3] - flight["goal"]) == pytest.approx(float(row["ne"]))


def test_names_stay_text(runs):
    assert {row["policy"] for row in rows_in(runs / "wander")} == {"'" + AWKWARD}
    page = (runs / "wander/report.html").read_text()
    data = json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])
    assert data["summary"]["policy"]["name"] == AWKWARD
    assert len(data["galleries"][0]["flights"]) == 32 and data["galleries"][0]["strips"]
    tables = report("compare", runs / "expert", runs / "wander")
    assert r'=1+1 \</script\>\<b\>"a\_b" \| 100%' in tables["markdown"]
    assert r'"a\_b" \textbar{} 100\%' in tables["latex"]


def test_differences_are_over_the_same_episodes(runs, tmp_path):
    modes = report("compare", runs / "expert", runs / "wander", "-o", tmp_path)["modes"]
    (difference,) = modes["free"]["differences"]
    paired = column(rows_in(runs / "wander"), "ne", "free") - column(rows_in(runs / "expert"), "ne", "free")
    assert difference["ne"] == pytest.approx(paired.mean(), rel=1e-4)
    assert np.ptp(difference["ne_ci95"]) == pytest.approx(2 * 1.96 * paired.std(ddof=1) / 4, rel=0.15)
    assert modes["point"]["runs"][0]["inputs"].startswith("true map")
    assert run("compare", runs / "expert", runs / "wander").stdout == (tmp_path / "comparison.md").read_text()


def test_other_episodes_and_protocols_are_refused(scene, runs, tmp_path):
    other = write_room(tmp_path / "other.ply", (3, 3, 2.2))
    report(*evaluation(other, tmp_path / "elsewhere", "hover", *WHOLE, "--up", "+z"))
    assert "flew different episodes" in refusal("compare", runs / "expert", tmp_path / "elsewhere")
    report(*evaluation(scene, tmp_path / "short", "hover"))
    assert "max_steps: 400 and 30" in refusal("compare", runs / "expert", tmp_path / "short")
    assert "other settings" in refusal(*evaluation(scene, runs / "expert", "hover", *WHOLE))
    shared = ("--policy", "hover", "--episodes-file", runs / "expert/episodes.json", "--up", "+z")
    assert "has no episodes in" in refusal("eval", other, "-o", tmp_path / "astray", *shared)


def test_another_lab_flies_the_file_of_episodes(scene, runs, tmp_path):
    def fly(file, folder):
        policy = ("--policy", "expert", "--modes", "point,free")
        return ("eval", scene, "-o", tmp_path / folder, *policy, "--episodes-file", file)

    report(*fly(runs / "wander/episodes.json", "same"))
    assert rows_in(tmp_path / "same") == rows_in(runs / "expert")
    episodes = json.loads((runs / "wander/episodes.json").read_text())
    del episodes["scenes"][0]["episodes"][3]
    (tmp_path / "easier.json").write_text(json.dumps(episodes))
    assert "changed or damaged" in refusal(*fly(tmp_path / "easier.json", "easier"))


def test_a_sweep_flies_each_strength_as_a_run_of_its_own_would(scene, tmp_path):
    few = ("--episodes", 2)
    summary = report(*evaluation(scene, tmp_path / "sweep", MOODY, *few, "--sweep", "all", "--levels", 2))
    steps = [(step["kind"], step["strength"]) for step in summary["modes"]["point"]["by_perturbation"]]
    kinds = ("blur", "illumination", "contrast", "occlusion", "noise")
    assert steps == [(kind, strength) for kind in kinds for strength in (0.5, 1)]
    assert summary["modes"]["point"]["episodes"] == 4
    report(*evaluation(scene, tmp_path / "one", MOODY, *few, "--perturb", "noise=0.5"))
    swept, alone = rows_in(tmp_path / "sweep"), [row["ne"] for row in rows_in(tmp_path / "one")]
    assert [row["ne"] for row in swept if row["perturbation"] == "noise=0.5"] == alone
    assert [row["ne"] for row in swept if row["perturbation"] == "none"] != alone
    assert "no colour picture" in refusal(*evaluation(scene, tmp_path, "hover", "--sweep", "all"), status=2)


def test_latency_holds_commands_back(scene, tmp_path):
    report(*evaluation(scene, tmp_path, "wander", "--latency", 0.2))
    for flight in trajectories_in(tmp_path / "flights").values():
        speed = np.linalg.norm(flight["state"][:, :3], axis=1)
        assert speed[:11].max() < 1e-4 and speed[20] > 0.05


def test_the_corpus_and_the_benchmark_share_no_route(scene, runs, tmp_path):
    generate(scene, tmp_path, 8, "--images", "none")
    goals = [
        {tuple(flight["goal"]) for flight in trajectories_in(folder).values()}
        for folder in (tmp_path, runs / "expert/flights")
    ]
    assert (len(goals[0]), len(goals[1])) == (8, 16) and not goals[0] & goals[1]
