// Stairs, told by where they lead rather than by their shape.
//
// A wave runs from all the even ground into the rest of the sheet. Where fronts from two heights meet, the
// ways that they came by are stairs. A bush has no even ground on top, so no front comes down it.
#include "core/memory.h"
#include "prepare/sheets.h"

// In cells.
constexpr int LEAST_RISE = 10; // less is crossed by the band from both sides
constexpr int LONGEST_WAY = 80;

typedef struct visit {
    size_t from; // the cell before
    int start_z;
    int steps; // 0 until reached; 1 on even ground
    bool is_ground;
} visit;

static void mark_way(visit *visits, size_t cell) {
    for (; !visits[cell].is_ground; cell = visits[cell].from) visits[cell].is_ground = true;
}

static size_t spread_from(const sw_cells *sheet, size_t i, sw_stride stride, visit *visits, size_t *next) {
    const sw_cell cell = sheet->cell[i];
    size_t added = 0;
    for (int y = cell.y - stride.reach; y <= cell.y + stride.reach; y++)
        for (size_t j = sw_cells_seek(sheet, cell.x - stride.reach, y); j < sheet->count; j++) {
            const sw_cell other = sheet->cell[j];
            if (other.y != y || other.x > cell.x + stride.reach) break;
            if (abs(other.z - cell.z) > stride.step) continue;
            if (visits[j].steps == 0) {
                visits[j] = (visit){i, visits[i].start_z, visits[i].steps + 1};
                next[added++] = j;
            } else if (abs(visits[j].start_z - visits[i].start_z) >= LEAST_RISE) {
                mark_way(visits, i), mark_way(visits, j);
            }
        }
    return added;
}

bool sw_cells_add_stairs(sw_cells *even, const sw_cells *sheet, sw_stride stride, sw_error *error) {
    SW_AUTO_FREE visit *visits = SW_NEW(visit, sheet->count, error);
    SW_AUTO_FREE size_t *queue = SW_NEW(size_t, sheet->count, error);
    if (!visits || !queue) return false;
    size_t queued = 0;
    for (size_t i = 0; i < sheet->count && queued < even->count; i++) {
        if (!sw_same_column(sheet->cell[i], even->cell[queued]) || sheet->cell[i].z != even->cell[queued].z)
            continue;
        visits[i] = (visit){i, sheet->cell[i].z, 1, true};
        queue[queued++] = i;
    }
    for (size_t done = 0; done < queued && visits[queue[done]].steps <= LONGEST_WAY; done++)
        queued += spread_from(sheet, queue[done], stride, visits, queue + queued);
    even->count = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        const sw_cell cell = sheet->cell[i];
        if (visits[i].is_ground && !sw_cells_append(even, (sw_cell){cell.x, cell.y, cell.z, 1}, error))
            return false;
    }
    return true;
}
