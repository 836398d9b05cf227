// Up, level and metres.
#include "prepare/place.h"

#include "core/error.h"
#include "core/memory.h"
#include "prepare/facets.h"
#include "prepare/moments.h"
#include "prepare/sample.h"

// Less is within the error of the estimate, and the capture keeps its own coordinates.
constexpr float LEAST_TILT = 1.9f * SW_PI / 180; // rad

// Two ideas of up disagree if the cosine between them is below this.
constexpr float SAME_UP = 0.7f;

// The shortest turn that takes each axis to +z: the world's x, y and z in the capture's frame. Points of a
// level capture are moved with these rather than with a quaternion, so that no coordinate is rounded.
static const struct {
    sw_vec3 x, y, z;
} TURNS[] = {
    [SW_UP_UNSTATED] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    [SW_UP_PLUS_X] = {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}},
    [SW_UP_MINUS_X] = {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
    [SW_UP_PLUS_Y] = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
    [SW_UP_MINUS_Y] = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    [SW_UP_PLUS_Z] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    [SW_UP_MINUS_Z] = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
};

typedef struct evidence {
    const sw_splats *splats;
    const sw_capture *capture;
    sw_facets facets;
    sw_vec3 by_geometry, by_file, by_photos; // up, or zero
    bool photos_fit;
} evidence;

static void release_evidence(evidence *known) { sw_facets_release(&known->facets); }

static bool is_known(sw_vec3 up) { return sw_length(up) > 0; }
static bool disagree(sw_vec3 a, sw_vec3 b) { return is_known(a) && is_known(b) && sw_dot(a, b) < SAME_UP; }

static sw_up nearest_axis(sw_vec3 up) {
    sw_up best = SW_UP_PLUS_X;
    for (sw_up axis = SW_UP_MINUS_X; axis <= SW_UP_MINUS_Z; axis++)
        if (sw_dot(TURNS[axis].z, up) > sw_dot(TURNS[best].z, up)) best = axis;
    return is_known(up) ? best : SW_UP_UNSTATED;
}

static sw_vec3 position_of(const evidence *known, size_t photo) {
    const double *at = known->capture->photos.photo[photo].position, *origin = known->splats->origin;
    return (sw_vec3){at[0] - origin[0], at[1] - origin[1], at[2] - origin[2]};
}

// People tip a camera up and down but seldom roll it, so up is across all the pictures' right sides. If the
// camera never turned, the mean of the pictures' up sides has to do.
static sw_vec3 up_of_photos(const sw_photos *photos) {
    sw_moments rights = {};
    sw_vec3 mean = {};
    for (const sw_photo *photo = photos->photo; photo < photos->photo + photos->count; photo++) {
        sw_moments_add(&rights, photo->right, 1. / photos->count);
        mean = sw_add_scaled(mean, photo->up, 1.f / photos->count);
    }
    if (sw_length(mean) < 0.3f) return (sw_vec3){}; // the pictures are stored sideways, or look straight down
    const sw_axes axes = sw_moments_axes(rights);
    const bool turned = axes.value[1] > 0.05 && axes.value[0] < 0.2 * axes.value[1];
    return turned ? sw_facing(axes.axis[0], mean) : sw_unit(mean);
}

// Files that merely lie near the capture may be another's, or in a frame that the trainer has left.
static bool photos_fit(const evidence *known) {
    const sw_photos *photos = &known->capture->photos;
    if (photos->count == 0 || *known->capture->import.capture_poses) return photos->count > 0;
    size_t near = 0;
    for (size_t i = 0; i < photos->count; i++)
        near += sw_distance(position_of(known, i), known->facets.middle) <
                known->facets.side * known->facets.cell;
    const sw_vec3 up = up_of_photos(photos);
    return 2 * near > photos->count && !disagree(up, known->by_geometry) &&
           (photos->units > 0 || !disagree(up, known->by_file));
}

static bool gather(evidence *known, sw_error *error) {
    const sw_photos *photos = &known->capture->photos;
    if (!sw_facets_find(known->splats, &known->facets, error) ||
        !sw_facets_find_up(&known->facets, &known->by_geometry, error))
        return false;
    if (known->splats->up_is_stated) known->by_file = known->splats->up;
    if (photos->units > 0) known->by_file = TURNS[SW_UP_PLUS_Z].z; // the dataparser has turned it so
    known->photos_fit = photos_fit(known);
    if (known->photos_fit) known->by_photos = up_of_photos(photos);
    return true;
}

static sw_vec3 choose_up(const evidence *known, sw_evidence *from) {
    const sw_up stated = known->capture->import.up;
    const sw_vec3 ideas[] = {[SW_BY_OPTION] = stated ? TURNS[stated].z : (sw_vec3){},
                             [SW_BY_CAMERAS] = known->by_photos,
                             [SW_BY_GEOMETRY] = known->by_geometry,
                             [SW_BY_FILE] = known->by_file};
    for (*from = SW_BY_OPTION; *from <= SW_BY_FILE && !known->capture->keeps_axes; ++*from)
        if (is_known(ideas[*from])) return ideas[*from];
    *from = SW_BY_NOTHING;
    return (sw_vec3){};
}

static void find_rotation(const evidence *known, sw_placement *placement) {
    const sw_import_def *import = &known->capture->import;
    sw_vec3 up = choose_up(known, &placement->up_from);
    if (disagree(up, known->by_geometry)) placement->likelier_up = nearest_axis(known->by_geometry);
    const bool may_level = is_known(up) && import->tilt == SW_TILT_LEVEL;
    if (may_level && placement->up_from != SW_BY_GEOMETRY) up = sw_facets_level(&known->facets, up);
    placement->up = import->up ? import->up : nearest_axis(up);

    auto const turn = &TURNS[placement->up];
    placement->rotation = sw_quat_inverse(sw_quat_from_axes(turn->x, turn->y, turn->z));
    const sw_vec3 pivot = sw_cross(up, turn->z);
    const float tilt = sw_atan2(sw_length(pivot), sw_dot(up, turn->z));
    if (!may_level || tilt < LEAST_TILT) return;
    placement->tilt = tilt;
    placement->rotation = sw_quat_unit(sw_quat_mul(placement->rotation, sw_quat_about(sw_unit(pivot), tilt)));
}

// In the capture's units: the median height of the photographs over the plane under each. 0 if unknown.
static bool measure_camera_height(const evidence *known, sw_vec3 up, const sw_planes *planes, float *height,
                                  sw_error *error) {
    const size_t photos = known->photos_fit ? known->capture->photos.count : 0;
    SW_AUTO_FREE float *heights = SW_NEW(float, photos, error);
    if (!heights) return false;
    size_t count = 0;
    for (size_t i = 0; i < photos; i++) {
        const float z = sw_dot(position_of(known, i), up);
        int under = planes->count - 1;
        while (under >= 0 && planes->height[under] >= z) under--;
        if (under >= 0) heights[count++] = z - planes->height[under];
    }
    *height = sw_quantile(heights, count, 0.5f);
    return true;
}

static bool find_scale(const evidence *known, sw_vec3 up, const sw_planes *planes, sw_placement *placement,
                       sw_error *error) {
    const sw_capture *capture = known->capture;
    const sw_import_def *import = &capture->import;
    placement->scale = 1;
    if (import->scale > 0) {
        placement->scale = import->scale, placement->scale_from = SW_BY_OPTION;
    } else if (import->ceiling_height > 0) {
        if (!(planes->ceiling > 0))
            return sw_fail(
                error, SW_BAD_INPUT,
                "%s has no clear floor and ceiling for --ceiling-height to go by; check --up, or give "
                "--scale or --camera-height.",
                capture->name);
        placement->scale = import->ceiling_height / planes->ceiling, placement->scale_from = SW_BY_GEOMETRY;
    } else if (import->camera_height > 0) {
        float height;
        if (!measure_camera_height(known, up, planes, &height, error)) return false;
        if (!(height > 0))
            return sw_fail(
                error, SW_BAD_INPUT,
                "%s has no camera poses over a floor for --camera-height to go by; name their file "
                "with --capture-poses, or give --scale or --ceiling-height.",
                capture->name);
        placement->scale = import->camera_height / height, placement->scale_from = SW_BY_CAMERAS;
    } else if (capture->photos.units > 0) {
        placement->scale = 1 / capture->photos.units, placement->scale_from = SW_BY_FILE;
    }
    return true;
}

sw_vec3 sw_place_point(const sw_placement *placement, sw_vec3 point) {
    auto const turn = &TURNS[placement->up];
    const sw_vec3 turned = placement->tilt > 0 ? sw_rotate(placement->rotation, point)
                                               : (sw_vec3){sw_dot(turn->x, point), sw_dot(turn->y, point),
                                                           sw_dot(turn->z, point)};
    return sw_scale(turned, placement->scale);
}

static bool move_splats(sw_splats *splats, const sw_placement *placement, const char *name, sw_error *error) {
    for (int i = 0; i < 3; i++) splats->origin[i] = 0;
    splats->up = (sw_vec3){}, splats->up_is_stated = false;
    if (TURNS[placement->up].z.z == 1 && placement->tilt == 0 && placement->scale == 1) return true;
    splats->sh_frame = sw_quat_mul(placement->rotation, splats->sh_frame);
    for (sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++) {
        splat->centre = sw_place_point(placement, splat->centre);
        splat->sigma = sw_scale(splat->sigma, placement->scale);
        splat->rotation = sw_quat_mul(placement->rotation, splat->rotation);
        if (!sw_is_finite(splat->centre) || !sw_is_finite(splat->sigma))
            return sw_fail(error, SW_BAD_ARGUMENT, "%s overflows with --scale %g; give a smaller one.", name,
                           placement->scale);
    }
    return true;
}

bool sw_splats_place(sw_splats *splats, const sw_capture *capture, sw_placement *placement,
                     sw_ceiling *ceiling, sw_error *error) {
    *placement = (sw_placement){{splats->origin[0], splats->origin[1], splats->origin[2]}};
    [[gnu::cleanup(release_evidence)]] evidence known = {splats, capture};
    if (!sw_set_sky_apart(splats, error) || !gather(&known, error)) return false;
    find_rotation(&known, placement);
    const sw_vec3 up = sw_unrotate(placement->rotation, (sw_vec3){0, 0, 1});
    sw_planes planes = {};
    if ((placement->up && !sw_facets_find_planes(&known.facets, up, &planes, error)) ||
        !find_scale(&known, up, &planes, placement, error) ||
        !move_splats(splats, placement, capture->name, error))
        return false;
    *ceiling = (sw_ceiling){planes.ceiling * placement->scale,
                            (planes.height[0] + planes.ceiling) * placement->scale};
    placement->size = sw_bulk_of(splats).size;
    return true;
}
