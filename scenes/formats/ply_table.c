#include "scenes/formats/ply_table.h"

#include "scenes/formats/decoding.h"
#include "scenes/jobs.h"

#include <string.h>

constexpr size_t MAX_HEADER_SIZE = 1 << 20; // bytes
static const char SPACES[] = " \t\r";

static const struct {
    const char *name, *other_name;
    size_t size;
} TYPES[] = {
    [SW_PLY_INT8] = {"char", "int8", 1},        [SW_PLY_UINT8] = {"uchar", "uint8", 1},
    [SW_PLY_INT16] = {"short", "int16", 2},     [SW_PLY_UINT16] = {"ushort", "uint16", 2},
    [SW_PLY_INT32] = {"int", "int32", 4},       [SW_PLY_UINT32] = {"uint", "uint32", 4},
    [SW_PLY_FLOAT32] = {"float", "float32", 4}, [SW_PLY_FLOAT64] = {"double", "float64", 8},
};

bool sw_is_ply(const sw_source *source) {
    const sw_mapped_file text = sw_without_byte_order_mark(source->file);
    return sw_starts_with(&text, "ply") || sw_starts_with(&text, "PLY");
}

static bool is_space(uint8_t letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

static bool same(const char *a, const char *b) { return strcmp(a, b) == 0; }

static const char *next_word(char **rest) {
    const char *word = strtok_r(nullptr, SPACES, rest);
    return word ? word : "";
}

static sw_ply_type parse_type(const char *word) {
    for (sw_ply_type type = SW_PLY_INT8; type <= SW_PLY_FLOAT64; type++)
        if (same(word, TYPES[type].name) || same(word, TYPES[type].other_name)) return type;
    return SW_PLY_NO_TYPE;
}

static bool parse_encoding(sw_ply *ply, const char *word) {
    if (same(word, "ascii")) ply->encoding = SW_PLY_ASCII;
    if (same(word, "binary_little_endian")) ply->encoding = SW_PLY_LITTLE_ENDIAN;
    if (same(word, "binary_big_endian")) ply->encoding = SW_PLY_BIG_ENDIAN;
    return ply->encoding;
}

static bool parse_element(sw_ply *ply, char **rest) {
    const char *name = next_word(rest), *rows = next_word(rest);
    if (!ply->encoding || ply->elements == SW_PLY_MAX_ELEMENTS || !*rows || rows[strspn(rows, "0123456789")])
        return false;
    ply->element[ply->elements++] = (sw_ply_element){.name = name,
                                                     .rows = strtoull(rows, nullptr, 10),
                                                     .property = ply->property + ply->properties,
                                                     .all_float32 = true};
    return true;
}

static bool parse_property(sw_ply *ply, char **rest) {
    if (ply->elements == 0 || ply->properties == SW_PLY_MAX_PROPERTIES) return false;
    sw_ply_property *property = &ply->property[ply->properties++];
    const char *type = next_word(rest);
    const bool list = same(type, "list");
    if (list) {
        property->length_type = parse_type(next_word(rest));
        if (!property->length_type || property->length_type >= SW_PLY_FLOAT32) return false;
        type = next_word(rest);
    }
    property->type = parse_type(type);
    property->name = next_word(rest);
    sw_ply_element *element = &ply->element[ply->elements - 1];
    element->columns++;
    property->offset = (int)element->row_size;
    element->row_size += TYPES[list ? property->length_type : property->type].size;
    element->has_lists |= list;
    element->all_float32 &= !list && property->type == SW_PLY_FLOAT32;
    return property->type && *property->name;
}

// Returns where the copy ends.
static char *copy_comment(char *end, char **rest) {
    bool after_number = false;
    for (const char *word; *(word = next_word(rest));) {
        if (after_number) *end++ = ' ';
        end = stpcpy(end, word);
        after_number = strchr("0123456789,", end[-1]);
    }
    *end++ = '\n';
    return end;
}

static bool parse_header(sw_ply *ply, size_t size, sw_error *error) {
    char *line = ply->words, *comments_end = ply->comments, *line_end;
    for (int number = 1; (line_end = memchr(line, '\n', size - (line - ply->words))); number++) {
        *line_end = '\0';
        for (char *letter = line; *letter; letter++) *letter |= *letter >= 'A' && *letter <= 'Z' ? ' ' : 0;
        char *rest;
        const char *keyword = strtok_r(line, SPACES, &rest);
        line = line_end + 1;
        if (!keyword || number == 1) continue;
        if (same(keyword, "end_header")) {
            ply->data = ply->source->file.bytes + (line - ply->words);
            return true;
        }
        if (same(keyword, "comment") || same(keyword, "obj_info")) {
            comments_end = copy_comment(comments_end, &rest);
        } else if (!(same(keyword, "format") && parse_encoding(ply, next_word(&rest))) &&
                   !(same(keyword, "element") && parse_element(ply, &rest)) &&
                   !(same(keyword, "property") && parse_property(ply, &rest)))
            return sw_fail(
                error, SW_BAD_INPUT,
                "Line %d of the PLY header of %s is invalid, or past the limit of %d elements and %d "
                "properties; export it again.",
                number, ply->source->path, SW_PLY_MAX_ELEMENTS, SW_PLY_MAX_PROPERTIES);
    }
    return sw_fail(error, SW_BAD_INPUT, "%s is cut off inside its PLY header; export or copy it again.",
                   ply->source->path);
}

sw_ply *sw_ply_open(const sw_source *source, sw_error *error) {
    SW_AUTO(sw_ply) *ply = SW_NEW(sw_ply, 1, error);
    if (!ply) return nullptr;
    const size_t size = sw_min_size(source->file.size, MAX_HEADER_SIZE);
    ply->source = source;
    ply->end = source->file.bytes + source->file.size;
    ply->plain_numbers = newlocale(LC_ALL_MASK, "C", nullptr);
    ply->words = SW_NEW(char, size, error);
    ply->comments = SW_NEW(char, size, error);
    if (!ply->words || !ply->comments) return nullptr;
    memcpy(ply->words, source->file.bytes, size);
    return parse_header(ply, size, error) ? SW_TAKE(ply) : nullptr;
}

void sw_ply_close(sw_ply *ply) {
    freelocale(ply->plain_numbers);
    free(ply->words);
    free(ply->comments);
    free(ply);
}

const sw_ply_element *sw_ply_find_element(const sw_ply *ply, const char *name) {
    for (int i = 0; i < ply->elements; i++)
        if (same(ply->element[i].name, name)) return &ply->element[i];
    return nullptr;
}

int sw_ply_find_column(const sw_ply_element *element, const char *name) {
    for (int i = 0; i < element->columns; i++)
        if (same(element->property[i].name, name) && !element->property[i].length_type) return i;
    return -1;
}

static inline double load_number(sw_ply_type type, const uint8_t *little_endian) {
    switch (type) {
    case SW_PLY_INT8: return SW_LOAD(int8_t, little_endian);
    case SW_PLY_UINT8: return *little_endian;
    case SW_PLY_INT16: return SW_LOAD(int16_t, little_endian);
    case SW_PLY_UINT16: return SW_LOAD(uint16_t, little_endian);
    case SW_PLY_INT32: return SW_LOAD(int32_t, little_endian);
    case SW_PLY_UINT32: return SW_LOAD(uint32_t, little_endian);
    case SW_PLY_FLOAT32: return SW_LOAD(float, little_endian);
    default: return SW_LOAD(double, little_endian);
    }
}

static bool take_binary(const sw_ply *ply, sw_ply_type type, const uint8_t **cursor, double *value) {
    const size_t size = TYPES[type].size;
    if ((size_t)(ply->end - *cursor) < size) return false;
    uint8_t reversed[sizeof(double)] = {};
    for (size_t i = 0; ply->encoding == SW_PLY_BIG_ENDIAN && i < size; i++)
        reversed[i] = (*cursor)[size - 1 - i];
    *value = load_number(type, ply->encoding == SW_PLY_BIG_ENDIAN ? reversed : *cursor);
    *cursor += size;
    return true;
}

static bool take_text(const sw_ply *ply, const uint8_t **cursor, double *value) {
    while (*cursor < ply->end && is_space(**cursor) && **cursor != '\n') ++*cursor;
    char word[400], *word_end; // room for the largest double written without an exponent
    size_t length = 0;
    while (*cursor < ply->end && !is_space(**cursor) && length + 1 < sizeof word)
        word[length++] = (char)*(*cursor)++;
    word[length] = '\0';
    *value = strtod_l(word, &word_end, ply->plain_numbers);
    return length > 0 && word_end == word + length;
}

bool sw_ply_read_value(const sw_ply *ply, sw_ply_type type, const uint8_t **cursor, double *value) {
    return ply->encoding == SW_PLY_ASCII ? take_text(ply, cursor, value)
                                         : take_binary(ply, type, cursor, value);
}

// Moves past white space, and says whether anything follows.
static bool skip_spaces(const sw_ply *ply, const uint8_t **cursor) {
    while (*cursor < ply->end && is_space(**cursor)) ++*cursor;
    return *cursor < ply->end;
}

void sw_ply_start_row(const sw_ply *ply, const uint8_t **cursor) {
    if (ply->encoding == SW_PLY_ASCII) skip_spaces(ply, cursor);
}

static bool read_precise_row(const sw_ply *ply, const sw_ply_element *element, const uint8_t **cursor,
                             double *values) {
    sw_ply_start_row(ply, cursor);
    for (int column = 0; column < element->columns; column++) {
        const sw_ply_property *property = &element->property[column];
        double value = 0, length = 1;
        if (property->length_type && !sw_ply_read_value(ply, property->length_type, cursor, &length))
            return false;
        if (!(length >= 0 && length <= UINT32_MAX)) return false;
        for (uint32_t item = 0; item < (uint32_t)length; item++)
            if (!sw_ply_read_value(ply, property->type, cursor, &value)) return false;
        values[column] = property->length_type ? 0 : value;
    }
    if (ply->encoding != SW_PLY_ASCII) return true;
    const uint8_t *last_value_end = *cursor;
    return !skip_spaces(ply, cursor) || memchr(last_value_end, '\n', *cursor - last_value_end);
}

bool sw_ply_read_row(const sw_ply *ply, const sw_ply_element *element, const uint8_t **cursor,
                     float *values) {
    if (ply->encoding == SW_PLY_LITTLE_ENDIAN && element->all_float32) {
        memcpy(values, *cursor, element->row_size);
        *cursor += element->row_size;
        return true;
    }
    if (ply->encoding == SW_PLY_LITTLE_ENDIAN && !element->has_lists) {
        for (int column = 0; column < element->columns; column++) {
            const sw_ply_property *property = &element->property[column];
            values[column] =
                (float)(load_number(property->type, *cursor + property->offset) - property->origin);
        }
        *cursor += element->row_size;
        return true;
    }
    double precise[SW_PLY_MAX_PROPERTIES];
    if (!read_precise_row(ply, element, cursor, precise)) return false;
    for (int column = 0; column < element->columns; column++)
        values[column] = (float)(precise[column] - element->property[column].origin);
    return true;
}

// False if the file ends first.
static bool skip_rows(const sw_ply *ply, const sw_ply_element *element, size_t rows, const uint8_t **cursor) {
    if (element->columns == 0) return true;
    if (ply->encoding != SW_PLY_ASCII && !element->has_lists) {
        if (rows > (size_t)(ply->end - *cursor) / element->row_size) return false;
        *cursor += rows * element->row_size;
        return true;
    }
    float unused[SW_PLY_MAX_PROPERTIES];
    for (size_t row = 0; row < rows; row++) {
        if (ply->encoding == SW_PLY_ASCII) {
            if (!skip_spaces(ply, cursor)) return false;
            const uint8_t *line_end = memchr(*cursor, '\n', ply->end - *cursor);
            *cursor = line_end ? line_end : ply->end;
        } else if (!sw_ply_read_row(ply, element, cursor, unused))
            return false;
    }
    return true;
}

const uint8_t **sw_ply_find_blocks(const sw_ply *ply, const sw_ply_element *element, sw_error *error) {
    const uint8_t *cursor = ply->data;
    bool whole = element->rows <= ply->source->file.size;
    for (const sw_ply_element *earlier = ply->element; whole && earlier < element; earlier++)
        whole = skip_rows(ply, earlier, earlier->rows, &cursor);
    const size_t blocks = whole ? sw_count_blocks(element->rows, SW_PLY_BLOCK_ROWS) : 0;
    SW_AUTO_FREE const uint8_t **starts = SW_NEW(const uint8_t *, blocks, error);
    if (!starts) return nullptr;
    for (size_t block = 0; whole && block < blocks; block++) {
        starts[block] = cursor;
        const size_t rows = sw_min_size(SW_PLY_BLOCK_ROWS, element->rows - block * SW_PLY_BLOCK_ROWS);
        whole = skip_rows(ply, element, rows, &cursor);
    }
    if (whole) return SW_TAKE(starts);
    sw_error_set(
        error, SW_BAD_INPUT,
        "%s is cut off: it is too short for the %zu rows that its header promises; export or copy it again.",
        ply->source->path, element->rows);
    return nullptr;
}

void sw_ply_choose_origin(sw_ply *ply, const sw_ply_element *element, const uint8_t *const *block_start,
                          double origin[3]) {
    int column[3];
    for (int axis = 0; axis < 3; axis++) {
        column[axis] = sw_ply_find_column(element, (char[]){'x' + axis, '\0'});
        if (column[axis] < 0) return;
    }
    sw_origin_samples samples = {};
    const size_t stride = sw_origin_stride(element->rows);
    for (size_t row = 0; row < element->rows; row += stride) {
        // A row early in its block will do, and takes only a short walk.
        const uint8_t *cursor = block_start[row / SW_PLY_BLOCK_ROWS];
        double values[SW_PLY_MAX_PROPERTIES];
        if (skip_rows(ply, element, row % SW_PLY_BLOCK_ROWS % SW_ORIGIN_SAMPLES, &cursor) &&
            read_precise_row(ply, element, &cursor, values))
            sw_origin_sample(&samples, (double[]){values[column[0]], values[column[1]], values[column[2]]});
    }
    sw_origin_choose(&samples, origin);
    for (int axis = 0; axis < 3; axis++) {
        ply->property[element->property - ply->property + column[axis]].origin = origin[axis];
        ply->element[element - ply->element].all_float32 &= origin[axis] == 0;
    }
}
