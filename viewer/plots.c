// The strip under the picture: the transport, and plots that scrub when they are dragged.
#include "viewer/viewer.h"

#include <stddef.h>

typedef struct series {
    const char *name;
    size_t offset; // of its float in an sw_instant
    sw_ink ink;
} series;

typedef struct plot {
    const char *name;
    float share; // of the strip's width
    bool is_signed;
    int count;
    series series[4];
} plot;

static const plot PLOTS[] = {
    {"Command",
     0.5f,
     true,
     4,
     {{"fwd", offsetof(sw_instant, command.velocity.x), {255, 120, 110, 255}},
      {"left", offsetof(sw_instant, command.velocity.y), {120, 220, 130, 255}},
      {"up", offsetof(sw_instant, command.velocity.z), {110, 170, 255, 255}},
      {"yaw", offsetof(sw_instant, command.yaw_rate), {225, 160, 255, 255}}}},
    {"Speed", 0.25f, false, 1, {{"m/s", offsetof(sw_instant, speed), SW_FLOWN}}},
    {"Clearance", 0.25f, false, 1, {{"m", offsetof(sw_instant, clearance), SW_REFERENCE}}},
};

static float value_of(const sw_take *take, const series *which, size_t row) {
    return *(const float *)((const char *)&take->row[row] + which->offset);
}

// The next half unit over all its values.
static float top_of(const plot *chart, const sw_take *take) {
    float most = 0.01f;
    for (int i = 0; i < chart->count; i++)
        for (size_t row = 0; row < take->count; row++)
            most = sw_max(fabsf(value_of(take, &chart->series[i], row)), most);
    return ceilf(2 * most) / 2;
}

// s across a plot. One that still grows does so in steps.
static float span_of(const sw_take *take) {
    constexpr float GROWTH = 10; // s
    const float duration = sw_take_duration(take);
    return take->outcome == SW_FLYING ? GROWTH * (floorf(duration / GROWTH) + 1) : sw_max(duration, 0.02f);
}

// Where rows crowd into one stroke, the line takes the one that is furthest from the last, so peaks stay.
static void draw_series(const sw_take *take, const series *which, sw_point origin, sw_point scale) {
    constexpr float STROKE = 3; // px
    const size_t stride = (size_t)(STROKE / scale.x) + 1;
    for (size_t from = 0, first = 1; first < take->count; first += stride) {
        const float last = value_of(take, which, from);
        size_t to = first;
        for (size_t row = first; row < sw_min_size(first + stride, take->count); row++)
            if (fabsf(value_of(take, which, row) - last) >= fabsf(value_of(take, which, to) - last)) to = row;
        sw_ui_line((sw_point){origin.x + scale.x * from, origin.y - scale.y * last},
                   (sw_point){origin.x + scale.x * to, origin.y - scale.y * value_of(take, which, to)},
                   0.1f * sw_ui_em(), which->ink);
        from = to;
    }
}

// Along the top of `place`, from `x` on, unless it would run into the next plot.
static float write_word(sw_rect place, float x, const char *word, sw_ink ink) {
    const float end = x + sw_ui_label_size(word, 0).x;
    if (end <= place.left + place.width) sw_ui_label((sw_point){x, place.top}, word, ink, 0);
    return end + sw_ui_em() / 2;
}

static void draw_plot(sw_viewer *viewer, const plot *chart, sw_rect place) {
    const sw_take *take = &viewer->take;
    const float em = sw_ui_em(), top = top_of(chart, take), span = span_of(take);
    const sw_rect field = {place.left, place.top + 1.25f * em, place.width, place.height - 1.25f * em};
    if (field.width < em || field.height < em) return;
    const sw_mouse mouse = sw_ui_area(chart->name, field);
    if (mouse.is_held[0]) {
        viewer->time = sw_clamp((mouse.at.x - field.left) / field.width * span, 0, sw_take_duration(take));
        viewer->is_playing = false;
    }
    const float height = chart->is_signed ? field.height / 2 : field.height;
    const sw_point origin = {field.left, field.top + height};
    sw_ui_box(field, (sw_ink){36, 40, 48, 255});
    sw_ui_line(origin, (sw_point){field.left + field.width, origin.y}, 1, (sw_ink){80, 86, 98, 255});
    sw_ui_label((sw_point){field.left + 3, field.top + 1}, SW_SAY("%s%g", chart->is_signed ? "±" : "", top),
                SW_DIM, 0);

    const size_t row = sw_viewer_row(viewer);
    float x = write_word(place, place.left, chart->name, SW_TEXT);
    for (const series *which = chart->series; which < chart->series + chart->count; which++) {
        const float value = value_of(take, which, row);
        x = write_word(place, x,
                       chart->is_signed ? SW_SAY("%s %+.2f", which->name, value)
                                        : SW_SAY("%.2f %s", value, which->name),
                       which->ink);
        draw_series(take, which, origin, (sw_point){field.width / span / SW_CONTROL_RATE, height / top});
    }
    x = field.left + field.width * row / SW_CONTROL_RATE / span;
    sw_ui_line((sw_point){x, field.top}, (sw_point){x, field.top + field.height}, 1, SW_TEXT);
}

static void transport(sw_viewer *viewer) {
    const float em = sw_ui_em();
    const struct {
        const char *label;
        int key;
        float ems;
    } buttons[] = {{"|<", 'b', 2},
                   {"<", ',', 2},
                   {viewer->is_playing ? "Pause###play" : "Play###play", ' ', 4},
                   {">", '.', 2},
                   {">|", 'e', 2}};
    for (size_t i = 0; i < SW_COUNT(buttons); i++) {
        if (sw_ui_button(buttons[i].label, buttons[i].ems * em)) sw_controls_press(viewer, buttons[i].key);
        sw_ui_same_line(0);
    }
    if (sw_ui_slider("##time", &viewer->time, 0, sw_take_duration(&viewer->take), "%.2f s", -8 * em))
        viewer->is_playing = false;
    sw_ui_same_line(0);
    sw_ui_slider("##pace", &viewer->pace, 0.1f, 4, "pace %.1f", -1);
}

void sw_plots_panel(sw_viewer *viewer, sw_rect place) {
    sw_ui_begin_panel("plots", place, false);
    if (viewer->window) transport(viewer);
    sw_rect room = sw_ui_room();
    constexpr int GAPS = SW_COUNT(PLOTS) - 1;
    const float gap = floorf(sw_ui_em() / 2), width = room.width - GAPS * gap;
    for (const plot *chart = PLOTS; chart < PLOTS + SW_COUNT(PLOTS); chart++) {
        room.width = floorf(chart->share * width);
        draw_plot(viewer, chart, room);
        room.left += room.width + gap;
    }
    sw_ui_end_panel();
}
