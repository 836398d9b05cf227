// SOG scenes that the tests write themselves.
#include "core/files.h"
#include "core/maths.h"
#include "scenes/splats.h"
#include "tests/support/bytes.h"
#include "tests/support/check.h"

#include <string.h>
#include <webp/encode.h>
#include <zip.h>

static sw_error error;

// Three splats in pictures of four pixels. The second one's rotation is invalid.
static const struct {
    const char *name;
    uint8_t pixel[4][4];
} PICTURES[] = {
    {"low", {{0, 255, 0, 255}, {0, 0, 0, 255}, {255, 0, 0, 255}}},
    {"high", {{0, 255, 0, 255}, {0, 0, 0, 255}, {255, 0, 0, 255}}},
    {"quats", {{255, 128, 128, 255}, {0, 0, 0, 7}, {128, 128, 128, 252}}},
    {"scales", {{0, 1, 255, 255}, {0, 0, 0, 255}, {0, 0, 0, 255}}},
    {"sh0", {{0, 1, 255, 51}, {0, 0, 0, 255}, {0, 0, 0, 255}}},
    {"labels", {{0, 0, 0, 255}, {0, 0, 0, 255}, {1, 0, 0, 255}}},
};

static void write_text(const char *path, const char *text) {
    assert_ok(text && sw_file_write(path, text, strlen(text), &error), error);
}

static void write_webp(const char *path, const uint8_t *rgba, int width, int height) {
    uint8_t *webp;
    const size_t size = WebPEncodeLosslessRGBA(rgba, width, height, 4 * width, &webp);
    assert_ok(sw_file_write(path, webp, size, &error), error);
    WebPFree(webp);
}

// Every value runs from -2 to 3.1 in steps of 0.02. `extra` is added last, so its keys win.
static const char *write_sog(const char *folder, int version, const char *extra) {
    assert_ok(sw_make_folder(scratch_path("%s", folder), &error), error);
    for (size_t i = 0; i < SW_COUNT(PICTURES); i++)
        write_webp(scratch_path("%s/%s", folder, PICTURES[i].name), (const uint8_t *)PICTURES[i].pixel, 2, 2);
    uint8_t palette[192 * 4];
    for (size_t i = 0; i < sizeof palette; i++) palette[i] = i % 4 == 3 ? 255 : (uint8_t)i;
    write_webp(scratch_path("%s/palette", folder), palette, 192, 1);
    SW_AUTO_FREE char *table = sw_format(&error, "\"codebook\": [-2");
    for (int byte = 1; byte < 256; byte++) {
        SW_AUTO_FREE char *shorter = table;
        table = sw_format(&error, "%s, %g%s", shorter, -2 + 0.02 * byte, byte == 255 ? "]" : "");
    }
    const char *values = version == 1 ? "\"mins\": [-2, -2, -2, -2], \"maxs\": [3.1, 3.1, 3.1, 3.1]" : table;
    SW_AUTO_FREE char *meta = sw_format(&error,
                                        "\xef\xbb\xbf {%s \"means\": {\"shape\": [3, 3], \"mins\": [-1, 0, "
                                        "0], \"maxs\": [1, 2, 0], \"files\": [\"low\", \"high\"]},"
                                        "\"quats\": {\"files\": [\"quats\"]}, \"scales\": {%s, \"files\": "
                                        "[\"scales\"]}, \"sh0\": {%s, \"files\": [\"sh0\"]},"
                                        "\"shN\": {%s, \"files\": [\"palette\", \"labels\"]}%s}",
                                        version == 1 ? "" : "\"version\": 2, \"count\": 3,", values, values,
                                        version == 1 ? "\"mins\": -2, \"maxs\": 3.1" : table, extra);
    write_text(scratch_path("%s/meta.json", folder), meta);
    return scratch_path("%s", folder);
}

static const char *zip_up(const char *folder, const char *inner_folder) {
    const char *path = scratch_path("%s.sog", folder);
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (size_t i = 0; i < SW_COUNT(PICTURES) + 2; i++) {
        const char *name = i == 0 ? "meta.json" : i == 1 ? "palette" : PICTURES[i - 2].name;
        SW_AUTO_FREE char *entry = sw_format(&error, "%s%s", inner_folder, name);
        assert_true(zip_file_add(zip, entry, zip_source_file(zip, scratch_path("%s/%s", folder, name), 0, -1),
                                 0) >= 0);
    }
    assert_int_equal(zip_close(zip), 0);
    return path;
}

static sw_splats *read_level(const char *path, int level) {
    return sw_splats_read(path, level, nullptr, &error);
}

static void check_scene(const char *path, int version, bool antialiased) {
    SW_AUTO(sw_splats) *splats = read_level(path, 0);
    assert_ok(splats, error);
    assert_true(splats->count == 2 && splats->dropped == 1 && splats->sh_degree == 1);
    assert_true(splats->antialiased == antialiased);
    const sw_splat first = splats->splat[0];
    assert_near(sw_distance(first.centre, (sw_vec3){1 - M_E, M_E * M_E - 1, 0}), 0, 1e-5);
    assert_near(sw_distance(first.sigma, (sw_vec3){exp(-2), exp(-1.98), exp(3.1)}), 0, 1e-4);
    assert_near(sw_distance(sw_rotate(first.rotation, (sw_vec3){1, 0, 0}), (sw_vec3){0, 1, 0}), 0, 0.01);
    assert_near(first.colour[2], 0.5 + 3.1 / (2 * sqrt(M_PI)), 1e-5);
    assert_near(first.opacity, version == 1 ? 1 / (1 + exp(0.98)) : 0.2, 1e-6);
    for (int pixel = 0; pixel < 6; pixel++)
        for (int channel = 0; channel < 3; channel++)
            assert_near((double)splats->sh[3 * pixel + channel], -2 + 0.02 * (4 * pixel + channel), 1e-3);
}

TEST(both_versions_are_read_in_every_wrapping) {
    for (int version = 1; version <= 2; version++) {
        check_scene(write_sog("plain", version, ""), version, false);
        check_scene(scratch_path("plain/meta.json"), version, false);
        check_scene(zip_up("plain", ""), version, false);
        check_scene(zip_up("plain", "my scene/"), version, false);
    }
    check_scene(write_sog("plain", 2, ", \"antialias\": true"), 2, true);
    check_scene(write_sog("plain", 2, ", \"model\": \"antialiased\""), 2, true);
}

static const char *write_streamed(const char *extra) {
    write_sog("streamed/a", 2, "");
    write_sog("streamed/b", 1, ", \"shN\": null");
    write_sog("streamed/environment", 2, "");
    zip_up("streamed/b", "");
    zip_up("streamed/environment", "");
    SW_AUTO_FREE char *index =
        sw_format(&error,
                  "{\"lodLevels\": 3, \"filenames\": [\"a/meta.json\", \"b/meta.json\", \"b.sog\"], "
                  "\"tree\": {\"children\": ["
                  "{\"lods\": {\"0\": {\"file\": 0}, \"1\": {\"file\": 1}}}, {\"children\": [{\"lods\": "
                  "{\"0\": {\"file\": 2}}}, {\"lods\": {\"0\": {\"file\": 0}}}]}]}%s}",
                  extra);
    write_text(scratch_path("streamed/lod-meta.json"), index);
    return scratch_path("streamed");
}

TEST(a_level_takes_each_of_its_files_once) {
    const char *path = write_streamed("");
    SW_AUTO(sw_splats) *fine = read_level(path, 0);
    SW_AUTO(sw_splats) *coarse = read_level(scratch_path("streamed/lod-meta.json"), 1);
    assert_ok(fine && coarse, error);
    assert_true(fine->count == 6 && fine->backdrop_count == 2 && fine->dropped == 3 && fine->sh_degree == 1);
    assert_true(coarse->count == 4 && coarse->backdrop_count == 2 && coarse->sh_degree == 0);
    assert_refused(read_level(path, 2), error, "no splats at level 2");
    assert_refused(read_level(path, 3), error, "from 0 to 2");
    assert_refused(read_level(path, -1), error, "no level -1");
}

static uint64_t fingerprint(const char *path, int level) {
    uint64_t hash;
    assert_ok(sw_splats_fingerprint(path, level, &hash, &error), error);
    return hash;
}

TEST(the_fingerprint_follows_what_is_read_and_not_where_it_lies) {
    assert_true(fingerprint(write_sog("here", 2, ""), 0) == fingerprint(write_sog("there", 2, ""), 0));
    const char *path = write_streamed("");
    const uint64_t fine = fingerprint(path, 0), coarse = fingerprint(path, 1);
    assert_true(fine != coarse);
    write_webp(scratch_path("streamed/a/sh0"), (const uint8_t *)PICTURES[0].pixel, 2, 2);
    assert_true(fingerprint(path, 0) != fine && fingerprint(path, 1) == coarse);
}

TEST(bad_indexes_are_refused) {
    static const char *const CASES[][2] = {
        {", \"version\": 3", "version 3"},
        {", \"count\": 5", "wrong size"},
        {", \"count\": 1e12", "more than the limit"},
        {", \"count\": 9e7", "wrong size"},
        {", \"count\": -1", "\"count\""},
        {", \"quats\": {\"files\": [\"x/../../plain/quats\"]}", "outside its folder"},
        {", \"quats\": {\"files\": [\"/quats\"]}", "outside its folder"},
        {", \"quats\": {\"files\": [\"gone\"]}", "No such file"},
        {", \"quats\": {\"files\": [\"meta.json\"]}", "not WebP"},
        {", \"quats\": {}", "does not name"},
        {", \"scales\": {\"files\": [\"scales\"]}", "codebook"},
        {", \"shN\": {\"files\": [\"labels\", \"labels\"]}", "fits no degree"},
        {", \"cut\": [", "cut-off JSON"},
    };
    for (size_t i = 0; i < SW_COUNT(CASES); i++)
        assert_refused(read_level(write_sog("bad", 2, CASES[i][0]), 0), error, CASES[i][1]);
    assert_refused(read_level(write_streamed(", \"environment\": \"../bad/meta.json\""), 0), error,
                   "outside its folder");
    assert_refused(read_level(write_streamed(", \"filenames\": []"), 0), error, "filenames");
    assert_refused(read_level(write_streamed(", \"version\": 2"), 0), error, "version 2");
}

static void cut_short(const char *path) {
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
    assert_ok(sw_file_map(path, &file, &error) && sw_file_write(path, file.bytes, file.size - 12, &error),
              error);
}

TEST(bad_pictures_and_zips_are_refused) {
    const char *folder = write_sog("broken", 2, ""), *zip = zip_up("broken", "");
    cut_short(zip);
    assert_refused(read_level(zip, 0), error, "cut-off zip");
    cut_short(scratch_path("broken/sh0"));
    assert_refused(read_level(folder, 0), error, "cut off");
    write_text(scratch_path("broken/low"), "version https://git-lfs.github.com/spec/v1\n");
    assert_refused(read_level(folder, 0), error, "low is only a Git LFS pointer");
    constexpr size_t SWOLLEN = 17'000'000;
    SW_AUTO_FREE uint8_t *zeros = SW_NEW(uint8_t, SWOLLEN, &error);
    assert_ok(zeros && sw_file_write(scratch_path("broken/low"), zeros, SWOLLEN, &error), error);
    assert_refused(read_level(zip_up("broken", ""), 0), error, "far more than the scene needs");
}

TEST(a_count_or_index_out_of_all_proportion_is_refused) {
    write_sog("swollen", 2, ", \"count\": 9e7");
    assert_refused(read_level(zip_up("swollen", ""), 0), error, "far too small for the 90000000 splats");
    constexpr int SIDE = 200;
    SW_AUTO_FREE uint8_t *blank = SW_NEW(uint8_t, 4 * SIDE * SIDE, &error);
    const char *folder = write_sog("swollen", 2, ", \"count\": 40000");
    write_webp(scratch_path("swollen/low"), blank, SIDE, SIDE);
    assert_refused(read_level(folder, 0), error, "far too small for the 40000 splats");
    static const struct {
        int names;
        const char *words;
    } LISTS[] = {{20'000, "limit of 16384 files"}, {4'000'000, "4000000 values"}};
    for (size_t i = 0; i < SW_COUNT(LISTS); i++) {
        AUTO_BYTES list = {};
        add_text(&list, ", \"filenames\": [");
        for (int name = 0; name < LISTS[i].names; name++) add_bytes(&list, "0,", 2);
        add_bytes(&list, "0]", 3);
        assert_refused(read_level(write_streamed((char *)list.data), 0), error, LISTS[i].words);
    }
}

static bool stop(void *, const char *, size_t, size_t) { return false; }

TEST(reading_can_be_cancelled) {
    assert_null(sw_splats_read(write_sog("plain", 2, ""), 0, &(sw_work){.progress = stop}, &error));
    assert_int_equal(error.status, SW_CANCELLED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_versions_are_read_in_every_wrapping),
        cmocka_unit_test(a_level_takes_each_of_its_files_once),
        cmocka_unit_test(the_fingerprint_follows_what_is_read_and_not_where_it_lies),
        cmocka_unit_test(bad_indexes_are_refused),
        cmocka_unit_test(bad_pictures_and_zips_are_refused),
        cmocka_unit_test(a_count_or_index_out_of_all_proportion_is_refused),
        cmocka_unit_test(reading_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
