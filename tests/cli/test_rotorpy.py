"""Our dynamics against RotorPy's, on its own parameters and our rotor commands, with no feedback."""

import subprocess

import numpy as np
import pytest
from program import BUILD
from rotorpy.vehicles import crazyflie_params, hummingbird_params
from rotorpy.vehicles.multirotor import Multirotor
from scipy.spatial.transform import Rotation

PARAMETERS = {
    "default": hummingbird_params.quad_params | {"k_h": 0},  # we have no translational lift
    "crazyflie": crazyflie_params.quad_params,
}
THEIR_ORDER = [0, 3, 2, 1]  # their rotors go round the other way


def fly_theirs(parameters, commands, wind, mass_change, drag_change):
    hover = np.sqrt(parameters["mass"] * 9.81 / 4 / parameters["k_eta"])
    changed = {key: parameters[key] * (1 + drag_change) for key in ("k_d", "k_z", "c_Dx", "c_Dy", "c_Dz")}
    changed["mass"] = parameters["mass"] * (1 + mass_change)
    vehicle = Multirotor(parameters | changed, integrator_kwargs={"rtol": 1e-7, "atol": 1e-9})
    state = {key: np.zeros(3) for key in "xvw"}
    state |= {"q": np.array([0, 0, 0, 1]), "wind": np.array([wind, 0, 0]), "rotor_speeds": np.full(4, hover)}
    for command in commands:
        state = vehicle.step(state, {"cmd_motor_speeds": command[THEIR_ORDER]}, 0.02)
        yield np.concatenate([state["x"], state["q"]])


@pytest.mark.parametrize("vehicle", PARAMETERS)
@pytest.mark.parametrize(("seed", "upset"), [(1, (0, 0, 0)), (2, (4, 0.2, -0.3))])
def test_two_seconds_of_manoeuvres_end_within_a_millimetre(vehicle, seed, upset):
    lines = subprocess.check_output([BUILD / "tests/cli/manoeuvre", vehicle, *map(str, (seed, *upset))])
    commands, ours = np.hsplit(np.loadtxt(lines.splitlines()), [4])
    theirs = np.array(list(fly_theirs(PARAMETERS[vehicle], commands, *upset)))

    turns = Rotation.from_quat(ours[:, 3:])
    assert np.linalg.norm(np.diff(ours[:, :3], axis=0), axis=1).sum() > 1.5
    assert turns.apply([0, 0, 1])[:, 2].min() < np.cos(np.radians(25))
    apart = np.linalg.norm(ours[:, :3] - theirs[:, :3], axis=1).max()
    twist = np.degrees((turns.inv() * Rotation.from_quat(theirs[:, 3:])).magnitude().max())
    print(f"{vehicle}: {1000 * apart:.3f} mm and {twist:.4f} degrees apart")
    assert apart < 0.001
    assert twist < 0.05
