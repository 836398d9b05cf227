// A splat for each point of a cloud.
//
// A point's neighbours give the plane that it lies in. The part of that plane which is nearer to it than to
// them is its cell, and its splat takes the cell's shape. Cells tile a surface however unevenly it was
// scanned, so the splats leave no holes.
#include "core/error.h"
#include "scenes/jobs.h"
#include "scenes/meshes/neighbours.h"

#include <string.h>

constexpr int NEIGHBOURS = 16;          // SW_MAX_NEIGHBOURS where these all lie in one line of the scan
constexpr float THIN = 0.12f;           // a variance below this share of the next counts as none
constexpr float WIDEST_CELL = 1.2f;     // its radius, in deviations of the neighbours, where none bounds it
constexpr float WIRE_RADIUS = 0.15f;    // of a cell on a line that stands alone, over the neighbours' reach
constexpr float SHARE_ON_A_SIDE = 0.2f; // of the wider neighbours of a point on a line of the scan
constexpr float SPREAD = 2.45f;         // a splat's sigmas over its cell's
constexpr float THICKNESS = 0.02f;      // the least, over the smaller sigma
constexpr float APART = 2.5f;           // deviations of its neighbours, beyond which a point is an outlier
constexpr float LONELY = 0.75f;         // so is one whose nearest neighbour is at this share of their reach
constexpr float SPARSE = 3;        // times the usual reach; a sparser point must show that it is no outlier
constexpr float SIMILAR_REACH = 3; // a factor
constexpr int LEAST_SUPPORT = 5;   // neighbours on a surface or line of a similar reach
constexpr size_t REACH_SAMPLES = 1023;
constexpr size_t POINTS_IN_A_JOB = 4096;

typedef struct vec2 {
    float x, y;
} vec2;

// Points in a plane, by the direction in which they vary most.
typedef struct ellipse {
    vec2 major;          // a unit vector
    float along, across; // variances
} ellipse;

// Lengths are in units of `reach`.
typedef struct neighbourhood {
    int count;
    float reach;                       // the distance of the farthest
    sw_vec3 offset[SW_MAX_NEIGHBOURS]; // from the point
    sw_vec3 mean;
    sw_vec3 x, y, normal; // right-handed
    ellipse in_plane;
    float off_plane; // the variance along the normal
} neighbourhood;

typedef struct fitting {
    sw_point_tree tree;
    sw_splat *splat;
    // (points) of the nearest NEIGHBOURS: negative unless they form a surface or line, and infinite too if
    // the
    // point lies apart from them
    float *reach;
    float usual_reach;
} fitting;

static ellipse to_ellipse(float xx, float xy, float yy) {
    const float half_gap = (xx - yy) / 2, root = sqrtf(half_gap * half_gap + xy * xy), mean = (xx + yy) / 2;
    const sw_vec3 major =
        sw_unit(half_gap >= 0 ? (sw_vec3){half_gap + root, xy} : (sw_vec3){xy, root - half_gap});
    return (ellipse){root > 1e-12f ? (vec2){major.x, major.y} : (vec2){1, 0}, mean + root,
                     sw_max(mean - root, 0)};
}

static sw_vec3 times(const sw_vec3 matrix[3], sw_vec3 v) {
    return (sw_vec3){sw_dot(matrix[0], v), sw_dot(matrix[1], v), sw_dot(matrix[2], v)};
}

// The direction in which a covariance is least is that in which its adjugate is greatest.
static sw_vec3 flattest_direction(const sw_vec3 covariance[3]) {
    const sw_vec3 adjugate[3] = {sw_cross(covariance[1], covariance[2]),
                                 sw_cross(covariance[2], covariance[0]),
                                 sw_cross(covariance[0], covariance[1])};
    const sw_vec3 diagonal = {adjugate[0].x, adjugate[1].y, adjugate[2].z};
    sw_vec3 direction = sw_unit(adjugate[diagonal.x >= diagonal.y && diagonal.x >= diagonal.z ? 0
                                         : diagonal.y >= diagonal.z                           ? 1
                                                                                              : 2]);
    for (int step = 0; step < 3; step++) direction = sw_unit(times(adjugate, direction));
    return fabsf(sw_length(direction) - 1) < 1e-3f ? direction : (sw_vec3){0, 0, 1};
}

static void survey(const sw_point_tree *tree, size_t point, int wanted, neighbourhood *around) {
    sw_neighbours found;
    sw_find_neighbours(tree, point, wanted, &found);
    const sw_point *points = tree->cloud->point;
    around->count = found.count;
    around->reach = sw_max(sqrtf(found.squared_distance[found.count - 1]), 1e-12f);
    around->mean = (sw_vec3){};
    for (int i = 0; i < found.count; i++) {
        around->offset[i] =
            sw_scale(sw_sub(points[found.index[i]].position, points[point].position), 1 / around->reach);
        around->mean = sw_add_scaled(around->mean, around->offset[i], 1.f / found.count);
    }
    sw_vec3 covariance[3] = {};
    for (int i = 0; i < found.count; i++) {
        const sw_vec3 apart = sw_sub(around->offset[i], around->mean),
                      share = sw_scale(apart, 1.f / found.count);
        covariance[0] = sw_add_scaled(covariance[0], share, apart.x);
        covariance[1] = sw_add_scaled(covariance[1], share, apart.y);
        covariance[2] = sw_add_scaled(covariance[2], share, apart.z);
    }
    const sw_vec3 normal = around->normal = flattest_direction(covariance);
    const sw_vec3 x = around->x =
        sw_unit(sw_cross(normal, fabsf(normal.x) < 0.6f ? (sw_vec3){1} : (sw_vec3){0, 1}));
    const sw_vec3 y = around->y = sw_cross(normal, x), along_x = times(covariance, x);
    around->in_plane = to_ellipse(sw_dot(x, along_x), sw_dot(y, along_x), sw_dot(y, times(covariance, y)));
    around->off_plane = sw_max(sw_dot(normal, times(covariance, normal)), 0);
}

static bool is_line(const neighbourhood *around) {
    return around->in_plane.across <= THIN * around->in_plane.along;
}

static bool lies_apart(const neighbourhood *around) {
    return sw_dot(around->mean, around->mean) > sw_square(APART) * around->in_plane.along ||
           sw_length(around->offset[0]) > LONELY;
}

// A few outliers and a patch of some distant surface may lie in a plane too, but then most of the neighbours
// are equally far.
static bool has_structure(const neighbourhood *around) {
    const float halfway = sw_length(around->offset[around->count / 2 - 1]);
    return is_line(around) ? halfway < 0.7f
                           : halfway < 0.85f && around->off_plane < THIN * around->in_plane.across;
}

// Each neighbour adds a corner at most. The rest is room for what rounding may add.
constexpr int MAX_CORNERS = 8 + SW_MAX_NEIGHBOURS + 2;

typedef struct cell {
    vec2 corner[MAX_CORNERS];
    int corners;
} cell;

// Keeps the part where dot(corner, towards) is `limit` at most.
static void cut(cell *shape, vec2 towards, float limit) {
    float past[MAX_CORNERS], farthest = 0;
    for (int i = 0; i < shape->corners; i++) {
        past[i] = shape->corner[i].x * towards.x + shape->corner[i].y * towards.y - limit;
        farthest = sw_max(farthest, past[i]);
    }
    if (farthest == 0) return;
    vec2 kept[MAX_CORNERS];
    int count = 0;
    for (int to = 0, from = shape->corners - 1; to < shape->corners && count + 2 <= MAX_CORNERS;
         from = to++) {
        const vec2 a = shape->corner[from], b = shape->corner[to];
        if ((past[from] > 0) != (past[to] > 0)) {
            const float share = past[from] / (past[from] - past[to]);
            kept[count++] = (vec2){sw_mix(a.x, b.x, share), sw_mix(a.y, b.y, share)};
        }
        if (past[to] <= 0) kept[count++] = b;
    }
    memcpy(shape->corner, kept, count * sizeof *kept);
    shape->corners = count;
}

static void find_cell(const neighbourhood *around, float radius, cell *shape) {
    static const vec2 OCTAGON[] = {{1, 0},  {0.7f, 0.7f},   {0, 1},  {-0.7f, 0.7f},
                                   {-1, 0}, {-0.7f, -0.7f}, {0, -1}, {0.7f, -0.7f}};
    shape->corners = SW_COUNT(OCTAGON);
    for (int i = 0; i < shape->corners; i++)
        shape->corner[i] = (vec2){radius * OCTAGON[i].x, radius * OCTAGON[i].y};
    for (const sw_vec3 *offset = around->offset; offset < around->offset + around->count; offset++)
        cut(shape, (vec2){sw_dot(*offset, around->x), sw_dot(*offset, around->y)},
            sw_dot(*offset, *offset) / 2);
}

// The moments of a polygon, from those of the triangles that its sides make with the point.
static ellipse measure(const cell *shape, vec2 *centre) {
    float area = 1e-20f, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (int to = 0, from = shape->corners - 1; to < shape->corners; from = to++) {
        const vec2 a = shape->corner[from], b = shape->corner[to], sum = {a.x + b.x, a.y + b.y};
        const float part = fabsf(a.x * b.y - a.y * b.x);
        area += part, x += part * sum.x, y += part * sum.y;
        xx += part * (a.x * a.x + b.x * b.x + sum.x * sum.x);
        xy += part * (a.x * a.y + b.x * b.y + sum.x * sum.y);
        yy += part * (a.y * a.y + b.y * b.y + sum.y * sum.y);
    }
    x /= 3 * area, y /= 3 * area;
    *centre = (vec2){x, y};
    return to_ellipse(xx / (12 * area) - x * x, xy / (12 * area) - x * y, yy / (12 * area) - y * y);
}

static sw_vec3 in_space(const neighbourhood *around, vec2 v) {
    return sw_add_scaled(sw_scale(around->x, v.x), around->y, v.y);
}

// `widest` bounds the cell's radius.
static sw_splat fit_disc(const sw_point *point, const neighbourhood *around, float widest) {
    const float radius =
        sw_min(WIDEST_CELL * sw_min(sqrtf(around->in_plane.along), 0.5f), widest / around->reach);
    cell shape;
    find_cell(around, radius, &shape);
    vec2 centre;
    const ellipse spread = measure(&shape, &centre);
    const float length = SPREAD * sqrtf(spread.along), width = SPREAD * sqrtf(spread.across);
    const float thickness =
        is_line(around) ? width : sw_clamp(sqrtf(around->off_plane), THICKNESS * width, width);
    const sw_vec3 major = in_space(around, spread.major);
    return (sw_splat){.centre = sw_add_scaled(point->position, in_space(around, centre), around->reach),
                      .sigma = sw_scale((sw_vec3){length, width, thickness}, around->reach),
                      .rotation = sw_quat_from_axes(major, sw_cross(around->normal, major), around->normal),
                      .opacity = 1};
}

// A line of a scan has others on both sides of it, and must reach out to them. A wire or a thin pole has
// not, and must not become a ribbon.
static sw_splat fit_on_line(const fitting *job, size_t point, const neighbourhood *line) {
    neighbourhood wide;
    survey(&job->tree, point, SW_MAX_NEIGHBOURS, &wide);
    const sw_vec3 sideways = sw_unit(sw_cross(wide.normal, in_space(line, line->in_plane.major)));
    float sum[2] = {};
    for (int i = 0; i < wide.count; i++) {
        const float aside = sw_dot(wide.offset[i], sideways);
        sum[aside > 0] += fabsf(aside);
    }
    const float gap = wide.reach * sw_min(sum[0], sum[1]) / (SHARE_ON_A_SIDE * wide.count),
                own = WIRE_RADIUS * line->reach;
    return fit_disc(&job->tree.cloud->point[point], gap > own ? &wide : line, sw_max(gap, own));
}

static bool fit_discs(void *context, size_t number, sw_error *) {
    const fitting *job = context;
    const sw_cloud *cloud = job->tree.cloud;
    for (size_t i = number * POINTS_IN_A_JOB; i < sw_min_size((number + 1) * POINTS_IN_A_JOB, cloud->count);
         i++) {
        neighbourhood around;
        survey(&job->tree, i, NEIGHBOURS, &around);
        job->reach[i] = lies_apart(&around)      ? -INFINITY
                        : has_structure(&around) ? around.reach
                                                 : -around.reach;
        job->splat[i] =
            is_line(&around) ? fit_on_line(job, i, &around) : fit_disc(&cloud->point[i], &around, INFINITY);
        const sw_vec3 normal = sw_rotate(job->splat[i].rotation, (sw_vec3){0, 0, 1});
        for (int channel = 0; channel < 3; channel++)
            job->splat[i].colour[channel] = cloud->shade == SW_NO_SHADE
                                                ? sw_plain_shade(normal)
                                                : sw_component(cloud->point[i].colour, channel);
    }
    return true;
}

static float median_reach(const fitting *job) {
    float sample[REACH_SAMPLES];
    for (size_t i = 0; i < REACH_SAMPLES; i++) {
        neighbourhood around;
        survey(&job->tree, i * job->tree.cloud->count / REACH_SAMPLES, NEIGHBOURS, &around);
        sample[i] = around.reach;
    }
    qsort(sample, REACH_SAMPLES, sizeof *sample, sw_compare_floats);
    return sample[REACH_SAMPLES / 2];
}

// Far from the scanner a surface is sparse too, but there the neighbours agree.
static bool is_outlier(const fitting *job, size_t point) {
    const float reach = fabsf(job->reach[point]);
    if (reach <= SPARSE * job->usual_reach) return false;
    if (isinf(reach)) return true;
    sw_neighbours found;
    sw_find_neighbours(&job->tree, point, job->reach[point] > 0 ? NEIGHBOURS : SW_MAX_NEIGHBOURS, &found);
    int support = 0;
    for (int i = 0; i < found.count; i++) support += SIMILAR_REACH * job->reach[found.index[i]] > reach;
    return support < LEAST_SUPPORT;
}

static bool shrink_outliers(void *context, size_t number, sw_error *) {
    const fitting *job = context;
    const size_t end = sw_min_size((number + 1) * POINTS_IN_A_JOB, job->tree.cloud->count);
    for (size_t i = number * POINTS_IN_A_JOB; i < end; i++) {
        if (!is_outlier(job, i)) continue;
        const float sigma = job->usual_reach / 6; // half that of a usual splat
        job->splat[i].centre = job->tree.cloud->point[i].position;
        job->splat[i].sigma = (sw_vec3){sigma, sigma, sigma};
    }
    return true;
}

static size_t drop_unplaced_points(sw_cloud *cloud) {
    const size_t rows = cloud->count;
    cloud->count = 0;
    for (size_t i = 0; i < rows; i++)
        if (sw_is_placed(cloud->point[i].position)) cloud->point[cloud->count++] = cloud->point[i];
    return rows - cloud->count;
}

static void end_fitting(fitting *job) {
    free(job->tree.split);
    free(job->reach);
}

sw_splats *sw_cloud_to_splats(sw_cloud *cloud, const char *path, const sw_work *work, sw_error *error) {
    const size_t dropped = drop_unplaced_points(cloud);
    if (!sw_cloud_thin(cloud, error)) return nullptr;
    if (cloud->count <= NEIGHBOURS) {
        sw_error_set(error, SW_BAD_INPUT,
                     "%s is a point cloud with only %zu distinct valid points, too few for a surface; export "
                     "it again.",
                     path, cloud->count);
        return nullptr;
    }
    [[gnu::cleanup(end_fitting)]] fitting job = {.reach = SW_NEW(float, cloud->count, error)};
    SW_AUTO(sw_splats) *splats = sw_splats_create(cloud->count + dropped, 0, error);
    if (!splats || !job.reach || !sw_point_tree_build(&job.tree, cloud, work, error)) return nullptr;
    memcpy(splats->origin, cloud->origin, sizeof splats->origin);
    job.splat = splats->splat;
    const size_t jobs = sw_count_blocks(cloud->count, POINTS_IN_A_JOB);
    if (!sw_run_jobs(fit_discs, &job, jobs, "Making splats", work, error)) return nullptr;
    job.usual_reach = median_reach(&job);
    return sw_run_jobs(shrink_outliers, &job, jobs, "Finding stray points", work, error) ? SW_TAKE(splats)
                                                                                         : nullptr;
}
