#include "scenes/rows.h"

#include "core/work.h"
#include "scenes/formats/decoding.h"

// No place is this large, and the squares of such lengths still fit a float.
constexpr float MAX_LENGTH = 1e12f;

static bool is_plausible(sw_vec3 lengths) {
    return fabsf(lengths.x) < MAX_LENGTH && fabsf(lengths.y) < MAX_LENGTH && fabsf(lengths.z) < MAX_LENGTH;
}

static bool is_valid(const sw_splat *splat) {
    const float length = sw_quat_length(splat->rotation);
    return is_plausible(splat->centre) && is_plausible(splat->sigma) && splat->sigma.x >= 0 &&
           splat->sigma.y >= 0 && splat->sigma.z >= 0 && splat->opacity >= 0 && splat->opacity <= 1 &&
           length > 1 / MAX_LENGTH && length < MAX_LENGTH && is_plausible(sw_vec3_from(splat->colour));
}

static bool are_finite(const _Float16 *values, size_t count) {
    constexpr uint16_t EXPONENT = 0x7c00; // tested as bits, which needs no conversion
    uint16_t infinite = 0;
    for (size_t i = 0; i < count; i++) infinite |= (SW_LOAD(uint16_t, &values[i]) & EXPONENT) == EXPONENT;
    return !infinite;
}

// Marks an invalid row with an opacity of NaN, and says whether there was one.
static bool normalise_or_mark(sw_splats *splats, const sw_work *work) {
    const size_t stride = sw_sh_values(splats->sh_degree);
    bool marked = false;
#pragma omp parallel for reduction(|| : marked) num_threads(sw_threads(work))
    for (size_t row = 0; row < splats->count; row++) {
        sw_splat *splat = &splats->splat[row];
        if (is_valid(splat) && (!stride || are_finite(splats->sh + row * stride, stride)))
            splat->rotation = sw_quat_unit(splat->rotation);
        else {
            splat->opacity = NAN;
            marked = true;
        }
    }
    return marked;
}

static void drop_marked(sw_splats *splats) {
    const size_t rows = splats->count, backdrop_start = rows - splats->backdrop_count;
    const size_t stride = sw_sh_values(splats->sh_degree);
    size_t kept = 0;
    for (size_t row = 0; row < rows; row++) {
        if (isnan(splats->splat[row].opacity)) {
            splats->backdrop_count -= row >= backdrop_start;
            continue;
        }
        splats->splat[kept] = splats->splat[row];
        if (stride)
            memmove(splats->sh + kept * stride, splats->sh + row * stride, stride * sizeof *splats->sh);
        kept++;
    }
    splats->count = kept;
    splats->dropped += rows - kept;
}

// A reader with more than a float's precision has done this already. For the others it saves what
// precision there is from the arithmetic to come.
static void move_to_origin(sw_splats *splats) {
    const size_t count = splats->count - splats->backdrop_count;
    sw_origin_samples samples = {};
    for (size_t i = 0; i < count; i += sw_origin_stride(count)) {
        const sw_vec3 centre = splats->splat[i].centre;
        sw_origin_sample(&samples, (double[]){centre.x, centre.y, centre.z});
    }
    double shift[3];
    sw_origin_choose(&samples, shift);
    if (shift[0] == 0 && shift[1] == 0 && shift[2] == 0) return;
    for (int axis = 0; axis < 3; axis++) splats->origin[axis] += shift[axis];
    for (sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++)
        splat->centre =
            (sw_vec3){splat->centre.x - shift[0], splat->centre.y - shift[1], splat->centre.z - shift[2]};
}

void sw_tidy_rows(sw_splats *splats, const sw_work *work) {
    if (normalise_or_mark(splats, work)) drop_marked(splats);
    move_to_origin(splats);
}

// Sizes read as logarithms give no sigma below 1, and most just above it. A disc's third one is ours.
static bool scales_look_activated(const sw_splats *splats) {
    constexpr float E_TO_THE_HALF = 1.6487f;
    size_t just_above = 0;
    for (const sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++) {
        if (splat->sigma.x < 1 || splat->sigma.y < 1) return false;
        just_above += splat->sigma.x > 1 && splat->sigma.x < E_TO_THE_HALF;
    }
    return 2 * just_above > splats->count;
}

// Opacities read as logits give 0.5 to 0.73. `fills` tells whether they come near both ends.
static bool opacities_look_activated(const sw_splats *splats, bool *fills) {
    float lowest = 1, highest = 0;
    for (const sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++) {
        if (splat->opacity < 0.495f || splat->opacity > 0.735f) return false;
        lowest = sw_min(lowest, splat->opacity);
        highest = sw_max(highest, splat->opacity);
    }
    *fills = lowest < 0.53f && highest > 0.72f;
    return true;
}

bool sw_check_not_activated(const char *path, const sw_splats *splats, sw_error *error) {
    constexpr size_t ENOUGH = 100; // splats, for one of the two signs to tell alone
    bool fills = false;
    const bool scales = scales_look_activated(splats), opacities = opacities_look_activated(splats, &fills);
    if (!(scales && opacities) && (splats->count < ENOUGH || !(scales || fills))) return true;
    return sw_fail(error, SW_BAD_INPUT,
                   "%s seems to hold its %s already activated, where the format has %s; export it with the "
                   "trainer's raw values.",
                   path,
                   !scales     ? "opacities"
                   : opacities ? "scales and opacities"
                               : "scales",
                   !scales     ? "logits"
                   : opacities ? "logarithms and logits"
                               : "logarithms");
}
