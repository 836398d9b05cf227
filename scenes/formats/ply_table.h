// The PLY container: a header, and elements that are tables of numbers. It knows nothing of splats.
#pragma once

#include "scenes/formats/format.h"

#include <locale.h>

constexpr int SW_PLY_MAX_PROPERTIES = 1024; // in all elements together
constexpr int SW_PLY_MAX_ELEMENTS = 64;
constexpr size_t SW_PLY_BLOCK_ROWS = 8192;

typedef enum sw_ply_encoding : int {
    SW_PLY_ASCII = 1,
    SW_PLY_LITTLE_ENDIAN,
    SW_PLY_BIG_ENDIAN
} sw_ply_encoding;

typedef enum sw_ply_type : int {
    SW_PLY_NO_TYPE,
    SW_PLY_INT8,
    SW_PLY_UINT8,
    SW_PLY_INT16,
    SW_PLY_UINT16,
    SW_PLY_INT32,
    SW_PLY_UINT32,
    SW_PLY_FLOAT32,
    SW_PLY_FLOAT64,
} sw_ply_type;

typedef struct sw_ply_property {
    const char *name;
    sw_ply_type type;
    sw_ply_type length_type; // SW_PLY_NO_TYPE unless it is a list
    int offset;              // bytes into a binary row, if no list comes before
    double origin;           // sw_ply_read_row subtracts it
} sw_ply_property;

typedef struct sw_ply_element {
    const char *name;
    size_t rows;
    const sw_ply_property *property; // (columns)
    int columns;
    size_t row_size; // bytes in a binary row, without the items of its lists
    bool has_lists, all_float32;
} sw_ply_element;

typedef struct sw_ply {
    const sw_source *source;
    sw_ply_encoding encoding;
    const uint8_t *data, *end; // all that follows the header
    sw_ply_element element[SW_PLY_MAX_ELEMENTS];
    sw_ply_property property[SW_PLY_MAX_PROPERTIES];
    int elements, properties;
    char *words;    // the header in lower case, which the names point into
    char *comments; // in lower case, a line each, with spaces kept only between numbers
    locale_t plain_numbers;
} sw_ply;

bool sw_is_ply(const sw_source *source);

[[nodiscard]] sw_ply *sw_ply_open(const sw_source *source, sw_error *error);
void sw_ply_close(sw_ply *ply);
SW_DEFINE_AUTO(sw_ply, sw_ply_close)

// nullptr, or -1, where there is none of that name.
const sw_ply_element *sw_ply_find_element(const sw_ply *ply, const char *name);
int sw_ply_find_column(const sw_ply_element *element, const char *name);

// Where each block of SW_PLY_BLOCK_ROWS rows starts, to be released with free(). Fails unless the file
// holds all of the element's rows.
[[nodiscard]] const uint8_t **sw_ply_find_blocks(const sw_ply *ply, const sw_ply_element *element,
                                                 sw_error *error);

// Reads a row of such a block, with 0 for a list, and moves `cursor` on. False if its text is not numbers.
[[nodiscard]] bool sw_ply_read_row(const sw_ply *ply, const sw_ply_element *element, const uint8_t **cursor,
                                   float *values);

// Reads one number, for a caller that walks rows with lists itself. In text, a row starts with
// sw_ply_start_row. False if there is no number.
[[nodiscard]] bool sw_ply_read_value(const sw_ply *ply, sw_ply_type type, const uint8_t **cursor,
                                     double *value);
void sw_ply_start_row(const sw_ply *ply, const uint8_t **cursor);

// Chooses sw_splats.origin for an element with x, y and z. Its rows are then read relative to that.
void sw_ply_choose_origin(sw_ply *ply, const sw_ply_element *element, const uint8_t *const *block_start,
                          double origin[3]);
