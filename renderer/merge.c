// Greedy mixture reduction: again and again, the pair whose merging would show least becomes one splat.
// The arithmetic is not contracted, so every instruction set makes the same choices.
#include "renderer/merge.h"

#include "renderer/blob.h"
#include "renderer/gaussian.h"

// Fitted to captures, like those of blob.h.
constexpr float least_contrast = 0.0125f; // squared, against whatever lies behind
constexpr float local_contrast = 0.5f;    // the share of the chunk's own variance in colour that adds to it
constexpr float saturated = 1.4f;         // the mean opacity from which merging waits for a greater distance
constexpr float allowed_cost = 1e-5f;     // for each pair, at the pixel size that is the chunk's error

#ifdef __x86_64__
#define SW_CLONES [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define SW_CLONES
#endif

constexpr int most = 2 * SW_CHUNK;

constexpr int blob_values = sizeof(blob) / sizeof(float);

// The blobs that are left, value by value for the vector loops.
typedef struct mixture {
    alignas(64) float value[blob_values][most];
    int count;
    float backdrop; // the squared contrast with what lies behind them
} mixture;

SW_INLINE blob blob_at(const mixture *set, int i) {
    blob one;
    SW_UNROLL
    for (int k = 0; k < 3; k++) one.mean[k] = set->value[k][i], one.colour[k] = set->value[9 + k][i];
    SW_UNROLL
    for (int k = 0; k < 6; k++) one.covariance[k] = set->value[3 + k][i];
    one.weight = set->value[12][i], one.log_volume = set->value[13][i];
    return one;
}

static void put_blob(mixture *set, int i, blob one) {
    float values[blob_values];
    memcpy(values, &one, sizeof one);
    for (int k = 0; k < blob_values; k++) set->value[k][i] = values[k];
}

// The index of the least of some costs, which are not negative, and that cost, packed to compare as one.
SW_INLINE int32_t ranked(float cost, int index) {
    return (int32_t)(bits_of(at_most(cost, 1e30f)) & -most) | index;
}

SW_INLINE int32_t best_partner(const mixture *set, int i) {
    const blob one = blob_at(set, i);
    const int count = set->count;
    int32_t best = INT32_MAX;
#pragma omp simd reduction(min : best)
    for (int j = 0; j < ((count + 15) & -16); j++) {
        const int32_t offer = ranked(merge_cost(one, blob_at(set, j), pixel_blur, set->backdrop), j) |
                              (j == i || j >= count ? INT32_MAX : 0);
        best = offer < best ? offer : best;
    }
    return best;
}

// Merges down to SW_CHUNK blobs, and notes in `first` and `second` each pair as it was. Returns the pairs.
SW_CLONES static int reduce(mixture *set, int *into, int given, mixture *first, mixture *second) {
    int32_t best[most], sought[most]; // each blob's ranked partner, and whether that still holds
    for (int i = 0; i < set->count; i++) best[i] = best_partner(set, i), sought[i] = 1;
    int pairs = 0;
    while (set->count > SW_CHUNK) {
        int32_t least = INT32_MAX;
        for (int i = 0; i < set->count; i++) {
            const int32_t offer = (best[i] & -most) | i;
            least = offer < least ? offer : least;
        }
        const int i = least % most, j = best[i] % most;
        if (!sought[i]) { // its partner has since merged, so its cost is only a lower bound
            best[i] = best_partner(set, i), sought[i] = 1;
            continue;
        }
        const int kept = i < j ? i : j, gone = i + j - kept, last = --set->count;
        const blob a = blob_at(set, kept), b = blob_at(set, gone);
        put_blob(first, pairs, a), put_blob(second, pairs++, b);
        put_blob(set, kept, merge_pair(a, b));
        put_blob(set, gone, blob_at(set, last));
        best[gone] = best[last], sought[gone] = sought[last];
        for (int k = 0; k < last; k++) {
            const int partner = best[k] & (most - 1);
            sought[k] &= (partner != kept) & (partner != gone);
            best[k] += partner == last ? gone - last : 0;
        }
        for (int k = 0; k < given; k++) into[k] = into[k] == gone ? kept : into[k] == last ? gone : into[k];
        best[kept] = best_partner(set, kept), sought[kept] = 1;
    }
    return pairs;
}

// The side of the pixel at which the merged pairs cost the allowed error on average.
SW_CLONES static float pixel_for(const mixture *first, const mixture *second, int pairs) {
    float side = 1, step = 4; // a bisection, by factors
    for (int round = 0; round < 7; round++, step = sqrtf(step)) {
        const float blur = pixel_blur * side * side;
        float cost[SW_CHUNK], total = 0;
#pragma omp simd
        for (int i = 0; i < SW_CHUNK; i++) {
            blob a = blob_at(first, i), b = blob_at(second, i);
            a.log_volume = log_volume(a.covariance, blur), b.log_volume = log_volume(b.covariance, blur);
            cost[i] = merge_cost(a, b, blur, first->backdrop);
        }
        for (int i = 0; i < pairs; i++) total += cost[i];
        side = total > allowed_cost * (float)pairs * side * side ? side * step : side / step;
    }
    return side;
}

// The spacing of the splats if they lay on a surface, as most do.
static float expected_pixel(const sw_gaussian *splat, int count) {
    float spread = 0, size = 0;
    for (int i = 0; i < count; i++) {
        const float *a = splat[i].centre, *b = splat[(i + count / 4) % count].centre;
        const float d[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
        spread += dot3(d, d), size += total_variance(splat[i].factor);
    }
    return 0.6f * sqrtf((8 * spread / (float)count + size) / (float)count) + 1e-9f;
}

static blob blob_of(const sw_gaussian *splat, const float *origin, float pixel) {
    blob one;
    float l[6];
    for (int k = 0; k < 6; k++) l[k] = splat->factor[k] / pixel;
    const float covariance[6] = {
        l[0] * l[0],       l[1] * l[0], l[1] * l[1] + l[2] * l[2], l[3] * l[0], l[3] * l[1] + l[4] * l[2],
        dot3(l + 3, l + 3)};
    memcpy(one.covariance, covariance, sizeof covariance);
    for (int k = 0; k < 3; k++)
        one.mean[k] = (splat->centre[k] - origin[k]) / pixel, one.colour[k] = splat->colour[k];
    one.weight = splat->opacity * sqrtf(area_squared(covariance, trained_blur));
    one.log_volume = log_volume(covariance, pixel_blur);
    return one;
}

static sw_gaussian gaussian_of(blob one, const float *origin, float pixel) {
    sw_gaussian splat = {.opacity = opacity_of(one)};
    double covariance[6];
    for (int k = 0; k < 6; k++) covariance[k] = (double)one.covariance[k] * pixel * pixel;
    sw_factorise(covariance, splat.factor);
    for (int k = 0; k < 3; k++)
        splat.centre[k] = origin[k] + one.mean[k] * pixel, splat.colour[k] = one.colour[k];
    return splat;
}

static float colour_variance(const mixture *set) {
    float total = 0, sum[3] = {}, squares = 0;
    for (int i = 0; i < set->count; i++) {
        const blob one = blob_at(set, i);
        total += one.weight, squares += one.weight * dot3(one.colour, one.colour);
        for (int k = 0; k < 3; k++) sum[k] += one.weight * one.colour[k];
    }
    return at_least(squares / total - dot3(sum, sum) / (total * total), 0) / 3;
}

// The cost takes weights to add up, which fails as splats saturate. A dense, plain wall would merge until
// the gaps between its splats sparkled.
static float caution_for(const mixture *set) {
    float opacity = 0;
    for (int i = 0; i < set->count; i++) opacity += opacity_of(blob_at(set, i)) / (float)set->count;
    return within(1 + 2 * (opacity - saturated), 1, 2);
}

void sw_merge_splats(const sw_gaussian *splat, int count, float least_error, sw_merged *merged) {
    const float pixel = at_least(expected_pixel(splat, count), least_error), *origin = splat[0].centre;
    mixture set = {.count = count}, first = {}, second = {};
    for (int i = 0; i < count; i++) {
        const blob one = blob_of(&splat[i], origin, pixel);
        put_blob(&set, i, one);
        merged->into[i] = i, merged->share[i] = one.weight;
    }
    set.backdrop = first.backdrop = least_contrast + local_contrast * colour_variance(&set);
    const int pairs = reduce(&set, merged->into, count, &first, &second);
    merged->error =
        at_least(pairs ? pixel * pixel_for(&first, &second, pairs) * caution_for(&set) : 0, least_error);
    merged->count = set.count;
    float weight[SW_CHUNK] = {};
    int members[SW_CHUNK] = {};
    for (int i = 0; i < count; i++) members[merged->into[i]]++, weight[merged->into[i]] += merged->share[i];
    for (int i = 0; i < set.count; i++)
        if (members[i] > 1) merged->splat[i] = gaussian_of(blob_at(&set, i), origin, pixel);
    for (int i = 0; i < count; i++) {
        merged->share[i] /= weight[merged->into[i]];
        if (members[merged->into[i]] == 1) merged->splat[merged->into[i]] = splat[i];
    }
}
