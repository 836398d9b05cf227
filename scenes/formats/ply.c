// Splats as the columns of a PLY file, as trainers write them.
#include "scenes/formats/ply.h"

#include "scenes/jobs.h"

#include <stdio.h>

constexpr float DISC_THICKNESS = 1e-3f; // of a 2DGS splat, as a share of its smaller sigma

// The column of each of a splat's values.
typedef struct columns {
    int centre[3], scale[3], rotation[4], colour[3], opacity;
    sw_ply_harmonics sh;
    float full_colour; // the value that stands for 1 in plain RGB columns; 0 for a harmonic's coefficient
} columns;

typedef struct reading {
    const sw_ply *ply;
    const sw_ply_element *vertices;
    const uint8_t **block_start;
    columns column;
    sw_splats *splats;
} reading;

static int find_numbered(const sw_ply_element *vertices, const char *stem, int number) {
    char name[32];
    snprintf(name, sizeof name, "%s_%d", stem, number);
    return sw_ply_find_column(vertices, name);
}

static bool all_found(const int *column, int count) {
    for (int i = 0; i < count; i++)
        if (column[i] < 0) return false;
    return true;
}

static void find_colour(const sw_ply_element *vertices, columns *column) {
    for (int i = 0; i < 3; i++) column->colour[i] = find_numbered(vertices, "f_dc", i);
    if (all_found(column->colour, 3)) return;
    static const char *const NAMES[] = {"red", "green", "blue"};
    for (int i = 0; i < 3; i++) column->colour[i] = sw_ply_find_column(vertices, NAMES[i]);
    if (!all_found(column->colour, 3)) return;
    const sw_ply_type type = vertices->property[column->colour[0]].type;
    column->full_colour = type >= SW_PLY_FLOAT32 ? 1 : type == SW_PLY_UINT16 ? UINT16_MAX : UINT8_MAX;
}

// A file lists all of red's terms, then green's, then blue's.
bool sw_ply_find_harmonics(const sw_ply_element *element, sw_ply_harmonics *harmonics) {
    int stored = 0, degree = 0;
    for (int i = 0; i < element->columns; i++)
        stored += strncmp(element->property[i].name, "f_rest_", 7) == 0;
    while (3 * sw_sh_terms(degree) < stored) degree++;
    harmonics->degree = sw_min_int(degree, 3);
    const int kept = 3 * sw_sh_terms(harmonics->degree);
    for (int i = 0; i < kept; i++)
        harmonics->column[i] = find_numbered(element, "f_rest", i % 3 * (stored / 3) + i / 3);
    return stored == 3 * sw_sh_terms(degree) && all_found(harmonics->column, kept);
}

static bool find_columns(const sw_ply *ply, const sw_ply_element *vertices, columns *column,
                         sw_error *error) {
    for (int i = 0; i < 3; i++) column->centre[i] = sw_ply_find_column(vertices, (char[]){'x' + i, '\0'});
    for (int i = 0; i < 3; i++) column->scale[i] = find_numbered(vertices, "scale", i);
    for (int i = 0; i < 4; i++) column->rotation[i] = find_numbered(vertices, "rot", i);
    column->opacity = sw_ply_find_column(vertices, "opacity");
    find_colour(vertices, column);
    const char *missing = !all_found(column->centre, 3)     ? "x, y and z"
                          : !all_found(column->scale, 2)    ? "scale_0 to scale_2"
                          : !all_found(column->rotation, 4) ? "rot_0 to rot_3"
                          : !all_found(column->colour, 3)   ? "f_dc_0 to f_dc_2"
                          : column->opacity < 0             ? "opacity"
                          : !sw_ply_find_harmonics(vertices, &column->sh)
                              ? "f_rest for a whole degree (0, 9, 24 or 45 values)"
                              : nullptr;
    return !missing || sw_fail_lacks(ply->source->path, missing, error);
}

static sw_splat decode_splat(const columns *column, const float *row) {
    const int *centre = column->centre, *scale = column->scale, *rotation = column->rotation;
    sw_splat splat = {
        .centre = {row[centre[0]], row[centre[1]], row[centre[2]]},
        .sigma = {sw_exp(row[scale[0]]), sw_exp(row[scale[1]])},
        .rotation = {row[rotation[1]], row[rotation[2]], row[rotation[3]], row[rotation[0]]},
        .opacity = sw_opacity_from_logit(row[column->opacity]),
    };
    splat.sigma.z =
        scale[2] >= 0 ? sw_exp(row[scale[2]]) : DISC_THICKNESS * sw_min(splat.sigma.x, splat.sigma.y);
    for (int i = 0; i < 3; i++) {
        const float stored = row[column->colour[i]];
        splat.colour[i] = column->full_colour > 0 ? stored / column->full_colour : sw_colour_from_dc(stored);
    }
    return splat;
}

static bool read_block(void *context, size_t block, sw_error *error) {
    const reading *job = context;
    const size_t sh_values = sw_sh_values(job->column.sh.degree);
    const size_t end = sw_min_size((block + 1) * SW_PLY_BLOCK_ROWS, job->vertices->rows);
    const uint8_t *cursor = job->block_start[block];
    float row[SW_PLY_MAX_PROPERTIES], sh[SW_MAX_SH_VALUES];
    for (size_t i = block * SW_PLY_BLOCK_ROWS; i < end; i++) {
        if (!sw_ply_read_row(job->ply, job->vertices, &cursor, row))
            return sw_fail_damaged(error, job->ply->source->path, "splat %zu is not a line of %d numbers",
                                   i + 1, job->vertices->columns);
        job->splats->splat[i] = decode_splat(&job->column, row);
        for (size_t value = 0; value < sh_values; value++) sh[value] = row[job->column.sh.column[value]];
        if (sh_values) sw_to_halves(job->splats->sh + i * sh_values, sh, sh_values);
    }
    sw_release_pages(job->block_start[block], cursor);
    return true;
}

static bool is_antialiased(const sw_ply *ply) {
    static const char *const MARKS[] = {"splatrendermode:mip", "postshot.anti_aliasing=1", "antialiased1"};
    for (size_t i = 0; i < SW_COUNT(MARKS); i++)
        if (strstr(ply->comments, MARKS[i])) return true;
    return false;
}

static sw_vec3 parse_direction(const sw_ply *ply, const char *text) {
    float value[3];
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        text += strspn(text, "[, ");
        value[axis] = strtof_l(text, &end, ply->plain_numbers);
        if (end == text) return SW_COLMAP_UP;
        text = end;
    }
    const sw_vec3 direction = sw_vec3_from(value);
    return isnormal(sw_dot(direction, direction)) ? sw_unit(direction) : SW_COLMAP_UP;
}

// Nerfstudio's "z" means +z. Brush writes "y", meaning -y, whenever it does not know, or else an estimate.
void sw_ply_apply_comments(const sw_ply *ply, sw_splats *splats) {
    static const char KEY[] = "verticalaxis:";
    const char *comment = strstr(ply->comments, KEY), *axis = comment ? comment + strlen(KEY) : "";
    splats->up_is_stated = axis[0] == 'z' && axis[1] == '\n';
    splats->up = splats->up_is_stated ? (sw_vec3){0, 0, 1} : parse_direction(ply, axis);
    splats->antialiased = is_antialiased(ply);
}

// A damaged header counts, so that reading it gives the reason.
static bool is_splat_ply(const sw_source *source) {
    if (!sw_is_ply(source)) return false;
    sw_error ignored;
    SW_AUTO(sw_ply) *ply = sw_ply_open(source, &ignored);
    if (!ply) return true;
    const sw_ply_element *vertices = sw_ply_find_element(ply, "vertex");
    return vertices && (find_numbered(vertices, "scale", 0) >= 0 || find_numbered(vertices, "rot", 0) >= 0);
}

static sw_splats *read_ply(const sw_source *source, const sw_work *work, sw_error *error) {
    SW_AUTO(sw_ply) *ply = sw_ply_open(source, error);
    if (!ply) return nullptr;
    reading job = {.ply = ply, .vertices = sw_ply_find_element(ply, "vertex")};
    if (!find_columns(ply, job.vertices, &job.column, error)) return nullptr;
    const size_t count = job.vertices->rows;
    SW_AUTO_FREE const uint8_t **block_start = sw_ply_find_blocks(ply, job.vertices, error);
    if (!block_start || !sw_check_splat_count(source->path, count, error)) return nullptr;
    SW_AUTO(sw_splats) *splats = sw_splats_create(count, job.column.sh.degree, error);
    if (!splats) return nullptr;
    sw_ply_apply_comments(ply, splats);
    sw_ply_choose_origin(ply, job.vertices, block_start, splats->origin);
    job.block_start = block_start;
    job.splats = splats;
    if (!sw_run_jobs(read_block, &job, sw_count_blocks(count, SW_PLY_BLOCK_ROWS), SW_READING_STAGE, work,
                     error))
        return nullptr;
    return SW_TAKE(splats);
}

const sw_splat_format sw_ply_format = {
    .recognise = is_splat_ply, .read = read_ply, .stores_logarithms = true};
