#include "scenes/meshes/text.h"

#include "core/error.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

constexpr size_t STL_HEADER_SIZE = 84; // bytes
constexpr size_t STL_TRIANGLE_SIZE = 50;

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

static sw_span take(sw_span *text, size_t length) {
    const sw_span taken = {text->start, length};
    *text = (sw_span){text->start + length, text->length - length};
    return taken;
}

// With its line end.
static sw_span take_line(sw_span *text) {
    const char *end = memchr(text->start, '\n', text->length);
    return take(text, end ? (size_t)(end + 1 - text->start) : text->length);
}

static sw_span take_word(sw_span *line) {
    size_t length = 0;
    while (line->length && is_blank(*line->start)) take(line, 1);
    while (length < line->length && !is_blank(line->start[length])) length++;
    return take(line, length);
}

static bool is_word(sw_span word, const char *expected) {
    return word.length == strlen(expected) && memcmp(word.start, expected, word.length) == 0;
}

static size_t count_slashes(sw_span word) {
    size_t count = 0;
    for (size_t i = 0; i < word.length; i++) count += word.start[i] == '/';
    return count;
}

static bool cut_off(const sw_source *source, sw_error *error) {
    return sw_fail(error, SW_BAD_INPUT, "%s is cut off before its last face ends; export or copy it again.",
                   source->path);
}

bool sw_obj_check_whole(const sw_source *source, sw_error *error) {
    sw_span line = sw_file_text(&source->file);
    const char *line_end = memrchr(line.start, '\n', line.length);
    if (line_end) take(&line, line_end + 1 - line.start);
    const sw_span keyword = take_word(&line), first = take_word(&line);
    if (keyword.length && keyword.start[0] == 'v') return cut_off(source, error);
    if (!is_word(keyword, "f")) return true;
    size_t corners = 1;
    for (sw_span corner; (corner = take_word(&line)).length; corners++)
        if (count_slashes(corner) != count_slashes(first) || corner.start[corner.length - 1] == '/')
            return cut_off(source, error);
    return corners >= 3 || cut_off(source, error);
}

size_t sw_binary_stl_size(const sw_mapped_file *file) {
    uint32_t triangles = 0;
    if (file->size >= STL_HEADER_SIZE)
        memcpy(&triangles, file->bytes + STL_HEADER_SIZE - 4, sizeof triangles);
    return STL_HEADER_SIZE + STL_TRIANGLE_SIZE * triangles;
}

// Some programs start a binary file with "solid" too.
bool sw_is_text_stl(const sw_source *source) {
    sw_span text = sw_file_text(&source->file);
    return sw_binary_stl_size(&source->file) > source->file.size && is_word(take_word(&text), "solid");
}

bool sw_stl_check_whole(const sw_source *source, sw_error *error) {
    constexpr size_t LAST_LINE = 1024; // bytes, at most
    const sw_mapped_file *file = &source->file;
    const size_t tail = sw_min_size(file->size, LAST_LINE);
    const bool whole = sw_is_text_stl(source)
                           ? memmem(file->bytes + file->size - tail, tail, "endsolid", 8) != nullptr
                           : sw_binary_stl_size(file) <= file->size;
    return whole || cut_off(source, error);
}

// Reads the keyword and three numbers, and leaves the rest of the line.
static bool take_vertex(sw_span *line, const char *keyword, double vertex[3]) {
    if (!is_word(take_word(line), keyword)) return false;
    for (int axis = 0; axis < 3; axis++) {
        const sw_span word = take_word(line);
        char number[64] = {}, *end;
        memcpy(number, word.start, sw_min_size(word.length, sizeof number - 1));
        vertex[axis] = strtod(number, &end);
        if (end == number || *end) return false;
    }
    return true;
}

static void choose_origin(sw_span text, const char *keyword, double origin[3]) {
    sw_origin_samples samples = {};
    const size_t stride = sw_origin_stride(text.length);
    while (text.length) {
        sw_span line = take_line(&text);
        double vertex[3];
        if (!take_vertex(&line, keyword, vertex)) continue;
        sw_origin_sample(&samples, vertex);
        take(&text, sw_min_size(stride, text.length));
        take_line(&text);
    }
    sw_origin_choose(&samples, origin);
}

static bool close_text(FILE *output, sw_error *error) {
    const bool failed = !output || ferror(output);
    return (output && fclose(output) == 0 && !failed) || sw_fail(error, SW_NO_MEMORY, "Out of memory.");
}

static bool write_moved(sw_span text, const char *keyword, const double origin[3], FILE *output,
                        sw_error *error) {
    while (output && text.length) {
        sw_span line = take_line(&text), rest = line;
        double at[3];
        if (take_vertex(&rest, keyword, at)) {
            fprintf(output, "%s %.6f %.6f %.6f", keyword, at[0] - origin[0], at[1] - origin[1],
                    at[2] - origin[2]);
            line = rest;
        }
        fwrite(line.start, 1, line.length, output);
    }
    return close_text(output, error);
}

bool sw_text_move_to_origin(const sw_source *source, const char *keyword, double origin[3], char **moved,
                            size_t *size, sw_error *error) {
    const sw_span text = sw_file_text(&source->file);
    const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr), callers = uselocale(plain);
    choose_origin(text, keyword, origin);
    const bool done = (origin[0] == 0 && origin[1] == 0 && origin[2] == 0) ||
                      write_moved(text, keyword, origin, open_memstream(moved, size), error);
    uselocale(callers);
    freelocale(plain);
    return done;
}

char *sw_obj_material_stub(const sw_source *source, size_t *size, sw_error *error) {
    SW_AUTO_FREE char *stub = nullptr;
    FILE *output = open_memstream(&stub, size);
    for (sw_span text = sw_file_text(&source->file); output && text.length;) {
        sw_span line = take_line(&text), rest = line;
        if (is_word(take_word(&rest), "mtllib")) fwrite(line.start, 1, line.length, output);
    }
    if (output) fputs("\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", output);
    return close_text(output, error) ? SW_TAKE(stub) : nullptr;
}
