// Cells of ground, joined into the sheets that one could walk across.
#pragma once

#include "splatwing/base.h"

typedef struct sw_cell {
    int x, y, z;
    uint64_t weight;
} sw_cell;

// Sorted by y, then x, then z, so that a column's cells are together, the lowest first.
typedef struct sw_cells {
    sw_cell *cell;
    size_t count, capacity;
} sw_cells;

// Cells are joined if at most `reach` apart along x and y, and `step` along z.
typedef struct sw_stride {
    int reach, step;
} sw_stride;

static inline bool sw_same_column(sw_cell a, sw_cell b) { return a.x == b.x && a.y == b.y; }

[[nodiscard]] bool sw_cells_append(sw_cells *cells, sw_cell cell, sw_error *error);
void sw_cells_release(sw_cells *cells);
void sw_cells_sort(sw_cells *cells);

// The index of the first cell that is not before the column (x, y).
size_t sw_cells_seek(const sw_cells *cells, int x, int y);

// Keeps the heaviest sheet, and any other that weighs at least `enough`.
[[nodiscard]] bool sw_cells_keep_sheets(sw_cells *cells, sw_stride stride, uint64_t enough, sw_error *error);

// Adds to `even` the cells of `sheet` that lead from one part of it to another far higher, however rough.
[[nodiscard]] bool sw_cells_add_stairs(sw_cells *even, const sw_cells *sheet, sw_stride stride,
                                       sw_error *error);
