#include "sim/json.h"

#include "core/error.h"
#include "core/memory.h"

static const char *const PURPOSE_NAMES[] = {"none", "world", "corpus", "benchmark", "training", nullptr};

static const sw_member TASK[] = {
    SW_MEMBER(sw_task_def, purpose, CHOICE, PURPOSE_NAMES),
    SW_MEMBER(sw_task_def, seed, SEED),
    SW_MEMBER(sw_task_def, min_length, REALS),
    SW_MEMBER(sw_task_def, max_length, REALS),
    {},
};

const sw_member sw_vehicle_members[] = {
    SW_MEMBER(sw_vehicle, mass, REALS),
    SW_MEMBER(sw_vehicle, inertia, REALS),
    SW_MEMBER(sw_vehicle, hull_radius, REALS),
    SW_MEMBER(sw_vehicle, arm, REALS),
    SW_MEMBER(sw_vehicle, thrust_coefficient, REALS),
    SW_MEMBER(sw_vehicle, torque_coefficient, REALS),
    SW_MEMBER(sw_vehicle, max_rotor_speed, REALS),
    SW_MEMBER(sw_vehicle, rotor_lag, REALS),
    SW_MEMBER(sw_vehicle, rotor_drag, REALS),
    SW_MEMBER(sw_vehicle, frame_drag, REALS),
    SW_MEMBER(sw_vehicle, velocity_gain, REALS),
    SW_MEMBER(sw_vehicle, attitude_gain, REALS),
    SW_MEMBER(sw_vehicle, rate_gain, REALS),
    SW_MEMBER(sw_vehicle, yaw_rate_gain, REALS),
    SW_MEMBER(sw_vehicle, trim_gain, REALS),
    SW_MEMBER(sw_vehicle, max_lean, REALS),
    {},
};

static const sw_member PILOT[] = {
    SW_MEMBER(sw_pilot, cruise_speed, REALS),
    SW_MEMBER(sw_pilot, cruise_height, REALS),
    SW_MEMBER(sw_pilot, margin, REALS),
    SW_MEMBER(sw_pilot, max_acceleration, REALS),
    SW_MEMBER(sw_pilot, max_jerk, REALS),
    SW_MEMBER(sw_pilot, max_yaw_rate, REALS),
    SW_MEMBER(sw_pilot, max_yaw_acceleration, REALS),
    {},
};

static const sw_member RULES[] = {
    SW_MEMBER(sw_rules, max_speed, REALS),
    SW_MEMBER(sw_rules, max_yaw_rate, REALS),
    SW_MEMBER(sw_rules, goal_radius, REALS),
    SW_MEMBER(sw_rules, must_stop, FLAG),
    SW_MEMBER(sw_rules, stop_speed, REALS),
    SW_MEMBER(sw_rules, stop_steps, WHOLE),
    SW_MEMBER(sw_rules, bounds_slack, REALS),
    SW_MEMBER(sw_rules, max_steps, WHOLE),
    {},
};

static const sw_member CONDITIONS[] = {
    SW_MEMBER(sw_conditions, wind, REALS),
    SW_MEMBER(sw_conditions, gusts, REALS),
    SW_MEMBER(sw_conditions, latency, REALS),
    SW_MEMBER(sw_conditions, obstacles, WHOLE),
    {},
};

static const sw_member NOISE[] = {
    SW_MEMBER(sw_noise, velocity, REALS),
    SW_MEMBER(sw_noise, angular_velocity, REALS),
    SW_MEMBER(sw_noise, to_goal, REALS),
    SW_MEMBER(sw_noise, orientation, REALS),
    {},
};

static const sw_member VARIATION[] = {
    SW_MEMBER(sw_variation, mass, REALS),
    SW_MEMBER(sw_variation, drag, REALS),
    SW_MEMBER(sw_variation, camera_shift, REALS),
    SW_MEMBER(sw_variation, camera_turn, REALS),
    {},
};

static const sw_member DISTURBANCE[] = {
    SW_MEMBER(sw_disturbance, push, REALS),
    SW_MEMBER(sw_disturbance, start_turn, REALS),
    {},
};

static const struct group {
    const char *key;
    size_t offset;
    const sw_member *members;
} GROUPS[] = {
    {"vehicle", offsetof(sw_task_def, vehicle), sw_vehicle_members},
    {"pilot", offsetof(sw_task_def, pilot), PILOT},
    {"rules", offsetof(sw_task_def, rules), RULES},
    {"conditions", offsetof(sw_task_def, conditions), CONDITIONS},
    {"noise", offsetof(sw_task_def, noise), NOISE},
    {"variation", offsetof(sw_task_def, variation), VARIATION},
    {"disturbance", offsetof(sw_task_def, disturbance), DISTURBANCE},
};

static const sw_member EPISODE[] = {
    SW_MEMBER(sw_episode, scene_hash, HASH),
    SW_MEMBER(sw_episode, hull_radius, REALS),
    SW_MEMBER(sw_episode, start, REALS),
    SW_MEMBER(sw_episode, goal, REALS),
    SW_MEMBER(sw_episode, shortest_length, REALS),
    SW_MEMBER(sw_episode, seed, SEED, .is_optional = true),
    SW_MEMBER_AS("wind", sw_episode, upset.wind, REALS, .is_optional = true),
    SW_MEMBER_AS("mass_change", sw_episode, upset.mass_change, REALS, .is_optional = true),
    SW_MEMBER_AS("drag_change", sw_episode, upset.drag_change, REALS, .is_optional = true),
    SW_MEMBER(sw_episode, camera_shift, REALS, .is_optional = true),
    SW_MEMBER(sw_episode, camera_turn, REALS, .is_optional = true),
    {},
};

static const sw_member SCRIPT[] = {
    SW_MEMBER(sw_script, from, REALS),   SW_MEMBER(sw_script, via, REALS),
    SW_MEMBER(sw_script, to, REALS),     SW_MEMBER(sw_script, period, REALS),
    SW_MEMBER(sw_script, phase, REALS),  SW_MEMBER(sw_script, radius, REALS),
    SW_MEMBER(sw_script, height, REALS), {},
};

json_t *sw_task_def_to_json(const sw_task_def *def) {
    json_t *top = json_pack("{si si}", "control_rate", SW_CONTROL_RATE, "physics_rate", SW_PHYSICS_RATE);
    json_object_update_new(top, sw_members_to_json(TASK, def));
    for (const struct group *group = GROUPS; group < GROUPS + SW_COUNT(GROUPS); group++)
        json_object_set_new(top, group->key,
                            sw_members_to_json(group->members, (const char *)def + group->offset));
    return top;
}

static bool fail_key(const char *path, const char *noun, const char *key, sw_error *error) {
    return sw_fail(error, SW_BAD_INPUT, "%s is damaged: %s \"%s\" is missing or wrong; copy it again.", path,
                   noun, key);
}

bool sw_task_def_from_json(const json_t *stored, const char *path, sw_task_def *def, sw_error *error) {
    *def = sw_task_def_default();
    const sw_member *wrong = sw_members_from_json(TASK, stored, def);
    for (const struct group *group = GROUPS; !wrong && group < GROUPS + SW_COUNT(GROUPS); group++)
        wrong = sw_members_from_json(group->members, json_object_get(stored, group->key),
                                     (char *)def + group->offset);
    if (wrong) return fail_key(path, "its setting", wrong->key, error);
    return sw_task_def_check(def, error) ||
           sw_fail(error, SW_BAD_INPUT, "%s is damaged. %s", path, error->message);
}

json_t *sw_episode_to_json(const sw_episode *episode) {
    json_t *top = sw_members_to_json(EPISODE, episode);
    const sw_obstacles *obstacles = &episode->obstacles;
    if (obstacles->count > 0) json_object_set_new(top, "obstacles", json_array());
    for (int i = 0; i < obstacles->count; i++) {
        json_t *obstacle = sw_members_to_json(SCRIPT, &obstacles->script[i]);
        json_object_set_new(obstacle, "look", json_integer(obstacles->look[i]));
        json_array_append_new(json_object_get(top, "obstacles"), obstacle);
    }
    return top;
}

bool sw_episode_from_json(const json_t *stored, const char *path, sw_episode *episode, sw_error *error) {
    *episode = (sw_episode){};
    const sw_member *wrong = sw_members_from_json(EPISODE, stored, episode);
    if (wrong) return fail_key(path, "an episode's", wrong->key, error);
    const json_t *list = json_object_get(stored, "obstacles");
    if ((list && !json_is_array(list)) || json_array_size(list) > SW_MAX_OBSTACLES)
        return fail_key(path, "an episode's", "obstacles", error);
    sw_obstacles *obstacles = &episode->obstacles;
    obstacles->count = (int)json_array_size(list);
    for (int i = 0; i < obstacles->count; i++) {
        const json_t *obstacle = json_array_get(list, i);
        wrong = sw_members_from_json(SCRIPT, obstacle, &obstacles->script[i]);
        if (wrong || !sw_json_to_int(json_object_get(obstacle, "look"), &obstacles->look[i]))
            return fail_key(path, "a moving obstacle's", wrong ? wrong->key : "look", error);
    }
    return true;
}
