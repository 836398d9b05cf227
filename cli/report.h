// A command's report: a JSON object, printed as it is or as lines for people.
#pragma once

#include "core/json.h"
#include "splatwing/corpus.h"

[[nodiscard]] bool sw_report_print(json_t *report, bool as_json, sw_error *error);

// A measured figure, to four significant digits.
json_t *sw_report_figure(double value);

// Adds "device" and "hardware".
void sw_report_device(json_t *report, sw_device device, const char *hardware);

// Adds what the import found and did.
void sw_report_placement(json_t *report, const sw_placement *placement);

json_t *sw_report_splats(const sw_splats *splats);
json_t *sw_report_scene(const sw_scene *scene);
json_t *sw_report_run(const char *folder, const sw_generate_result *result);
