#include "cli/report.h"

#include "core/error.h"
#include "core/maths.h"
#include "core/memory.h"
#include "datagen/names.h"

#include <string.h>

constexpr int VALUE_COLUMN = 26;

// Names come from files, and must not steer the terminal.
static void print_text(const char *text) {
    for (; *text; text++) putchar((unsigned char)*text < ' ' ? '?' : *text);
}

static void print_value(const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (i > 0) putchar(' ');
        print_value(json_array_get(value, i));
    }
    if (json_is_string(value)) print_text(json_string_value(value));
    if (json_is_integer(value)) printf("%lld", json_integer_value(value));
    if (json_is_real(value)) printf("%.9g", json_real_value(value));
    if (json_is_boolean(value)) fputs(json_is_true(value) ? "yes" : "no", stdout);
    if (json_is_null(value)) putchar('-');
}

static void print_object(json_t *object, int indent) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        printf("%*s", indent, "");
        for (const char *letter = key; *letter; letter++) putchar(*letter == '_' ? ' ' : *letter);
        if (json_is_object(value)) {
            putchar('\n');
            print_object(value, indent + 2);
        } else if (json_is_object(json_array_get(value, 0))) {
            for (size_t i = 0; i < json_array_size(value); i++) {
                putchar('\n');
                print_object(json_array_get(value, i), indent + 2);
            }
        } else {
            printf("%*s", sw_max_int(VALUE_COLUMN - indent - (int)strlen(key), 1), "");
            print_value(value);
            putchar('\n');
        }
    }
}

bool sw_report_print(json_t *report, bool as_json, sw_error *error) {
    if (as_json) {
        SW_AUTO_FREE char *text = sw_json_format(report, error);
        if (!text) return false;
        fputs(text, stdout);
    } else {
        print_object(report, 0);
    }
    return (fflush(stdout) == 0 && !ferror(stdout)) || sw_fail_system(error, "Cannot write the report");
}

json_t *sw_report_figure(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.4g", value);
    return isfinite(value) ? json_real(strtod(text, nullptr)) : json_null();
}

void sw_report_device(json_t *report, sw_device device, const char *hardware) {
    json_object_set_new(report, "device", json_string(sw_device_names[device]));
    json_object_set_new(report, "hardware", sw_json_text(hardware));
}

static json_t *numbers_of(const double *values, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(array, json_real(values[i]));
    return array;
}

static json_t *point_of(sw_vec3 point) {
    return json_pack("[ooo]", sw_report_figure(point.x), sw_report_figure(point.y),
                     sw_report_figure(point.z));
}

static json_t *box_of(sw_box box) {
    return json_pack("{so so}", "min", point_of(box.min), "max", point_of(box.max));
}

json_t *sw_report_splats(const sw_splats *splats) {
    sw_box extent = SW_EMPTY_BOX;
    for (size_t i = 0; i < splats->count - splats->backdrop_count; i++)
        extent = sw_box_grow(extent, splats->splat[i].centre);
    json_t *report = json_pack(
        "{ss sI sI si sI sb so}", "kind", "splats", "splats", (json_int_t)splats->count, "backdrop_splats",
        (json_int_t)splats->backdrop_count, "sh_degree", splats->sh_degree, "dropped",
        (json_int_t)splats->dropped, "antialiased", splats->antialiased, "extent", box_of(extent));
    if (splats->origin[0] != 0 || splats->origin[1] != 0 || splats->origin[2] != 0)
        json_object_set_new(report, "origin", numbers_of(splats->origin, 3));
    return report;
}

void sw_report_placement(json_t *report, const sw_placement *placement) {
    static const char *const sources[] = {"nothing", "option", "cameras", "geometry", "file"};
    const sw_quat q = placement->rotation;
    json_object_update_new(
        report, json_pack("{so ss ss so so ss so so si}", "size_m", point_of(placement->size), "up",
                          sw_up_name(placement->up), "up_from", sources[placement->up_from], "tilt_deg",
                          sw_report_figure(placement->tilt * 180 / SW_PI), "scale",
                          sw_json_float(placement->scale), "scale_from", sources[placement->scale_from],
                          "origin", numbers_of(placement->origin, 3), "rotation",
                          sw_json_floats((const float[]){q.x + 0.f, q.y + 0.f, q.z + 0.f, q.w}, 4), // no -0
                          "floaters_removed", placement->floaters));
    if (placement->likelier_up)
        json_object_set_new(report, "likelier_up", json_string(sw_up_name(placement->likelier_up)));
}

json_t *sw_report_scene(const sw_scene *scene) {
    json_t *report = sw_report_splats(scene->splats);
    const int *size = scene->sdf->grid.size;
    if (scene->splats->worlds_version)
        json_object_set_new(report, "worlds_version", json_integer(scene->splats->worlds_version));
    sw_report_placement(report, &scene->placement);
    json_object_update_new(report, json_pack("{si so so si}", "lod", scene->import.level, "voxel",
                                             sw_json_float(scene->import.voxel), "band",
                                             sw_json_floats(scene->import.band, 2), "ground_layers",
                                             scene->ground.layers));
    json_object_update_new(report, json_pack("{ss s[iii] so so so}", "kind", "scene", "grid", size[0],
                                             size[1], size[2], "navigable_area_m2",
                                             sw_report_figure(scene->navigable_area), "flyable_bounds",
                                             box_of(scene->bounds), "hash", sw_json_hash(scene->hash)));
    return report;
}

json_t *sw_report_run(const char *folder, const sw_generate_result *result) {
    json_t *report = json_pack("{so sI sI sI sI sI so so}", "corpus", sw_json_text(folder),
                               "trajectories_written", (json_int_t)result->trajectories, "trajectories_kept",
                               (json_int_t)result->kept, "frames_written", (json_int_t)result->frames,
                               "shards_written", (json_int_t)result->shards, "flights_rejected",
                               (json_int_t)result->rejected, "seconds", sw_report_figure(result->seconds),
                               "frames_per_s", sw_report_figure((double)result->frames / result->seconds));
    if (result->device != SW_DEVICE_AUTO) sw_report_device(report, result->device, result->hardware);
    return report;
}
