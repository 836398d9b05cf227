#include "sim/task.h"

#include "core/ranges.h"

constexpr double LONGEST_ROUTE = 1000; // m

sw_rules sw_rules_default(void) {
    return (sw_rules){
        .max_speed = 3,
        .max_yaw_rate = 1.5f,
        .goal_radius = 0.5f,
        .must_stop = true,
        .stop_speed = 0.15f,
        .stop_steps = 15,
        .bounds_slack = 0.5f,
        .max_steps = 3000,
    };
}

sw_task_def sw_task_def_default(void) {
    return (sw_task_def){
        .purpose = SW_PURPOSE_CORPUS,
        .min_length = 3,
        .max_length = 9,
        .vehicle = sw_vehicle_default(),
        .pilot = sw_pilot_default(),
        .rules = sw_rules_default(),
    };
}

bool sw_task_def_check(const sw_task_def *def, sw_error *error) {
    const sw_range ranges[] = {
        SW_RANGE(def, purpose, SW_PURPOSE_CORPUS, SW_PURPOSE_TRAINING),
        SW_RANGE(def, min_length, 0.5, LONGEST_ROUTE),
        SW_RANGE(def, max_length, def->min_length * 1.01f, LONGEST_ROUTE),
        SW_RANGE(def, rules.max_speed, def->pilot.cruise_speed, 100),
        SW_RANGE(def, rules.max_yaw_rate, def->pilot.max_yaw_rate, 100),
        SW_RANGE(def, rules.goal_radius, 0.05f, 100),
        SW_RANGE(def, rules.stop_speed, 0.01f, 100),
        SW_RANGE(def, rules.stop_steps, 1, 10'000),
        SW_RANGE(def, rules.bounds_slack, 0.1f, 1000),
        SW_RANGE(def, rules.max_steps, 1, 10'000'000),
        SW_RANGE(def, conditions.wind, 0, 20),
        SW_RANGE(def, conditions.gusts, 0, 10),
        SW_RANGE(def, conditions.latency, 0, (double)SW_MAX_LATENCY_STEPS / SW_CONTROL_RATE),
        SW_RANGE(def, conditions.obstacles, 0, SW_MAX_OBSTACLES),
        SW_RANGE(def, noise.velocity, 0, 10),
        SW_RANGE(def, noise.angular_velocity, 0, 10),
        SW_RANGE(def, noise.to_goal, 0, 10),
        SW_RANGE(def, noise.orientation, 0, 1),
        SW_RANGE(def, variation.mass, 0, 0.5),
        SW_RANGE(def, variation.drag, 0, 1),
        SW_RANGE(def, variation.camera_shift, 0, 0.1f),
        SW_RANGE(def, variation.camera_turn, 0, 0.5),
        SW_RANGE(def, disturbance.push, 0, 3),
        SW_RANGE(def, disturbance.start_turn, 0, SW_PI),
    };
    return sw_vehicle_check(&def->vehicle, error) && sw_pilot_check(&def->pilot, error) &&
           sw_check_ranges("task", ranges, SW_COUNT(ranges), error);
}

sw_task *sw_task_create(const sw_scene *scene, const sw_task_def *def, const sw_work *work, sw_error *error) {
    if (!sw_task_def_check(def, error)) return nullptr;
    SW_AUTO(sw_task) *task = SW_NEW(sw_task, 1, error);
    if (!task) return nullptr;
    *task = (sw_task){
        scene, *def,
        sw_airspace_create(scene->sdf, scene->flyable, scene->ground, def->vehicle.hull_radius, work, error)};
    return task->airspace ? SW_TAKE(task) : nullptr;
}

void sw_task_destroy(sw_task *task) {
    if (task) sw_airspace_destroy(task->airspace);
    free(task);
}

const sw_airspace *sw_task_airspace(const sw_task *task) { return task->airspace; }
