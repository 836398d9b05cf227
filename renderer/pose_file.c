// TUM pose files, as programs and spreadsheets save them.
#include "renderer/pose_file.h"

#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "core/memory.h"

#include <ctype.h>
#include <locale.h>
#include <string.h>

constexpr size_t MAX_LINE = 4096;
constexpr int MAX_FIELDS = 64;
constexpr int POSE_VALUES = 7;                // x y z qx qy qz qw
constexpr int TUM_FIELDS = POSE_VALUES + 1;   // and the time before them
constexpr float ROUNDED_LENGTH_ERROR = 0.02f; // of a quaternion typed to two digits
constexpr float EXACT_LENGTH_ERROR = 1e-6f;
static const char BLANKS[] = " \t\"'\xc2\xa0"; // with quotes, and the two bytes of a no-break space
static const char PUNCTUATION[] = " \t,;:|()[]";

typedef struct row {
    int count;
    int filled; // without the empty fields at the end
    char *field[MAX_FIELDS];
    char text[MAX_LINE + 1];
} row;

// Which field holds each of a pose's values.
typedef struct layout {
    int fields;
    int column[POSE_VALUES];
} layout;

typedef struct reader {
    const char *path;
    const double *origin; // taken off each position, before it is rounded to floats
    size_t line;
    locale_t locale; // the host program's may have a decimal comma
    layout named;    // by a header, or else TUM's
    sw_pose *poses;
    size_t count, capacity;
} reader;

bool sw_accept_rotation(sw_quat *rotation) {
    const float length_error = fabsf(sw_quat_length(*rotation) - 1);
    if (!(length_error <= ROUNDED_LENGTH_ERROR)) return false;
    if (length_error > EXACT_LENGTH_ERROR) *rotation = sw_quat_unit(*rotation);
    return true;
}

// Commas are decimal if each stands between digits and blanks alone give a whole row.
static const char *separators_of(const char *line) {
    if (strpbrk(line, ";|")) return ";|";
    for (const char *comma = line; (comma = strchr(comma, ',')); comma++)
        if (comma == line || !isdigit((unsigned char)comma[-1]) || !isdigit((unsigned char)comma[1]))
            return ",";
    int words = 0;
    for (const char *word = line; *(word += strspn(word, BLANKS)); word += strcspn(word, BLANKS)) words++;
    return strchr(line, ',') && words < POSE_VALUES ? "," : BLANKS;
}

static char *trim(char *text) {
    text += strspn(text, BLANKS);
    for (size_t length = strlen(text); length > 0 && strchr(BLANKS, text[length - 1]);) text[--length] = '\0';
    return text;
}

// A run of blanks is one separator, but two commas have an empty field between them.
static void split(const char *line, const char *separators, row *fields) {
    char *rest = memcpy(fields->text, line, strlen(line) + 1);
    fields->count = fields->filled = 0;
    for (char *field; fields->count < MAX_FIELDS && (field = strsep(&rest, separators));) {
        field = trim(field);
        if (*field || !strchr(separators, ' ')) fields->field[fields->count++] = field;
        if (*field) fields->filled = fields->count;
    }
}

static bool to_number(const reader *file, char *field, double *number) {
    char *comma = strchr(field, ','), *end;
    if (comma && !strchr(field, '.')) *comma = '.';
    *number = strtod_l(field, &end, file->locale);
    return end != field && *end == '\0';
}

// The value that a column's name stands for, or -1: "tx", "pos_x" and "p_RS_R_x" are 0, "orientation.w" is 6.
static int value_named(const char *name) {
    static const char AXES[] = "xyzw";
    size_t length = strcspn(name, "[("); // units may follow
    while (length > 0 && !isalnum((unsigned char)name[length - 1])) length--;
    const char *axis = length ? strchr(AXES, tolower((unsigned char)name[length - 1])) : nullptr;
    if (!axis) return -1;
    const bool is_short = length <= 2 || !isalpha((unsigned char)name[length - 2]); // unlike "trajectory"
    const int initial = is_short ? tolower((unsigned char)name[0]) : 0;
    if (initial == 'q' || strcasestr(name, "quat") || strcasestr(name, "orient") || strcasestr(name, "rot"))
        return 3 + (int)(axis - AXES);
    const bool is_position = initial == 't' || initial == 'p' || length == 1 || strcasestr(name, "pos");
    return is_position && *axis != 'w' ? (int)(axis - AXES) : -1;
}

// A title or a comment that names all seven values sets their order.
static bool read_header(reader *file, const char *line, const char *separators) {
    row header;
    split(line, separators, &header);
    layout named = {.fields = header.count};
    unsigned found = 0;
    for (int column = header.count - 1; column >= 0; column--) {
        const int value = value_named(header.field[column]);
        if (value < 0) continue;
        named.column[value] = column;
        found |= 1u << value;
    }
    if (found != (1u << POSE_VALUES) - 1) return false;
    file->named = named;
    return true;
}

// For a header with other words in it: the time, then the values in the header's order.
static layout compact(layout named) {
    layout ranked = {.fields = TUM_FIELDS};
    for (int value = 0; value < POSE_VALUES; value++)
        for (int other = 0; other < POSE_VALUES; other++)
            ranked.column[value] += named.column[other] <= named.column[value];
    return ranked;
}

static bool read_pose(reader *file, const row *fields, sw_error *error) {
    const bool as_named = fields->count == file->named.fields;
    const layout order = as_named ? file->named : compact(file->named);
    if (!as_named && fields->filled != TUM_FIELDS)
        return sw_fail(error, SW_BAD_INPUT,
                       "%s, line %zu has %d values, but a pose needs 8: t x y z qx qy qz qw.", file->path,
                       file->line, fields->filled);
    double value[POSE_VALUES];
    for (int i = 0; i < POSE_VALUES; i++) {
        char *field = fields->field[order.column[i]];
        if (!to_number(file, field, &value[i]) || !isfinite((float)value[i]))
            return sw_fail(error, SW_BAD_INPUT, "%s, line %zu: \"%.40s\" is not a finite number; correct it.",
                           file->path, file->line, field);
    }
    for (int i = 0; i < 3; i++) value[i] -= file->origin[i];
    sw_pose pose = {{value[0], value[1], value[2]}, {value[3], value[4], value[5], value[6]}};
    if (!sw_accept_rotation(&pose.orientation))
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s, line %zu: the quaternion has length %.3g, not 1; the order is t x y z qx qy qz qw.",
            file->path, file->line, sw_quat_length(pose.orientation));
    if (!SW_RESERVE(file->poses, file->capacity, file->count + 1, error)) return false;
    file->poses[file->count++] = pose;
    return true;
}

// A row with a typing error is still mostly numbers, so it is never taken for a title.
static bool is_mostly_words(const reader *file, const row *fields) {
    int balance = 0;
    for (int i = 0; i < fields->count; i++)
        if (*fields->field[i]) balance += to_number(file, fields->field[i], &(double){}) ? -1 : 1;
    return balance >= 0;
}

// Any words may stand above the poses, but among them only a header.
static bool read_line(reader *file, char *line, sw_error *error) {
    line = trim(line);
    const bool is_comment = *line == '#' || *line == '%' || *line == '/';
    line += strspn(line, "#%/");
    char *remark = is_comment ? nullptr : strstr(line, " #");
    if (remark) *remark = '\0';
    const char *separators = separators_of(line);
    row fields;
    split(line, separators, &fields);
    if (fields.filled == 0) return true;
    if (!is_comment && !is_mostly_words(file, &fields)) return read_pose(file, &fields, error);
    const bool is_header = read_header(file, line, separators) || read_header(file, line, PUNCTUATION);
    return is_header || is_comment || file->count == 0 || read_pose(file, &fields, error);
}

static bool read_lines(reader *file, sw_span text, sw_error *error) {
    for (size_t at = 0; at < text.length; at++, file->line++) {
        char line[MAX_LINE + 1];
        size_t length = 0;
        for (; at < text.length && text.start[at] != '\n' && text.start[at] != '\r'; at++) {
            if (length == MAX_LINE || text.start[at] == '\0')
                return sw_fail(
                    error, SW_BAD_INPUT,
                    "%s is not a text file of poses; save it as UTF-8, with t x y z qx qy qz qw on "
                    "each line.",
                    file->path);
            line[length++] = text.start[at];
        }
        line[length] = '\0';
        if (at + 1 < text.length && text.start[at] == '\r' && text.start[at + 1] == '\n') at++;
        if (!read_line(file, line, error)) return false;
    }
    return file->count > 0 ||
           sw_fail(error, SW_BAD_INPUT, "%s holds no poses; write t x y z qx qy qz qw on each line.",
                   file->path);
}

sw_pose *sw_poses_read(const char *path, size_t *count, sw_error *error) {
    return sw_poses_read_about(path, (const double[3]){}, count, error);
}

sw_pose *sw_poses_read_about(const char *path, const double origin[3], size_t *count, sw_error *error) {
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file mapped = {};
    if (!sw_file_map(path, &mapped, error)) return nullptr;
    reader file = {.path = path,
                   .origin = origin,
                   .line = 1,
                   .locale = newlocale(LC_ALL_MASK, "C", nullptr),
                   .named = {TUM_FIELDS, {1, 2, 3, 4, 5, 6, 7}}};
    if (!read_lines(&file, sw_file_text(&mapped), error)) free(SW_TAKE(file.poses));
    freelocale(file.locale);
    *count = file.count;
    return file.poses;
}
