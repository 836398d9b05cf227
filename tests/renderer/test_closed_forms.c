// Every backend against pictures that can be worked out by hand.
#include "tests/renderer/rig.h"

constexpr sw_pose at_origin = {.orientation = {0, 0, 0, 1}};
constexpr sw_vec3 white = {1, 1, 1};
constexpr sw_renderer_def classic = {.filter = SW_FILTER_CLASSIC};

static double red_at(const film *frames, int x, int y) {
    return frames->rgb[3 * (y * frames->width + x)] / 255.0;
}

// The total red of the first view, and its centre in pixels from the top left corner.
static double weigh(const film *frames, double centre[2]) {
    double total = centre[0] = centre[1] = 0;
    for (int y = 0; y < frames->height; y++)
        for (int x = 0; x < frames->width; x++) {
            const double red = red_at(frames, x, y);
            total += red, centre[0] += red * (x + 0.5), centre[1] += red * (y + 0.5);
        }
    centre[0] /= total, centre[1] /= total;
    return total;
}

static film *picture_of(sw_splat splat, sw_renderer_def def, const sw_camera *camera, sw_pose pose) {
    SW_AUTO(sw_splats) *cloud = cloud_of(&splat, 1);
    return shoot_once(cloud, def, camera, &pose, 1);
}

TEST(a_tilted_splat_draws_its_gaussian) {
    sw_camera camera = sw_camera_pinhole(75, 53, 60);
    camera.fx = 80, camera.fy = 50, camera.cx = 30.25f, camera.cy = 28.5f;
    const double turn = 0.5, long_sigma = 0.4, short_sigma = 0.1, depth = 4;
    sw_splat splat = ball((sw_vec3){depth, 0, 0}, 0, 0.8f, white);
    splat.sigma = (sw_vec3){0, long_sigma, short_sigma};
    splat.rotation = sw_quat_about((sw_vec3){1, 0, 0}, turn);
    SW_AUTO(film) *frames = picture_of(splat, classic, &camera, at_origin);

    const double c = cos(turn), s = sin(turn), a = long_sigma * long_sigma, b = short_sigma * short_sigma;
    const double jx = camera.fx / depth, jy = camera.fy / depth;
    const double xx = jx * jx * (a * c * c + b * s * s) + 0.3, yy = jy * jy * (a * s * s + b * c * c) + 0.3;
    const double xy = jx * jy * (a - b) * c * s;
    for (int y = 0; y < camera.height; y++)
        for (int x = 0; x < camera.width; x++) {
            const double dx = x + 0.5 - camera.cx, dy = y + 0.5 - camera.cy;
            const double alpha =
                0.8 * exp(-0.5 * (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / (xx * yy - xy * xy));
            assert_near(red_at(frames, x, y), alpha, 1.01 / 255);
            if (fabs(alpha - 0.5) > 0.002)
                assert_near(frames->depth[y * camera.width + x], alpha > 0.5 ? depth : 0, 1e-4);
        }
}

TEST(layers_blend_from_the_front_and_depth_is_where_half_is_hidden) {
    const sw_splat layers[] = {ball((sw_vec3){70, 0, 0}, 300, 0.9f, (sw_vec3){0, 0, 1}),
                               ball((sw_vec3){2, 0, 0}, 10, 0.4f, (sw_vec3){1, 0, 0}),
                               ball((sw_vec3){0.09f, 0, 0}, 10, 1, white), // before the near plane
                               ball((sw_vec3){3, 0, 0}, 10, 0.25f, (sw_vec3){0, 1, 0})};
    SW_AUTO(sw_splats) *cloud = cloud_of(layers, SW_COUNT(layers));
    const sw_camera camera = sw_camera_pinhole(9, 9, 40);
    const sw_pose poses[] = {at_origin, {{3.5f, 0, 0}, {0, 0, 0, 1}}};
    SW_AUTO(film) *frames = shoot_once(cloud, (sw_renderer_def){}, &camera, poses, 2);
    constexpr int middle = 40;
    assert_near(frames->rgb[3 * middle], 255 * 0.4, 0.6);
    assert_near(frames->rgb[3 * middle + 1], 255 * 0.6 * 0.25, 0.6);
    assert_near(frames->rgb[3 * middle + 2], 255 * 0.6 * 0.75 * 0.9, 0.6);
    assert_int_equal(frames->depth_mm[middle], 3000);
    assert_near(frames->depth[81 + middle], 66.5, 1e-3);
    assert_int_equal(frames->depth_mm[81 + middle], 0); // too far for 16 bits
}

TEST(stopping_early_moves_a_colour_by_at_most_one_percent) {
    sw_splat layers[12];
    for (int i = 0; i < 12; i++)
        layers[i] = ball((sw_vec3){(float)(i + 1), 0, 0}, 50, 0.5f, (sw_vec3){i < 6, i >= 6, 0.5f});
    SW_AUTO(sw_splats) *cloud = cloud_of(layers, SW_COUNT(layers));
    const sw_camera camera = sw_camera_pinhole(1, 1, 40);
    SW_AUTO(film) *frames = shoot_once(cloud, (sw_renderer_def){}, &camera, &at_origin, 1);
    assert_near(frames->rgb[0], 255 * (1 - 0x1p-6), 3.05);
    assert_near(frames->rgb[1], 255 * (0x1p-6 - 0x1p-12), 3.05);
    assert_near(frames->rgb[2], 127.5, 0.6); // and one that all the layers share, not at all
}

// Legendre's polynomials give the harmonics without their table of constants.
static double harmonic(int degree, int order, sw_vec3 direction) {
    const int m = abs(order);
    double before = 0, legendre = 1, norm = (2 * degree + 1) / (4 * M_PI) * (m ? 2 : 1);
    for (int i = 1; i <= m; i++) legendre *= -(2 * i - 1) * sqrt(1.0 - direction.z * direction.z);
    for (int l = m + 1; l <= degree; l++) {
        const double next = ((2 * l - 1) * direction.z * legendre - (l + m - 1) * before) / (l - m);
        before = legendre, legendre = next;
    }
    for (int i = degree - m + 1; i <= degree + m; i++) norm /= i;
    const double azimuth = atan2((double)direction.y, (double)direction.x);
    return sqrt(norm) * legendre * (order < 0 ? sin(m * azimuth) : cos(m * azimuth));
}

TEST(colour_follows_the_spherical_harmonics_in_their_own_frame) {
    const sw_camera camera = sw_camera_pinhole(1, 1, 20);
    sw_random random = {1};
    for (int top_degree = 1; top_degree <= 3; top_degree++) {
        SW_AUTO(sw_splats) *cloud = random_cloud(top_degree, 1, top_degree);
        cloud->splat[0] = ball((sw_vec3){}, 20, 0.9f, (sw_vec3){0.5f, 0.5f, 0.5f});
        sw_pose poses[6];
        for (int i = 0; i < 6; i++) {
            poses[i] = random_pose(&random);
            poses[i].position = sw_rotate(poses[i].orientation, (sw_vec3){-3, 0, 0});
        }
        SW_AUTO(film) *frames = shoot_once(cloud, classic, &camera, poses, 6);
        for (int i = 0; i < 18; i++) {
            const sw_vec3 ray =
                sw_unrotate(cloud->sh_frame, sw_rotate(poses[i / 3].orientation, (sw_vec3){1, 0, 0}));
            double colour = 0.5;
            for (int degree = 1, term = 0; degree <= top_degree; degree++)
                for (int order = -degree; order <= degree; order++)
                    colour += harmonic(degree, order, ray) * (double)cloud->sh[3 * term++ + i % 3];
            assert_near(frames->rgb[i], 255 * fmin(fmax(0.9 * colour, 0), 1), 0.7);
        }
    }
}

// OpenCV's projectPoints and fisheye::projectPoints, for a point in the camera's body axes.
static void opencv_pixel(const sw_camera *camera, sw_vec3 point, double pixel[2]) {
    const double x = -point.y, y = -point.z, z = point.x;
    const float *k = camera->distortion;
    double u = x / z, v = y / z;
    if (camera->lens == SW_LENS_FISHEYE) {
        const double t = atan2(hypot(x, y), z);
        const double radius = t + k[0] * pow(t, 3) + k[1] * pow(t, 5) + k[2] * pow(t, 7) + k[3] * pow(t, 9);
        u = radius * x / hypot(x, y), v = radius * y / hypot(x, y);
    } else {
        const double a = u, b = v, r2 = a * a + b * b,
                     radial = 1 + k[0] * r2 + k[1] * r2 * r2 + k[4] * r2 * r2 * r2;
        u = a * radial + 2 * k[2] * a * b + k[3] * (r2 + 2 * a * a);
        v = b * radial + k[2] * (r2 + 2 * b * b) + 2 * k[3] * a * b;
    }
    pixel[0] = camera->fx * u + camera->cx, pixel[1] = camera->fy * v + camera->cy;
}

// A small splat lands where OpenCV puts its centre, and covers what OpenCV's derivative makes of its area.
static void check_lens(sw_camera camera, sw_vec3 direction) {
    camera.mount = (sw_pose){{0.1f, -0.03f, 0.02f}, sw_quat_about((sw_vec3){0, 1, 0}, 0.3f)};
    const sw_pose body = {{1, 2, 3}, sw_quat_about(sw_unit((sw_vec3){1, 2, 3}), 1)};
    const sw_vec3 local = sw_scale(sw_unit(direction), 3),
                  in_body = sw_add(camera.mount.position, sw_rotate(camera.mount.orientation, local));
    const float sigma = 0.06f, step = 0.003f;
    SW_AUTO(film) *frames =
        picture_of(ball(sw_add(body.position, sw_rotate(body.orientation, in_body)), sigma, 0.9f, white),
                   (sw_renderer_def){}, &camera, body);
    const sw_vec3 across = sw_unit(sw_cross(local, (sw_vec3){0.1f, 0.2f, 1})),
                  along = sw_unit(sw_cross(local, across));
    double expected[2], a[2], b[2], centre[2];
    opencv_pixel(&camera, local, expected);
    opencv_pixel(&camera, sw_add_scaled(local, across, step), a);
    opencv_pixel(&camera, sw_add_scaled(local, along, step), b);
    const double stretch =
        fabs((a[0] - expected[0]) * (b[1] - expected[1]) - (a[1] - expected[1]) * (b[0] - expected[0])) /
        (step * step);
    assert_near(weigh(frames, centre) / (0.9 * 2 * M_PI * sigma * sigma * stretch), 1, 0.025);
    assert_near(centre[0], expected[0], 0.03);
    assert_near(centre[1], expected[1], 0.03);
}

TEST(lenses_and_mounts_agree_with_opencv) {
    sw_camera camera = sw_camera_pinhole(250, 200, 90);
    camera.fy = 110, camera.cx = 120.3f, camera.cy = 104.8f;
    sw_camera bent = camera, fisheye = camera;
    bent.lens = SW_LENS_RADIAL_TANGENTIAL;
    memcpy(bent.distortion, (float[]){-0.28f, 0.07f, 0.004f, -0.007f, 0.002f}, sizeof bent.distortion);
    fisheye.lens = SW_LENS_FISHEYE, fisheye.fx = 62, fisheye.fy = 60;
    memcpy(fisheye.distortion, (float[]){0.02f, -0.01f, 0.002f, -0.0001f, 0}, sizeof fisheye.distortion);
    const sw_vec3 directions[] = {{1, 0.001f, 0}, {1, 0.7f, 0.4f}, {1, -0.5f, -0.6f}};
    for (size_t i = 0; i < SW_COUNT(directions); i++)
        check_lens(camera, directions[i]), check_lens(bent, directions[i]),
            check_lens(fisheye, directions[i]);
    check_lens(fisheye, (sw_vec3){-0.2f, 1, 0.6f}); // behind the camera's plane
}

// Each of these polynomials is steep outside its picture, or folds just past its corners.
TEST(a_large_splat_beside_a_lens_stays_beside_it) {
    const float coefficients[][2] = {{-0.28f, 0.07f}, {-0.03f, 0.1f}, {0.2f, 0}, {-0.13f, 0}};
    const sw_vec3 places[] = {{1, 2.2f, 2.2f}, {1, 3, 0}, {1, 1.5f, 1.5f}, {0.5f, 4, 1}};
    sw_camera camera = sw_camera_pinhole(33, 33, 90);
    camera.lens = SW_LENS_RADIAL_TANGENTIAL;
    for (size_t i = 0; i < SW_COUNT(coefficients); i++)
        for (size_t j = 0; j < SW_COUNT(places); j++) {
            memcpy(camera.distortion, coefficients[i], sizeof coefficients[i]);
            SW_AUTO(film) *frames =
                picture_of(ball(places[j], 0.3f, 1, white), (sw_renderer_def){}, &camera, at_origin);
            assert_between(red_at(frames, 16, 16), 0, 0.02); // the axis passes seven sigmas from it, or more
        }
}

TEST(a_speck_keeps_its_weight_under_the_faithful_filter_and_swells_under_the_classic) {
    const sw_camera camera = sw_camera_pinhole(16, 16, 90);
    constexpr double variance = 0.09; // px^2
    constexpr int steps = 4;          // each way across a pixel
    double faithful = 0, swollen = 0, centre[2];
    for (int i = 0; i < steps * steps; i++) {
        const int column = i % steps, row = i / steps;
        const sw_splat speck = ball((sw_vec3){8, (float)column / steps, (float)row / steps}, sqrt(variance),
                                    0.2f, (sw_vec3){5, 5, 5});
        SW_AUTO(film) *true_size = picture_of(speck, (sw_renderer_def){}, &camera, at_origin);
        SW_AUTO(film) *dilated = picture_of(speck, classic, &camera, at_origin);
        faithful += weigh(true_size, centre) / (steps * steps),
            swollen += weigh(dilated, centre) / (steps * steps);
    }
    // A Gaussian cut at 1/255 loses 1 / (255 peak) of its weight. The faithful peak is halved, and crowding
    // takes 3%.
    assert_near(faithful / (2 * M_PI * variance), 0.97 - 1 / (255 * 0.1), 0.015);
    assert_near(swollen / (2 * M_PI * (variance + 0.3)), 1 - 1 / (255 * 0.2), 0.015);
}

TEST(at_high_resolution_the_faithful_filter_is_the_rule_of_the_training) {
    sw_camera camera = sw_camera_pinhole(9, 9, 90);
    camera.fx = camera.fy = 1500;
    constexpr double variance = 0.2; // px^2
    const sw_splat speck = ball((sw_vec3){1.5f, 0, 0}, sqrt(variance) / 1000, 0.8f, white);
    SW_AUTO(sw_splats) *cloud = cloud_of(&speck, 1);
    for (int antialiased = 0; antialiased < 2; antialiased++)
        for (sw_filter filter = SW_FILTER_FAITHFUL; filter <= SW_FILTER_CLASSIC; filter++) {
            cloud->antialiased = antialiased;
            SW_AUTO(film) *frames =
                shoot_once(cloud, (sw_renderer_def){.filter = filter}, &camera, &at_origin, 1);
            const double peak = antialiased ? 0.8 * variance / (variance + 0.3) : 0.8;
            assert_near(red_at(frames, 4, 4), peak, 0.6 / 255);
            assert_near(red_at(frames, 5, 4), peak * exp(-0.5 / (variance + 0.3)), 0.6 / 255);
        }
}

TEST(supersampling_averages_a_larger_picture) {
    SW_AUTO(sw_splats) *cloud = random_cloud(3, 1500, 0);
    for (int side = 2; side <= 4; side++) {
        const sw_camera small = sw_camera_pinhole(90, 21, 90),
                        large = sw_camera_pinhole(90 * side, 21 * side, 90);
        SW_AUTO(film) *fine =
            shoot_once(cloud, (sw_renderer_def){.full_detail = true}, &large, &at_origin, 1);
        SW_AUTO(film) *frames = shoot_once(cloud, (sw_renderer_def){.supersample = side, .full_detail = true},
                                           &small, &at_origin, 1);
        for (int pixel = 0; pixel < 90 * 21; pixel++) {
            double mean = 0;
            int nearer = 0, as_near = 0;
            const float depth = frames->depth[pixel] > 0 ? frames->depth[pixel] : 1e9f;
            for (int i = 0; i < side * side; i++) {
                const int x = pixel % 90 * side + i % side, y = pixel / 90 * side + i / side;
                const float sample =
                    fine->depth[y * fine->width + x] > 0 ? fine->depth[y * fine->width + x] : 1e9f;
                mean += red_at(fine, x, y) / (side * side), nearer += sample < depth,
                    as_near += sample <= depth;
            }
            assert_near(frames->rgb[3 * pixel] / 255.0, mean, 1.01 / 255);
            assert_true(2 * nearer < side * side && 2 * as_near >= side * side);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tilted_splat_draws_its_gaussian),
        cmocka_unit_test(layers_blend_from_the_front_and_depth_is_where_half_is_hidden),
        cmocka_unit_test(stopping_early_moves_a_colour_by_at_most_one_percent),
        cmocka_unit_test(colour_follows_the_spherical_harmonics_in_their_own_frame),
        cmocka_unit_test(lenses_and_mounts_agree_with_opencv),
        cmocka_unit_test(a_large_splat_beside_a_lens_stays_beside_it),
        cmocka_unit_test(a_speck_keeps_its_weight_under_the_faithful_filter_and_swells_under_the_classic),
        cmocka_unit_test(at_high_resolution_the_faithful_filter_is_the_rule_of_the_training),
        cmocka_unit_test(supersampling_averages_a_larger_picture),
    };
    return run_on_backends(ON_ALL, tests, SW_COUNT(tests));
}
