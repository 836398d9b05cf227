// manoeuvre VEHICLE SEED WIND MASS_CHANGE DRAG_CHANGE: flies 2 s of hard turns by rotor commands, in a wind
// along x. It prints a line for each control step: the four commands, and the pose that they led to.
#include "core/random.h"
#include "splatwing/sim.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    sw_error error = {.message = "Usage: manoeuvre VEHICLE SEED WIND MASS_CHANGE DRAG_CHANGE"};
    sw_vehicle vehicle;
    sw_rig rig;
    if (argc != 6 || !sw_vehicle_open(argv[1], &vehicle, &rig, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    sw_random random = {strtoull(argv[2], nullptr, 10)};
    sw_drone drone = sw_drone_at_rest(&vehicle, (sw_pose){.orientation = SW_NO_ROTATION});
    sw_flier flier = {
        &drone, .upset = {{strtof(argv[3], nullptr)}, strtof(argv[4], nullptr), strtof(argv[5], nullptr)}};
    float wish[4] = {};
    for (int step = 0; step < 2 * SW_CONTROL_RATE; step++) {
        for (int i = 0; step % 25 == 0 && i < 4; i++) wish[i] = sw_random_between(&random, -3, 3);
        const sw_rotors command =
            sw_drone_control(&vehicle, &drone, (sw_action){{wish[0], wish[1], wish[2] / 2}, wish[3]});
        flier.setpoint = (sw_setpoint){SW_CONTROL_ROTORS, .rotors = command};
        sw_drones_fly(&vehicle, nullptr, &flier, 1);
        for (int i = 0; i < SW_ROTORS; i++) printf("%.9g ", command.speed[i]);
        const sw_vec3 at = drone.pose.position;
        const sw_quat q = drone.pose.orientation;
        printf("%.9g %.9g %.9g %.9g %.9g %.9g %.9g\n", at.x, at.y, at.z, q.x, q.y, q.z, q.w);
    }
    return EXIT_SUCCESS;
}
