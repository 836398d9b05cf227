// Solid voxels from splats.
//
// Counting centres would leave holes, since a flat wall may be a few large splats. So each splat's opaque
// cross-section (opacity x 2 pi x its two largest sigmas) is shared among sample points that follow its
// Gaussian, and a voxel is solid once what falls in it would cover a set share of its face.
//
// A pole or a wire on the border between voxels leaves each of them short of that. So what slim splats cover
// is also summed over blocks of eight voxels. Haze is made of wide splats, and gains nothing by it.
#include "sdf/solid.h"

#include "core/memory.h"
#include "core/work.h"
#include "sdf/grid.h"

#include <stdatomic.h>

// Less makes haze solid, and more opens holes in hedges.
constexpr double SOLID_COVER = 0.2;

// Cover is summed in integers, so that the order of the sums changes nothing. This many mean SOLID_COVER.
constexpr uint32_t SOLID_UNITS = 1 << 14;
constexpr uint32_t TRACE_UNITS = SOLID_UNITS / 16;
constexpr uint32_t SLIM_BLOCK_UNITS = SOLID_UNITS * 5 / 4;

// A voxel's sum has all cover in its low half, and that of slim splats again in its high half.
constexpr int SLIM_SHIFT = 16;
constexpr uint32_t ALL_MASK = (1u << SLIM_SHIFT) - 1;
constexpr float SLIM_SIGMA = 0.2f; // voxels, the most that a slim splat's middle sigma is

// One thick splat spreads its cover too thinly to fill a voxel. If it is opaque and no larger than a piece of
// furniture, it is a body rather than blur, and counts for enough to be solid to about one sigma.
constexpr float BODY_OPACITY = 0.8f;
constexpr float BODY_SIGMA = 0.6f; // m

constexpr double SAMPLES_PER_FACE = 8;   // for each voxel face of cross-section
constexpr double SAMPLES_PER_LENGTH = 4; // for each voxel of the largest sigma, so that needles have no gaps

// All splats together get this many samples at most, however large they are.
constexpr uint64_t BUDGET_BASE = 1 << 24;
constexpr uint64_t BUDGET_PER_SPLAT = 32;
constexpr uint64_t BUDGET_PER_VOXEL = 4;

constexpr int QUANTILES = 1024;
constexpr float REACH = 3.3f; // sigmas, past the last quantile

typedef struct voxeliser {
    sw_grid grid;
    sw_vec3 half_size;             // voxels
    float quantile[QUANTILES + 2]; // sigmas, at even steps of probability; one more as padding
    _Atomic uint32_t *cover;       // (voxels)
} voxeliser;

// Tukey's lambda distribution at 0.135 is the normal one to within 1%.
static void fill_quantiles(float *quantile) {
    for (int i = 0; i <= QUANTILES; i++) {
        const float share = (i + 0.5f) / (QUANTILES + 1);
        quantile[i] = (sw_exp(0.135f * sw_log(share)) - sw_exp(0.135f * sw_log(1 - share))) / 0.1975f;
    }
    quantile[QUANTILES + 1] = quantile[QUANTILES];
}

// `rank` runs from 0 to QUANTILES.
static float sigmas_at_rank(const float *quantile, double rank) {
    const int below = (int)rank;
    return quantile[below] + (float)(rank - below) * (quantile[below + 1] - quantile[below]);
}

static double rank_at_sigmas(const float *quantile, double sigmas) {
    if (!(sigmas > quantile[0])) return 0;
    if (sigmas >= quantile[QUANTILES]) return QUANTILES;
    int below = 0;
    for (int step = QUANTILES / 2; step > 0; step /= 2)
        if (quantile[below + step] <= sigmas) below += step;
    return below + (sigmas - quantile[below]) / (quantile[below + 1] - quantile[below]);
}

// The part of a splat that can lie in the grid, in the grid's coordinates.
typedef struct footprint {
    sw_vec3 centre;
    sw_vec3 axis[3];                    // one sigma long, the thinnest first
    double first_rank[3], rank_span[3]; // the stretch of each axis to sample
    double cover;                       // voxel faces
    uint32_t samples;                   // 0 if it misses the grid
    bool slim;
    bool tiny; // one sample at the centre will do, and the axes are not filled in
} footprint;

static sw_vec3 absolute(sw_vec3 v) { return (sw_vec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)}; }

[[gnu::always_inline]] static inline footprint find_footprint(const voxeliser *job, const sw_splat *splat) {
    footprint print = {.centre = sw_grid_coordinates(&job->grid, splat->centre)};
    const sw_vec3 sigma = sw_scale(absolute(splat->sigma), 1 / job->grid.voxel);
    const float largest = sw_max(sw_max(sigma.x, sigma.y), sigma.z);
    const float smallest = sw_min(sw_min(sigma.x, sigma.y), sigma.z);
    const float middle = sw_clamp(sigma.z, sw_min(sigma.x, sigma.y), sw_max(sigma.x, sigma.y));
    const sw_vec3 to_middle = sw_sub(sw_sub(job->half_size, (sw_vec3){0.5f, 0.5f, 0.5f}), print.centre);
    const sw_vec3 gap = sw_sub(absolute(to_middle), job->half_size);
    const float outside = sw_max(sw_max(gap.x, gap.y), gap.z), reach = 2 * REACH * largest;
    if (!(outside < reach && isfinite(reach) && splat->opacity > 0)) return print;

    double faces = 2 * M_PI * largest * middle, length = largest;
    print.slim = middle <= SLIM_SIGMA;
    print.tiny = SAMPLES_PER_FACE * faces + SAMPLES_PER_LENGTH * length <= 1;
    if (print.tiny) {
        print.cover = splat->opacity * faces;
        print.samples = 1;
        return print;
    }

    const int thinnest = smallest == sigma.x ? 0 : smallest == sigma.y ? 1 : 2;
    for (int i = 0; i < 3; i++) {
        const int own = (thinnest + i) % 3;
        const sw_vec3 unit = {own == 0, own == 1, own == 2}, direction = sw_rotate(splat->rotation, unit);
        const float spread = sw_dot(sigma, unit);
        print.axis[i] = sw_scale(direction, spread);
        print.first_rank[i] = 0, print.rank_span[i] = QUANTILES;
        if (outside < -reach || spread == 0) continue;
        const double along = sw_dot(to_middle, direction), half = sw_dot(job->half_size, absolute(direction));
        print.first_rank[i] = rank_at_sigmas(job->quantile, (along - half) / spread);
        print.rank_span[i] = rank_at_sigmas(job->quantile, (along + half) / spread) - print.first_rank[i];
        faces *= print.rank_span[i] / QUANTILES;
        length *= print.rank_span[i] / QUANTILES;
    }
    const bool is_body = splat->opacity >= BODY_OPACITY && largest * job->grid.voxel <= BODY_SIGMA;
    print.cover = splat->opacity * faces * (is_body ? sw_max(1, smallest) : 1);
    // A thick splat needs more, or two samples that met by chance would make a speck in its haze.
    const double samples = (SAMPLES_PER_FACE * faces + SAMPLES_PER_LENGTH * length) * (1 + smallest);
    if (samples > 0) print.samples = samples < INT32_MAX ? (uint32_t)samples + 1 : INT32_MAX;
    return print;
}

// The most samples that one splat may take, so that the total keeps to the budget. Only the largest lose.
static uint32_t sample_limit(const voxeliser *job, const sw_splat *splat, size_t count, int threads) {
    uint64_t splats[32] = {}, samples[32] = {}; // by the bit width of a splat's number of samples
#pragma omp parallel for num_threads(threads) reduction(+ : splats[ : 32], samples[ : 32])
    for (size_t i = 0; i < count; i++) {
        const uint32_t wanted = find_footprint(job, &splat[i]).samples;
        const int width = wanted ? 32 - __builtin_clz(wanted) : 0;
        splats[width]++, samples[width] += wanted;
    }
    const uint64_t budget =
        BUDGET_BASE + BUDGET_PER_SPLAT * count + BUDGET_PER_VOXEL * sw_grid_count(&job->grid);
    uint64_t spent = 0, left = count;
    for (int width = 0; width < 32; width++) {
        spent += samples[width], left -= splats[width];
        if (spent + (left << width) > budget) return 1u << width >> 1;
    }
    return UINT32_MAX;
}

[[gnu::always_inline]] static inline void add_cover(const voxeliser *job, sw_vec3 at, uint32_t units) {
    size_t voxel;
    if (!sw_grid_find_coordinates(&job->grid, at, &voxel)) return;
    uint32_t sum = atomic_load_explicit(&job->cover[voxel], memory_order_relaxed);
    while ((sum & ALL_MASK) < SOLID_UNITS &&
           !atomic_compare_exchange_weak_explicit(&job->cover[voxel], &sum, sum + units, memory_order_relaxed,
                                                  memory_order_relaxed)) {
    }
}

static void spread_splat(const voxeliser *job, const sw_splat *splat, uint32_t serial, uint32_t limit) {
    const footprint print = find_footprint(job, splat);
    const uint32_t samples = print.samples < limit ? print.samples : limit;
    if (samples == 0) return;
    const double share = print.cover / samples / SOLID_COVER;
    uint32_t units = share < 1 ? (uint32_t)(share * SOLID_UNITS + 0.5) : SOLID_UNITS;
    if (print.slim) units |= units << SLIM_SHIFT;
    if (print.tiny) {
        add_cover(job, print.centre, units);
        return;
    }
    // A lattice in the unit cube, in 32-bit fixed point. Steps of 1 / samples and the golden ratio cover the
    // splat's plane evenly however it is stretched; steps of the root of 2 go through its thickness.
    const uint32_t steps[3] = {0x6a09e667, UINT32_MAX / samples, 0x9e3779b9};
    const uint32_t first = serial * 0xc13fa9a9; // so that equal splats do not leave the same gaps
    for (uint32_t sample = 0; sample < samples; sample++) {
        sw_vec3 at = print.centre;
        for (int i = 0; i < 3; i++) {
            const double even = (first * (i + 1) + sample * steps[i]) * 0x1p-32;
            const double rank = print.first_rank[i] + even * print.rank_span[i];
            at = sw_add_scaled(at, print.axis[i], sigmas_at_rank(job->quantile, rank));
        }
        add_cover(job, at, units);
    }
}

// The slim cover of the eight voxels from (x, y, z) up; 0 if one of them is solid by itself.
static uint32_t slim_in_block(const voxeliser *job, int x, int y, int z) {
    uint32_t slim = 0;
    for (int corner = 0; corner < 8; corner++) {
        const int at[3] = {x + (corner & 1), y + (corner >> 1 & 1), z + (corner >> 2)};
        if (!sw_grid_holds(&job->grid, at[0], at[1], at[2])) continue;
        const uint32_t sum = job->cover[sw_grid_index(&job->grid, at[0], at[1], at[2])];
        if ((sum & ALL_MASK) >= SOLID_UNITS) return 0;
        slim += sum >> SLIM_SHIFT;
    }
    return slim;
}

static sw_matter judge_voxel(const voxeliser *job, int x, int y, int z) {
    const uint32_t sum = job->cover[sw_grid_index(&job->grid, x, y, z)], slim = sum >> SLIM_SHIFT;
    if ((sum & ALL_MASK) >= SOLID_UNITS) return SW_SOLID;
    for (int corner = 0; corner < 8 && 8 * slim >= SLIM_BLOCK_UNITS; corner++) {
        const uint32_t block = slim_in_block(job, x - (corner & 1), y - (corner >> 1 & 1), z - (corner >> 2));
        if (block >= SLIM_BLOCK_UNITS && 8 * slim >= block) return SW_SOLID;
    }
    return (sum & ALL_MASK) >= TRACE_UNITS ? SW_TRACE : SW_NOTHING;
}

uint8_t *sw_matter_from_splats(const sw_grid *grid, const sw_splats *splats, const sw_work *work,
                               sw_error *error) {
    if (!sw_grid_check(grid, error)) return nullptr;
    const size_t voxels = sw_grid_count(grid), count = splats->count - splats->backdrop_count;
    SW_AUTO_FREE uint8_t *matter = SW_NEW(uint8_t, voxels, error);
    SW_AUTO_FREE _Atomic uint32_t *cover = sw_allocate(voxels, sizeof *cover, error);
    if (!matter || !cover) return nullptr;
    voxeliser job = {*grid, {grid->size[0] / 2.f, grid->size[1] / 2.f, grid->size[2] / 2.f}, .cover = cover};
    fill_quantiles(job.quantile);
    const int threads = sw_threads(work);
    const uint32_t limit = sample_limit(&job, splats->splat, count, threads);

    constexpr size_t between_reports = 1 << 20;
    for (size_t done = 0; done < count; done += between_reports) {
        if (!sw_report(work, "Finding solid voxels", done, count, error)) return nullptr;
        const size_t end = sw_min_size(count, done + between_reports);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 1024)
        for (size_t i = done; i < end; i++) spread_splat(&job, &splats->splat[i], (uint32_t)i, limit);
    }
#pragma omp parallel for num_threads(threads) collapse(2)
    for (int z = 0; z < grid->size[2]; z++)
        for (int y = 0; y < grid->size[1]; y++) {
            const size_t row = sw_grid_index(grid, 0, y, z);
            for (int x = 0; x < grid->size[0]; x++)
                if (cover[row + x]) matter[row + x] = judge_voxel(&job, x, y, z);
        }
    return SW_TAKE(matter);
}

uint8_t *sw_solid_from_splats(const sw_grid *grid, const sw_splats *splats, const sw_work *work,
                              sw_error *error) {
    uint8_t *solid = sw_matter_from_splats(grid, splats, work, error);
    for (size_t i = 0, voxels = solid ? sw_grid_count(grid) : 0; i < voxels; i++)
        solid[i] = solid[i] == SW_SOLID;
    return solid;
}
