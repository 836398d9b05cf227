#include "tests/support/splat_files.h"

#include "core/files.h"
#include "core/random.h"
#include "tests/support/check.h"

#include <string.h>
#include <webp/encode.h>
#include <zip.h>

constexpr float SH_CONSTANT = 0.28209479f;

static sw_error error;

sw_splats *random_splats(size_t count, int sh_degree, uint64_t seed) {
    sw_splats *splats = sw_splats_create(count, sh_degree, &error);
    assert_ok(splats, error);
    sw_random random = {seed};
    for (size_t i = 0; i < count; i++) {
        float u[14];
        for (size_t k = 0; k < SW_COUNT(u); k++) u[k] = sw_random_between(&random, -1, 1);
        splats->splat[i] = (sw_splat){
            .centre = {u[0], u[1], u[2]},
            .sigma = {expf(u[3] - 3), expf(u[4] - 3), expf(u[5] - 3)},
            .rotation = sw_quat_unit((sw_quat){u[6], u[7], u[8], u[9]}),
            .opacity = 0.6f + 0.35f * u[10],
            .colour = {0.5f + 0.4f * u[11], 0.5f + 0.4f * u[12], 0.5f + 0.4f * u[13]},
        };
    }
    for (size_t i = 0; i < count * 3 * sw_sh_terms(sh_degree); i++)
        splats->sh[i] = (_Float16)sw_random_between(&random, -0.3f, 0.3f);
    return splats;
}

static float dc_of(const sw_splat *splat, int colour) { return (splat->colour[colour] - 0.5f) / SH_CONSTANT; }
static float logit(float opacity) { return logf(opacity / (1 - opacity)); }
static float along(sw_vec3 v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }

static float sh_of(const sw_splats *splats, size_t splat, int term, int colour) {
    return splats->sh[(splat * sw_sh_terms(splats->sh_degree) + term) * 3 + colour];
}

// The nearest of the steps 0 to `top` from `low` to `high`.
static uint32_t step_of(float value, float low, float high, uint32_t top) {
    return high > low ? lroundf(sw_clamp((value - low) / (high - low), 0, 1) * top) : 0;
}

// Gives the three smallest components, signed so that the largest is positive, and the largest one's place.
static uint32_t smallest_three(const float component[4], float kept[3]) {
    int largest = 0;
    for (int i = 1; i < 4; i++)
        if (fabsf(component[i]) > fabsf(component[largest])) largest = i;
    for (int i = 0; i < 3; i++) kept[i] = component[i + (i >= largest)] * copysignf(1, component[largest]);
    return largest;
}

static void add_properties(bytes *file, const char *type, const char *names) {
    for (const char *name = names; *name; name += strspn(name, " ")) {
        const int length = (int)strcspn(name, " ");
        add_text(file, "property %s %.*s\n", type, length, name);
        name += length;
    }
}

bytes ply_file(const sw_splats *splats) {
    const int terms = sw_sh_terms(splats->sh_degree);
    bytes file = {};
    add_text(&file, "ply\nformat binary_little_endian 1.0\ncomment none\nelement vertex %zu\n", splats->count);
    add_properties(&file, "float", "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3");
    for (int i = 0; i < 3 * terms; i++) add_text(&file, "property float f_rest_%d\n", i);
    add_text(&file, "end_header\n");
    for (size_t i = 0; i < splats->count; i++) {
        const sw_splat *s = &splats->splat[i];
        ADD(&file, float, s->centre.x, s->centre.y, s->centre.z, dc_of(s, 0), dc_of(s, 1), dc_of(s, 2),
            logit(s->opacity), logf(s->sigma.x), logf(s->sigma.y), logf(s->sigma.z), s->rotation.w,
            s->rotation.x, s->rotation.y, s->rotation.z);
        for (int k = 0; k < 3 * terms; k++) ADD(&file, float, sh_of(splats, i, k % terms, k / terms));
    }
    return file;
}

const char *const SOG_NAMES[SOG_FILES] = {"meta.json", "low", "high", "quats", "scales", "sh0", "labels", "palette"};

static bytes webp_file(bytes pixels, int width) {
    const int height = (int)((pixels.size / 4 + width - 1) / width);
    add_bytes(&pixels, nullptr, 4 * (size_t)width * height - pixels.size);
    uint8_t *webp;
    const size_t size = WebPEncodeLosslessRGBA(pixels.data, width, height, 4 * width, &webp);
    release_bytes(&pixels);
    bytes file = {};
    add_bytes(&file, webp, size);
    WebPFree(webp);
    return file;
}

static void add_sog_part(bytes *meta, const char *key, int version, float low, float high, const char *files) {
    add_text(meta, ",\"%s\":{\"files\":[%s],", key, files);
    if (version == 1) add_text(meta, "\"mins\":%g,\"maxs\":%g", low, high);
    for (int byte = 0; version == 2 && byte < 256; byte++)
        add_text(meta, "%s%.3f", byte ? "," : "\"codebook\":[", low + (high - low) * byte / 255);
    add_text(meta, version == 1 ? "}" : "]}");
}

static void add_sog_pixels(bytes picture[SOG_FILES], const sw_splat *s, size_t label, int version) {
    float kept[3];
    const uint32_t largest = smallest_three((float[]){s->rotation.w, s->rotation.x, s->rotation.y, s->rotation.z}, kept);
    for (int i = 0; i < 3; i++) {
        const float centre = along(s->centre, i);
        const uint32_t steps = step_of(copysignf(log1pf(fabsf(centre)), centre), -1, 1, 65535);
        ADD(&picture[1], uint8_t, steps);
        ADD(&picture[2], uint8_t, steps >> 8);
        ADD(&picture[3], uint8_t, step_of(kept[i], -M_SQRT1_2, M_SQRT1_2, 255));
        ADD(&picture[4], uint8_t, step_of(logf(along(s->sigma, i)), -4, -2, 255));
        ADD(&picture[5], uint8_t, step_of(dc_of(s, i), -3, 3, 255));
        ADD(&picture[6], uint8_t, label >> 8 * i);
    }
    const uint8_t opacity = version == 1 ? step_of(logit(s->opacity), -3, 3, 255) : step_of(s->opacity, 0, 1, 255);
    for (int i = 1; i <= 6; i++) ADD(&picture[i], uint8_t, i == 3 ? 252 + largest : i == 5 ? opacity : 255);
}

void sog_files(const sw_splats *splats, int version, bytes file[SOG_FILES]) {
    const int terms = sw_sh_terms(splats->sh_degree);
    memset(file, 0, SOG_FILES * sizeof *file);
    for (size_t i = 0; i < splats->count; i++) {
        add_sog_pixels(file, &splats->splat[i], i, version);
        for (int k = 0; i < 65536 && k < 4 * terms; k++)
            ADD(&file[7], uint8_t, k % 4 == 3 ? 255 : step_of(sh_of(splats, i, k / 4, k % 4), -0.5f, 0.5f, 255));
    }
    for (int i = 1; i <= 6; i++) file[i] = webp_file(file[i], 1 + (int)sqrt(splats->count));
    if (terms) file[7] = webp_file(file[7], 64 * terms);
    add_text(file,
             "{\"version\":%d,\"count\":%zu,\"quats\":{\"files\":[\"quats\"]},"
             "\"means\":{\"shape\":[%zu,3],\"mins\":[-1,-1,-1],\"maxs\":[1,1,1],\"files\":[\"low\",\"high\"]}",
             version, splats->count, splats->count);
    add_sog_part(file, "scales", version, -4, -2, "\"scales\"");
    add_sog_part(file, "sh0", version, -3, 3, "\"sh0\"");
    if (terms) add_sog_part(file, "shN", version, -0.5f, 0.5f, "\"palette\",\"labels\"");
    add_text(file, "}");
}

bytes sog_zip(const sw_splats *splats, int version, bool deflated) {
    bytes member[SOG_FILES], file = {};
    sog_files(splats, version, member);
    const char *path = scratch_path("written.sog");
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (int i = 0; i < SOG_FILES; i++) {
        assert_int_equal(zip_file_add(zip, SOG_NAMES[i], zip_source_buffer(zip, member[i].data, member[i].size, true), 0), i);
        zip_set_file_compression(zip, i, deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 0);
        zip_file_set_dostime(zip, i, 0, 0, 0);
    }
    assert_int_equal(zip_close(zip), 0);
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file written = {};
    assert_ok(sw_file_map(path, &written, &error), error);
    add_bytes(&file, written.bytes, written.size);
    return file;
}
