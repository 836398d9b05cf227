// Jacobi's method, which needs only square roots, and so gives the same bits on every CPU.
#include "prepare/moments.h"

constexpr int SWEEPS = 5;

static void mix(double *a, double *b, double cosine, double sine) {
    const double first = *a;
    *a = cosine * first - sine * *b;
    *b = sine * first + cosine * *b;
}

sw_axes sw_moments_axes(sw_moments moments) {
    auto const m = moments.sum;
    double v[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int step = 0; step < 3 * SWEEPS; step++) {
        const int p = step % 3, q = (p + 1) % 3;
        if (m[p][q] == 0) continue;
        const double ratio = (m[q][q] - m[p][p]) / (2 * m[p][q]);
        const double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));
        const double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
        for (int k = 0; k < 3; k++) mix(&m[k][p], &m[k][q], cosine, sine);
        for (int k = 0; k < 3; k++)
            mix(&m[p][k], &m[q][k], cosine, sine), mix(&v[p][k], &v[q][k], cosine, sine);
    }
    sw_axes axes = {};
    for (int i = 0; i < 3; i++) {
        int rank = 0;
        for (int k = 0; k < 3; k++) rank += m[k][k] < m[i][i] || (m[k][k] == m[i][i] && k < i);
        axes.value[rank] = m[i][i];
        axes.axis[rank] = (sw_vec3){v[i][0], v[i][1], v[i][2]};
    }
    return axes;
}
