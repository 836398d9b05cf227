// A stretch of woodland about the origin, crossed by two paths, with more woodland all round it.
#include "core/memory.h"
#include "scenes/worlds/noise.h"
#include "scenes/worlds/plants.h"
#include "scenes/worlds/weathered.h"
#include "scenes/worlds/worlds.h"

constexpr float HALF_SITE = 15; // m
constexpr float MARGIN = 1.9f;  // m round the site that is still solid
constexpr float STEP = 1.5f;    // m between the points of the ground
constexpr int POINTS = 85;      // along each side
constexpr float HALF_LAND = STEP * (POINTS - 1) / 2;
constexpr size_t MOST_LEAVES = 1'250'000; // past this, the distant woods are left thinner
constexpr int MAX_CLAIMS = 2000;

typedef struct forest {
    sw_vec3 ground[POINTS][POINTS];
    sw_material floor;
    sw_species species[4]; // the first is the commonest
    struct {
        sw_vec3 centre;
        float radius; // m
    } claim[MAX_CLAIMS];
    int claims;
} forest;

// Hummocks on a swell, with the paths worn into them, and rising ground far away.
static void shape_ground(sw_model *model, forest *wood) {
    const uint32_t seed = wood->floor.seed;
    const float swell = sw_pick(model, 0.7f, 1.3f);
    for (int row = 0; row < POINTS; row++)
        for (int column = 0; column < POINTS; column++) {
            sw_vec3 point = {STEP * column - HALF_LAND, STEP * row - HALF_LAND, 0};
            const float away = sw_max(0, sw_length(point) - 1.4f * HALF_SITE),
                        bank = sw_ease(0.5f, 2.5f, sw_path_distance(point, seed));
            point.z = swell * sw_noise(point.x / 13, point.y / 13, seed + 2) +
                      bank * (0.15f + 0.2f * sw_noise(point.x / 2.6f, point.y / 2.6f, seed + 3)) +
                      away * (0.07f + 0.13f * sw_noise(point.x / 40, point.y / 40, seed + 4));
            wood->ground[row][column] = point;
        }
    sw_add_skin(model, (sw_skin){&wood->ground[0][0], POINTS, POINTS}, wood->floor);
}

static sw_vec3 on_ground(const forest *wood, float x, float y) {
    const float column = (x + HALF_LAND) / STEP, row = (y + HALF_LAND) / STEP;
    const sw_vec3 *near = &wood->ground[(int)row][(int)column],
                  *far = &wood->ground[(int)row + 1][(int)column];
    return sw_lerp(sw_lerp(near[0], near[1], sw_fraction(column)),
                   sw_lerp(far[0], far[1], sw_fraction(column)), sw_fraction(row));
}

static sw_vec3 pick_spot(sw_model *model, const forest *wood, float reach) {
    const float x = sw_pick(model, -reach, reach), y = sw_pick(model, -reach, reach);
    return on_ground(wood, x, y);
}

static bool claim(forest *wood, sw_vec3 centre, float radius) {
    if (wood->claims == MAX_CLAIMS || sw_path_distance(centre, wood->floor.seed) < 0.7f + 0.6f * radius)
        return false;
    for (int i = 0; i < wood->claims; i++)
        if (sw_distance(centre, wood->claim[i].centre) < radius + wood->claim[i].radius) return false;
    wood->claim[wood->claims++] = (typeof(*wood->claim)){centre, radius};
    return true;
}

static sw_species pick_species(sw_model *model, const forest *wood) {
    constexpr size_t KINDS = SW_COUNT(wood->species);
    return wood->species[(int)(KINDS * sw_square(sw_pick(model, 0, 0.999f)))];
}

static void add_grown_tree(sw_model *model, const forest *wood, sw_vec3 base, float) {
    const sw_species species = pick_species(model, wood);
    sw_add_tree(model, base, species, sw_pick(model, 0.6f, 1.12f));
}

static void add_sapling(sw_model *model, const forest *wood, sw_vec3 base, float radius) {
    const sw_species species = pick_species(model, wood);
    sw_add_tree(model, base, species == SW_PINE ? SW_SPRUCE : species, 0.3f * radius);
}

// A young tree that has shot up towards the light.
static void add_pole(sw_model *model, const forest *wood, sw_vec3 base, float) {
    sw_add_tree(model, base, wood->species[0] == SW_BEECH ? SW_BEECH : SW_BIRCH, sw_pick(model, 0.3f, 0.45f));
}

static void add_thicket(sw_model *model, const forest *, sw_vec3 base, float radius) {
    sw_add_bush(model, base, radius, radius * sw_pick(model, 1.8f, 2.8f));
}

// A ball, cut by a few planes and roughened.
static void add_rock(sw_model *model, const forest *wood, sw_vec3 base, float radius) {
    constexpr int ROWS = 13;
    constexpr int COLUMNS = 25;
    sw_vec3 cut[14], point[ROWS][COLUMNS];
    for (size_t i = 0; i < SW_COUNT(cut); i++) {
        cut[i] = sw_pick_direction(model);
        cut[i] = sw_scale(cut[i], sw_pick(model, 1.1f, 1.7f));
    }
    const int stride = radius / sw_coarseness(model, base) > 0.4f ? 1 : 2, rows = ROWS / stride + stride - 1,
              columns = COLUMNS / stride + stride - 1;
    const sw_vec3 size = {1.3f * radius, 1.1f * radius, radius * sw_pick(model, 0.8f, 1.5f)};
    sw_vec3 *next = &point[0][0];
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            const float latitude = sw_mix(-0.7f, 1.56f, row / (rows - 1.f)),
                        longitude = 2 * SW_PI * (column % (columns - 1)) / (columns - 1);
            const sw_vec3 out = {sw_cos(latitude) * sw_cos(longitude), sw_cos(latitude) * sw_sin(longitude),
                                 sw_sin(latitude)};
            float excess = 1;
            for (size_t i = 0; i < SW_COUNT(cut); i++) excess = sw_max(excess, sw_dot(out, cut[i]));
            *next++ = sw_add_scaled(base, sw_tint(out, size),
                                    (1 + 0.12f * sw_world_noise(sw_add(base, out), 3, 1, 2)) / excess);
        }
    const sw_material stone = {SW_ROCK, sw_colour(0x77746c), wood->floor.accent, wood->floor.seed};
    sw_add_skin(model, (sw_skin){&point[0][0], rows, columns}, stone);
    sw_add_box_faces(model, (sw_box){sw_add_scaled(base, size, -0.35f), sw_add_scaled(base, size, 0.35f)},
                     SW_NO_FACES, stone);
}

// A dead trunk with broken ends and the stubs of its boughs.
static void add_dead_wood(sw_model *model, const forest *wood, sw_vec3 from, sw_vec3 to, float radius) {
    constexpr int JOINTS = 8;
    const sw_material bark = sw_bark_of(model, wood->species[1]);
    sw_limb trunk = {.joints = JOINTS};
    for (int i = 0; i < JOINTS; i++) {
        const bool is_end = i == 0 || i == JOINTS - 1;
        const float along = sw_clamp((i - 1.f) / (JOINTS - 3), -0.01f, 1.01f);
        trunk.joint[i] =
            sw_add_scaled(sw_lerp(from, to, along), sw_pick_direction(model), is_end ? 0 : 0.15f * radius);
        trunk.radius[i] = radius * (is_end ? 0.05f : 1 - 0.3f * along);
    }
    sw_add_limb(model, &trunk, bark);
    for (int stub = (int)sw_distance(from, to); stub > 0; stub--) {
        const sw_vec3 start = sw_lerp(from, to, sw_pick(model, 0.3f, 0.95f));
        const sw_vec3 out = sw_add(sw_pick_direction(model), (sw_vec3){0, 0, 0.5f});
        const sw_vec3 elbow = sw_add_scaled(start, out, 0.45f),
                      end = sw_add_scaled(sw_add_scaled(elbow, out, 0.3f), sw_pick_direction(model), 0.2f);
        sw_add_limb(model, &(sw_limb){{start, elbow, end}, {0.035f, 0.025f, 0.01f}, 3}, bark);
    }
}

// Some lie on the ground. Others have broken off high up and lean on their stumps, to be flown under.
static void add_fallen_tree(sw_model *model, const forest *wood, sw_vec3 base, float) {
    const float bearing = sw_pick(model, 0, 2 * SW_PI), length = sw_pick(model, 4, 7),
                radius = sw_pick(model, 0.14f, 0.26f);
    const sw_vec3 lift = {0, 0, 0.7f * radius},
                  tip = on_ground(wood, base.x + length * sw_cos(bearing), base.y + length * sw_sin(bearing));
    const sw_vec3 butt =
        sw_add(base, sw_chance(model, 0.6f) ? (sw_vec3){0, 0, sw_pick(model, 1.6f, 2.5f)} : lift);
    if (butt.z > base.z + 1) add_dead_wood(model, wood, sw_sub(base, lift), butt, 1.15f * radius);
    add_dead_wood(model, wood, butt, sw_add(tip, lift), radius);
}

static void add_stump(sw_model *model, const forest *wood, sw_vec3 base, float radius) {
    add_dead_wood(model, wood, sw_sub(base, (sw_vec3){0, 0, 0.2f}),
                  sw_add(base, (sw_vec3){0, 0, sw_pick(model, 0.3f, 0.7f)}), radius);
}

static void add_ferns(sw_model *model, const forest *wood, sw_vec3 base, float radius) {
    for (int fern = 0; fern < 3; fern++) {
        const sw_vec3 spot = sw_add_scaled(base, sw_pick_direction(model), radius);
        sw_add_fern(model, on_ground(wood, spot.x, spot.y), sw_pick(model, 0.6f, 1));
    }
}

static const struct {
    void (*build)(sw_model *model, const forest *wood, sw_vec3 base, float radius);
    float reach;          // m from the origin, along x and y
    float density;        // tries for each m^2
    float least, largest; // m, the radius that it claims
} GROWTH[] = {
    {add_rock, 26, 0.007f, 0.9f, 1.6f},       {add_fallen_tree, 20, 0.017f, 0.5f, 0.6f},
    {add_grown_tree, 22, 0.085f, 0.7f, 1.1f}, {add_sapling, 21, 0.07f, 0.6f, 1},
    {add_pole, 19, 0.07f, 0.3f, 0.5f},        {add_thicket, 21, 0.07f, 0.6f, 1},
    {add_rock, 22, 0.04f, 0.15f, 0.5f},       {add_stump, 20, 0.008f, 0.2f, 0.3f},
    {add_ferns, 22, 0.11f, 0.4f, 0.6f},       {add_grown_tree, 58, 0.042f, 1.4f, 2},
    {add_thicket, 45, 0.03f, 1.1f, 1.6f},
};

static void add_growth(sw_model *model, forest *wood) {
    for (auto kind = GROWTH; kind < GROWTH + SW_COUNT(GROWTH); kind++)
        for (int tries = (int)(kind->density * sw_pick(model, 0.8f, 1.2f) * sw_square(2 * kind->reach));
             tries > 0 && model->leaves < MOST_LEAVES; tries--) {
            const sw_vec3 base = pick_spot(model, wood, kind->reach);
            const float radius = sw_pick(model, kind->least, kind->largest);
            const bool is_only_scenery = kind->reach > 2 * HALF_SITE;
            const float beyond_fence = sw_max(fabsf(base.x), fabsf(base.y)) - HALF_SITE;
            if (kind->build == add_rock && fabsf(beyond_fence) < 1.3f * radius + 0.7f)
                continue; // a way over it
            if (is_only_scenery && beyond_fence < 6) continue;
            if (claim(wood, base, radius)) kind->build(model, wood, base, radius);
        }
}

// Grass and flowers where the floor is green, and dead leaves and sticks elsewhere.
static void add_ground_cover(sw_model *model, const forest *wood) {
    static const uint32_t BLOOMS[] = {0xe8e6da, 0x7f78c8, 0xdcc440};
    const sw_vec3 bloom = sw_colour(SW_PICK_FROM(model, BLOOMS));
    const sw_season season = model->weather.season;
    for (int i = 0; i < (season == SW_WINTER ? 20'000 : 125'000); i++) {
        const sw_vec3 spot = pick_spot(model, wood, HALF_SITE + MARGIN);
        const float from_path = sw_path_distance(spot, wood->floor.seed), luck = sw_pick(model, 0, 1);
        if (from_path < 0.55f + 0.5f * luck && luck > 0.08f) continue;
        const float green = sw_greenness(spot, wood->floor.seed);
        if (luck > 0.995f && season == SW_SPRING && green > 0.8f)
            sw_add_flowers(model, spot, bloom);
        else if (luck > 0.995f - 0.14f * green)
            sw_add_tuft(model, spot, sw_pick(model, 0.08f, 0.17f));
        else if (luck < 0.003f)
            sw_add_limb(
                model,
                &(sw_limb){{sw_add(spot, (sw_vec3){0, 0, 0.03f}),
                            sw_add(spot, sw_tint(sw_pick_direction(model), (sw_vec3){0.8f, 0.8f, 0.05f}))},
                           {0.015f, 0.008f},
                           2},
                sw_bark_of(model, SW_BEECH));
        else if (luck > 0.75f * green)
            sw_add_fallen_leaf(model, spot);
    }
}

// A deer fence, which closes the flyable space where a camera can see it end.
static void add_fence(sw_model *model, const forest *wood) {
    constexpr int SPANS = 27; // on each side, short enough to follow the ground, with a post at every third
    constexpr int WIRES = 7;
    constexpr float PITCH = 0.42f; // m between wires
    const sw_material timber = sw_bark_of(model, SW_BEECH), wire = {SW_PLAIN, sw_colour(0x6a6252)};
    sw_vec3 last = on_ground(wood, -HALF_SITE, -HALF_SITE);
    for (int span = 0; span < 4 * SPANS; span++) {
        const float along = HALF_SITE * (2.f * (span % SPANS + 1) / SPANS - 1);
        const float x[] = {along, HALF_SITE, -along, -HALF_SITE},
                    y[] = {-HALF_SITE, along, HALF_SITE, -along};
        const sw_vec3 post = on_ground(wood, x[span / SPANS], y[span / SPANS]);
        if (span % 3 == 2)
            sw_add_limb(
                model,
                &(sw_limb){{post, sw_add(post, (sw_vec3){0, 0, WIRES * PITCH + 0.1f})}, {0.06f, 0.05f}, 2},
                timber);
        for (int i = 1; i <= WIRES; i++)
            sw_add_rod(model, sw_add(last, (sw_vec3){0, 0, i * PITCH}),
                       sw_add(post, (sw_vec3){0, 0, i * PITCH}), 0.003f, wire);
        last = post;
    }
}

void sw_build_forest(sw_model *model) {
    static const sw_species MIXTURES[][4] = {{SW_BEECH, SW_OAK, SW_BIRCH, SW_SPRUCE},
                                             {SW_PINE, SW_SPRUCE, SW_BIRCH, SW_OAK},
                                             {SW_BIRCH, SW_PINE, SW_SPRUCE, SW_OAK},
                                             {SW_OAK, SW_BEECH, SW_BIRCH, SW_PINE},
                                             {SW_SPRUCE, SW_PINE, SW_BEECH, SW_BIRCH}};
    constexpr float HALF_BOUNDS = HALF_SITE + MARGIN;
    model->site = (sw_box){{-HALF_SITE, -HALF_SITE, -2}, {HALF_SITE, HALF_SITE, 3}};
    model->bounds = (sw_box){{-HALF_BOUNDS, -HALF_BOUNDS, -2.4f}, {HALF_BOUNDS, HALF_BOUNDS, 20}};
    model->grain = 4;
    model->bounces = 1;
    model->surroundings = sw_tint(model->weather.skylight, (sw_vec3){0.36f, 0.36f, 0.27f});

    SW_AUTO_FREE forest *wood = SW_NEW(forest, 1, model->error);
    model->failed = !wood;
    if (!wood) return;
    const sw_species *mixture = SW_PICK_FROM(model, MIXTURES);
    for (size_t i = 0; i < SW_COUNT(wood->species); i++) wood->species[i] = mixture[i];
    wood->floor =
        (sw_material){SW_FOREST_FLOOR, sw_colour(model->weather.season == SW_AUTUMN ? 0x795632 : 0x5f4c38),
                      sw_scale(sw_grass_colour(model), 0.65f), sw_pick_below(model, 1 << 30)};
    shape_ground(model, wood);
    add_fence(model, wood);
    add_growth(model, wood);
    add_ground_cover(model, wood);
}
