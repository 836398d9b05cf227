#include "scenes/formats/bundle.h"

#include "core/error.h"

#include <string.h>
#include <zip.h>

constexpr size_t MAX_INDEX_SIZE = 1 << 30; // bytes; glTF may embed its data
constexpr size_t MAX_INDEX_VALUES = 4'000'000;
constexpr size_t MAX_ZIPPED_INDEX_SIZE = 1 << 20; // bytes

SW_DEFINE_AUTO(zip_t, zip_discard)
SW_DEFINE_AUTO(zip_file_t, zip_fclose)

bool sw_is_zip(const sw_mapped_file *file) {
    return sw_starts_with(file, "PK\3\4") || sw_starts_with(file, "PK\5\6");
}

bool sw_is_json_with(const sw_mapped_file *file, const char *text) {
    const sw_mapped_file json = sw_without_byte_order_mark(*file);
    const size_t size = sw_min_size(json.size, MAX_INDEX_SIZE);
    size_t start = 0;
    while (start < size && json.bytes[start] <= ' ') start++;
    return start < size && json.bytes[start] == '{' && memmem(json.bytes, size, text, strlen(text));
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static char *folder_of(const char *path, sw_error *error) {
    return sw_format(error, "%.*s", (int)(base_name(path) - path), path);
}

static zip_t *open_zip(const char *path, sw_error *error) {
    zip_t *zip = zip_open(path, ZIP_RDONLY, nullptr);
    if (!zip)
        sw_error_set(error, SW_BAD_INPUT, "%s is a damaged or cut-off zip; export or copy it again.", path);
    return zip;
}

// The scene may lie at the zip's root or, as when a folder is zipped by hand, further in.
static char *find_folder_in_zip(const char *path, sw_error *error) {
    SW_AUTO(zip_t) *zip = open_zip(path, error);
    if (!zip) return nullptr;
    const char *index = nullptr;
    int indexes = 0;
    for (zip_int64_t entry = 0; entry < zip_get_num_entries(zip, 0); entry++) {
        const char *name = zip_get_name(zip, entry, 0);
        if (!name ||
            (strcmp(base_name(name), "meta.json") != 0 && strcmp(base_name(name), "lod-meta.json") != 0))
            continue;
        index = name;
        indexes++;
    }
    if (indexes == 1 && strcmp(base_name(index), "meta.json") == 0) return folder_of(index, error);
    sw_error_set(error, SW_BAD_INPUT,
                 "%s is a zip with %s; unzip it and name the splat file or SOG folder inside.", path,
                 indexes ? "a streamed scene or several scenes" : "no meta.json");
    return nullptr;
}

static bool inflate_member(const char *path, const char *name, size_t max_size, sw_member *member,
                           sw_error *error) {
    SW_AUTO(zip_t) *zip = open_zip(path, error);
    if (!zip) return false;
    zip_stat_t entry;
    if (zip_stat(zip, name, 0, &entry) != 0)
        return sw_fail(error, SW_BAD_INPUT, "%s lacks its file %s; export it again.", path, name);
    if (entry.size > max_size)
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s holds a %s that unzips to %zu bytes, far more than the scene needs; export it again.", path,
            name, (size_t)entry.size);
    uint8_t *bytes = SW_NEW(uint8_t, entry.size + 1, error);
    if (!bytes) return false;
    *member = (sw_member){{bytes, entry.size}, .inflated = true};
    SW_AUTO(zip_file_t) *file = zip_fopen_index(zip, entry.index, 0);
    // The second read makes libzip check the sum, and shows an entry that is longer than it claims.
    if (file && zip_fread(file, bytes, entry.size) == (zip_int64_t)entry.size &&
        zip_fread(file, bytes + entry.size, 1) == 0)
        return true;
    return sw_fail(error, SW_BAD_INPUT, "%s holds a damaged or encrypted %s; export or copy it again.", path,
                   name);
}

static bool leaves_folder(const char *name) {
    if (name[0] == '/') return true;
    for (const char *part = name; *part; part += strspn(part, "/\\")) {
        const size_t length = strcspn(part, "/\\");
        if (length == 2 && strncmp(part, "..", 2) == 0) return true;
        part += length;
    }
    return false;
}

char *sw_bundle_path(const sw_bundle *bundle, const char *name, sw_error *error) {
    if (name && !leaves_folder(name)) return sw_format(error, "%s%s", bundle->folder, name);
    if (name)
        sw_error_set(error, SW_BAD_INPUT, "%s names %s, which is outside its folder; export it again.",
                     bundle->path, name);
    else
        sw_error_set(error, SW_BAD_INPUT, "%s does not name all of its files; export it again.",
                     bundle->path);
    return nullptr;
}

static bool map_member(const char *path, sw_member *member, sw_error *error) {
    return sw_file_map(path, &member->file, error) && sw_check_not_lfs_pointer(path, &member->file, error);
}

bool sw_bundle_read(const sw_bundle *bundle, const char *name, size_t max_size, sw_member *member,
                    sw_error *error) {
    SW_AUTO_FREE char *path = sw_bundle_path(bundle, name, error);
    if (!path) return false;
    return bundle->zipped ? inflate_member(bundle->path, path, max_size, member, error)
                          : map_member(path, member, error);
}

void sw_member_release(sw_member *member) {
    if (member->inflated)
        free((void *)member->file.bytes);
    else
        sw_file_unmap(&member->file);
    *member = (sw_member){};
}

// No fewer than the text has. Each takes up to 300 bytes once it is parsed.
static size_t count_values(sw_mapped_file text) {
    size_t count = 1;
    for (size_t i = 0; i < text.size; i++)
        count += text.bytes[i] == ',' || text.bytes[i] == '[' || text.bytes[i] == '{';
    return count;
}

static bool parse_index(sw_bundle *bundle, sw_mapped_file text, sw_error *error) {
    text = sw_without_byte_order_mark(text);
    if (text.size > MAX_INDEX_SIZE || count_values(text) > MAX_INDEX_VALUES)
        return sw_fail(error, SW_BAD_INPUT,
                       "%s has JSON past the limit of %zu MiB or %zu values; export it as PLY.", bundle->path,
                       MAX_INDEX_SIZE >> 20, MAX_INDEX_VALUES);
    json_error_t cause;
    bundle->index =
        json_loadb(text.bytes ? (const char *)text.bytes : "", text.size, JSON_DECODE_INT_AS_REAL, &cause);
    return bundle->index ||
           sw_fail(error, SW_BAD_INPUT, "%s has damaged or cut-off JSON (%s); export or copy it again.",
                   bundle->path, cause.text);
}

bool sw_bundle_open(sw_bundle *bundle, const char *path, sw_error *error) {
    *bundle = (sw_bundle){.path = sw_format(error, "%s", path)};
    [[gnu::cleanup(sw_member_release)]] sw_member index = {};
    if (!bundle->path || !map_member(path, &index, error)) return false;
    bundle->zipped = sw_is_zip(&index.file);
    bundle->size = index.file.size;
    bundle->folder = bundle->zipped ? find_folder_in_zip(path, error) : folder_of(path, error);
    if (!bundle->folder) return false;
    if (bundle->zipped) {
        sw_member_release(&index);
        if (!sw_bundle_read(bundle, "meta.json", MAX_ZIPPED_INDEX_SIZE, &index, error)) return false;
    }
    return parse_index(bundle, index.file, error);
}

bool sw_bundle_parse(sw_bundle *bundle, const char *path, sw_mapped_file index, sw_error *error) {
    *bundle = (sw_bundle){.path = sw_format(error, "%s", path), .folder = folder_of(path, error)};
    return bundle->path && bundle->folder && parse_index(bundle, index, error);
}

void sw_bundle_close(sw_bundle *bundle) {
    free(bundle->path);
    free(bundle->folder);
    json_decref(bundle->index);
}

int sw_bundle_version(const sw_bundle *bundle, int newest, sw_error *error) {
    const json_t *stated = json_object_get(bundle->index, "version");
    const double version = stated ? json_number_value(stated) : 1;
    if (version >= 1 && version <= newest) return (int)version;
    return sw_fail(error, SW_BAD_INPUT,
                   "%s has SOG version %g, but the newest known is %d; export it as that, or as PLY.",
                   bundle->path, version, newest);
}
