// Where the ground roughly is. The rule is that of ground.c, on large cells and with looser limits.
#include "core/memory.h"
#include "prepare/sheets.h"
#include "prepare/space.h"

constexpr float CELL = 0.5f; // m

// A surface is well captured with this many opaque splats for each m^2, or in a sparse capture with this
// share of what its splats typically lie among.
constexpr float AMPLE_DENSITY = 150;
constexpr float TYPICAL_SHARE = 1.f / 7;

// Below this share it is blur in any case.
constexpr float BLUR_SHARE = 1.f / 500;

// Long enough to pass a wall whose door is narrower than two cells.
constexpr sw_stride STRIDE = {.reach = 3, .step = 1};

// Splats are counted into their cells through a hash table with open addressing. A weight of 0 is a free
// slot.
static sw_cell *find_slot(const sw_cells *table, sw_cell cell) {
    const uint64_t mixed =
        cell.x * 0x9e3779b97f4a7c15 + cell.y * 0xbf58476d1ce4e5b9 + cell.z * 0x94d049bb133111eb;
    for (size_t i = mixed >> 32;; i++) {
        sw_cell *slot = &table->cell[i & (table->capacity - 1)];
        if (slot->weight == 0 || (sw_same_column(*slot, cell) && slot->z == cell.z)) return slot;
    }
}

static bool grow_table(sw_cells *table, sw_error *error) {
    sw_cells larger = {.count = table->count, .capacity = table->capacity ? 4 * table->capacity : 1024};
    larger.cell = SW_NEW(sw_cell, larger.capacity, error);
    if (!larger.cell) return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->cell[i].weight) *find_slot(&larger, table->cell[i]) = table->cell[i];
    sw_cells_release(table);
    *table = larger;
    return true;
}

// Leaves the cells in no order.
static bool count_splats(const sw_splats *splats, sw_box within, sw_cells *cells, sw_error *error) {
    constexpr float farthest = 1 << 30; // cells
    for (size_t i = 0; i < splats->count - splats->backdrop_count; i++) {
        const sw_vec3 centre = splats->splat[i].centre, at = sw_scale(centre, 1 / CELL);
        if (!sw_box_holds(within, centre)) continue;
        const uint32_t weight = sw_splat_weight(&splats->splat[i]);
        if (weight == 0 || !(fabsf(at.x) + fabsf(at.y) + fabsf(at.z) < farthest)) continue;
        if (2 * cells->count >= cells->capacity && !grow_table(cells, error)) return false;
        sw_cell cell = {(int)floorf(at.x + 0.5f), (int)floorf(at.y + 0.5f), (int)floorf(at.z + 0.5f)};
        sw_cell *slot = find_slot(cells, cell);
        cells->count += slot->weight == 0;
        cell.weight = slot->weight + weight;
        *slot = cell;
    }
    for (size_t i = 0, packed = 0; i < cells->capacity; i++)
        if (cells->cell[i].weight) cells->cell[packed++] = cells->cell[i];
    return true;
}

static int compare_weights(const void *a, const void *b) {
    const sw_cell *first = a, *second = b;
    return (first->weight > second->weight) - (first->weight < second->weight);
}

// The density that half of all splats lie in less of. Reorders the cells.
static float typical_density(sw_cells *cells) {
    qsort(cells->cell, cells->count, sizeof *cells->cell, compare_weights);
    uint64_t total = 0;
    for (size_t i = 0; i < cells->count; i++) total += cells->cell[i].weight;
    size_t i = 0;
    for (uint64_t passed = cells->cell[0].weight; passed < total / 2;) passed += cells->cell[++i].weight;
    return (float)cells->cell[i].weight / SW_OPAQUE_WEIGHT / (CELL * CELL);
}

// Keeps the dense cells that have no dense cell just above them, and weighs them as ground.
static void keep_tops(sw_cells *cells, float density) {
    const float dense = density * CELL * CELL * SW_OPAQUE_WEIGHT;
    sw_cell above = {};
    uint64_t over = 0;
    for (size_t i = cells->count; i-- > 0;) {
        const sw_cell cell = cells->cell[i];
        const bool stacked = sw_same_column(cell, above);
        const bool covered = stacked && above.z == cell.z + 1 && above.weight >= dense;
        over = stacked ? over + above.weight : 0;
        above = cell;
        cells->cell[i].weight =
            cell.weight >= dense && !covered ? sw_ground_weight(cell.weight, over, CELL * CELL) : 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < cells->count; i++)
        if (cells->cell[i].weight) cells->cell[kept++] = cells->cell[i];
    cells->count = kept;
}

bool sw_survey_splats(const sw_splats *splats, sw_box within, float strictness, sw_survey *survey,
                      sw_error *error) {
    *survey = (sw_survey){.box = SW_EMPTY_BOX};
    [[gnu::cleanup(sw_cells_release)]] sw_cells cells = {};
    if (!count_splats(splats, within, &cells, error)) return false;
    if (cells.count == 0) return true;
    const float typical = typical_density(&cells);
    survey->density =
        sw_max(BLUR_SHARE * typical, strictness * sw_min(AMPLE_DENSITY, TYPICAL_SHARE * typical));
    sw_cells_sort(&cells);
    keep_tops(&cells, survey->density);
    if (!sw_cells_keep_sheets(&cells, STRIDE, UINT64_MAX, error)) return false;

    for (size_t i = 0; i < cells.count; i++) {
        const sw_cell cell = cells.cell[i];
        survey->box = sw_box_grow(survey->box, sw_scale((sw_vec3){cell.x, cell.y, cell.z}, CELL));
    }
    survey->found = cells.count > 0;
    return true;
}
