#include "cli/command.h"
#include "core/error.h"
#include "core/files.h"
#include "core/work.h"
#include "imaging/image.h"
#include "prepare/scene.h"
#include "splatwing/preview.h"

#include <libgen.h>
#include <string.h>

static const char *output;

// Before the long work. Only an earlier scene may be replaced, and never the capture itself.
static bool prepare_output(sw_error *error) {
    if ((sw_is_file(output) && !sw_is_scene_file(output)) || sw_is_folder(output))
        return sw_fail(error, SW_SYSTEM, "%s exists and is not a prepared scene; choose another name.",
                       output);
    SW_AUTO_FREE char *path = sw_format(error, "%s", output);
    return path && sw_make_folder(dirname(path), error);
}

static char *preview_path(sw_error *error) {
    const char *ending = strrchr(output, '.');
    const size_t stem = ending && strcasecmp(ending, ".h5") == 0 ? (size_t)(ending - output) : strlen(output);
    return sw_format(error, "%.*s-preview.png", (int)stem, output);
}

static json_t *run(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    SW_AUTO_FREE char *picture = preview_path(error);
    if (!picture || !prepare_output(error)) return nullptr;
    SW_AUTO(sw_scene) *scene =
        sw_scene_open(arguments->operands[0], &sw_options.import, nullptr, work, error);
    if (!scene || !sw_report(work, "Saving the scene", 0, 0, error) || !sw_scene_save(scene, output, error))
        return nullptr;
    SW_AUTO(sw_image) *preview = sw_scene_preview(scene, work, error);
    if (!preview || !sw_png_write(picture, preview->rgb, preview->width, preview->height, error))
        return nullptr;
    json_t *report = sw_report_scene(scene);
    json_object_update_new(
        report, json_pack("{so so}", "scene", sw_json_text(output), "preview", sw_json_text(picture)));
    return report;
}

static const sw_option_group OPTIONS = {"Import:",
                                        (const sw_option[]){
                                            {"output", "SCENE.h5", "the prepared scene", SW_OPTION_TEXT,
                                             &output, .letter = 'o', .required = true},
                                            {},
                                        }};

const sw_command sw_import_command = {
    {.name = "import",
     .usage = "FILE -o SCENE.h5",
     .summary = "Prepares a capture for flying, and draws a preview to check it by.",
     .example = "garden.ply --up -y --scale 2.5 -o garden.h5",
     .least_operands = 1,
     .most_operands = 1,
     .groups = {&OPTIONS, &sw_scene_options, &sw_general_options}},
    run};
