#include "prepare/sheets.h"

#include "core/memory.h"

bool sw_cells_append(sw_cells *cells, sw_cell cell, sw_error *error) {
    if (!SW_RESERVE(cells->cell, cells->capacity, cells->count + 1, error)) return false;
    cells->cell[cells->count++] = cell;
    return true;
}

void sw_cells_release(sw_cells *cells) {
    free(cells->cell);
    *cells = (sw_cells){};
}

static int compare_places(const void *a, const void *b) {
    const sw_cell *first = a, *second = b;
    if (first->y != second->y) return first->y < second->y ? -1 : 1;
    if (first->x != second->x) return first->x < second->x ? -1 : 1;
    return (first->z > second->z) - (first->z < second->z);
}

void sw_cells_sort(sw_cells *cells) {
    if (cells->count) qsort(cells->cell, cells->count, sizeof *cells->cell, compare_places);
}

size_t sw_cells_seek(const sw_cells *cells, int x, int y) {
    size_t low = 0, high = cells->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const sw_cell cell = cells->cell[middle];
        if (cell.y < y || (cell.y == y && cell.x < x))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// A sheet is a tree of cells, named by its root.
static size_t find_root(size_t *parent, size_t cell) {
    while (parent[cell] != cell) cell = parent[cell] = parent[parent[cell]];
    return cell;
}

static void join_earlier_neighbours(const sw_cells *cells, size_t i, sw_stride stride, size_t *parent) {
    const sw_cell cell = cells->cell[i];
    for (int y = cell.y - stride.reach; y <= cell.y; y++)
        for (size_t j = sw_cells_seek(cells, cell.x - stride.reach, y); j < i; j++) {
            const sw_cell other = cells->cell[j];
            if (other.y != y || other.x > cell.x + stride.reach) break;
            if (abs(other.z - cell.z) > stride.step) continue;
            const size_t root = find_root(parent, j);
            parent[find_root(parent, i)] = root;
        }
}

bool sw_cells_keep_sheets(sw_cells *cells, sw_stride stride, uint64_t enough, sw_error *error) {
    SW_AUTO_FREE size_t *parent = SW_NEW(size_t, cells->count, error);
    SW_AUTO_FREE uint64_t *weight = SW_NEW(uint64_t, cells->count, error);
    if (!parent || !weight) return false;
    for (size_t i = 0; i < cells->count; i++) {
        parent[i] = i;
        join_earlier_neighbours(cells, i, stride, parent);
    }
    size_t heaviest = 0, kept = 0;
    for (size_t i = 0; i < cells->count; i++) {
        const size_t root = find_root(parent, i);
        weight[root] += cells->cell[i].weight;
        if (weight[root] > weight[heaviest]) heaviest = root;
    }
    for (size_t i = 0; i < cells->count; i++) {
        const size_t root = find_root(parent, i);
        if (root == heaviest || weight[root] >= enough) cells->cell[kept++] = cells->cell[i];
    }
    cells->count = kept;
    return true;
}
