// Floors and ceilings. They look alike, but things stand on a floor, and few hang from a ceiling.
#include "core/memory.h"
#include "prepare/facets.h"
#include "prepare/sample.h"
#include "sdf/grid.h"

constexpr int SLICES = 4;         // to a cell
constexpr float FLAT = 0.97f;     // the least cosine between a plane's facets and the direction
constexpr float LARGE = 0.3f;     // of the largest plane's area
constexpr int PLANE_SLICES = 2;   // to either side belong to the plane itself
constexpr int CLUTTER_SLICES = 8; // to either side of open ground are searched for things
constexpr int STOREY_SLICES = 8;  // planes that are nearer together count as one

enum : uint8_t { HOLDS_SPLATS = 1, HOLDS_FLAT = 2 };

// The capture, cut across the direction.
typedef struct stack {
    const sw_facets *facets;
    sw_vec3 up;
    sw_grid grid;   // in cells along x and y, and slices along z
    uint8_t *holds; // (voxels)
} stack;

static float slice_of(const stack *cut, sw_vec3 point) {
    return sw_dot(point, cut->up) * SLICES - cut->grid.origin.z;
}

static bool is_flat(const stack *cut, const sw_facet *facet) {
    return fabsf(sw_dot(facet->normal, cut->up)) > FLAT;
}

// A flat point counts in the slices beside its own too, so that no plane is split between two.
static void fill(const stack *cut) {
    const sw_vec3 aside = fabsf(cut->up.x) < 0.7f ? (sw_vec3){1, 0, 0} : (sw_vec3){0, 1, 0};
    const sw_vec3 x = sw_unit(sw_cross(cut->up, aside)), y = sw_cross(cut->up, x);
    const sw_facets *facets = cut->facets;
    for (const sw_facet *point = facets->point; point < facets->point + facets->points; point++)
        for (int beside = -1; beside <= 1; beside++) {
            const sw_vec3 at = {sw_dot(point->centre, x), sw_dot(point->centre, y),
                                sw_dot(point->centre, cut->up) * SLICES + beside};
            size_t voxel;
            if (sw_grid_find(&cut->grid, at, &voxel))
                cut->holds[voxel] |= (beside ? 0 : HOLDS_SPLATS) | (is_flat(cut, point) ? HOLDS_FLAT : 0);
        }
}

// The cells that hold this in both slices.
static int area_of(const stack *cut, int slice, int other, uint8_t what) {
    if (slice < 0 || slice >= cut->grid.size[2]) return 0;
    const size_t layer = sw_grid_layer(&cut->grid);
    int area = 0;
    for (size_t i = 0; i < layer; i++)
        area += (cut->holds[slice * layer + i] & cut->holds[other * layer + i] & what) != 0;
    return area;
}

// The median slice of the facets near one. `scratch` has room for them all.
static float exact_slice(const stack *cut, int slice, float *scratch) {
    size_t count = 0;
    for (const sw_facet *facet = cut->facets->facet; facet < cut->facets->facet + cut->facets->count;
         facet++) {
        const float at = slice_of(cut, facet->centre);
        if (is_flat(cut, facet) && fabsf(at - slice) <= PLANE_SLICES) scratch[count++] = at;
    }
    return count ? sw_quantile(scratch, count, 0.5f) : slice;
}

static void find_peaks(const stack *cut, const int *flat, float *scratch, sw_planes *planes, int *peak) {
    const int slices = cut->grid.size[2];
    for (int z = 0; z < slices && planes->count < SW_MAX_PLANES; z++) {
        bool is_peak = flat[z] > LARGE * planes->area;
        for (int k = sw_max_int(z - SLICES, 0); is_peak && k <= sw_min_int(z + SLICES, slices - 1); k++)
            is_peak = k < z ? flat[k] < flat[z] : flat[k] <= flat[z];
        if (!is_peak) continue;
        const float exact = exact_slice(cut, z, scratch);
        peak[planes->count] = (int)(exact + 0.5f);
        planes->height[planes->count++] =
            sw_dot(cut->facets->middle, cut->up) + (exact + cut->grid.origin.z) / SLICES * cut->facets->cell;
    }
}

static int slice_area(const stack *cut, int slice, uint8_t what) { return area_of(cut, slice, slice, what); }

// -1..1. `doubt` keeps a few strays from deciding.
static float balance(int over, int under, float doubt) { return (over - under) / (over + under + doubt + 1); }

// In a storey, the lower half holds the furniture, and most of all its seats and table tops.
static float lean_within(const stack *cut, int low, int high, int area) {
    const int margin = sw_max_int(PLANE_SLICES + 1, (high - low) / 7);
    int over[2] = {}, under[2] = {}, slices = 0;
    for (int apart = margin; 2 * apart < high - low; apart++, slices++)
        for (int i = 0; i < 2; i++) {
            over[i] += slice_area(cut, low + apart, i ? HOLDS_FLAT : HOLDS_SPLATS);
            under[i] += slice_area(cut, high - apart, i ? HOLDS_FLAT : HOLDS_SPLATS);
        }
    return (balance(over[0], under[0], area / 2.f) + balance(over[1], under[1], 0.03f * area * slices)) / 2;
}

// Open ground has things on one side only. If that side is closed off, the other plane was merely missed.
static float lean_around(const stack *cut, int low, int high, int area) {
    int over = 0, under = 0, own = 0, widest = 0;
    for (int z = 0; z < cut->grid.size[2]; z++) {
        const int here = slice_area(cut, z, HOLDS_SPLATS), apart = sw_max_int(z - high, low - z);
        if (apart < PLANE_SLICES) own = sw_max_int(own, here);
        if (apart > PLANE_SLICES) widest = sw_max_int(widest, here);
        if (apart >= PLANE_SLICES && apart <= CLUTTER_SLICES) *(z > high ? &over : &under) += here;
    }
    return widest < 0.8f * own ? balance(over, under, area) : 0;
}

static float lean_of(const stack *cut, const sw_planes *planes, const int *peak) {
    if (planes->count == 0) return 0;
    int tallest = 0, storeys = 0;
    for (int i = 1; i < planes->count; i++) tallest = sw_max_int(tallest, peak[i] - peak[i - 1]);
    if (tallest < STOREY_SLICES) return lean_around(cut, peak[0], peak[planes->count - 1], planes->area);
    float sum = 0;
    for (int i = 1; i < planes->count; i++)
        if (2 * (peak[i] - peak[i - 1]) > tallest)
            sum += lean_within(cut, peak[i - 1], peak[i], planes->area), storeys++;
    return sum / storeys;
}

static void find_ceiling(const stack *cut, const int *peak, sw_planes *planes) {
    int top = 1;
    while (top < planes->count &&
           (peak[top] - peak[0] < (peak[planes->count - 1] - peak[0]) / planes->count ||
            3 * area_of(cut, peak[0], peak[top], HOLDS_SPLATS) < slice_area(cut, peak[0], HOLDS_SPLATS)))
        top++;
    if (top >= planes->count) return;
    planes->ceiling = planes->height[top] - planes->height[0];
}

bool sw_facets_find_planes(const sw_facets *facets, sw_vec3 up, sw_planes *planes, sw_error *error) {
    *planes = (sw_planes){};
    const int side = facets->side + 2, slices = SLICES * side;
    const sw_grid grid = {{-side / 2.f, -side / 2.f, -slices / 2.f}, 1, {side, side, slices}};
    SW_AUTO_FREE uint8_t *holds = SW_NEW(uint8_t, sw_grid_count(&grid), error);
    SW_AUTO_FREE int *flat = SW_NEW(int, slices, error);
    SW_AUTO_FREE float *scratch = SW_NEW(float, facets->count, error);
    if (!holds || !flat || !scratch) return false;
    const stack cut = {facets, up, grid, holds};
    fill(&cut);
    for (int z = 0; z < slices; z++) {
        flat[z] = slice_area(&cut, z, HOLDS_FLAT);
        planes->area = sw_max_int(planes->area, flat[z]);
    }
    int peak[SW_MAX_PLANES] = {};
    find_peaks(&cut, flat, scratch, planes, peak);
    planes->lean = lean_of(&cut, planes, peak);
    find_ceiling(&cut, peak, planes);
    return true;
}
