#include "cli/command.h"
#include "splatwing/worlds.h"

#include <string.h>

static json_t *list_set(const char *set) {
    json_t *worlds = json_array();
    char name[SW_WORLD_NAME_SIZE];
    for (size_t i = 0; sw_world_in_set(set, i, name); i++) json_array_append_new(worlds, json_string(name));
    return worlds;
}

// One line for each kind: "builtin:urban-0 to builtin:urban-47".
static json_t *summarise(const json_t *worlds) {
    json_t *summary = json_pack("{sI}", "worlds", (json_int_t)json_array_size(worlds));
    const char *first = nullptr;
    for (size_t i = 0; i < json_array_size(worlds); i++) {
        const char *name = json_string_value(json_array_get(worlds, i)), *start = strchr(name, ':') + 1;
        char kind[SW_WORLD_NAME_SIZE];
        snprintf(kind, sizeof kind, "%.*s", (int)strcspn(start, "-"), start);
        const bool is_first = !json_object_get(summary, kind);
        if (is_first) first = name;
        json_object_set_new(summary, kind,
                            is_first ? json_string(name) : json_sprintf("%s to %s", first, name));
    }
    return summary;
}

static json_t *run(const sw_arguments *, const sw_work *, sw_error *) {
    json_t *report = json_pack("{si}", "worlds_version", SW_WORLDS_VERSION);
    for (size_t i = 0; sw_world_set(i); i++) {
        json_auto_t *worlds = list_set(sw_world_set(i));
        json_object_set_new(report, sw_world_set(i),
                            sw_options.json ? json_incref(worlds) : summarise(worlds));
    }
    return report;
}

const sw_command sw_scenes_command = {
    {.name = "scenes",
     .usage = "",
     .summary = "Lists the built-in worlds that builtin:train, val and test stand for.",
     .example = "--json",
     .groups = {&sw_general_options}},
    run};
