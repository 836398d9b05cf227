// Each patch is halved, along u or v, until a single splat can stand for each cell.
#include "scenes/surface.h"

#include "core/maths.h"
#include "core/memory.h"
#include "scenes/jobs.h"

#include <string.h>

constexpr float SPREAD = 0.735f;          // sigma over spacing: about 1% of the light passes between splats
constexpr float CRISP_SPREAD = 0.55f;     // across a crisp edge
constexpr float REACH = 2;                // spacings from its centre at which a splat has faded
constexpr float THICKNESS = 0.02f;        // over the smaller sigma
constexpr float COLOUR_TOLERANCE = 0.06f; // the change of sRGB allowed under a splat
constexpr float HIDDEN_EDGE_SPACING = 2;  // times the finest, where a surface passes out of sight
constexpr size_t PATCHES_IN_A_JOB = 32;

typedef struct cell {
    float centre[2], size[2]; // in u and v
} cell;

typedef struct splat_list {
    sw_splat *splat;
    size_t count, capacity;
    size_t backdrop_count;
} splat_list;

typedef struct fitting {
    const sw_surface *surface;
    size_t number;
    const sw_patch *patch;
    splat_list *list;
    sw_error *error;
} fitting;

static sw_vec3 blend(const sw_vec3 corner[4], float u, float v) {
    return sw_lerp(sw_lerp(corner[0], corner[1], u), sw_lerp(corner[2], corner[3], u), v);
}

// The whole way across the patch along `axis`, at `other` on the other axis.
static sw_vec3 span(const sw_patch *patch, int axis, float other) {
    const sw_vec3 *corner = patch->corner;
    return sw_lerp(sw_sub(corner[1 + axis], corner[0]), sw_sub(corner[3], corner[2 - axis]), other);
}

float sw_patch_length(const sw_patch *patch, int axis) { return sw_length(span(patch, axis, 0.5f)); }

static sw_surface_point point_at(const fitting *fit, const float at[2]) {
    return (sw_surface_point){fit->number, at[0], at[1], blend(fit->patch->corner, at[0], at[1]),
                              sw_unit(blend(fit->patch->normal, at[0], at[1]))};
}

static bool probe(const fitting *fit, const float at[2], sw_vec3 *colour) {
    const sw_surface_point point = point_at(fit, at);
    return fit->surface->paint(fit->surface->context, &point, colour);
}

// How much the colour changes along `axis` under the cell's splat, which reaches into its neighbours.
// `centre` is nullptr where the middle is hidden.
static float change_along(const fitting *fit, cell here, int axis, float spacing, const sw_vec3 *centre) {
    static const float OFFSETS[] = {-1.2f, 1.2f, -0.5f, 0.5f};
    float change = 0;
    for (size_t i = 0; i < SW_COUNT(OFFSETS) && spacing > fit->patch->finest; i++) {
        if (i >= 2 && spacing < 2 * fit->patch->finest) break;
        float at[2] = {here.centre[0], here.centre[1]};
        at[axis] = sw_clamp(at[axis] + OFFSETS[i] * here.size[axis], 0.002f, 0.998f);
        sw_vec3 colour;
        const bool seen = probe(fit, at, &colour);
        if (seen && centre)
            change = sw_max(change, sw_distance(colour, *centre) / sqrtf(3));
        else if ((seen || centre) && spacing > HIDDEN_EDGE_SPACING * fit->patch->finest)
            return 1;
    }
    return change;
}

static float widest_along(const sw_patch *patch, int axis) {
    return axis == 1 && patch->widest_along_v > 0 ? patch->widest_along_v : patch->widest;
}

// The axis along which the cell must be halved, or -1.
static int axis_to_halve(const fitting *fit, cell here, const float spacing[2]) {
    const int longer = spacing[1] > spacing[0];
    for (int turn = 0; turn < 2; turn++) {
        const int axis = longer ^ turn;
        const float spacings_to_edge = sw_min(here.centre[axis], 1 - here.centre[axis]) / here.size[axis];
        if (spacing[axis] > widest_along(fit->patch, axis) ||
            (REACH - spacings_to_edge) * spacing[axis] > fit->patch->overhang)
            return axis;
    }
    if (spacing[longer] <= fit->patch->finest) return -1;
    sw_vec3 colour;
    const sw_vec3 *centre = probe(fit, here.centre, &colour) ? &colour : nullptr;
    const float change[2] = {change_along(fit, here, 0, spacing[0], centre),
                             change_along(fit, here, 1, spacing[1], centre)};
    const int axis = change[1] * spacing[1] > change[0] * spacing[0];
    return change[axis] > COLOUR_TOLERANCE ? axis : change[!axis] > COLOUR_TOLERANCE ? !axis : -1;
}

// Turns two conjugate radii of an ellipse into its axes.
static void make_perpendicular(sw_vec3 *a, sw_vec3 *b) {
    const float skew = sw_dot(*a, *b), a_squared = sw_dot(*a, *a), b_squared = sw_dot(*b, *b);
    if (skew * skew <= 1e-8f * a_squared * b_squared) return;
    const float angle = sw_atan2(2 * skew, a_squared - b_squared) / 2, cosine = sw_cos(angle),
                sine = sw_sin(angle);
    const sw_vec3 major = sw_add_scaled(sw_scale(*a, cosine), *b, sine);
    *b = sw_add_scaled(sw_scale(*b, cosine), *a, -sine);
    *a = major;
}

sw_splat sw_disc(sw_vec3 centre, sw_vec3 along, sw_vec3 across, sw_vec3 colour) {
    make_perpendicular(&along, &across);
    const sw_vec3 x = sw_unit(along), z = sw_unit(sw_cross(along, across));
    const float length = sw_length(along), width = sw_length(across);
    return (sw_splat){.centre = centre,
                      .sigma = {length, width, THICKNESS * sw_min(length, width)},
                      .rotation = sw_quat_from_axes(x, sw_cross(z, x), z),
                      .opacity = 1,
                      .colour = {colour.x, colour.y, colour.z}};
}

// A cell whose centre is hidden keeps its splat if an edge shows, or there would be a crack.
static bool paint_cell(const fitting *fit, cell here, const sw_surface_point *centre, sw_vec3 *colour) {
    if (fit->surface->paint(fit->surface->context, centre, colour)) return true;
    for (int edge = 0; edge < 4; edge++) {
        float at[2] = {here.centre[0], here.centre[1]};
        at[edge / 2] += (edge % 2 ? 0.49f : -0.49f) * here.size[edge / 2];
        if (probe(fit, at, colour)) return true;
    }
    return false;
}

static bool add_splat(const fitting *fit, cell here, sw_vec3 along, sw_vec3 across) {
    sw_surface_point point = point_at(fit, here.centre);
    point.is_splat = true;
    sw_vec3 *radius[2] = {&along, &across};
    for (int axis = 0; axis < 2; axis++) {
        const bool outermost = sw_min(here.centre[axis], 1 - here.centre[axis]) < here.size[axis];
        *radius[axis] = sw_scale(*radius[axis], outermost && fit->patch->is_crisp ? CRISP_SPREAD : SPREAD);
        point.on_border |= outermost;
    }
    sw_vec3 colour;
    if (sw_length(sw_cross(along, across)) == 0 || !paint_cell(fit, here, &point, &colour)) return true;
    splat_list *list = fit->list;
    if (!SW_RESERVE(list->splat, list->capacity, list->count + 1, fit->error)) return false;
    list->splat[list->count++] = sw_disc(point.position, along, across, colour);
    list->backdrop_count += fit->number >= fit->surface->count - fit->surface->backdrop_count;
    return true;
}

static bool fit_cell(const fitting *fit, cell here) {
    const sw_vec3 along = sw_scale(span(fit->patch, 0, here.centre[1]), here.size[0]);
    const sw_vec3 across = sw_scale(span(fit->patch, 1, here.centre[0]), here.size[1]);
    const int axis = axis_to_halve(fit, here, (float[]){sw_length(along), sw_length(across)});
    if (axis < 0) return add_splat(fit, here, along, across);
    here.size[axis] /= 2;
    cell second = here;
    here.centre[axis] -= here.size[axis] / 2;
    second.centre[axis] += here.size[axis] / 2;
    return fit_cell(fit, here) && fit_cell(fit, second);
}

typedef struct conversion {
    const sw_surface *surface;
    splat_list *list; // one for each job
} conversion;

static bool fit_patches(void *context, size_t job, sw_error *error) {
    const conversion *all = context;
    const size_t end = sw_min_size((job + 1) * PATCHES_IN_A_JOB, all->surface->count);
    for (size_t number = job * PATCHES_IN_A_JOB; number < end; number++) {
        const fitting fit = {all->surface, number, &all->surface->patch[number], &all->list[job], error};
        if (!fit_cell(&fit, (cell){{0.5f, 0.5f}, {1, 1}})) return false;
    }
    return true;
}

static sw_splats *join(const splat_list *list, size_t lists, sw_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < lists; i++) count += list[i].count;
    sw_splats *splats = sw_splats_create(count, 0, error);
    for (size_t i = 0, done = 0; splats && i < lists; done += list[i++].count) {
        if (list[i].count) memcpy(splats->splat + done, list[i].splat, list[i].count * sizeof(sw_splat));
        splats->backdrop_count += list[i].backdrop_count;
    }
    return splats;
}

sw_splats *sw_surface_to_splats(const sw_surface *surface, const sw_work *work, sw_error *error) {
    const size_t jobs = sw_count_blocks(surface->count, PATCHES_IN_A_JOB);
    SW_AUTO_FREE splat_list *list = SW_NEW(splat_list, jobs, error);
    if (!list) return nullptr;
    const bool fitted =
        sw_run_jobs(fit_patches, &(conversion){surface, list}, jobs, "Making splats", work, error);
    sw_splats *splats = fitted ? join(list, jobs, error) : nullptr;
    for (size_t i = 0; i < jobs; i++) free(list[i].splat);
    return splats;
}
