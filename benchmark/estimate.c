// The interval is a percentile bootstrap over episodes within scenes. From a scene's n episodes it draws n -
// 1 and weighs them by n / (n - 1) (Rao and Wu, 1988), since drawing n is too sure of itself where scenes
// have few. Scenes with a single episode are pooled.
#include "benchmark/estimate.h"

constexpr int RESAMPLES = 2000;
constexpr double TAIL = 0.025;

typedef struct tally {
    double sum[SW_METRICS], weight[SW_METRICS];
} tally;

typedef struct sample {
    size_t count;
    const sw_row *const *rows;
    tally *side[2]; // (count) of the rows, and of their base or nullptr
} sample;

static int compare_rows(const void *a, const void *b) {
    const sw_row *first = *(const sw_row *const *)a, *second = *(const sw_row *const *)b;
    if (first->scene_hash != second->scene_hash) return first->scene_hash < second->scene_hash ? -1 : 1;
    if (first->seed != second->seed) return first->seed < second->seed ? -1 : 1;
    return (first->episode > second->episode) - (first->episode < second->episode);
}

void sw_rows_sort(const sw_row **rows, size_t count) { qsort(rows, count, sizeof *rows, compare_rows); }

static tally *tally_each(const sw_row *const *rows, size_t count, sw_error *error) {
    tally *each = SW_NEW(tally, count, error);
    for (size_t i = 0; each && i < count; i++)
        for (sw_metric metric = 0; metric < SW_METRICS; metric++) {
            const float value = sw_row_metric(rows[i], metric);
            if (!isnan(value)) each[i].sum[metric] = value, each[i].weight[metric] = 1;
        }
    return each;
}

static void add(const sample *all, size_t row, double weight, tally totals[2]) {
    for (int side = 0; side < 2 && all->side[side]; side++)
        for (int metric = 0; metric < SW_METRICS; metric++) {
            totals[side].sum[metric] += weight * all->side[side][row].sum[metric];
            totals[side].weight[metric] += weight * all->side[side][row].weight[metric];
        }
}

static double figure_of(const sample *all, const tally totals[2], int metric) {
    const double mean = totals[0].sum[metric] / totals[0].weight[metric];
    return all->side[1] ? mean - totals[1].sum[metric] / totals[1].weight[metric] : mean;
}

static void find_values(const sample *all, sw_estimate *estimates) {
    tally totals[2] = {};
    for (size_t row = 0; row < all->count; row++) add(all, row, 1, totals);
    for (int metric = 0; metric < SW_METRICS; metric++)
        estimates[metric].value = figure_of(all, totals, metric);
}

// The lowest seed above `*seed`, or the lowest of all at first. False if there is none.
static bool next_seed(const sample *all, bool is_first, uint64_t *seed) {
    const uint64_t last = *seed;
    bool is_found = false;
    for (size_t row = 0; row < all->count; row++) {
        const uint64_t own = all->rows[row]->seed;
        if ((is_first || own > last) && (!is_found || own < *seed)) *seed = own, is_found = true;
    }
    return is_found;
}

static void find_deviations(const sample *all, sw_estimate *estimates) {
    double seeds[SW_METRICS] = {}, mean[SW_METRICS] = {}, squares[SW_METRICS] = {};
    uint64_t seed = 0;
    for (bool is_first = true; next_seed(all, is_first, &seed); is_first = false) {
        tally totals[2] = {};
        for (size_t row = 0; row < all->count; row++)
            if (all->rows[row]->seed == seed) add(all, row, 1, totals);
        for (int metric = 0; metric < SW_METRICS; metric++) {
            const double figure = figure_of(all, totals, metric), change = figure - mean[metric];
            if (isnan(figure)) continue;
            mean[metric] += change / ++seeds[metric];
            squares[metric] += change * (figure - mean[metric]);
        }
    }
    for (int metric = 0; metric < SW_METRICS; metric++)
        estimates[metric].deviation = seeds[metric] > 1 ? sqrt(squares[metric] / (seeds[metric] - 1)) : NAN;
}

// `members` lists a stratum's rows. With nullptr, they are the `count` from `first` on.
static void draw_stratum(const sample *all, const size_t *members, size_t first, size_t count,
                         sw_random *random, tally totals[2]) {
    const size_t draws = count > 1 ? count - 1 : count;
    for (size_t draw = 0; draw < draws; draw++) {
        const size_t pick = sw_random_below(random, count);
        add(all, members ? members[pick] : first + pick, (double)count / (double)draws, totals);
    }
}

static void resample(const sample *all, size_t *loners, sw_random *random, tally totals[2]) {
    size_t loner_count = 0;
    for (size_t first = 0, end = 0; first < all->count; first = end) {
        while (end < all->count && all->rows[end]->scene_hash == all->rows[first]->scene_hash) end++;
        if (end - first == 1)
            loners[loner_count++] = first;
        else
            draw_stratum(all, nullptr, first, end - first, random, totals);
    }
    draw_stratum(all, loners, 0, loner_count, random, totals);
}

static bool find_intervals(const sample *all, sw_estimate *estimates, sw_error *error) {
    SW_AUTO_FREE float (*figures)[RESAMPLES] = sw_allocate(SW_METRICS, sizeof *figures, error);
    SW_AUTO_FREE size_t *loners = SW_NEW(size_t, all->count, error);
    if (!figures || !loners) return false;
    int found[SW_METRICS] = {};
    sw_random random = {SW_PURPOSE_BENCHMARK};
    for (int round = 0; round < RESAMPLES; round++) {
        tally totals[2] = {};
        resample(all, loners, &random, totals);
        for (int metric = 0; metric < SW_METRICS; metric++) {
            const double figure = figure_of(all, totals, metric);
            if (!isnan(figure)) figures[metric][found[metric]++] = (float)figure;
        }
    }
    for (int metric = 0; metric < SW_METRICS; metric++) {
        const int count = found[metric], cut = (int)(TAIL * count);
        qsort(figures[metric], count, sizeof(float), sw_compare_floats);
        estimates[metric].low = count ? figures[metric][cut] : NAN;
        estimates[metric].high = count ? figures[metric][count - 1 - cut] : NAN;
    }
    return true;
}

// Where every episode agrees, a bootstrap would claim certainty. Clopper and Pearson's exact bound does not.
static void widen_unanimous_rates(size_t count, sw_estimate *estimates) {
    const double margin = 1 - pow(TAIL, 1 / (double)count);
    for (sw_metric metric = 0; metric < SW_RATES; metric++) {
        if (estimates[metric].value == 0) estimates[metric].high = margin;
        if (estimates[metric].value == 1) estimates[metric].low = 1 - margin;
    }
}

bool sw_estimate_all(const sw_row *const *rows, const sw_row *const *base, size_t count,
                     sw_estimate estimates[SW_METRICS], sw_error *error) {
    SW_AUTO_FREE tally *own = tally_each(rows, count, error),
                       *other = base ? tally_each(base, count, error) : nullptr;
    if (!own || (base && !other)) return false;
    const sample all = {count, rows, {own, other}};
    find_values(&all, estimates);
    find_deviations(&all, estimates);
    if (!find_intervals(&all, estimates, error)) return false;
    if (!base) widen_unanimous_rates(count, estimates);
    return true;
}

json_t *sw_figures_of(const sw_row *const *rows, const sw_row *const *base, size_t count, sw_error *error) {
    sw_estimate estimates[SW_METRICS];
    if (!sw_estimate_all(rows, base, count, estimates, error)) return nullptr;
    json_t *figures = json_pack("{sI}", "episodes", (json_int_t)count);
    for (sw_metric metric = 0; metric < SW_METRICS; metric++) {
        const sw_estimate *estimate = &estimates[metric];
        char key[48];
        json_object_set_new(figures, sw_metric_names[metric], sw_json_float((float)estimate->value));
        snprintf(key, sizeof key, "%s_std", sw_metric_names[metric]);
        json_object_set_new(figures, key, sw_json_float((float)estimate->deviation));
        snprintf(key, sizeof key, "%s_ci95", sw_metric_names[metric]);
        json_object_set_new(figures, key,
                            sw_json_floats((float[]){(float)estimate->low, (float)estimate->high}, 2));
    }
    return figures;
}
