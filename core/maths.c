// Each function reduces its argument and sums a short series in double precision.
#include "core/maths.h"

#include <cglm/mat3.h>
#include <string.h>

// c[0] + c[1] x + c[2] x^2 + ...
static inline double polynomial(double x, const double *c, int count) {
    double sum = c[count - 1];
    for (int i = count - 2; i >= 0; i--) sum = sum * x + c[i];
    return sum;
}

// Rounds without a call, for |x| below 2^51.
static inline double nearest_whole(double x) { return x + 0x1.8p52 - 0x1.8p52; }

static float sine_ahead(double angle, int quarter_turns) {
    static const double sine[] = {1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800};
    static const double cosine[] = {1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320, -1. / 3628800};
    if (!isfinite(angle)) return NAN;
    if (fabs(angle) > 1e9) angle = fmod(angle, 2 * M_PI);
    const double quarters = nearest_whole(angle * M_2_PI), rest = angle - quarters * M_PI_2;
    const int quadrant = ((int)quarters + quarter_turns) & 3;
    const double size =
        quadrant & 1 ? polynomial(rest * rest, cosine, 6) : rest * polynomial(rest * rest, sine, 6);
    return (float)(quadrant & 2 ? -size : size);
}

float sw_sin(float angle) { return sine_ahead(angle, 0); }

float sw_cos(float angle) { return sine_ahead(angle, 1); }

float sw_atan2(float y, float x) {
    static const double series[] = {1,        -1. / 3, 1. / 5,   -1. / 7, 1. / 9,
                                    -1. / 11, 1. / 13, -1. / 15, 1. / 17, -1. / 19};
    const bool steep = fabsf(y) > fabsf(x);
    const double small = fabsf(steep ? x : y), large = fabsf(steep ? y : x);
    const bool diagonal = small > (M_SQRT2 - 1) * large;
    const double tangent = diagonal ? (small - large) / (small + large) : small == 0 ? 0 : small / large;
    double angle = tangent * polynomial(tangent * tangent, series, 10) + (diagonal ? M_PI_4 : 0);
    if (steep) angle = M_PI_2 - angle;
    return copysignf((float)(x < 0 ? M_PI - angle : angle), y);
}

float sw_exp(float x) {
    static const double series[] = {1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320};
    if (isnan(x)) return x;
    if (x > 89 || x < -104) return x > 0 ? INFINITY : 0;
    const double doublings = nearest_whole(x * M_LOG2E);
    const uint64_t bits = (uint64_t)(1023 + doublings) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return (float)(power * polynomial(x - doublings * M_LN2, series, 9));
}

float sw_log(float x) {
    static const double series[] = {2, 2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11};
    if (x == 0) return -INFINITY;
    if (x < 0 || !isfinite(x)) return x > 0 ? x : NAN;
    int doublings;
    double mantissa = frexpf(x, &doublings);
    if (mantissa < M_SQRT1_2) mantissa *= 2, doublings--;
    const double ratio = (mantissa - 1) / (mantissa + 1);
    return (float)(doublings * M_LN2 + ratio * polynomial(ratio * ratio, series, 6));
}

sw_quat sw_quat_from_axes(sw_vec3 x, sw_vec3 y, sw_vec3 z) {
    versor q;
    glm_mat3_quat((mat3){{x.x, x.y, x.z}, {y.x, y.y, y.z}, {z.x, z.y, z.z}}, q);
    return sw_quat_unit((sw_quat){q[0], q[1], q[2], q[3]});
}
