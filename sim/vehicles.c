// A vehicle's file changes a base preset. The presets are such files, built in.
#include "core/error.h"
#include "renderer/camera_file.h"
#include "sim/json.h"

#include <string.h>
#include <unistd.h>

#define PRESET_LIST "default, crazyflie, tello or figs"

const char *const sw_vehicle_names[] = {"default", "crazyflie", "tello", "figs", nullptr};

static const char *const PRESETS[] = {
    "{}",
    (const char[]){
#embed "vehicles/crazyflie.json" suffix(, 0)
    },
    (const char[]){
#embed "vehicles/tello.json" suffix(, 0)
    },
    (const char[]){
#embed "vehicles/figs.json" suffix(, 0)
    },
};

static bool read_member(const char *key, json_t *value, const char *path, sw_vehicle *vehicle,
                        sw_error *error) {
    char keys[512] = "";
    for (const sw_member *member = sw_vehicle_members; member->key; member++) {
        if (strcmp(key, member->key) == 0)
            return sw_member_from_json(member, value, vehicle) ||
                   sw_fail(error, SW_BAD_INPUT, "%s: \"%s\" must be %s.", path, key,
                           member->size == sizeof(float) ? "a number" : "three numbers, as [x, y, z]");
        snprintf(keys + strlen(keys), sizeof keys - strlen(keys), "%s, ", member->key);
    }
    return sw_fail(error, SW_BAD_INPUT,
                   "%s: a vehicle has no \"%.40s\"; its keys are base, %scameras and notes.", path, key,
                   keys);
}

static bool apply(json_t *changes, const char *path, sw_vehicle *vehicle, sw_rig *rig, sw_error *error) {
    if (!json_is_object(changes))
        return sw_fail(error, SW_BAD_INPUT, "%s: a vehicle must be an object, in braces.", path);
    const char *key;
    json_t *value;
    json_object_foreach(changes, key, value) {
        if (strcmp(key, "base") == 0 || strcmp(key, "notes") == 0) continue;
        if (strcmp(key, "cameras") == 0 ? !sw_rig_from_json(value, path, rig, error)
                                        : !read_member(key, value, path, vehicle, error))
            return false;
    }
    return sw_vehicle_check(vehicle, error) ||
           sw_fail(error, SW_BAD_INPUT, "%s cannot fly. %s", path, error->message);
}

static bool open_preset(int preset, sw_vehicle *vehicle, sw_rig *rig, sw_error *error) {
    *vehicle = sw_vehicle_default(), *rig = sw_rig_of(sw_camera_default());
    json_auto_t *changes = json_loads(PRESETS[preset], 0, nullptr);
    return apply(changes, sw_vehicle_names[preset], vehicle, rig, error);
}

bool sw_vehicle_open(const char *source, sw_vehicle *vehicle, sw_rig *rig, sw_error *error) {
    for (int preset = 0; sw_vehicle_names[preset]; preset++)
        if (strcasecmp(source, sw_vehicle_names[preset]) == 0)
            return open_preset(preset, vehicle, rig, error);
    if (access(source, F_OK) != 0)
        return sw_fail(error, SW_BAD_ARGUMENT,
                       "There is no vehicle \"%s\"; give " PRESET_LIST ", or a JSON file.", source);
    json_auto_t *changes = sw_json_read(source, error);
    if (!changes) return false;
    const json_t *named = json_object_get(changes, "base");
    int base = 0;
    if (named && !sw_json_to_choice(named, sw_vehicle_names, &base))
        return sw_fail(error, SW_BAD_INPUT, "%s: \"base\" must be " PRESET_LIST ".", source);
    return open_preset(base, vehicle, rig, error) && apply(changes, source, vehicle, rig, error);
}
