#include "scenes/worlds/model.h"

#include "core/memory.h"

constexpr float SHARP_OVERHANG = 0.028f;             // m
constexpr float TILE_OVERHANG = 0.018f;              // m, which also sets the width of joints
constexpr float SOFT_OVERHANG = 0.035f;              // m, where the surface curves on into the next patch
constexpr float ROD_SPACING = 0.25f;                 // m along something thin
constexpr float OUTDOOR_OVERHANG = 2.1f;             // times these
constexpr sw_vec3 DETAIL_LOSS = {0.6f, 0.6f, 0.41f}; // how much wider splats grow for each m from the site
constexpr sw_vec3 AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

void sw_model_release(sw_model *model) {
    free(model->patch);
    free(model->finish);
    free(model->block);
    free(model->lamp);
    free(model->leaf);
}

sw_vec3 sw_pick_direction(sw_model *model) {
    for (;;) {
        const uint64_t bits = sw_random_bits(&model->random);
        const sw_vec3 point =
            sw_scale((sw_vec3){(int16_t)bits, (int16_t)(bits >> 16), (int16_t)(bits >> 32)}, 0x1p-15f);
        const float squared = sw_dot(point, point);
        if (squared < 1 && squared > 0.01f) return sw_unit(point);
    }
}

sw_pose sw_enter_tilted(sw_model *model, sw_vec3 origin, sw_vec3 axis, float angle) {
    const sw_pose outer = model->frame;
    model->frame = sw_pose_compose(outer, (sw_pose){origin, sw_quat_about(axis, angle)});
    return outer;
}

sw_pose sw_enter(sw_model *model, sw_vec3 origin, float yaw) {
    return sw_enter_tilted(model, origin, AXES[2], yaw);
}

static sw_vec3 to_world(const sw_model *model, sw_vec3 point) {
    return sw_add(model->frame.position, sw_rotate(model->frame.orientation, point));
}

static float coarseness_of(const sw_model *model, sw_box box) {
    return 1 + sw_length(sw_tint(sw_box_apart(model->site, box), DETAIL_LOSS));
}

float sw_coarseness(const sw_model *model, sw_vec3 point) {
    const sw_vec3 place = to_world(model, point);
    return coarseness_of(model, (sw_box){place, place});
}

static void choose_spacing(const sw_model *model, sw_patch *patch, sw_material *material) {
    sw_box box = SW_EMPTY_BOX;
    for (int i = 0; i < 4; i++) box = sw_box_grow(box, patch->corner[i]);
    const float coarseness = coarseness_of(model, box);
    const sw_spacing usual = sw_material_spacing(material);
    patch->widest = coarseness * (patch->widest > 0 ? patch->widest : usual.widest);
    patch->widest_along_v =
        coarseness * (patch->widest_along_v > 0 ? patch->widest_along_v : usual.widest_along_v);
    patch->finest = coarseness * usual.finest;
    patch->overhang *= coarseness * (model->grain == 1     ? 1
                                     : material->has_joint ? 0.7f * OUTDOOR_OVERHANG
                                                           : OUTDOOR_OVERHANG);
    material->has_joint &= coarseness < 2;
}

static void add_patch(sw_model *model, sw_patch patch, sw_material material, size_t block) {
    model->failed = model->failed ||
                    !SW_RESERVE(model->patch, model->patch_capacity, model->patches + 1, model->error) ||
                    !SW_RESERVE(model->finish, model->finish_capacity, model->patches + 1, model->error);
    if (model->failed) return;
    for (int i = 0; i < 4; i++) {
        patch.corner[i] = to_world(model, patch.corner[i]);
        patch.normal[i] = sw_rotate(model->frame.orientation, patch.normal[i]);
    }
    if (patch.finest == 0) choose_spacing(model, &patch, &material);
    model->patch[model->patches] = patch;
    model->finish[model->patches++] =
        (sw_finish){material, {sw_patch_length(&patch, 0), sw_patch_length(&patch, 1)}, block};
}

static size_t add_block(sw_model *model, sw_box box, float rounding, bool cylinder, sw_vec3 colour) {
    const sw_pose pose = {to_world(model, sw_lerp(box.min, box.max, 0.5f)), model->frame.orientation};
    if (sw_box_gap(model->bounds, (sw_box){pose.position, pose.position}) > sw_distance(box.min, box.max) / 2)
        return SIZE_MAX;
    model->failed =
        model->failed || !SW_RESERVE(model->block, model->block_capacity, model->blocks + 1, model->error);
    if (model->failed) return SIZE_MAX;
    model->block[model->blocks] =
        (sw_block){pose, sw_scale(sw_sub(box.max, box.min), 0.5f), rounding, cylinder, colour};
    return model->blocks++;
}

void sw_add_lamp(sw_model *model, sw_lamp lamp) {
    model->failed =
        model->failed || !SW_RESERVE(model->lamp, model->lamp_capacity, model->lamps + 1, model->error);
    lamp.position = to_world(model, lamp.position);
    if (!model->failed) model->lamp[model->lamps++] = lamp;
}

void sw_add_leaf(sw_model *model, sw_leaf leaf) {
    model->failed =
        model->failed || (model->leaves == model->leaf_capacity &&
                          !SW_RESERVE(model->leaf, model->leaf_capacity, model->leaves + 1, model->error));
    const sw_quat turn = model->frame.orientation;
    if (!model->failed)
        model->leaf[model->leaves++] = (sw_leaf){to_world(model, leaf.centre), sw_rotate(turn, leaf.along),
                                                 sw_rotate(turn, leaf.across), leaf.colour};
}

void sw_leaf_corners(const sw_leaf *leaf, sw_vec3 corner[4]) {
    constexpr float REACH = 1.77f; // sigmas: the root of pi
    for (int i = 0; i < 4; i++)
        corner[i] = sw_add_scaled(leaf->centre, i % 3 ? leaf->along : leaf->across, i < 2 ? -REACH : REACH);
}

// One face of a box. Its v is upright, unless it is the top or the bottom.
typedef struct face {
    sw_vec3 origin, u, v, normal;
    float width, height, depth; // m, of the box along u, v and the normal
} face;

static face face_of(sw_box box, int number) {
    const int axis = number / 2;
    const sw_vec3 size = sw_sub(box.max, box.min), u = AXES[axis == 0], v = AXES[axis == 2 ? 1 : 2];
    const float depth = sw_dot(size, AXES[axis]);
    return (face){sw_add_scaled(box.min, AXES[axis], number % 2 ? depth : 0),
                  u,
                  v,
                  sw_scale(AXES[axis], number % 2 ? 1 : -1),
                  sw_dot(size, u),
                  sw_dot(size, v),
                  depth};
}

static sw_patch part_of(const face *side, const float u[2], const float v[2]) {
    sw_patch patch = {.overhang = SHARP_OVERHANG};
    for (int i = 0; i < 4; i++) {
        patch.corner[i] = sw_add_scaled(sw_add_scaled(side->origin, side->u, u[i % 2]), side->v, v[i / 2]);
        patch.normal[i] = side->normal;
    }
    return patch;
}

// Splats are sorted by their centres, so wide ones on a thin board would show through from its far side.
static float spacing_on_board(float thickness, const sw_material *material) {
    return sw_min(sw_max(thickness, 0.07f), sw_material_spacing(material).widest);
}

void sw_add_box_faces(sw_model *model, sw_box box, unsigned faces, sw_material material) {
    const size_t block = add_block(model, box, 0, false, material.colour);
    material.seed += (uint32_t)block * (material.pattern == SW_WOOD);
    for (int number = 0; number < 6; number++) {
        if (!(faces >> number & 1)) continue;
        const face side = face_of(box, number);
        sw_patch patch = part_of(&side, (float[]){0, side.width}, (float[]){0, side.height});
        patch.is_crisp = true;
        if (faces >> (number ^ 1) & 1) patch.widest = spacing_on_board(side.depth, &material);
        add_patch(model, patch, material, block);
    }
}

void sw_add_box(sw_model *model, sw_box box, sw_material material) {
    sw_add_box_faces(model, box, SW_ALL_FACES, material);
}

// Pulls a patch of a sharp box onto the rounded one, which lies `rounding` outside `core`.
static sw_patch round_off(sw_patch patch, sw_box core, float rounding) {
    for (int i = 0; i < 4; i++) {
        const sw_vec3 sharp = patch.corner[i];
        const sw_vec3 nearest = {sw_clamp(sharp.x, core.min.x, core.max.x),
                                 sw_clamp(sharp.y, core.min.y, core.max.y),
                                 sw_clamp(sharp.z, core.min.z, core.max.z)};
        patch.normal[i] = sw_unit(sw_sub(sharp, nearest));
        patch.corner[i] = sw_add_scaled(nearest, patch.normal[i], rounding);
    }
    patch.overhang = SOFT_OVERHANG;
    return patch;
}

void sw_add_rounded_box(sw_model *model, sw_box box, float rounding, sw_material material) {
    const size_t block = add_block(model, box, rounding, false, material.colour);
    const sw_vec3 inset = {rounding, rounding, rounding};
    const sw_box core = {sw_add(box.min, inset), sw_sub(box.max, inset)};
    for (int number = 0; number < 6; number++) {
        const face side = face_of(box, number);
        const float u[] = {
            0, 0.6f * rounding, rounding, side.width - rounding, side.width - 0.6f * rounding, side.width};
        const float v[] = {
            0, 0.6f * rounding, rounding, side.height - rounding, side.height - 0.6f * rounding, side.height};
        for (int part = 0; part < 25; part++)
            add_patch(model, round_off(part_of(&side, u + part % 5, v + part / 5), core, rounding), material,
                      block);
    }
}

void sw_add_tiled_box(sw_model *model, sw_box box, sw_faces which, sw_tiling tiling) {
    const size_t block = add_block(model, box, 0, false, tiling.material.colour);
    const face side = face_of(box, __builtin_ctz(which));
    const int rows = sw_max_int(1, (int)roundf(side.height / tiling.width));
    for (int row = 0; row < rows; row++) {
        const float v[] = {side.height * row / rows, side.height * (row + 1) / rows};
        const float shift = row * tiling.stagger - floorf(row * tiling.stagger);
        for (int column = 0; (column - shift) * tiling.length < side.width; column++) {
            const float start = (column - shift) * tiling.length;
            const float u[] = {sw_max(start, 0), sw_min(start + tiling.length, side.width)};
            sw_material tile = tiling.material;
            const float brightness = 1 + sw_pick(model, -tiling.variation, tiling.variation);
            tile.colour = sw_scale(tile.colour, brightness);
            tile.seed = (uint32_t)model->patches;
            sw_patch patch = part_of(&side, u, v);
            patch.overhang = TILE_OVERHANG;
            if (u[1] - u[0] > 1e-3f) add_patch(model, patch, tile, block);
        }
    }
}

// Near by, each unit is four splats by four, the first of which are its joints.
void sw_add_courses(sw_model *model, sw_box box, unsigned faces, sw_material material, float length,
                    float height) {
    constexpr float SPLATS = 2.7f * SW_COURSES_IN_A_PATCH; // at least, so halving makes it 4
    const size_t block = add_block(model, box, 0, false, material.colour);
    for (int number = 0; number < 6; number++) {
        const face side = face_of(box, number);
        const int columns = sw_max_int(1, (int)roundf(side.width / (SW_COURSES_IN_A_PATCH * length)));
        const int rows = sw_max_int(1, (int)roundf(side.height / (SW_COURSES_IN_A_PATCH * height)));
        const float width = side.width / columns, rise = side.height / rows;
        for (int part = 0; part < rows * columns && faces >> number & 1; part++) {
            const int column = part % columns, row = part / columns;
            sw_patch patch = part_of(&side, (float[]){column * width, (column + 1) * width},
                                     (float[]){row * rise, (row + 1) * rise});
            patch.widest = sw_max(width, 2 * length) / SPLATS;
            patch.widest_along_v = sw_max(rise, 2 * height) / SPLATS;
            patch.overhang = INFINITY;
            material.seed = 2 * (uint32_t)model->patches;
            add_patch(model, patch, material, block);
        }
    }
}

static sw_vec3 skin_point(sw_skin skin, int row, int column) {
    const sw_vec3 *line = skin.point + (size_t)sw_clamp_int(row, 0, skin.rows - 1) * skin.columns;
    const int last = skin.columns - 1;
    if (column >= 0 && column <= last) return line[column];
    const bool is_closed = sw_distance(line[0], line[last]) < 1e-4f;
    return line[is_closed ? (column + last) % last : sw_clamp_int(column, 0, last)];
}

void sw_add_skin_patch(sw_model *model, sw_skin skin, int row, int column, sw_material material) {
    sw_patch patch = {.overhang = INFINITY};
    for (int i = 0; i < 4; i++) {
        const int y = row + i / 2, x = column + i % 2;
        patch.corner[i] = skin_point(skin, y, x);
        patch.normal[i] = sw_unit(sw_cross(sw_sub(skin_point(skin, y, x + 1), skin_point(skin, y, x - 1)),
                                           sw_sub(skin_point(skin, y + 1, x), skin_point(skin, y - 1, x))));
    }
    add_patch(model, patch, material, SIZE_MAX);
}

void sw_add_skin(sw_model *model, sw_skin skin, sw_material material) {
    for (int row = 0; row + 1 < skin.rows; row++)
        for (int column = 0; column + 1 < skin.columns; column++)
            sw_add_skin_patch(model, skin, row, column, material);
}

static void add_band(sw_model *model, sw_vec3 base, const sw_ring ring[2], int sides, sw_patch style,
                     sw_material material, size_t block) {
    const float rise = ring[1].height - ring[0].height, narrowing = ring[0].radius - ring[1].radius;
    for (int side = 0; side < sides; side++) {
        for (int i = 0; i < 4; i++) {
            const int edge = (side + i % 2) % sides;
            const float angle = 2 * SW_PI * edge / sides, x = sw_cos(angle), y = sw_sin(angle);
            const sw_ring at = ring[i / 2];
            style.corner[i] = sw_add(base, (sw_vec3){x * at.radius, y * at.radius, at.height});
            style.normal[i] = sw_unit((sw_vec3){x * rise, y * rise, narrowing});
        }
        add_patch(model, style, material, block);
    }
}

static void add_outline(sw_model *model, sw_vec3 base, const sw_ring *outline, size_t rings,
                        sw_material material, size_t block) {
    float radius = 0;
    for (size_t i = 0; i < rings; i++) radius = sw_max(radius, outline[i].radius);
    const int sides = sw_clamp_int((int)(300 * radius / model->grain), 4, 64);
    const sw_patch style = {.overhang = SOFT_OVERHANG,
                            .widest = spacing_on_board(radius / 4, &material),
                            .widest_along_v = radius < 0.05f ? ROD_SPACING : 0};
    for (size_t i = 0; i + 1 < rings; i++) add_band(model, base, outline + i, sides, style, material, block);
}

void sw_add_turned(sw_model *model, sw_vec3 base, const sw_ring *outline, size_t rings,
                   sw_material material) {
    add_outline(model, base, outline, rings, material, SIZE_MAX);
}

void sw_add_cylinder(sw_model *model, sw_vec3 base, float radius, float height, sw_material material) {
    const sw_box box = {sw_add(base, (sw_vec3){-radius, -radius, 0}),
                        sw_add(base, (sw_vec3){radius, radius, height})};
    const size_t block = add_block(model, box, 0, true, material.colour);
    add_outline(model, base, SW_OUTLINE({0, 0}, {radius, 0}, {radius, height}, {0, height}), material, block);
}

void sw_add_rod(sw_model *model, sw_vec3 from, sw_vec3 to, float radius, sw_material material) {
    const sw_vec3 along = sw_sub(to, from), hinge = sw_cross(AXES[2], along);
    const sw_pose outer = sw_enter_tilted(model, from, sw_length(hinge) > 1e-6f ? sw_unit(hinge) : AXES[0],
                                          sw_atan2(sw_length(hinge), along.z));
    sw_add_turned(model, (sw_vec3){}, SW_OUTLINE({radius, 0}, {radius, sw_length(along)}), material);
    model->frame = outer;
}

void sw_add_sheet(sw_model *model, const sw_vec3 corner[4], sw_material material) {
    sw_patch patch = {.overhang = SHARP_OVERHANG};
    const sw_vec3 normal = sw_unit(sw_cross(sw_sub(corner[3], corner[0]), sw_sub(corner[2], corner[1])));
    for (int i = 0; i < 4; i++) {
        patch.corner[i] = corner[i];
        patch.normal[i] = normal;
    }
    add_patch(model, patch, material, SIZE_MAX);
}

void sw_add_sky(sw_model *model) {
    static const sw_ring DOME[] = {{0, -0.6f},     {0.8f, -0.4f}, {1, -0.03f}, {1, 0.22f},
                                   {0.85f, 0.55f}, {0.5f, 0.87f}, {0, 1}};
    const size_t first = model->patches;
    model->frame = (sw_pose){.orientation = SW_NO_ROTATION};
    for (const sw_ring *ring = DOME; ring + 1 < DOME + SW_COUNT(DOME); ring++) {
        const sw_ring band[] = {{SW_SKY_RADIUS * ring[0].radius, SW_SKY_RADIUS * ring[0].height},
                                {SW_SKY_RADIUS * ring[1].radius, SW_SKY_RADIUS * ring[1].height}};
        const bool is_horizon = ring[0].radius == ring[1].radius;
        const sw_patch style = {
            .widest = is_horizon ? 3 : 5, .finest = is_horizon ? 1 : 2, .overhang = INFINITY};
        add_band(model, (sw_vec3){}, band, 64, style, (sw_material){}, SIZE_MAX);
    }
    model->sky_patches = model->patches - first;
}
