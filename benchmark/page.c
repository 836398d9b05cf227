// report.html: the page beside this file, with the run's data in place of its one marker.
#include "benchmark/outputs.h"
#include "benchmark/text.h"
#include "core/files.h"

#include <string.h>

static const char PAGE[] = {
#embed "page.html" suffix(, 0)
};
static const char MARKER[] = "/*DATA*/";

// No name can close the script element, since JSON has "<" only inside strings.
static int put_escaped(const char *json, size_t size, void *stream) {
    for (size_t i = 0; i < size; i++)
        if (json[i] == '<')
            fputs("\\u003c", stream);
        else
            fputc_unlocked(json[i], stream);
    return 0;
}

bool sw_page_write(const sw_results *results, json_t *summary, const char *path, sw_error *error) {
    json_auto_t *data = json_pack("{sO s[]}", "summary", summary, "galleries");
    for (size_t i = 0; i < json_array_size(results->scenes); i++)
        json_array_append(json_object_get(data, "galleries"),
                          json_object_get(json_array_get(results->scenes, i), "gallery"));
    SW_TEXT(text);
    if (!sw_text_begin(&text, error)) return false;
    const char *marker = strstr(PAGE, MARKER);
    fwrite(PAGE, 1, marker - PAGE, text.stream);
    if (json_dump_callback(data, put_escaped, text.stream, JSON_COMPACT | JSON_REAL_PRECISION(6)) != 0)
        return sw_fail(error, SW_NO_MEMORY, "Out of memory.");
    fputs(marker + strlen(MARKER), text.stream);
    return sw_text_finish(&text, error) && sw_file_write(path, text.letters, text.length, error);
}
