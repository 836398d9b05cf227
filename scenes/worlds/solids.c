#include "scenes/worlds/solids.h"

#include "core/memory.h"

constexpr float INDEX_CELL = 0.15f;   // m, at a grain of 1
constexpr float CREASE_WIDTH = 0.06f; // m, likewise
constexpr float CREASE_DEPTH = 0.45f; // the share of light lost at the bottom of a crease
constexpr float SKIN = 0.003f;        // m, a surface with a solid this close above it is buried

sw_lattice sw_lattice_over(sw_box box, float cell) {
    const sw_vec3 size = sw_scale(sw_sub(box.max, box.min), 1 / cell);
    sw_lattice lattice = {
        box.min, cell, {(int)ceilf(size.x - 0.01f), (int)ceilf(size.y - 0.01f), (int)ceilf(size.z - 0.01f)}};
    lattice.cells = (size_t)lattice.size[0] * lattice.size[1] * lattice.size[2];
    return lattice;
}

void sw_lattice_find(const sw_lattice *lattice, sw_vec3 point, int at[3]) {
    const sw_vec3 cells = sw_scale(sw_sub(point, lattice->origin), 1 / lattice->cell);
    at[0] = sw_clamp_int((int)cells.x, 0, lattice->size[0] - 1);
    at[1] = sw_clamp_int((int)cells.y, 0, lattice->size[1] - 1);
    at[2] = sw_clamp_int((int)cells.z, 0, lattice->size[2] - 1);
}

sw_vec3 sw_block_corner(const sw_block *block, int number, float margin) {
    const sw_vec3 signs = {number & 1 ? 1 : -1, number & 2 ? 1 : -1, number & 4 ? 1 : -1};
    const sw_vec3 local = sw_tint(sw_add(block->half, (sw_vec3){margin, margin, margin}), signs);
    return sw_add(block->pose.position, sw_rotate(block->pose.orientation, local));
}

sw_walk sw_walk_near_block(const sw_lattice *lattice, const sw_block *block, float margin) {
    sw_box box = SW_EMPTY_BOX;
    for (int corner = 0; corner < 8; corner++) box = sw_box_grow(box, sw_block_corner(block, corner, margin));
    sw_walk walk;
    sw_lattice_find(lattice, box.min, walk.at);
    sw_lattice_find(lattice, box.min, walk.first);
    sw_lattice_find(lattice, box.max, walk.last);
    return walk;
}

void sw_walk_on(sw_walk *walk) {
    for (int axis = 0; ++walk->at[axis] > walk->last[axis] && axis < 2; axis++)
        walk->at[axis] = walk->first[axis];
}

float sw_block_distance(const sw_block *block, sw_vec3 point) {
    const sw_vec3 local = sw_unrotate(block->pose.orientation, sw_sub(point, block->pose.position));
    sw_vec3 past = sw_sub((sw_vec3){fabsf(local.x), fabsf(local.y), fabsf(local.z)}, block->half);
    if (block->cylinder)
        past = (sw_vec3){sqrtf(local.x * local.x + local.y * local.y) - block->half.x, -1e9f, past.z};
    past = sw_add(past, (sw_vec3){block->rounding, block->rounding, block->rounding});
    const float outside = sw_length((sw_vec3){sw_max(past.x, 0), sw_max(past.y, 0), sw_max(past.z, 0)});
    return outside + sw_min(sw_max(past.x, sw_max(past.y, past.z)), 0) - block->rounding;
}

// Counts each cell's blocks or, once there is room for them, files them from the end of the cell's run.
static void file_blocks(sw_solids *solids) {
    for (uint32_t number = 0; number < solids->model->blocks; number++)
        for (sw_walk walk = sw_walk_near_block(&solids->lattice, &solids->model->block[number],
                                               CREASE_WIDTH * solids->model->grain);
             walk.at[2] <= walk.last[2]; sw_walk_on(&walk)) {
            uint32_t *start = &solids->start[sw_lattice_index(&solids->lattice, walk.at)];
            if (solids->block)
                solids->block[--*start] = number;
            else
                ++*start;
        }
}

bool sw_solids_index(sw_solids *solids, const sw_model *model, sw_error *error) {
    *solids = (sw_solids){model, sw_lattice_over(model->bounds, INDEX_CELL * model->grain)};
    solids->start = SW_NEW(uint32_t, solids->lattice.cells + 1, error);
    if (!solids->start) return false;
    file_blocks(solids);
    for (size_t cell = 0; cell < solids->lattice.cells; cell++)
        solids->start[cell + 1] += solids->start[cell];
    solids->block = SW_NEW(uint32_t, solids->start[solids->lattice.cells], error);
    if (!solids->block) return false;
    file_blocks(solids);
    return true;
}

void sw_solids_release(sw_solids *solids) {
    free(solids->start);
    free(solids->block);
}

float sw_solids_openness(const sw_solids *solids, sw_vec3 point, sw_vec3 normal, size_t own) {
    if (!sw_box_holds(solids->model->bounds, point)) return 1;
    const float crease = CREASE_WIDTH * solids->model->grain;
    int at[3];
    const sw_vec3 above = sw_add_scaled(point, normal, crease);
    sw_lattice_find(&solids->lattice, above, at);
    const uint32_t *start = &solids->start[sw_lattice_index(&solids->lattice, at)];
    float room = crease;
    for (uint32_t i = start[0]; i < start[1]; i++) {
        if (solids->block[i] == own) continue;
        const sw_block *block = &solids->model->block[solids->block[i]];
        const float distance = sw_block_distance(block, above);
        if (distance >= crease) continue;
        if (sw_block_distance(block, sw_add_scaled(point, normal, SKIN)) < 0) return 0;
        room = sw_min(room, sw_max(distance, 0));
    }
    return 1 - CREASE_DEPTH * sw_square(1 - room / crease);
}
