#include "imaging/perturb_settings.h"

#include "core/ranges.h"

#include <string.h>

const char *const sw_perturbation_names[] = {"blur",  "illumination", "contrast", "occlusion",
                                             "noise", "dropout",      nullptr};

bool sw_perturbs(const sw_perturbation *perturbation) {
    for (int kind = 0; kind < SW_PERTURBATION_KINDS; kind++)
        if (perturbation->strength[kind] > 0) return true;
    return false;
}

bool sw_perturbation_check(const sw_perturbation *perturbation, sw_error *error) {
    sw_range ranges[SW_PERTURBATION_KINDS];
    for (int kind = 0; kind < SW_PERTURBATION_KINDS; kind++)
        ranges[kind] = (sw_range){sw_perturbation_names[kind], perturbation->strength[kind], 0, 1};
    return sw_check_ranges("perturbation", ranges, SW_PERTURBATION_KINDS, error);
}

// Reads one KIND=STRENGTH, and returns what follows it, or nullptr.
static const char *read_term(const char *text, sw_perturbation *perturbation) {
    for (int kind = 0; kind < SW_PERTURBATION_KINDS; kind++) {
        const size_t length = strlen(sw_perturbation_names[kind]);
        if (strncasecmp(text, sw_perturbation_names[kind], length) != 0 || text[length] != '=') continue;
        char *end;
        perturbation->strength[kind] = strtof(text + length + 1, &end);
        return end > text + length + 1 && strchr(", ", *end) ? end + strspn(end, ", ") : nullptr;
    }
    return nullptr;
}

bool sw_perturbation_parse(const char *text, sw_perturbation *perturbation, sw_error *error) {
    *perturbation = (sw_perturbation){};
    const char *rest = strcasecmp(text, "none") == 0 ? "" : text;
    while (rest && *rest) rest = read_term(rest, perturbation);
    if (rest) return sw_perturbation_check(perturbation, error);
    return sw_fail(
        error, SW_BAD_ARGUMENT,
        "\"%.100s\" is not a perturbation; write it like noise=0.5,blur=1, from blur, illumination, "
        "contrast, occlusion, noise and dropout.",
        text);
}

sw_perturbation_text sw_perturbation_format(const sw_perturbation *perturbation) {
    sw_perturbation_text result = {"none"};
    for (int kind = 0, length = 0; kind < SW_PERTURBATION_KINDS; kind++)
        if (perturbation->strength[kind] > 0)
            length += snprintf(result.text + length, sizeof result.text - length, "%s%s=%g",
                               length ? "," : "", sw_perturbation_names[kind], perturbation->strength[kind]);
    return result;
}

json_t *sw_perturbation_to_json(const sw_perturbation *perturbation) {
    json_t *object = json_object();
    for (int kind = 0; kind < SW_PERTURBATION_KINDS; kind++)
        json_object_set_new(object, sw_perturbation_names[kind], sw_json_float(perturbation->strength[kind]));
    return object;
}

bool sw_perturbation_from_json(const json_t *stored, sw_perturbation *perturbation) {
    for (int kind = 0; kind < SW_PERTURBATION_KINDS; kind++)
        if (!sw_json_to_float(json_object_get(stored, sw_perturbation_names[kind]),
                              &perturbation->strength[kind]))
            return false;
    return sw_perturbation_check(perturbation, &(sw_error){});
}
