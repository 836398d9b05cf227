// Light is swept through the grid along 24 fixed directions (the method of discrete ordinates), once for
// each bounce. Unlike traced rays this leaves no noise, which would cost splats.
#include "scenes/worlds/light.h"

#include "core/memory.h"
#include "core/work.h"
#include "scenes/jobs.h"

#include <string.h>

constexpr float FAINTEST = 0.035f; // a lamp is followed until its light has fallen to this
constexpr float LAMP_SIZE = 0.6f;  // m, light stops growing nearer than this
constexpr float LEAF_SHADE = 0.3f; // the share of its area with which a leaf stops light
constexpr float DARKEST = 0.12f;   // what a surface gets where no empty cell is near

// An octant's three directions each have the cosine STEEP with one axis and SHALLOW with the others.
constexpr float STEEP = 0.8689f;
constexpr float SHALLOW = 0.35f;

// A face of a solid cell that borders on an empty one.
typedef struct mirror {
    size_t solid, empty;
    int facing;
    sw_radiance colour;
    sw_radiance direct; // from lamps and the sun
} mirror;

typedef struct solver {
    sw_light *light;
    const sw_model *model;
    ptrdiff_t stride[3];
    uint32_t *block; // (cells) one more than the number of the block that fills each; 0 for none
    float *seen;     // (cells) how much of the present lamp each sees
    float *foliage;  // (cells) the area of leaves in each, in faces of a cell
    mirror *mirror;
    size_t mirrors, mirror_capacity;
    int octant;
} solver;

static sw_radiance radiance(sw_vec3 colour) { return (sw_radiance){colour.x, colour.y, colour.z}; }

// A board thinner than a cell still fills one, but a stick fills none.
static void fill_block(solver *grid, uint32_t number) {
    const sw_lattice *lattice = &grid->light->lattice;
    sw_block block = grid->model->block[number];
    const float half = lattice->cell / 2;
    if ((block.half.x < 1.2f * half) + (block.half.y < 1.2f * half) + (block.half.z < 1.2f * half) > 1)
        return;
    if (block.half.z < half) block.half.z = half;
    for (sw_walk walk = sw_walk_near_block(lattice, &block, 0); walk.at[2] <= walk.last[2];
         sw_walk_on(&walk)) {
        const size_t cell = sw_lattice_index(lattice, walk.at);
        if (sw_block_distance(&block, sw_lattice_centre(lattice, walk.at)) > 0) continue;
        grid->light->solid[cell] = true;
        grid->block[cell] = number + 1;
    }
}

static sw_walk whole_grid(const sw_lattice *lattice) {
    return (sw_walk){.last = {lattice->size[0] - 1, lattice->size[1] - 1, lattice->size[2] - 1}};
}

static void fill_foliage(solver *grid) {
    const sw_model *model = grid->model;
    const sw_lattice *lattice = &grid->light->lattice;
    for (const sw_leaf *leaf = model->leaf; leaf < model->leaf + model->leaves; leaf++) {
        if (!sw_box_holds(model->bounds, leaf->centre)) continue;
        int at[3];
        sw_lattice_find(lattice, leaf->centre, at);
        grid->foliage[sw_lattice_index(lattice, at)] +=
            2 * SW_PI * sw_length(sw_cross(leaf->along, leaf->across)) / sw_square(lattice->cell);
    }
}

// The outermost cells are solid, and shine like the sky and the surroundings.
static void fill_border(solver *grid) {
    sw_light *light = grid->light;
    for (sw_walk walk = whole_grid(&light->lattice); walk.at[2] <= walk.last[2]; sw_walk_on(&walk)) {
        bool border = false;
        for (int axis = 0; axis < 3; axis++) border |= walk.at[axis] == 0 || walk.at[axis] == walk.last[axis];
        if (!border) continue;
        const size_t cell = sw_lattice_index(&light->lattice, walk.at);
        light->solid[cell] = true;
        for (int way = 0; way < 6; way++)
            light->flow[cell][way] =
                radiance(way == 4 ? grid->model->weather.skylight : grid->model->surroundings);
    }
}

// A cell sees as much of the lamp as do its three neighbours on the way there.
static void shine_into_octant(solver *grid, const sw_lamp *lamp, const int home[3], int octant) {
    sw_light *light = grid->light;
    const int sign[3] = {octant & 1 ? 1 : -1, octant & 2 ? 1 : -1, octant & 4 ? 1 : -1};
    const float range = sqrtf(lamp->power.y / FAINTEST);
    int last[3];
    for (int axis = 0; axis < 3; axis++)
        last[axis] = sw_min_int((int)(range / light->lattice.cell),
                                sign[axis] > 0 ? light->lattice.size[axis] - 1 - home[axis] : home[axis]);
    const ptrdiff_t step[3] = {sign[0] * grid->stride[0], sign[1] * grid->stride[1],
                               sign[2] * grid->stride[2]};
    const ptrdiff_t start = (ptrdiff_t)sw_lattice_index(&light->lattice, home);
    for (int z = 0; z <= last[2]; z++)
        for (int y = 0; y <= last[1]; y++)
            for (int x = 0; x <= last[0]; x++) {
                const ptrdiff_t cell = start + x * step[0] + y * step[1] + z * step[2];
                float *seen = &grid->seen[cell];
                *seen = cell == start;
                if (cell == start || light->solid[cell]) continue;
                const float sum = (x ? x * seen[-step[0]] : 0) + (y ? y * seen[-step[1]] : 0) +
                                  (z ? z * seen[-step[2]] : 0);
                if (sum < 0.01f) continue;
                *seen = sum / (x + y + z);
                // Cells in line with the lamp lie in several octants, and are lit in one of them.
                if ((!x && sign[0] < 0) || (!y && sign[1] < 0) || (!z && sign[2] < 0)) continue;
                const float cells = sqrtf(x * x + y * y + z * z),
                            squared = sw_square(cells * light->lattice.cell);
                const float beam =
                    sw_mix(1, lamp->upward, 0.5f + 0.5f * sw_clamp(2.f * sign[2] * z / cells, -1, 1));
                const float fade = sw_max(0, 1 - sw_square(squared / sw_square(range)));
                const sw_radiance arriving =
                    radiance(lamp->power) *
                    (*seen * beam * fade / (cells * (squared + sw_square(LAMP_SIZE))));
                light->flow[cell][sign[0] > 0] += arriving * (float)x;
                light->flow[cell][2 + (sign[1] > 0)] += arriving * (float)y;
                light->flow[cell][4 + (sign[2] > 0)] += arriving * (float)z;
            }
}

static void shine_lamps(solver *grid) {
    for (const sw_lamp *lamp = grid->model->lamp; lamp < grid->model->lamp + grid->model->lamps; lamp++) {
        int home[3];
        sw_lattice_find(&grid->light->lattice, lamp->position, home);
        for (int octant = 0; octant < 8; octant++) shine_into_octant(grid, lamp, home, octant);
    }
}

static bool find_mirrors(solver *grid, const sw_sun *sun, sw_error *error) {
    const sw_light *light = grid->light;
    for (sw_walk walk = whole_grid(&light->lattice); walk.at[2] <= walk.last[2]; sw_walk_on(&walk)) {
        const size_t empty = sw_lattice_index(&light->lattice, walk.at);
        for (int facing = 0; facing < 6 && !light->solid[empty]; facing++) {
            const int axis = facing / 2, sign = facing % 2 ? 1 : -1;
            const size_t solid = empty - sign * grid->stride[axis];
            if (!grid->block[solid]) continue;
            if (!SW_RESERVE(grid->mirror, grid->mirror_capacity, grid->mirrors + 1, error)) return false;
            const sw_vec3 normal = {sign * (axis == 0), sign * (axis == 1), sign * (axis == 2)};
            const float sunny = sw_sun_share(sun, sw_lattice_centre(&light->lattice, walk.at), normal);
            grid->mirror[grid->mirrors++] =
                (mirror){solid, empty, facing, radiance(grid->model->block[grid->block[solid] - 1].colour),
                         light->flow[empty][facing ^ 1] + radiance(grid->model->weather.sunlight) * sunny};
        }
    }
    return true;
}

// Surfaces send on what fell on them, and the air is cleared for the next sweep.
static void bounce(solver *grid, bool after_sweep) {
    sw_light *light = grid->light;
    for (const mirror *face = grid->mirror; face < grid->mirror + grid->mirrors; face++) {
        const sw_radiance swept = after_sweep ? light->flow[face->empty][face->facing ^ 1] : (sw_radiance){};
        light->flow[face->solid][face->facing] = face->colour * (face->direct + swept);
    }
    for (size_t cell = 0; cell < light->lattice.cells; cell++)
        if (!light->solid[cell]) memset(light->flow[cell], 0, sizeof light->flow[cell]);
}

// `carried` is the light in the octant's three directions, and `from` the same for the cells upstream.
static inline void pass_cell(sw_light *light, ptrdiff_t cell, const ptrdiff_t step[3], const int way[3],
                             sw_radiance *const from[3], float foliage, sw_radiance carried[3]) {
    constexpr float SUM = STEEP + 2 * SHALLOW;
    sw_radiance leaving[3] = {};
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t upstream = cell - step[axis];
        for (int ray = 0; ray < 3; ray++)
            leaving[ray] += (light->solid[upstream] ? light->flow[upstream][way[axis]] : from[axis][ray]) *
                            ((ray == axis ? STEEP : SHALLOW) / SUM);
    }
    if (foliage > 0) {
        const sw_radiance passed = 1 / (1 + LEAF_SHADE * foliage * (sw_radiance){1, 0.92f, 1.15f});
        for (int ray = 0; ray < 3; ray++) leaving[ray] *= passed;
    }
    const sw_radiance all = (leaving[0] + leaving[1] + leaving[2]) * (SHALLOW / (4 * SUM));
    for (int axis = 0; axis < 3; axis++) {
        light->flow[cell][way[axis]] += all + leaving[axis] * ((STEEP - SHALLOW) / (4 * SUM));
        carried[axis] = leaving[axis];
    }
}

// Opposite octants add to different flows, so the two can be swept at once.
static bool sweep_octant(void *context, size_t opposite, sw_error *error) {
    const solver *grid = context;
    const int *size = grid->light->lattice.size, octant = opposite ? 7 - grid->octant : grid->octant;
    SW_AUTO_FREE sw_radiance(*layer)[3] = sw_allocate(grid->stride[2], sizeof *layer, error);
    if (!layer) return false;
    ptrdiff_t step[3], start = 0;
    int way[3];
    for (int axis = 0; axis < 3; axis++) {
        const bool rising = octant >> axis & 1;
        way[axis] = 2 * axis + rising;
        step[axis] = rising ? grid->stride[axis] : -grid->stride[axis];
        start += rising ? 0 : (size[axis] - 1) * grid->stride[axis];
    }
    for (int z = 1; z < size[2] - 1; z++)
        for (int y = 1; y < size[1] - 1; y++)
            for (int x = 1; x < size[0] - 1; x++) {
                const ptrdiff_t cell = start + x * step[0] + y * step[1] + z * step[2];
                sw_radiance(*here)[3] = layer + y * size[0] + x;
                if (!grid->light->solid[cell])
                    pass_cell(grid->light, cell, step, way,
                              (sw_radiance *[]){here[-1], here[-size[0]], *here}, grid->foliage[cell], *here);
            }
    return true;
}

static void take_means(sw_light *light) {
    const size_t layer = (size_t)light->lattice.size[0] * light->lattice.size[1];
    for (int z = 0; z < light->lattice.size[2]; z++) {
        float empty = 1e-6f;
        for (size_t cell = z * layer; cell < (z + 1) * layer; cell++) {
            for (int way = 0; way < 6 && !light->solid[cell]; way++)
                light->mean[z][way] += light->flow[cell][way];
            empty += !light->solid[cell];
        }
        for (int way = 0; way < 6; way++) light->mean[z][way] /= empty;
    }
}

static void release_solver(solver *grid) {
    free(grid->block);
    free(grid->seen);
    free(grid->foliage);
    free(grid->mirror);
}

bool sw_light_solve(sw_light *light, const sw_model *model, const sw_sun *sun, const sw_work *work,
                    sw_error *error) {
    const float cell = SW_LIGHT_CELL * model->grain;
    const sw_vec3 border = {cell, cell, cell};
    *light = (sw_light){
        sw_lattice_over((sw_box){sw_sub(model->bounds.min, border), sw_add(model->bounds.max, border)}, cell),
        .bounds = model->bounds};
    const int *size = light->lattice.size;
    [[gnu::cleanup(release_solver)]] solver grid = {light, model, {1, size[0], (ptrdiff_t)size[0] * size[1]}};
    light->solid = SW_NEW(bool, light->lattice.cells, error);
    light->flow = sw_allocate(light->lattice.cells, sizeof *light->flow, error);
    grid.block = SW_NEW(uint32_t, light->lattice.cells, error);
    grid.seen = SW_NEW(float, light->lattice.cells, error);
    grid.foliage = SW_NEW(float, light->lattice.cells, error);
    light->mean = sw_allocate(size[2], sizeof *light->mean, error);
    if (!light->solid || !light->flow || !light->mean || !grid.block || !grid.seen || !grid.foliage)
        return false;

    for (uint32_t block = 0; block < model->blocks; block++) fill_block(&grid, block);
    fill_foliage(&grid);
    fill_border(&grid);
    shine_lamps(&grid);
    if (!find_mirrors(&grid, sun, error)) return false;
    const sw_work quiet = {.threads = sw_min_int(sw_threads(work), 2)};
    for (int pass = 0; pass < model->bounces; pass++) {
        if (!sw_report(work, "Lighting the world", pass, model->bounces, error)) return false;
        bounce(&grid, pass > 0);
        for (grid.octant = 0; grid.octant < 4; grid.octant++)
            if (!sw_run_jobs(sweep_octant, &grid, 2, "", &quiet, error)) return false;
    }
    shine_lamps(&grid);
    take_means(light);
    return sw_report(work, "Lighting the world", model->bounces, model->bounces, error);
}

void sw_light_release(sw_light *light) {
    free(light->solid);
    free(light->flow);
    free(light->mean);
}

static sw_radiance falling_on(const sw_radiance flow[6], sw_vec3 normal) {
    const sw_vec3 facing = sw_tint(normal, normal);
    return flow[normal.x < 0] * facing.x + flow[2 + (normal.y < 0)] * facing.y +
           flow[4 + (normal.z < 0)] * facing.z;
}

sw_vec3 sw_light_mean(const sw_light *light, float height, sw_vec3 normal) {
    const sw_lattice *lattice = &light->lattice;
    const float above_ground = sw_max(height, lattice->cell) - lattice->origin.z;
    const sw_radiance mean = falling_on(
        light->mean[sw_min_int((int)(above_ground / lattice->cell), lattice->size[2] - 2)], normal);
    return (sw_vec3){mean[0], mean[1], mean[2]};
}

sw_vec3 sw_light_at(const sw_light *light, sw_vec3 point, sw_vec3 normal) {
    if (!sw_box_holds(light->bounds, point)) return sw_light_mean(light, point.z, normal);
    const sw_lattice *lattice = &light->lattice;
    const sw_vec3 cells =
        sw_add_scaled(sw_scale(sw_sub(point, lattice->origin), 1 / lattice->cell), normal, 0.7f);
    const float place[3] = {cells.x - 0.5f, cells.y - 0.5f, cells.z - 0.5f};
    int low[3];
    float share[3][2];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = sw_clamp_int((int)place[axis], 0, lattice->size[axis] - 2);
        share[axis][1] = sw_clamp(place[axis] - low[axis], 0, 1);
        share[axis][0] = 1 - share[axis][1];
    }
    float total = 0.01f;
    sw_radiance sum = (sw_radiance){} + DARKEST * total;
    for (int corner = 0; corner < 8; corner++) {
        const int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
        const size_t cell = sw_lattice_index(lattice, (int[]){low[0] + x, low[1] + y, low[2] + z});
        if (light->solid[cell]) continue;
        const float weight = share[0][x] * share[1][y] * share[2][z];
        sum += falling_on(light->flow[cell], normal) * weight;
        total += weight;
    }
    return sw_scale((sw_vec3){sum[0], sum[1], sum[2]}, 1 / total);
}
