#include "scenes/formats/sog.h"

#include "scenes/formats/decoding.h"
#include "scenes/jobs.h"

#include <webp/decode.h>

constexpr int BYTE_VALUES = 256;
constexpr size_t PALETTE_ROW = 64;    // entries in a row of the picture of harmonics
constexpr size_t MAX_PALETTE = 65536; // entries
constexpr int MAX_SH_TERMS = 15;

typedef enum attribute : int { CENTRES, ROTATIONS, SCALES, COLOURS, HARMONICS, ATTRIBUTES } attribute;

static const char *const KEYS[ATTRIBUTES] = {"means", "quats", "scales", "sh0", "shN"};

static int count_pictures(attribute which) { return which == CENTRES || which == HARMONICS ? 2 : 1; }

typedef struct sw_sog {
    sw_bundle bundle;
    int version;
    size_t first, count; // its splats in the whole cloud
    int sh_degree;
} sw_sog;

typedef struct picture {
    int width, height;
    uint8_t (*pixel)[4]; // RGBA
} picture;

static const json_t *field(const sw_sog *sog, attribute which, const char *key) {
    return json_object_get(json_object_get(sog->bundle.index, KEYS[which]), key);
}

static const char *picture_name(const sw_sog *sog, attribute which, int number) {
    return json_string_value(json_array_get(field(sog, which, "files"), number));
}

// Writers round a picture up to a handy shape, but never by this much.
static size_t max_pixels(const sw_sog *sog) { return 4 * sog->count + 4 * MAX_PALETTE * MAX_SH_TERMS; }

static bool read_picture_file(const sw_sog *sog, attribute which, int number, sw_member *member,
                              sw_error *error) {
    return sw_bundle_read(&sog->bundle, picture_name(sog, which, number), 4 * max_pixels(sog), member, error);
}

static bool bad_picture(const sw_sog *sog, attribute which, int number, const char *cause, sw_error *error) {
    return sw_fail(error, SW_BAD_INPUT, "%s has a picture, %s, that %s; export or copy the scene again.",
                   sog->bundle.path, picture_name(sog, which, number), cause);
}

// Finds the picture's size and, if `with_pixels`, decodes it.
static bool load_picture(const sw_sog *sog, attribute which, int number, bool with_pixels, picture *image,
                         sw_error *error) {
    [[gnu::cleanup(sw_member_release)]] sw_member member = {};
    if (!read_picture_file(sog, which, number, &member, error)) return false;
    const sw_mapped_file *webp = &member.file;
    if (!WebPGetInfo(webp->bytes, webp->size, &image->width, &image->height))
        return bad_picture(sog, which, number, "is cut off or is not WebP", error);
    const size_t pixels = (size_t)image->width * image->height;
    const bool is_palette = which == HARMONICS && number == 0;
    if (pixels > max_pixels(sog) || (!is_palette && pixels < sog->count))
        return bad_picture(sog, which, number, "is the wrong size for its count of splats", error);
    if (which == CENTRES && number == 0 &&
        !sw_check_compressed_count(sog->bundle.path, sog->count, webp->size, error))
        return false;
    if (!with_pixels) return true;
    image->pixel = sw_allocate(pixels, sizeof *image->pixel, error);
    if (!image->pixel) return false;
    return WebPDecodeRGBAInto(webp->bytes, webp->size, *image->pixel, 4 * pixels, 4 * image->width) ||
           bad_picture(sog, which, number, "is damaged or cut off", error);
}

// One number may stand for all channels.
static bool read_range(const sw_sog *sog, attribute which, int channel, double range[2], sw_error *error) {
    for (int end = 0; end < 2; end++) {
        const json_t *stored = field(sog, which, end ? "maxs" : "mins");
        const json_t *number = json_is_array(stored) ? json_array_get(stored, channel) : stored;
        if (!json_is_number(number)) return sw_fail_index(&sog->bundle, KEYS[which], error);
        range[end] = json_number_value(number);
    }
    return true;
}

// What each byte of a channel stands for: a step in a range (version 1) or an entry of a codebook.
static bool read_table(const sw_sog *sog, attribute which, int channel, float table[BYTE_VALUES],
                       sw_error *error) {
    if (sog->version == 1) {
        double range[2];
        if (!read_range(sog, which, channel, range, error)) return false;
        for (int byte = 0; byte < BYTE_VALUES; byte++) table[byte] = sw_mix(range[0], range[1], byte / 255.f);
        return true;
    }
    const json_t *codebook = field(sog, which, "codebook");
    if (json_array_size(codebook) == 0) return sw_fail_index(&sog->bundle, "codebook", error);
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        const json_t *entry = json_array_get(codebook, byte);
        table[byte] = json_is_number(entry) ? (float)json_number_value(entry) : NAN;
    }
    return true;
}

static bool read_tables(const sw_sog *sog, attribute which, float table[3][BYTE_VALUES], sw_error *error) {
    for (int channel = 0; channel < 3; channel++)
        if (!read_table(sog, which, channel, table[channel], error)) return false;
    return true;
}

// A centre is stored as a signed logarithm. Survey coordinates need it undone in double precision, and
// libm's exp is not bit-equal on every CPU.
static double expand(double logarithm) {
    constexpr int SQUARINGS = 10;
    const double x = fabs(logarithm) / (1 << SQUARINGS);
    double excess =
        x * (1 + x * (1. / 2 + x * (1. / 6 + x * (1. / 24 + x * (1. / 120 + x / 720))))); // e^x - 1
    for (int i = 0; i < SQUARINGS; i++) excess *= excess + 2;
    return copysign(excess, logarithm);
}

static bool decode_centres(const sw_sog *sog, const picture image[2], sw_splats *splats, sw_error *error) {
    double range[3][2];
    for (int axis = 0; axis < 3; axis++)
        if (!read_range(sog, CENTRES, axis, range[axis], error)) return false;
    for (size_t i = 0; i < sog->count; i++) {
        float centre[3];
        for (int axis = 0; axis < 3; axis++) {
            const int steps = image[0].pixel[i][axis] + 256 * image[1].pixel[i][axis];
            centre[axis] =
                expand(range[axis][0] + (range[axis][1] - range[axis][0]) * (steps * (1. / 65535))) -
                splats->origin[axis];
        }
        splats->splat[sog->first + i].centre = sw_vec3_from(centre);
    }
    return true;
}

// Takes from each part its corner nearest to zero, which one stray splat cannot move outward.
static bool choose_origin(const sw_sog_parts *parts, double origin[3], sw_error *error) {
    sw_origin_samples samples = {};
    const size_t count = parts->count - parts->last_is_backdrop;
    for (size_t i = 0; i < count; i += sw_origin_stride(count)) {
        double range[2], corner[3];
        for (int axis = 0; axis < 3; axis++) {
            if (!read_range(&parts->part[i], CENTRES, axis, range, error)) return false;
            corner[axis] = expand(fmin(fmax(0, range[0]), range[1]));
        }
        sw_origin_sample(&samples, corner);
    }
    sw_origin_choose(&samples, origin);
    return true;
}

// Three of w, x, y, z are stored, and alpha tells which one is left out.
static bool decode_rotations(const sw_sog *sog, const picture *image, sw_splats *splats, sw_error *) {
    for (size_t i = 0; i < sog->count; i++) {
        const int left_out = image->pixel[i][3] - 252;
        if (left_out < 0) continue; // the rotation stays zero, which is invalid
        float stored[3], wxyz[4];
        for (int k = 0; k < 3; k++) stored[k] = (image->pixel[i][k] / 255.f - 0.5f) * (float)M_SQRT2;
        sw_from_smallest_three(stored, left_out, wxyz);
        splats->splat[sog->first + i].rotation = sw_quat_from_wxyz(wxyz);
    }
    return true;
}

static bool decode_scales(const sw_sog *sog, const picture *image, sw_splats *splats, sw_error *error) {
    float sigma[3][BYTE_VALUES];
    if (!read_tables(sog, SCALES, sigma, error)) return false;
    for (int axis = 0; axis < 3; axis++)
        for (int byte = 0; byte < BYTE_VALUES; byte++) sigma[axis][byte] = sw_exp(sigma[axis][byte]);
    for (size_t i = 0; i < sog->count; i++) {
        const uint8_t *pixel = image->pixel[i];
        splats->splat[sog->first + i].sigma =
            (sw_vec3){sigma[0][pixel[0]], sigma[1][pixel[1]], sigma[2][pixel[2]]};
    }
    return true;
}

static bool decode_colours(const sw_sog *sog, const picture *image, sw_splats *splats, sw_error *error) {
    float dc[3][BYTE_VALUES], opacity[BYTE_VALUES];
    if (!read_tables(sog, COLOURS, dc, error)) return false;
    if (sog->version == 1 && !read_table(sog, COLOURS, 3, opacity, error)) return false;
    for (int byte = 0; byte < BYTE_VALUES; byte++)
        opacity[byte] = sog->version == 1 ? sw_opacity_from_logit(opacity[byte]) : byte / 255.f;
    for (size_t i = 0; i < sog->count; i++) {
        sw_splat *splat = &splats->splat[sog->first + i];
        for (int channel = 0; channel < 3; channel++)
            splat->colour[channel] = sw_colour_from_dc(dc[channel][image->pixel[i][channel]]);
        splat->opacity = opacity[image->pixel[i][3]];
    }
    return true;
}

// Each splat names an entry of a palette: a run of pixels, one for each term.
static bool decode_harmonics(const sw_sog *sog, const picture image[2], sw_splats *splats, sw_error *error) {
    const picture *palette = &image[0], *labels = &image[1];
    float values[BYTE_VALUES];
    _Float16 table[BYTE_VALUES];
    if (!read_table(sog, HARMONICS, 0, values, error)) return false;
    sw_to_halves(table, values, BYTE_VALUES);
    const size_t stored_terms = sw_sh_terms(sog->sh_degree), terms = sw_sh_terms(splats->sh_degree);
    const json_t *stated = field(sog, HARMONICS, "count");
    const double entries = fmin(PALETTE_ROW * palette->height, stated ? json_number_value(stated) : INFINITY);
    for (size_t i = 0; i < sog->count; i++) {
        const size_t label = labels->pixel[i][0] + 256 * labels->pixel[i][1];
        if (label >= entries) continue;
        _Float16 *sh = splats->sh + 3 * terms * (sog->first + i);
        for (size_t term = 0; term < sw_min_size(terms, stored_terms); term++)
            for (int channel = 0; channel < 3; channel++)
                sh[3 * term + channel] = table[palette->pixel[label * stored_terms + term][channel]];
    }
    return true;
}

static bool find_degree(sw_sog *sog, sw_error *error) {
    if (!json_is_object(json_object_get(sog->bundle.index, KEYS[HARMONICS]))) return true;
    picture palette = {};
    if (!load_picture(sog, HARMONICS, 0, false, &palette, error)) return false;
    for (sog->sh_degree = 1; sog->sh_degree <= 3; sog->sh_degree++)
        if ((size_t)palette.width == PALETTE_ROW * sw_sh_terms(sog->sh_degree)) return true;
    return bad_picture(sog, HARMONICS, 0, "has a width that fits no degree of harmonics", error);
}

static bool open_part(sw_sog *sog, const char *path, sw_error *error) {
    if (!sw_bundle_open(&sog->bundle, path, error)) return false;
    sog->version = sw_bundle_version(&sog->bundle, 2, error);
    if (!sog->version) return false;
    const json_t *stated = sog->version == 1 ? json_array_get(field(sog, CENTRES, "shape"), 0)
                                             : json_object_get(sog->bundle.index, "count");
    const double count = json_is_number(stated) ? json_number_value(stated) : -1;
    if (count < 0 || count > 0x1p53 || count != floor(count))
        return sw_fail_index(&sog->bundle, "count", error);
    sog->count = (size_t)count;
    picture first = {};
    // A zip's count bounds what is inflated from it, so it is checked first.
    return (sog->bundle.zipped ? sw_check_compressed_count(path, sog->count, sog->bundle.size, error)
                               : sw_check_splat_count(path, sog->count, error)) &&
           load_picture(sog, CENTRES, 0, false, &first, error) && find_degree(sog, error);
}

static size_t count_splats(const sw_sog_parts *parts) {
    return parts->count ? parts->part[parts->count - 1].first + parts->part[parts->count - 1].count : 0;
}

bool sw_sog_add(sw_sog_parts *parts, const char *path, sw_error *error) {
    if (!SW_RESERVE(parts->part, parts->capacity, parts->count + 1, error)) return false;
    parts->part[parts->count] = (sw_sog){.first = count_splats(parts)};
    return open_part(&parts->part[parts->count++], path, error);
}

void sw_sog_close(sw_sog_parts *parts) {
    for (size_t i = 0; i < parts->count; i++) sw_bundle_close(&parts->part[i].bundle);
    free(parts->part);
}

static bool is_antialiased(const sw_sog *sog) {
    const char *model = json_string_value(json_object_get(sog->bundle.index, "model"));
    return json_is_true(json_object_get(sog->bundle.index, "antialias")) ||
           (model && strcmp(model, "antialiased") == 0);
}

typedef bool decoder(const sw_sog *sog, const picture *image, sw_splats *splats, sw_error *error);

typedef struct decoding {
    const sw_sog_parts *parts;
    sw_splats *splats;
} decoding;

// A job is one attribute of one part, so only a few pictures are in memory at a time. Neighbouring jobs
// take different parts, which keeps threads off each other's cache lines.
static bool decode_attribute(void *context, size_t number, sw_error *error) {
    static decoder *const DECODERS[ATTRIBUTES] = {decode_centres, decode_rotations, decode_scales,
                                                  decode_colours, decode_harmonics};
    const decoding *job = context;
    const sw_sog *sog = &job->parts->part[number % job->parts->count];
    const attribute which = number / job->parts->count;
    if (which == HARMONICS && (sog->sh_degree == 0 || job->splats->sh_degree == 0)) return true;
    picture image[2] = {};

    const bool decoded =
        load_picture(sog, which, 0, true, &image[0], error) &&
        (count_pictures(which) == 1 || load_picture(sog, which, 1, true, &image[1], error)) &&
        DECODERS[which](sog, image, job->splats, error);
    free(image[0].pixel);
    free(image[1].pixel);
    return decoded;
}

sw_splats *sw_sog_decode(const sw_sog_parts *parts, const char *name, const sw_work *work, sw_error *error) {
    if (!sw_check_splat_count(name, count_splats(parts), error)) return nullptr;
    int sh_degree = 0;
    for (size_t i = 0; i < parts->count - parts->last_is_backdrop; i++)
        sh_degree = sw_max_int(sh_degree, parts->part[i].sh_degree);
    SW_AUTO(sw_splats) *splats = sw_splats_create(count_splats(parts), sh_degree, error);
    if (!splats || !choose_origin(parts, splats->origin, error)) return nullptr;
    splats->antialiased = is_antialiased(&parts->part[0]);
    splats->up = SW_COLMAP_UP;
    splats->backdrop_count = parts->last_is_backdrop ? parts->part[parts->count - 1].count : 0;
    decoding job = {parts, splats};
    if (!sw_run_jobs(decode_attribute, &job, parts->count * ATTRIBUTES, SW_READING_STAGE, work, error))
        return nullptr;
    return SW_TAKE(splats);
}

static bool hash_pictures(const sw_sog *sog, XXH3_state_t *hash, sw_error *error) {
    for (attribute which = 0; which < (sog->sh_degree ? ATTRIBUTES : HARMONICS); which++)
        for (int number = 0; number < count_pictures(which); number++) {
            [[gnu::cleanup(sw_member_release)]] sw_member member = {};
            if (!read_picture_file(sog, which, number, &member, error)) return false;
            XXH3_64bits_update(hash, member.file.bytes, member.file.size);
        }
    return true;
}

bool sw_sog_hash(const sw_sog_parts *parts, XXH3_state_t *hash, sw_error *error) {
    for (const sw_sog *sog = parts->part; sog < parts->part + parts->count; sog++) {
        [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
        if (!sw_file_map(sog->bundle.path, &file, error)) return false;
        XXH3_64bits_update(hash, file.bytes, file.size);
        if (!sog->bundle.zipped && !hash_pictures(sog, hash, error)) return false;
    }
    return true;
}

static bool is_sog(const sw_source *source) {
    return sw_is_zip(&source->file) || sw_is_json_with(&source->file, "\"means\"");
}

static sw_splats *read_sog(const sw_source *source, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(sw_sog_close)]] sw_sog_parts parts = {};
    return sw_sog_add(&parts, source->path, error) ? sw_sog_decode(&parts, source->path, work, error)
                                                   : nullptr;
}

static bool hash_sog(const sw_source *source, XXH3_state_t *hash, sw_error *error) {
    [[gnu::cleanup(sw_sog_close)]] sw_sog_parts parts = {};
    return sw_sog_add(&parts, source->path, error) && sw_sog_hash(&parts, hash, error);
}

const sw_splat_format sw_sog_format = {
    .recognise = is_sog, .read = read_sog, .hash_other_files = hash_sog, .stores_logarithms = true};
