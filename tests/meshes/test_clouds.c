#include "core/random.h"
#include "scenes/meshes/neighbours.h"
#include "tests/meshes/looking.h"

typedef struct las_file {
    uint8_t bytes[4096];
    size_t size;
} las_file;

#define PUT(file, at, type, ...)                                                                             \
    memcpy((file).bytes + (at), (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

constexpr int POINTS = 25;

// A grid of 5 x 5 points, 0.1 apart, at the offsets that the standard gives. It may have one record of a
// coordinate system.
static las_file make_las(int minor, int format, int brightest, uint16_t record_kind, const void *record,
                         uint16_t record_size) {
    static const int SIZE[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67},
                     COLOUR[] = {0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};
    const int header = (int[]){227, 235, 375}[minor - 2], start = header + 54 + record_size,
              row = SIZE[format] + 3;
    las_file file = {"LASF", start + POINTS * row};
    PUT(file, 24, uint8_t, 1, minor);
    PUT(file, 94, uint16_t, header);
    PUT(file, 96, uint32_t, start, 1);
    PUT(file, 104, uint8_t, format, row);
    PUT(file, minor == 4 ? 247 : 107, uint32_t, POINTS);
    PUT(file, 131, double, 0.001, 0.001, 0.001, 512'345.678, 5'412'345.678, 300);
    memcpy(file.bytes + header + 2, "LASF_Projection", 16);
    PUT(file, header + 18, uint16_t, record_kind, record_size);
    if (record) memcpy(file.bytes + header + 54, record, record_size);
    for (int i = 0; i < POINTS; i++) {
        PUT(file, start + i * row, int32_t, i % 5 * 100, i / 5 * -100, 1500);
        PUT(file, start + i * row + 12, uint16_t, 900 + 10 * i);
        if (COLOUR[format])
            PUT(file, start + i * row + COLOUR[format], uint16_t, brightest, brightest / 5, 0);
    }
    file.bytes[start + 3 * row + (format < 6 ? 15 : 16)] = 7; // noise
    return file;
}

static sw_cloud read_las(const las_file *file) {
    sw_error error;
    sw_cloud cloud = {};
    assert_ok(sw_cloud_read_las(&(sw_source){"scan.las", {file->bytes, file->size}}, &cloud, nullptr, &error),
              error);
    assert_int_equal(cloud.count, POINTS);
    return cloud;
}

TEST(every_point_format_keeps_its_millimetres_and_colours) {
    for (int trial = 0; trial < 3 * 11; trial++) {
        const int format = trial / 3, brightest = (int[]){0, 255, 65535}[trial % 3];
        const las_file file = make_las(format < 4 ? 2 : format < 6 ? 3 : 4, format, brightest, 0, nullptr, 0);
        [[gnu::cleanup(sw_cloud_release)]] sw_cloud cloud = read_las(&file);
        const sw_point last = cloud.point[POINTS - 1];
        assert_near(last.position.x + cloud.origin[0], 512'346.078, 1e-4);
        assert_near(last.position.y + cloud.origin[1], 5'412'345.278, 1e-4);
        assert_near(last.position.z + cloud.origin[2], 301.5, 1e-4);
        const bool has_colour = brightest && memchr((uint8_t[]){2, 3, 5, 7, 8, 10}, format, 6);
        assert_near(last.colour.x, 1, 1e-6);
        assert_near(last.colour.y, has_colour ? 0.2 : 1, 1e-6);
        assert_near(cloud.point[POINTS / 2].colour.x, has_colour ? 1 : 0.54, 1e-6);
    }
}

TEST(a_scan_has_z_up_and_drops_what_is_classed_as_noise) {
    for (int format = 3; format <= 7; format += 4) {
        const las_file file = make_las(4, format, 255, 0, nullptr, 0);
        const char *path = save_data("scan.LAS", file.bytes, file.size);
        SW_AUTO(sw_splats) *splats = read_splats(path, 0);
        assert_true(splats->count == POINTS - 1 && splats->dropped == 1);
        assert_true(splats->up.z == 1 && splats->up_is_stated);
        assert_near(splats->splat[0].centre.y + splats->origin[1], 5'412'345.478, 0.3);
    }
}

TEST(feet_become_metres) {
    static const uint16_t KEYS[] = {1, 1, 0, 1, 3076, 0, 1, 9002};
    static const char TEXT[] =
        "COMPD_CS[PROJCS[GEOGCS[],UNIT[\"US survey foot\",0.304800609601219]],VERT_CS[UNIT[\"metre\",1]]]";
    const las_file files[] = {make_las(2, 0, 0, 34735, KEYS, sizeof KEYS),
                              make_las(4, 6, 0, 2112, TEXT, sizeof TEXT)};
    for (int i = 0; i < 2; i++) {
        [[gnu::cleanup(sw_cloud_release)]] sw_cloud cloud = read_las(&files[i]);
        assert_near(cloud.point[0].position.x + cloud.origin[0], 512'345.678 * (i ? 1200. / 3937 : 0.3048),
                    1e-4);
        assert_near(cloud.point[0].position.z + cloud.origin[2], 301.5 * (i ? 1 : 0.3048), 1e-4);
    }
}

static void assert_las_refused(const las_file *file, const char *words) {
    sw_error error;
    assert_refused(sw_splats_read(save_data("scan.las", file->bytes, file->size), 0, nullptr, &error), error,
                   words);
}

TEST(bad_scans_are_refused_with_the_cause) {
    const las_file whole = make_las(4, 7, 255, 0, nullptr, 0);
    las_file file = whole;
    for (file.size = 4; file.size < whole.size; file.size += 37) assert_las_refused(&file, "cut off");
    file = whole, file.bytes[104] |= 0x80;
    assert_las_refused(&file, "laszip");
    file = whole, file.bytes[25] = 9;
    assert_las_refused(&file, "LAS 1.9");
    file = whole, file.bytes[105] = 0;
    assert_las_refused(&file, "damaged");
    file = whole, PUT(file, 247, uint64_t, UINT64_MAX);
    assert_las_refused(&file, "cut off");
    file = whole, PUT(file, 247, uint64_t, 2);
    assert_las_refused(&file, "too few");
    file = make_las(4, 7, 255, 2112, "GEOGCS[\"WGS 84\"]", 16);
    assert_las_refused(&file, "degrees");
}

static sw_vec3 anywhere(sw_random *random, float height) {
    sw_vec3 at;
    at.x = sw_random_unit(random), at.y = sw_random_unit(random), at.z = height * sw_random_unit(random);
    return at;
}

TEST(the_tree_finds_what_brute_force_finds) {
    sw_random random = {4};
    sw_point points[3001] = {};
    for (size_t i = 0; i < SW_COUNT(points); i++)
        points[i].position = i % 7 == 6 ? points[i / 2].position : anywhere(&random, i % 2);
    sw_cloud cloud = {points, SW_COUNT(points)};
    sw_point_tree tree;
    sw_error error;
    assert_ok(sw_point_tree_build(&tree, &cloud, nullptr, &error), error);
    for (size_t point = 0; point < cloud.count; point += 50) {
        float squared[SW_COUNT(points)];
        for (size_t i = 0; i < cloud.count; i++) {
            const sw_vec3 offset = sw_sub(points[i].position, points[point].position);
            squared[i] = sw_dot(offset, offset);
        }
        sw_neighbours found;
        sw_find_neighbours(&tree, point, 20, &found);
        for (int i = 0; i < 20; i++) assert_true(squared[found.index[i]] == found.squared_distance[i]);
        qsort(squared, cloud.count, sizeof *squared, sw_compare_floats);
        assert_memory_equal(found.squared_distance, squared + 1, sizeof(float[20]));
    }
    free(tree.split);
}

static const char *save_cloud(const sw_vec3 *points, size_t count) {
    AUTO_BYTES file = {};
    add_text(&file,
             "ply\nformat binary_little_endian 1.0\nelement vertex %zu\nproperty float x\nproperty float y\n"
             "property float z\nend_header\n",
             count);
    add_bytes(&file, points, count * sizeof *points);
    return save_data("cloud.ply", file.data, file.size);
}

static float largest_sigma(const sw_splat *splat) {
    return sw_max(sw_max(splat->sigma.x, splat->sigma.y), splat->sigma.z);
}

TEST(floors_have_no_holes_however_they_were_scanned) {
    enum { GRID, SCATTERED, NOISY, LINES, REPEATED, THINNING_OUT, PATTERNS };
    static sw_vec3 points[2500];
    for (int pattern = 0; pattern < PATTERNS; pattern++) {
        sw_random random = {2};
        for (int i = 0; i < 2500; i++) {
            const sw_vec3 at = anywhere(&random, 1);
            points[i] = pattern == GRID    ? (sw_vec3){i % 50 / 50.f, floorf(i / 50.f) / 50}
                        : pattern == LINES ? (sw_vec3){i % 180 / 180.f, floorf(i / 180.f) / 13, 0.002f * at.z}
                        : pattern == REPEATED && i >= 500 ? points[i % 500]
                        : pattern == THINNING_OUT
                            ? (sw_vec3){at.x * at.x * at.x, at.y}
                            : (sw_vec3){at.x, at.y, pattern == NOISY ? 0.03f * at.z : 0};
        }
        SW_AUTO(sw_splats) *splats = read_splats(save_cloud(points, 2500), 0);
        assert_between(least_cover(splats, 0.5f, 0.5f), 0.8, 1);
    }
}

TEST(discs_lie_in_the_surface_and_outliers_and_wires_stay_small) {
    constexpr int BALL = 30'000;
    constexpr int WIRE = 300;
    constexpr int STRAYS = 400;
    static sw_vec3 points[BALL + WIRE + STRAYS];
    sw_random random = {6};
    for (size_t i = 0; i < SW_COUNT(points); i++) {
        const sw_vec3 at = anywhere(&random, 1);
        const float z = 2 * at.x - 1, radius = sqrtf(1 - z * z), bearing = 2 * SW_PI * at.y;
        points[i] = i < BALL          ? (sw_vec3){radius * sw_cos(bearing), radius * sw_sin(bearing), z}
                    : i < BALL + WIRE ? (sw_vec3){1.5f + 0.002f * at.x, 0.002f * at.y, (i - BALL) * 0.01f}
                                      : sw_scale(sw_sub(at, (sw_vec3){0.5f, 0.5f, 0.5f}), i % 50 ? 5 : 2000);
    }
    const char *path = save_cloud(points, SW_COUNT(points));
    SW_AUTO(sw_splats) *splats = read_splats(path, 0);
    const float spacing = sqrtf(4 * SW_PI / BALL);
    int on_ball = 0, tangent = 0;
    for (const sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++) {
        assert_between(largest_sigma(splat), 0, 2.5 * spacing);
        if (fabsf(sw_length(splat->centre) - 1) > 1e-3f) continue;
        on_ball++;
        tangent += fabsf(sw_dot(sw_rotate(splat->rotation, (sw_vec3){0, 0, 1}), splat->centre)) > 0.995f &&
                   splat->sigma.z < 0.2f * splat->sigma.y;
    }
    assert_between(on_ball, 0.95 * BALL, BALL + 5);
    assert_between(tangent, 0.99 * on_ball, on_ball);
    assert_threads_change_nothing(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_point_format_keeps_its_millimetres_and_colours),
        cmocka_unit_test(a_scan_has_z_up_and_drops_what_is_classed_as_noise),
        cmocka_unit_test(feet_become_metres),
        cmocka_unit_test(bad_scans_are_refused_with_the_cause),
        cmocka_unit_test(the_tree_finds_what_brute_force_finds),
        cmocka_unit_test(floors_have_no_holes_however_they_were_scanned),
        cmocka_unit_test(discs_lie_in_the_surface_and_outliers_and_wires_stay_small),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
