"""The viewer in a real window under Xvfb, with real key and mouse events. Its title says what it shows."""

import json
import os
import re
import subprocess
import time

import numpy as np
import pytest
from PIL import Image, ImageGrab
from program import BUILD, MOODY, command, report, write_room

SHORT = ("--min-length", 1.5, "--max-length", 3)
WIDTH, HEIGHT, SIDEBAR = 735, 600, 315  # px
FOCAL = 0.9 * (WIDTH - SIDEBAR)
BOUNDS = (255, 110, 230)
PATIENCE = 120  # s

pytestmark = pytest.mark.skipif(
    not (BUILD / "viewer/libsplatwing_window.so").exists(), reason="built without GLFW"
)


@pytest.fixture(scope="module")
def display():
    words = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{WIDTH}x{HEIGHT}x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, what()
        time.sleep(0.03)
    return found


class Window:
    checkbox = 243  # px down, of "Paths behind things"

    def __init__(self, display, folder, arguments, environment):
        self.display = display
        # Mesa leaks, and is none of ours.
        self.environment = (
            os.environ
            | environment
            | {"DISPLAY": display, "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0"}
        )
        words = command("view", *arguments, "--resolution", f"{WIDTH}x{HEIGHT}", "--json", "--quiet")
        self.process = subprocess.Popen(words, env=self.environment, cwd=folder, stdout=subprocess.PIPE)

    def do(self, *words):
        done = subprocess.run(
            ["xdotool", *map(str, words)], env=self.environment, capture_output=True, text=True
        )
        return done.stdout

    def title(self):
        assert self.process.poll() is None
        return self.do("search", "--name", "Splatwing", "getwindowname")

    def says(self, pattern):
        return until(lambda: re.search(pattern, self.title()), self.title)

    def screen(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display)).astype(int)

    def changes(self, *words, within=np.s_[:]):
        """Sends input, and waits until the screen answers."""
        before = self.screen()[within]
        self.do(*words)
        until(lambda: not np.array_equal(before, self.screen()[within]), self.title)

    def pass_frames(self):
        """Switches a checkbox on and off by its key. Input from before has then been seen."""
        for _ in range(2):
            self.changes("key", "h", within=np.s_[self.checkbox - 8 : self.checkbox + 8, 10:26])

    def press(self, x, y):
        self.click(x, y)
        self.pass_frames()

    def click(self, x, y):
        self.do("mousemove", x, y, "click", 1)

    def shows(self, picture):
        until(lambda: np.abs(self.screen() - picture).max() <= 2, self.title)

    def quit(self):
        self.do("key", "Q")
        told, _ = self.process.communicate(timeout=PATIENCE)
        assert self.process.returncode == 0
        return json.loads(told)


@pytest.fixture
def window(display, tmp_path):
    opened = []

    def open_one(*arguments, **environment):
        opened.append(Window(display, tmp_path, arguments, environment))
        opened[-1].do("mouseup", 1, "mousemove", WIDTH - 1, 0)
        return opened[-1]

    yield open_one
    for each in opened:
        each.process.kill()
        each.process.communicate()


ABOVE = ("--eye", "2,1.5,8,2,1.5,0")


def from_above(x, y, z):
    return round((SIDEBAR + WIDTH) / 2 + FOCAL * (1.5 - y) / (8 - z)), round(
        HEIGHT / 2 + FOCAL * (2 - x) / (8 - z)
    )


def test_the_mouse_and_the_keys_lead_to_the_picture_that_options_give(scene, window, tmp_path):
    def picture(*options):
        path = tmp_path / "expected.png"
        report("view", scene, "--bare", "--resolution", f"{WIDTH}x{HEIGHT}", "--screenshot", path, *options)
        return np.asarray(Image.open(path))

    view = window(scene, "--bare", "--eye", "-4,1.5,1,2,1.5,1")
    view.says("^/")
    view.do("mousemove", 300, 300)
    view.changes("key", 3)
    view.changes("click", 4)
    view.do("mousedown", 1)
    for shift in range(1, 1000):  # until a frame has seen the press
        before = view.screen()
        view.do("mousemove", 300, 300 + shift, "sleep", 0.05)
        if not np.array_equal(before, view.screen()):
            break
    view.changes("mousemove", 300, HEIGHT - 1, "key", 5)
    view.do("mouseup", 1)
    view.shows(picture("--eye", f"2,1.5,{1 + 0.85 * 6},2,1.5,1", "--show", "solid", "--flyable"))
    assert view.quit()["frames_while_moving"] > 2


def test_the_expert_flies_between_two_clicks_and_then_the_user_does(scene, window):
    view = window(scene, *ABOVE)
    view.says("^/")
    view.do("key", "g")
    view.says("Click the start")
    view.click(WIDTH - 5, 5)
    view.says("nothing at that point")
    view.click(*from_above(1, 1, 0))
    view.says("Click the goal")
    view.click(*from_above(3, 1, 0))
    view.says(r"Expert: success, (\S+) of \1 s")
    view.do("key", "m")
    view.says("You")
    view.do("keydown", "s")
    view.says(r"You: collision, (\S+) of \1 s")
    view.do("keyup", "s")
    told = view.quit()
    assert told["start"] == pytest.approx([1, 1, 1.2], abs=0.12)
    assert told["goal"] == pytest.approx([3, 1, 1.2], abs=0.12)
    assert told["impact"] == pytest.approx([0.05, 1, 1.2], abs=0.15)


def test_a_gamepad_flies_the_drone(scene, window):
    pad = str(BUILD / "tests/cli/fake_gamepad.so")
    view = window(scene, "--route", "1,2.2,1.2,3,2.2,1.2", "--bare", LD_PRELOAD=pad)
    view.says("Expert")
    view.do("key", "m")
    view.says(r"You: collision, (\S+) of \1 s")
    # A quarter as fast upwards as sideways, and with no turn from a stick that is a little off its centre.
    assert view.quit()["position"] == pytest.approx([1, 0.25, 1.2 + 1.95 / 4], abs=0.08)


def test_results_are_filtered_stepped_and_scrubbed(scene, window, tmp_path):
    run = tmp_path / "run"
    options = ("--policy", "straight", "--episodes", 2, "--seeds", 1, "--modes", "point,image", "--size", 32)
    report("eval", scene, "-o", run, *options, *SHORT)
    view = window(run, scene, "--time", 0)
    view.checkbox = 411
    view.says("room 0, point: success, 0.00")
    view.do("type", "...,")
    view.says("success, 0.04")
    view.do("key", "n")
    view.says(r"room 1, point: success, (?!0\.00)")
    view.do("key", "space", "b")
    view.says("success, 0.00")
    view.press(100, 43)
    view.press(100, 107)  # the outcomes are any, success, collision and so on
    view.do("key", "n")
    duration = float(view.says(r"room 2, image: collision, \S+ of (\S+)")[1])
    view.do("key", "e")
    view.says(r"(\S+) of \1")
    view.do("mousemove", SIDEBAR + 8 + 195 // 3, HEIGHT - 30, "mousedown", 1)  # into the first plot
    view.says(r"collision, (\S+) of (?!\1)")
    view.do("mouseup", 1)
    assert view.quit()["time_s"] == pytest.approx(duration / 3, abs=0.05)


def test_a_capture_is_turned_scaled_bounded_and_saved(window, tmp_path):
    capture = write_room(tmp_path / "room.ply", (4, 3, 2.2))
    (tmp_path / "room.h5").write_text("mine")
    view = window(capture)
    view.says("which way is up")
    view.click(215, 313)
    view.says(r"room.ply - Splatwing")
    view.do("key", "c")

    def from_top(x, y, z):
        """The flyable space is 3.4 x 2.4 x 1.6 m about (2, 1.5, 1.1), and the camera frames it."""
        depth = 3 * 1.1 * 0.9 * np.linalg.norm([3.4, 2.4, 1.6]) + 1.1 - z
        return round((SIDEBAR + WIDTH) / 2 + 3 * FOCAL * (x - 2) / depth), round(
            HEIGHT / 2 + 3 * FOCAL * (1.5 - y) / depth
        )

    view.press(70, 337)
    view.says("first point")
    view.click(*from_top(1, 1, 0))
    view.says("second point")
    view.click(*from_top(3, 1, 0))
    view.says(r"room.ply - Splatwing")
    view.do("mousemove", 100, 362)
    view.pass_frames()
    view.changes("click", 1, within=np.s_[353:372, 8:200])
    view.do("sleep", 0.3, "type", "3\n")
    view.changes("mousemove", 190, 337, within=np.s_[328:347, 150:230])
    view.changes("click", 1, within=np.s_[422:441, 8:200])  # the bounds' figures grow

    def rightmost_dot():
        dots = (view.screen()[HEIGHT // 2 + 3] == BOUNDS).all(axis=1)
        return np.flatnonzero(dots[:-4] & dots[2:-2] & dots[4:]).max(initial=0) + 2

    view.says(r"room.ply - Splatwing")
    view.pass_frames()
    view.do("mousemove", rightmost_dot(), HEIGHT // 2, "mousedown", 1)
    view.pass_frames()
    view.do("mousemove", (SIDEBAR + WIDTH) // 2, HEIGHT // 2)
    view.pass_frames()
    view.do("mouseup", 1)
    view.pass_frames()
    view.click(240, 481)
    view.says("not a prepared scene")
    assert (tmp_path / "room.h5").read_text() == "mine"
    (tmp_path / "room.h5").unlink()
    view.click(240, 481)
    view.says("Saved")
    view.quit()
    saved = report("info", tmp_path / "room.h5")
    assert saved["up"] == "+z" and saved["scale"] == pytest.approx(1.5, rel=0.04)
    assert saved["flyable_bounds"]["max"][:2] == pytest.approx([3, 4.2], abs=0.25)


def test_a_policy_flies_live_through_the_bridge_and_waits_in_a_pause(scene, window):
    name = f"viewer-test-{os.getpid()}"
    view = window(scene, "--policy", f"shm:{name}", "--size", 32, "--speed", 0.3, *SHORT)
    with subprocess.Popen([BUILD / "examples/attach", name]) as policy:
        view.says(r"episode 0: (?!0\.00)\S+ s")
        view.do("key", "space", "b")
        view.says("episode 0: 0.00 s")
        view.do("key", "n")
        view.says(r"episode 1: success")
        view.quit()
    assert policy.returncode == 0


def test_a_policy_that_dies_is_named_and_started_again(scene, window):
    view = window(scene, "--policy", MOODY, *SHORT, MOOD="exit")
    for episode in range(40):
        if view.says(rf"episode {episode}: (fault|[1-9]|0\.[4-9])")[1] == "fault":
            break
        view.do("key", "n")
    view.says("status 3")
    view.do("key", "n")
    view.says(rf"episode {episode + 1}: (fault, 0.20|[1-9]|0\.[4-9])")
    view.quit()
