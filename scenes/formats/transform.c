#include "scenes/formats/transform.h"

#include "scenes/formats/decoding.h"

constexpr int TERMS = 15;

sw_affine sw_affine_product(const sw_affine *second, const sw_affine *first) {
    sw_affine product = {};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 4; j++)
            for (int k = 0; k < 3; k++) product.matrix[i][j] += second->matrix[i][k] * first->matrix[k][j];
        product.matrix[i][3] += second->matrix[i][3];
    }
    return product;
}

void sw_affine_apply(const sw_affine *map, sw_vec3 point, double result[3]) {
    for (int i = 0; i < 3; i++)
        result[i] = map->matrix[i][0] * point.x + map->matrix[i][1] * point.y + map->matrix[i][2] * point.z +
                    map->matrix[i][3];
}

static sw_vec3 combine(const sw_vec3 column[3], sw_vec3 by) {
    return sw_add_scaled(sw_add_scaled(sw_scale(column[0], by.x), column[1], by.y), column[2], by.z);
}

static void turn_pair(sw_vec3 *a, sw_vec3 *b, float cosine, float sine) {
    const sw_vec3 first = *a;
    *a = sw_add_scaled(sw_scale(first, cosine), *b, -sine);
    *b = sw_add_scaled(sw_scale(*b, cosine), first, sine);
}

// One-sided Jacobi: turns pairs of columns until all are perpendicular, which leaves M M' as it was. The
// same turns are applied to `follower`, if there is one.
static void make_perpendicular(sw_vec3 column[3], sw_vec3 *follower) {
    constexpr float TOLERANCE = 2e-6f; // of the cosine between two columns
    constexpr int MAX_TURNS = 24;
    for (int turn = 0, settled = 0; turn < MAX_TURNS && settled < 3; turn++, settled++) {
        const int i = turn % 3, j = (turn + 1) % 3;
        const float ii = sw_dot(column[i], column[i]), jj = sw_dot(column[j], column[j]),
                    ij = sw_dot(column[i], column[j]);
        if (!(sw_square(ij) > sw_square(TOLERANCE) * ii * jj)) continue;
        const float ratio = (jj - ii) / (2 * ij);
        const float tangent = copysignf(1, ratio) / (fabsf(ratio) + sqrtf(1 + ratio * ratio));
        const float cosine = 1 / sqrtf(1 + tangent * tangent);
        turn_pair(&column[i], &column[j], cosine, cosine * tangent);
        if (follower) turn_pair(&follower[i], &follower[j], cosine, cosine * tangent);
        settled = 0;
    }
}

// The map's linear part is `gain` times the matrix with these columns, whose largest entry is 1.
static float split_linear(const sw_affine *map, sw_vec3 column[3]) {
    double gain = 0;
    for (int i = 0; i < 9; i++) gain = fmax(gain, fabs(map->matrix[i / 3][i % 3]));
    for (int j = 0; j < 3; j++)
        column[j] = (sw_vec3){map->matrix[0][j] / gain, map->matrix[1][j] / gain, map->matrix[2][j] / gain};
    return (float)gain;
}

static void transform_shape(sw_splat *splat, const sw_vec3 linear[3], float gain) {
    constexpr float THINNEST = 1e-6f; // as a share of the largest sigma; a flat splat must keep three axes
    const sw_vec3 sigma = splat->sigma;
    if (!(sigma.x >= 0 && sigma.y >= 0 && sigma.z >= 0)) return; // it stays invalid
    const float largest = sw_max(sw_max(sigma.x, sigma.y), sw_max(sigma.z, 1e-30f));
    const sw_quat rotation = sw_quat_unit(splat->rotation);
    sw_vec3 axis[3] = {{.x = sw_max(THINNEST, sigma.x / largest)},
                       {.y = sw_max(THINNEST, sigma.y / largest)},
                       {.z = sw_max(THINNEST, sigma.z / largest)}};
    for (int i = 0; i < 3; i++) axis[i] = combine(linear, sw_rotate(rotation, axis[i]));
    make_perpendicular(axis, nullptr);
    splat->sigma =
        sw_scale((sw_vec3){sw_length(axis[0]), sw_length(axis[1]), sw_length(axis[2])}, largest * gain);
    const sw_vec3 x = sw_unit(axis[0]), y = sw_unit(axis[1]);
    splat->rotation = sw_quat_from_axes(x, y, sw_cross(x, y));
}

static void evaluate_harmonics(sw_vec3 direction, float value[TERMS]) {
    const float x = direction.x, y = direction.y, z = direction.z, xx = x * x, yy = y * y, zz = z * z;
    const float all[TERMS] = {-0.48860251f * y,
                              0.48860251f * z,
                              -0.48860251f * x,
                              1.09254843f * x * y,
                              -1.09254843f * y * z,
                              0.31539157f * (3 * zz - 1),
                              -1.09254843f * x * z,
                              0.54627422f * (xx - yy),
                              -0.59004359f * y * (3 * xx - yy),
                              2.89061144f * x * y * z,
                              -0.45704580f * y * (5 * zz - 1),
                              0.37317633f * z * (5 * zz - 3),
                              -0.45704580f * x * (5 * zz - 1),
                              1.44530572f * z * (xx - yy),
                              -0.59004359f * x * (xx - 3 * yy)};
    memcpy(value, all, sizeof all);
}

// Finds how much of each old term goes into each new one, by integrating their products over the sphere.
// Lebedev's rule, on the 26 neighbours of a cube, is exact for these.
static void find_mixture(const sw_vec3 linear[3], float mixture[TERMS][TERMS]) {
    static const float WEIGHT[] = {0, 1.f / 21, 4.f / 105, 9.f / 280}; // of a face, an edge and a corner
    sw_vec3 to[3] = {linear[0], linear[1], linear[2]}, from[3] = {{.x = 1}, {.y = 1}, {.z = 1}};
    make_perpendicular(to, from); // the nearest rotation or reflection takes each `from` along its `to`
    for (int i = 0; i < 3; i++) to[i] = sw_unit(to[i]);
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            for (int z = -1; z <= 1; z++) {
                const sw_vec3 direction = sw_unit((sw_vec3){x, y, z});
                const float weight = 4 * SW_PI * WEIGHT[x * x + y * y + z * z];
                float before[TERMS], after[TERMS];
                evaluate_harmonics(combine(from, direction), before);
                evaluate_harmonics(combine(to, direction), after);
                for (int i = 0; i < TERMS; i++)
                    for (int j = 0; j < TERMS; j++) mixture[i][j] += weight * after[i] * before[j];
            }
}

// A band mixes only with itself. Red, green and blue go side by side, with a fourth lane to spare.
static void mix_harmonics(_Float16 *sh, int degree, float mixture[TERMS][TERMS]) {
    typedef float colours [[gnu::vector_size(4 * sizeof(float))]];
    float before[3 * TERMS + 1], after[3 * TERMS + 1];
    sw_from_halves(before, sh, sw_sh_values(degree));
    before[sw_sh_values(degree)] = 0;
    for (int band = 1; band <= degree; band++)
        for (int i = sw_sh_terms(band - 1); i < sw_sh_terms(band); i++) {
            colours sum = {};
            for (int j = sw_sh_terms(band - 1); j < sw_sh_terms(band); j++)
                sum += mixture[i][j] * SW_LOAD(colours, &before[3 * j]);
            memcpy(&after[3 * i], &sum, sizeof sum);
        }
    sw_to_halves(sh, after, sw_sh_values(degree));
}

void sw_splats_transform(sw_splats *splats, size_t first, size_t end, const sw_affine *map) {
    for (sw_splat *splat = splats->splat + first; splat < splats->splat + end; splat++) {
        double centre[3];
        sw_affine_apply(map, splat->centre, centre);
        splat->centre = (sw_vec3){centre[0], centre[1], centre[2]};
    }
    bool only_moves = true;
    for (int i = 0; i < 9; i++) only_moves &= map->matrix[i / 3][i % 3] == SW_IDENTITY.matrix[i / 3][i % 3];
    if (only_moves) return;
    sw_vec3 linear[3];
    const float gain = split_linear(map, linear);
    for (size_t i = first; i < end; i++) transform_shape(&splats->splat[i], linear, gain);
    if (!splats->sh) return;
    float mixture[TERMS][TERMS] = {};
    find_mixture(linear, mixture);
    for (size_t i = first; i < end; i++)
        mix_harmonics(splats->sh + i * sw_sh_values(splats->sh_degree), splats->sh_degree, mixture);
}
