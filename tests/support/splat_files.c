#include "tests/support/splat_files.h"

#include "core/files.h"
#include "core/random.h"
#include "tests/support/check.h"

#include <b64/cencode.h>
#include <libdeflate.h>
#include <stdio.h>
#include <string.h>
#include <webp/encode.h>
#include <zip.h>
#include <zstd.h>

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
    add_text(&file, "ply\nformat binary_little_endian 1.0\ncomment none\nelement vertex %zu\n",
             splats->count);
    add_properties(&file, "float",
                   "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3");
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

static sw_vec3 logarithms(sw_vec3 v) { return (sw_vec3){logf(v.x), logf(v.y), logf(v.z)}; }

static uint32_t pack_vector(sw_vec3 v, sw_box in) {
    return step_of(v.x, in.min.x, in.max.x, 2047) << 21 | step_of(v.y, in.min.y, in.max.y, 1023) << 11 |
           step_of(v.z, in.min.z, in.max.z, 2047);
}

static void add_chunk(bytes *chunks, bytes *vertices, const sw_splat *first, const sw_splat *end,
                      bool with_colour_ranges) {
    sw_box centres = SW_EMPTY_BOX, scales = SW_EMPTY_BOX;
    for (const sw_splat *s = first; s < end; s++) {
        centres = sw_box_grow(centres, s->centre);
        scales = sw_box_grow(scales, logarithms(s->sigma));
    }
    ADD(chunks, sw_box, centres, scales);
    const sw_box colours =
        with_colour_ranges ? (sw_box){{-0.1f, 0, 0.1f}, {0.9f, 1, 1.1f}} : (sw_box){{}, {1, 1, 1}};
    if (with_colour_ranges) ADD(chunks, sw_box, colours);
    for (const sw_splat *s = first; s < end; s++) {
        float kept[3];
        uint32_t rotation = smallest_three(
                     (float[]){s->rotation.w, s->rotation.x, s->rotation.y, s->rotation.z}, kept),
                 colour = 0;
        for (int i = 0; i < 3; i++) {
            rotation = rotation << 10 | step_of(kept[i], -M_SQRT1_2, M_SQRT1_2, 1023);
            colour = (colour | step_of(s->colour[i], along(colours.min, i), along(colours.max, i), 255)) << 8;
        }
        ADD(vertices, uint32_t, pack_vector(s->centre, centres), rotation,
            pack_vector(logarithms(s->sigma), scales), colour | step_of(s->opacity, 0, 1, 255));
    }
}

bytes compressed_ply_file(const sw_splats *splats, bool with_colour_ranges) {
    const int terms = sw_sh_terms(splats->sh_degree);
    bytes file = {}, vertices = {};
    add_text(&file, "ply\nformat binary_little_endian 1.0\ncomment none\nelement chunk %zu\n",
             (splats->count + 255) / 256);
    add_properties(&file, "float",
                   "min_x min_y min_z max_x max_y max_z min_scale_x min_scale_y min_scale_z "
                   "max_scale_x max_scale_y max_scale_z");
    if (with_colour_ranges) add_properties(&file, "float", "min_r min_g min_b max_r max_g max_b");
    add_text(&file, "element vertex %zu\n", splats->count);
    add_properties(&file, "uint", "packed_position packed_rotation packed_scale packed_color");
    if (terms) add_text(&file, "element sh %zu\n", splats->count);
    for (int i = 0; i < 3 * terms; i++) add_text(&file, "property uchar f_rest_%d\n", i);
    add_text(&file, "end_header\n");
    for (size_t i = 0; i < splats->count; i += 256)
        add_chunk(&file, &vertices, splats->splat + i, splats->splat + sw_min_size(i + 256, splats->count),
                  with_colour_ranges);
    add_and_release(&file, vertices);
    for (size_t i = 0; i < splats->count; i++)
        for (int k = 0; k < 3 * terms; k++)
            ADD(&file, uint8_t, (sh_of(splats, i, k % terms, k / terms) / 8 + 0.5f) * 256);
    return file;
}

static void add_rgba(bytes *file, const sw_splat *s) {
    for (int i = 0; i < 4; i++) ADD(file, uint8_t, step_of(i < 3 ? s->colour[i] : s->opacity, 0, 1, 255));
}

bytes dot_splat_file(const sw_splats *splats) {
    bytes file = {};
    for (const sw_splat *s = splats->splat; s < splats->splat + splats->count; s++) {
        ADD(&file, sw_vec3, s->centre, s->sigma);
        add_rgba(&file, s);
        const float wxyz[] = {s->rotation.w, s->rotation.x, s->rotation.y, s->rotation.z};
        for (int i = 0; i < 4; i++) ADD(&file, uint8_t, step_of(wxyz[i], -1, 127 / 128.f, 255));
    }
    return file;
}

constexpr float BUCKET_WIDTH = 5;

static void add_ksplat_record(bytes *file, const sw_splats *splats, size_t row, int level, sw_vec3 bucket) {
    const sw_splat *s = &splats->splat[row];
    const sw_quat q = s->rotation;
    if (level == 0)
        ADD(file, float, s->centre.x, s->centre.y, s->centre.z, s->sigma.x, s->sigma.y, s->sigma.z, q.w, q.x,
            q.y, q.z);
    for (int i = 0; level && i < 3; i++)
        ADD(file, uint16_t,
            step_of(along(sw_sub(s->centre, bucket), i), -BUCKET_WIDTH / 2, BUCKET_WIDTH / 2, 65534));
    if (level) ADD(file, _Float16, s->sigma.x, s->sigma.y, s->sigma.z, q.w, q.x, q.y, q.z);
    add_rgba(file, s);
    for (int band = 1; band <= splats->sh_degree; band++)
        for (int colour = 0; colour < 3; colour++)
            for (int term = band * band - 1; term < band * band + 2 * band; term++) {
                const float value = sh_of(splats, row, term, colour);
                if (level == 0) ADD(file, float, value);
                if (level == 1) ADD(file, _Float16, value);
                if (level == 2) ADD(file, uint8_t, step_of(value, -0.5f, 1.5f, 255));
            }
}

// The section's last rows lie in partial buckets of one row each, and it has room for one row more.
static void add_ksplat_section(bytes *file, bytes *body, const sw_splats *splats, size_t first,
                               uint32_t count, int level, uint32_t bucket_rows) {
    const uint32_t full = level ? count / bucket_rows : 0, partial = level ? count % bucket_rows : 0;
    ADD(file, uint32_t, count, count + 1, bucket_rows, full + partial);
    ADD(file, float, BUCKET_WIDTH);
    ADD(file, uint32_t, 12, 0, 0, full, partial, splats->sh_degree);
    add_bytes(file, nullptr, 1024 - 44);
    for (size_t i = 0; i < partial; i++) ADD(body, uint32_t, 1);
    bytes records = {};
    sw_vec3 bucket = {};
    for (size_t row = 0; row < count; row++) {
        if (level && (row % bucket_rows == 0 || row >= count - partial)) {
            bucket = splats->splat[first + row].centre;
            ADD(body, sw_vec3, bucket);
        }
        add_ksplat_record(&records, splats, first + row, level, bucket);
    }
    add_bytes(&records, nullptr, records.size / sw_max_int((int)count, 1));
    add_and_release(body, records);
}

bytes ksplat_file(const sw_splats *splats, int level, uint32_t bucket_rows) {
    bytes file = {}, body = {};
    ADD(&file, uint32_t, 0x100, 2, 2, splats->count + 2, splats->count, level, 0, 0, 0);
    ADD(&file, float, -0.5f, 0);
    add_bytes(&file, nullptr, 4096 - file.size);
    const size_t half = splats->count / 2;
    add_ksplat_section(&file, &body, splats, 0, half, level, bucket_rows);
    add_ksplat_section(&file, &body, splats, half, splats->count - half, level, bucket_rows);
    add_and_release(&file, body);
    return file;
}

bytes gzip_file(bytes plain) {
    struct libdeflate_compressor *gzip = libdeflate_alloc_compressor(1);
    bytes file = {};
    add_bytes(&file, nullptr, libdeflate_gzip_compress_bound(gzip, plain.size));
    file.size = libdeflate_gzip_compress(gzip, plain.data, plain.size, file.data, file.size);
    libdeflate_free_compressor(gzip);
    return file;
}

static void add_spz_row(bytes array[6], const sw_splats *splats, size_t row, spz_form form) {
    const sw_splat *s = &splats->splat[row];
    const float xyzw[] = {s->rotation.x, s->rotation.y, s->rotation.z, s->rotation.w};
    float kept[3];
    uint32_t rotation = smallest_three(xyzw, kept);
    for (int i = 0; i < 3; i++) {
        const int32_t fixed = lroundf(ldexpf(along(s->centre, i), form.fraction_bits));
        if (form.version == 1) ADD(&array[0], _Float16, along(s->centre, i));
        if (form.version > 1) add_bytes(&array[0], &fixed, 3);
        ADD(&array[2], uint8_t, step_of(0.15f * dc_of(s, i), -0.5f, 0.5f, 255));
        ADD(&array[3], uint8_t, step_of(logf(along(s->sigma, i)), -10, 255 / 16.f - 10, 255));
        if (form.version < 3) ADD(&array[4], uint8_t, step_of(xyzw[i] * copysignf(1, xyzw[3]), -1, 1, 255));
        rotation = rotation << 10 | (kept[i] < 0) << 9 | step_of(fabsf(kept[i]), 0, M_SQRT1_2, 511);
    }
    ADD(&array[1], uint8_t, step_of(s->opacity, 0, 1, 255));
    if (form.version >= 3) ADD(&array[4], uint32_t, rotation);
    for (int k = 0; k < 3 * sw_sh_terms(splats->sh_degree); k++)
        ADD(&array[5], uint8_t, step_of(sh_of(splats, row, k / 3, k % 3), -1, 127 / 128.f, 255));
    if (form.degree_4) add_bytes(&array[5], nullptr, 27);
}

bytes spz_file(const sw_splats *splats, spz_form form) {
    bytes array[6] = {}, file = {}, extensions = {}, frames = {};
    for (size_t row = 0; row < splats->count; row++) add_spz_row(array, splats, row, form);
    if (form.axes) ADD(&extensions, uint32_t, 7, 8, 0xadbe0003, 4, 0xadbe0003, 4, form.axes);
    const int streams = splats->sh_degree ? 6 : 5;
    ADD(&file, uint32_t, 0x5053474e, form.version, splats->count);
    ADD(&file, uint8_t, splats->sh_degree + form.degree_4, form.fraction_bits,
        splats->antialiased | (form.axes ? 2 : 0), form.version < 4 ? 0 : streams);
    if (form.version < 4) {
        for (int i = 0; i < streams; i++) add_and_release(&file, array[i]);
        add_and_release(&file, extensions);
        if (form.without_gzip) return file;
        AUTO_BYTES plain = file;
        return gzip_file(plain);
    }
    ADD(&file, uint32_t, 32 + extensions.size, 0, 0, 0);
    add_and_release(&file, extensions);
    for (int i = 0; i < streams; i++) {
        AUTO_BYTES plain = array[i];
        const size_t start = frames.size;
        add_bytes(&frames, nullptr, ZSTD_compressBound(plain.size));
        frames.size =
            start + ZSTD_compress(frames.data + start, frames.size - start, plain.data, plain.size, 1);
        ADD(&file, uint64_t, frames.size - start, plain.size);
    }
    add_and_release(&file, frames);
    return file;
}

typedef struct gltf_draft {
    bytes meshes, accessors, views, buffer;
    int accessor_count, view_count;
} gltf_draft;

static int add_view(gltf_draft *draft, bytes data, size_t stride) {
    add_text(&draft->views, "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu",
             draft->view_count ? "," : "", draft->buffer.size, data.size);
    add_text(&draft->views, stride ? ",\"byteStride\":%zu}" : "}", stride);
    add_and_release(&draft->buffer, data);
    add_bytes(&draft->buffer, nullptr, -draft->buffer.size % 4);
    return draft->view_count++;
}

// `values` are floats. With a `top` of 127, 255, 32767 or 65535 they become normalised integers, in rows of
// 8 bytes after a gap.
static void add_attribute(gltf_draft *draft, const char *name, bytes values, size_t count, int top) {
    static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    const size_t components = values.size / sizeof(float) / (count ? count : 1), size = top > 255 ? 2 : 1;
    if (top) {
        AUTO_BYTES floats = values;
        values = (bytes){};
        add_bytes(&values, nullptr, 4 + 8 * count);
        for (size_t i = 0; i < count * components; i++)
            memcpy(values.data + 4 + i / components * 8 + i % components * size,
                   &(int32_t){lroundf(((float *)floats.data)[i] * top)}, size);
    }
    const int type = top == 0 ? 5126 : top == 127 ? 5120 : top == 255 ? 5121 : top == 32767 ? 5122 : 5123;
    add_text(&draft->accessors, "%s{\"bufferView\":%d,\"componentType\":%d,\"count\":%zu,\"type\":\"%s\"%s}",
             draft->accessor_count ? "," : "", add_view(draft, values, top ? 8 : 0), type, count,
             TYPES[components - 1], top ? ",\"byteOffset\":4,\"normalized\":true" : "");
    add_text(&draft->meshes, "%s\"%s\":%d", strcmp(name, "POSITION") == 0 ? "" : ",", name,
             draft->accessor_count++);
}

static void add_attributes(gltf_draft *draft, const sw_splats *splats, gltf_form form) {
    bytes centre = {}, rotation = {}, scale = {}, opacity = {}, colour = {}, sh[15] = {};
    const bool early = form == GLTF_EARLY_DRAFT, quantised = form == GLTF_QUANTISED;
    for (size_t row = 0; row < splats->count; row++) {
        const sw_splat *s = &splats->splat[row];
        ADD(&centre, sw_vec3, s->centre);
        ADD(&rotation, sw_quat, s->rotation);
        ADD(&scale, sw_vec3, form == GLTF_LOGARITHMS ? logarithms(s->sigma) : s->sigma);
        for (int i = 0; i < 3; i++) ADD(&colour, float, early ? s->colour[i] : dc_of(s, i));
        ADD(early ? &colour : &opacity, float, s->opacity);
        for (int k = 0; k < 3 * sw_sh_terms(splats->sh_degree); k++)
            ADD(&sh[k / 3], float, sh_of(splats, row, k / 3, k % 3));
    }
#define KHR "KHR_gaussian_splatting:"
    add_attribute(draft, "POSITION", centre, splats->count, 0);
    add_attribute(draft, early ? "_ROTATION" : KHR "ROTATION", rotation, splats->count,
                  quantised ? 32767
                  : early   ? 127
                            : 0);
    add_attribute(draft, early ? "_SCALE" : KHR "SCALE", scale, splats->count, quantised ? 65535 : 0);
    add_attribute(draft, early ? "COLOR_0" : KHR "SH_DEGREE_0_COEF_0", colour, splats->count,
                  early ? 255 : 0);
    if (!early) add_attribute(draft, KHR "OPACITY", opacity, splats->count, quantised ? 255 : 0);
    for (int band = 1, term = 0; band <= splats->sh_degree; band++)
        for (int n = 0; n <= 2 * band; n++) {
            char name[80];
            snprintf(name, sizeof name, "%sSH_DEGREE_%d_COEF_%d", early ? "_" : KHR, band, n);
            add_attribute(draft, name, sh[term++], splats->count, 0);
        }
}

static void add_list(bytes *json, const char *key, bytes items) {
    add_text(json, "\"%s\":[", key);
    add_and_release(json, items);
    add_text(json, "],");
}

gltf_parts gltf_files(const sw_splats *const *clouds, size_t count, const char *const *node, gltf_form form) {
    gltf_draft draft = {};
    bytes json = {}, nodes = {};
    add_text(&nodes, "{%s\"children\":[", node ? node[0] : "");
    for (size_t i = 0; i < count; i++) add_text(&nodes, "%zu%s", i + 1, i + 1 < count ? "," : "]}");
    for (size_t i = 0; i < count; i++) {
        add_text(&nodes, ",{%s\"mesh\":%zu}", node ? node[i + 1] : "", i);
        add_text(&draft.meshes, "%s{\"primitives\":[{\"attributes\":{}},{\"mode\":0,\"attributes\":{",
                 i ? "," : "");
        if (form != GLTF_SPZ) add_attributes(&draft, clouds[i], form);
        add_text(&draft.meshes,
                 "},\"extensions\":{\"KHR_gaussian_splatting\":{\"colorSpace\":\"srgb_rec709_display\"");
        if (form == GLTF_SPZ)
            add_text(&draft.meshes,
                     ",\"extensions\":{\"KHR_gaussian_splatting_compression_spz_2\":{\"bufferView\":%d}}",
                     add_view(&draft, spz_file(clouds[i], (spz_form){3, 12}), 0));
        add_text(&draft.meshes, "}}}]}");
    }
    add_text(&json, "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],");
    add_list(&json, "nodes", nodes);
    add_list(&json, "meshes", draft.meshes);
    add_list(&json, "accessors", draft.accessors);
    add_list(&json, "bufferViews", draft.views);
    add_text(&json, "\"buffers\":[{\"byteLength\":%zu}]}", draft.buffer.size);
    return (gltf_parts){json, draft.buffer};
}

bytes glb_file(gltf_parts parts) {
    while (parts.json.size % 4) add_text(&parts.json, " ");
    bytes file = {};
    ADD(&file, uint32_t, 0x46546c67, 2, 28 + parts.json.size + parts.buffer.size, parts.json.size,
        0x4e4f534a);
    add_and_release(&file, parts.json);
    ADD(&file, uint32_t, parts.buffer.size, 0x004e4942);
    add_and_release(&file, parts.buffer);
    return file;
}

bytes embedded_gltf_file(gltf_parts parts) {
    AUTO_BYTES buffer = parts.buffer, code = {}, member = {};
    add_bytes(&code, nullptr, 2 * buffer.size + 8);
    base64_encodestate state;
    base64_init_encodestate(&state);
    code.size = base64_encode_block((char *)buffer.data, (int)buffer.size, (char *)code.data, &state);
    code.size += base64_encode_blockend((char *)code.data + code.size, &state);
    add_text(&member, "\"buffers\":[{\"uri\":\"data:application/octet-stream;base64,");
    for (size_t i = 0; i < code.size; i++) add_bytes(&member, &code.data[i], code.data[i] != '\n');
    add_bytes(&member, "\",", 3);
    replace_text(&parts.json, "\"buffers\":[{", (char *)member.data);
    return parts.json;
}

const char *const SOG_NAMES[SOG_FILES] = {"meta.json", "low", "high",   "quats",
                                          "scales",    "sh0", "labels", "palette"};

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

static void add_sog_part(bytes *meta, const char *key, int version, float low, float high,
                         const char *files) {
    add_text(meta, ",\"%s\":{\"files\":[%s],", key, files);
    if (version == 1) add_text(meta, "\"mins\":%g,\"maxs\":%g", low, high);
    for (int byte = 0; version == 2 && byte < 256; byte++)
        add_text(meta, "%s%.3f", byte ? "," : "\"codebook\":[", low + (high - low) * byte / 255);
    add_text(meta, version == 1 ? "}" : "]}");
}

static void add_sog_pixels(bytes picture[SOG_FILES], const sw_splat *s, size_t label, int version) {
    float kept[3];
    const uint32_t largest =
        smallest_three((float[]){s->rotation.w, s->rotation.x, s->rotation.y, s->rotation.z}, kept);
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
    const uint8_t opacity =
        version == 1 ? step_of(logit(s->opacity), -3, 3, 255) : step_of(s->opacity, 0, 1, 255);
    for (int i = 1; i <= 6; i++) ADD(&picture[i], uint8_t, i == 3 ? 252 + largest : i == 5 ? opacity : 255);
}

void sog_files(const sw_splats *splats, int version, bytes file[SOG_FILES]) {
    const int terms = sw_sh_terms(splats->sh_degree);
    memset(file, 0, SOG_FILES * sizeof *file);
    for (size_t i = 0; i < splats->count; i++) {
        add_sog_pixels(file, &splats->splat[i], i, version);
        for (int k = 0; i < 65536 && k < 4 * terms; k++)
            ADD(&file[7], uint8_t,
                k % 4 == 3 ? 255 : step_of(sh_of(splats, i, k / 4, k % 4), -0.5f, 0.5f, 255));
    }
    for (int i = 1; i <= 6; i++) file[i] = webp_file(file[i], 1 + (int)sqrt(splats->count));
    if (terms) file[7] = webp_file(file[7], 64 * terms);
    add_text(
        file,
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
        assert_int_equal(
            zip_file_add(zip, SOG_NAMES[i], zip_source_buffer(zip, member[i].data, member[i].size, true), 0),
            i);
        zip_set_file_compression(zip, i, deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 0);
        zip_file_set_dostime(zip, i, 0, 0, 0);
    }
    assert_int_equal(zip_close(zip), 0);
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file written = {};
    assert_ok(sw_file_map(path, &written, &error), error);
    add_bytes(&file, written.bytes, written.size);
    return file;
}
