#include "cli/command.h"
#include "core/error.h"
#include "core/files.h"
#include "core/work.h"
#include "imaging/image.h"
#include "prepare/scene.h"
#include "splatwing/mesh.h"
#include "splatwing/preview.h"

#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

static const char *output, *surface_output, *splats_output;

static bool make_folder_for(const char *file, sw_error *error) {
    SW_AUTO_FREE char *path = sw_format(error, "%s", file);
    return path && sw_make_folder(dirname(path), error);
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return b && (strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                                       first.st_dev == second.st_dev && first.st_ino == second.st_ino));
}

static bool prepare_export(const char *path, bool (*check)(const char *, sw_error *), const char *source,
                           const char *other_export, sw_error *error) {
    if (!path) return true;
    if (is_same_file(path, source) || is_same_file(path, sw_options.import.mesh) ||
        is_same_file(path, output) || is_same_file(path, other_export))
        return sw_fail(error, SW_BAD_ARGUMENT,
                       "%s is named twice, and would be replaced; choose another name.", path);
    return check(path, error) && make_folder_for(path, error);
}

// Before the long work. Only an earlier scene may be replaced, and never the capture itself.
static bool prepare_output(const char *source, sw_error *error) {
    if ((sw_is_file(output) && !sw_is_scene_file(output)) || sw_is_folder(output))
        return sw_fail(error, SW_SYSTEM, "%s exists and is not a prepared scene; choose another name.",
                       output);
    return prepare_export(surface_output, sw_export_surface_check, source, splats_output, error) &&
           prepare_export(splats_output, sw_export_splats_check, source, surface_output, error) &&
           make_folder_for(output, error);
}

static char *preview_path(sw_error *error) {
    const char *ending = strrchr(output, '.');
    const size_t stem = ending && strcasecmp(ending, ".h5") == 0 ? (size_t)(ending - output) : strlen(output);
    return sw_format(error, "%.*s-preview.png", (int)stem, output);
}

static json_t *run(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    SW_AUTO_FREE char *picture = preview_path(error);
    if (!picture || !prepare_output(arguments->operands[0], error)) return nullptr;
    SW_AUTO(sw_scene) *scene =
        sw_scene_open(arguments->operands[0], &sw_options.import, nullptr, work, error);
    if (!scene || !sw_report(work, "Saving the scene", 0, 0, error) || !sw_scene_save(scene, output, error))
        return nullptr;
    SW_AUTO(sw_image) *preview = sw_scene_preview(scene, work, error);
    if (!preview || !sw_png_write(picture, preview->rgb, preview->width, preview->height, error))
        return nullptr;
    if ((surface_output && !sw_export_surface(scene->sdf, surface_output, work, error)) ||
        (splats_output && !sw_export_splats(scene->splats, splats_output, work, error)))
        return nullptr;
    json_t *report = sw_report_scene(scene);
    json_object_update_new(
        report, json_pack("{so so}", "scene", sw_json_text(output), "preview", sw_json_text(picture)));
    if (surface_output) json_object_set_new(report, "surface_export", sw_json_text(surface_output));
    if (splats_output) json_object_set_new(report, "splats_export", sw_json_text(splats_output));
    return report;
}

static const sw_option_group OPTIONS = {
    "Import:", (const sw_option[]){
                   {"output", "SCENE.h5", "the prepared scene", SW_OPTION_TEXT, &output, .letter = 'o',
                    .required = true},
                   {"export-mesh", "FILE", "also the collision surface, as PLY, OBJ, STL or GLB",
                    SW_OPTION_TEXT, &surface_output},
                   {"export-splats", "FILE.ply", "also the placed splats", SW_OPTION_TEXT, &splats_output},
                   {},
               }};

const sw_command sw_import_command = {
    {.name = "import",
     .usage = "FILE -o SCENE.h5",
     .summary = "Prepares a capture for flying, and draws a preview to check it by.",
     .example = "flat.ply --ceiling-height 2.6 -o flat.h5",
     .least_operands = 1,
     .most_operands = 1,
     .groups = {&OPTIONS, &sw_scene_options, &sw_general_options}},
    run};
