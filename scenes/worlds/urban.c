// A street along x through the origin. On each side of it lies a row of houses with gaps and archways, and
// behind that a row of yards. The south side is built like the north, turned half round.
#include "core/memory.h"
#include "scenes/worlds/town.h"
#include "scenes/worlds/worlds.h"

constexpr float HALF_LENGTH = 16;   // m of street that can be flown
constexpr float STREET_END = 64;    // m
constexpr float KERB = 3.7f;        // m from the middle of the road
constexpr float FRONTAGE = 6.3f;    // m, likewise
constexpr float HOUSE_DEPTH = 5.8f; // m
constexpr float BACKS = FRONTAGE + HOUSE_DEPTH;
constexpr float DEEPEST_YARD = 11; // m
constexpr float ROAD_LEVEL = -0.12f;
constexpr float FOOTING = -0.3f;     // m, the underside of the ground
constexpr float FENCE_HEIGHT = 2.5f; // m: above the flyable space, which it closes
constexpr int STRETCH = 8;           // m of street that is laid at a time
constexpr int PLOTS = 4;
constexpr int MAX_CLAIMS = 256;

typedef enum use : int { HOUSE, ARCHWAY, SQUARE, COURT, GARDEN } use;

typedef struct quarter {
    float edge[PLOTS + 1]; // m along x
    float far;             // m along y, where the yards end
    use front[PLOTS], yard[PLOTS];
    sw_box claim[MAX_CLAIMS];
    int claims;
} quarter;

typedef struct fixture {
    sw_prop *build;
    float length, width; // m of ground that it takes
    float density;       // for each 100 m^2
} fixture;

static const fixture ON_PAVEMENT[] = {
    {sw_add_street_tree, 2.6f, 0.6f, 9},   {sw_add_street_lamp, 0.4f, 0.3f, 6},
    {sw_add_shelter, 3.3f, 1.2f, 1},       {sw_add_road_sign, 0.3f, 0.3f, 5},
    {sw_add_poster_column, 1.2f, 1.2f, 1}, {sw_add_planter, 1, 1, 4},
    {sw_add_bollards, 2.6f, 0.2f, 3},      {}};
static const fixture IN_SQUARE[] = {{sw_add_terrace, 3.2f, 3.2f, 0.5f},
                                    {sw_add_stall, 2.7f, 1.9f, 2},
                                    {sw_add_parasol, 2, 2, 2.5f},
                                    {sw_add_street_tree, 1, 1, 1.5f},
                                    {sw_add_planter, 1, 1, 4},
                                    {sw_add_poster_column, 1.2f, 1.2f, 0.7f},
                                    {sw_add_street_lamp, 0.3f, 0.3f, 2},
                                    {sw_add_bench, 1.7f, 0.6f, 1.5f},
                                    {}};
static const fixture IN_COURT[] = {{sw_add_car, 4.6f, 1.9f, 1.5f},         {sw_add_washing, 3.9f, 0.3f, 1.2f},
                                   {sw_add_scaffold, 2.5f, 1.2f, 0.8f},    {sw_add_bins, 2, 0.7f, 1.5f},
                                   {sw_add_street_tree, 1, 1, 1},          {sw_add_planter, 1, 1, 4},
                                   {sw_add_street_lamp, 0.3f, 0.3f, 1.5f}, {}};
static const fixture IN_GARDEN[] = {{sw_add_pergola, 3, 2.4f, 0.7f},
                                    {sw_add_clipped_hedge, 3, 0.8f, 2},
                                    {sw_add_garden_tree, 1.2f, 1.2f, 3},
                                    {sw_add_shrub, 1.3f, 1.3f, 5},
                                    {sw_add_bench, 1.7f, 0.6f, 1.2f},
                                    {sw_add_washing, 3.9f, 0.3f, 0.4f},
                                    {}};

static sw_box area(float west, float east, float south, float north) {
    return (sw_box){{west, south, FOOTING}, {east, north, 0}};
}

static bool claim(quarter *side, sw_box box, float gangway) {
    for (int i = 0; i < side->claims; i++)
        if (sw_box_gap(box, side->claim[i]) < gangway) return false;
    if (side->claims == MAX_CLAIMS) return false;
    side->claim[side->claims++] = box;
    return true;
}

static void place(sw_model *model, quarter *side, sw_box ground, const fixture *item) {
    constexpr float GANGWAY = 1.05f; // m: room for a drone between two things
    for (int attempt = 0; attempt < 25; attempt++) {
        const int turns = sw_pick_below(model, 4);
        const float x = (turns % 2 ? item->width : item->length) / 2,
                    y = (turns % 2 ? item->length : item->width) / 2;
        if (2 * y > ground.max.y - ground.min.y) continue;
        const float east = sw_pick(model, ground.min.x + x, ground.max.x - x),
                    north = sw_pick(model, ground.min.y + y, ground.max.y - y);
        if (!claim(side, area(east - x, east + x, north - y, north + y), GANGWAY)) continue;
        const sw_pose outer =
            sw_enter(model, (sw_vec3){east, north}, turns * SW_PI / 2 + sw_pick(model, -0.07f, 0.07f));
        item->build(model);
        model->frame = outer;
        return;
    }
}

static void furnish(sw_model *model, quarter *side, sw_box ground, const fixture *list) {
    const float hundreds = (ground.max.x - ground.min.x) * (ground.max.y - ground.min.y) / 100;
    for (const fixture *item = list; item->build; item++)
        for (int count = (int)(item->density * hundreds + sw_pick(model, 0, 1)); count > 0; count--)
            place(model, side, ground, item);
}

static sw_vec3 pick_point(sw_model *model, sw_box ground) {
    const float x = sw_pick(model, ground.min.x, ground.max.x),
                y = sw_pick(model, ground.min.y, ground.max.y);
    return (sw_vec3){x, y, 0};
}

static sw_tiling pick_slabs(sw_model *model) {
    static const uint32_t STONES[] = {0x8f8b82, 0x9a8f7c, 0x7f8082, 0x937e6e};
    const sw_vec3 colour = sw_colour(SW_PICK_FROM(model, STONES));
    return (sw_tiling){{SW_CONCRETE, colour, .has_joint = true, .joint = sw_scale(colour, 0.42f)},
                       sw_pick(model, 0.6f, 1),
                       0.6f,
                       0.5f,
                       0.16f};
}

static void lay_ground(sw_model *model, sw_box ground, use kind) {
    static const uint32_t SETTS[] = {0x76736e, 0x85705f, 0x6c6e72};
    if (kind == SQUARE) sw_add_tiled_box(model, ground, SW_TOP, pick_slabs(model));
    if (kind == COURT || kind == ARCHWAY)
        sw_add_courses(model, ground, SW_TOP,
                       (sw_material){SW_COURSES, sw_colour(SW_PICK_FROM(model, SETTS)), sw_colour(0x3c3a30)},
                       0.22f, 0.16f);
    if (kind == GARDEN) sw_add_lawn(model, ground);
    const float size = (ground.max.x - ground.min.x) * (ground.max.y - ground.min.y);
    for (int tuft = 0; kind == GARDEN && model->weather.snow == 0 && tuft < 25 * size; tuft++)
        sw_add_tuft(model, pick_point(model, ground), 0.09f);
    for (int leaf = 0; kind != HOUSE && leaf < (model->weather.season == SW_AUTUMN ? 9 : 0.6f) * size; leaf++)
        sw_add_fallen_leaf(model, pick_point(model, ground));
}

static bool is_built(use kind) { return kind == HOUSE || kind == ARCHWAY; }

static void draw_plan(sw_model *model, quarter *side) {
    static const use FRONTS[] = {HOUSE, HOUSE, HOUSE, HOUSE, HOUSE, ARCHWAY, SQUARE, GARDEN},
                     OPEN[] = {SQUARE, COURT, GARDEN};
    side->far = BACKS + sw_pick(model, DEEPEST_YARD - 1.5f, DEEPEST_YARD);
    for (int i = 0; i <= PLOTS; i++)
        side->edge[i] = HALF_LENGTH * (2.f * i / PLOTS - 1) + (i % PLOTS ? sw_pick(model, -1, 1) : 0);
    const int first = sw_pick_below(model, 3), gap = sw_pick_below(model, PLOTS);
    for (int i = 0; i < PLOTS; i++) {
        side->front[i] = SW_PICK_FROM(model, FRONTS);
        side->yard[i] = sw_chance(model, 0.7f) ? OPEN[(first + i) % 3] : SW_PICK_FROM(model, OPEN);
    }
    side->front[gap] = side->yard[gap];
    side->front[(gap + 2) % PLOTS] = ARCHWAY;
}

static void add_house(sw_model *model, sw_box plot, unsigned facades, bool is_on_street, bool has_passage) {
    const int storeys = 2 + (int)sw_pick(model, 0.4f, 2.3f);
    const bool has_shop = is_on_street && sw_chance(model, 0.55f);
    sw_add_building(model, (sw_building){plot, storeys, facades, has_shop, has_passage});
}

typedef enum boundary : int { WALL, RAILING, HEDGE, ARCADE } boundary;

// Between two yards, along y: a wall with an archway, an arcade, or a fence or hedge with a gap.
static void add_boundary(sw_model *model, quarter *side, float x) {
    constexpr float GATE = 2; // m
    const float length = side->far - BACKS, gate = sw_pick(model, 1, length - GATE - 1);
    const boundary kind = sw_pick_below(model, ARCADE + 1);
    const sw_material wall = sw_pick_masonry(model), stone = {SW_STUCCO, sw_colour(0xaaa290)};
    const sw_foliage privet = sw_pick_foliage(model, true);
    const sw_pose outer = sw_enter(model, (sw_vec3){x, BACKS}, SW_PI / 2);
    for (int part = 0; part < 2 && kind != ARCADE; part++) {
        const sw_box stretch = {{part ? gate + GATE : 0, -0.2f, 0}, {part ? length : gate, 0.2f, 2.88f}};
        if (kind == WALL) sw_add_masonry(model, stretch, SW_ALL_FACES & ~(SW_BOTTOM | SW_TOP), wall);
        if (kind == RAILING) sw_add_railing(model, stretch.min.x, stretch.max.x, 0, 1.7f, 0.14f);
        if (kind == HEDGE)
            sw_add_hedge(model, (sw_box){{stretch.min.x, -0.35f}, {stretch.max.x, 0.35f, 1.4f}}, 0.2f,
                         &privet);
    }
    if (kind == WALL)
        sw_add_creeper(model, (sw_vec3){gate > length / 2 - 1 ? gate / 2 : (length + gate + GATE) / 2, 0.2f},
                       3, 3);
    if (kind == WALL) sw_add_arch(model, (sw_box){{gate, -0.2f, 1.7f}, {gate + GATE, 0.2f, 2.88f}}, stone);
    for (int bay = 0; bay <= 4 && kind == ARCADE; bay++) {
        const float pier = sw_mix(0.25f, length - 0.25f, bay / 4.f), next = pier + (length - 0.5f) / 4;
        sw_add_masonry(model, (sw_box){{pier - 0.25f, -0.25f, 0}, {pier + 0.25f, 0.25f, 2.88f}},
                       SW_ALL_FACES & ~(SW_BOTTOM | SW_TOP), wall);
        if (bay < 4)
            sw_add_arch(model, (sw_box){{pier + 0.25f, -0.2f, 1.7f}, {next - 0.25f, 0.2f, 2.88f}}, stone);
    }
    if (kind == WALL || kind == ARCADE)
        sw_add_box(model, (sw_box){{0, -0.3f, 2.88f}, {length, 0.3f, 3}}, stone);
    model->frame = outer;
    (void)claim(side, area(x - 0.1f, x + 0.1f, BACKS, side->far), 0);
}

static void add_front_row(sw_model *model, quarter *side) {
    for (int i = 0; i < PLOTS; i++) {
        const sw_box plot = area(side->edge[i], side->edge[i + 1], FRONTAGE, BACKS);
        const float middle = (plot.min.x + plot.max.x) / 2;
        const sw_box passage =
            area(middle - SW_PASSAGE_WIDTH / 2, middle + SW_PASSAGE_WIDTH / 2, FRONTAGE, BACKS);
        lay_ground(model, side->front[i] == ARCHWAY ? passage : plot, side->front[i]);
        if (!is_built(side->front[i])) continue;
        const bool open_west = i > 0 && !is_built(side->front[i - 1]),
                   open_east = i + 1 < PLOTS && !is_built(side->front[i + 1]);
        add_house(model, plot, SW_NORTH | SW_SOUTH | open_west * SW_WEST | open_east * SW_EAST, true,
                  side->front[i] == ARCHWAY);
        if (side->front[i] == ARCHWAY)
            (void)claim(side, area(middle - 0.5f, middle + 0.5f, BACKS, BACKS + 0.5f), 0);
    }
}

// Behind the yards are more houses, or railings with a park beyond.
static void add_far_row(sw_model *model, const quarter *side) {
    const int park = sw_pick_below(model, PLOTS);
    for (int i = 0; i < PLOTS; i++) {
        const sw_box plot = area(side->edge[i], side->edge[i + 1], side->far, side->far + HOUSE_DEPTH);
        if (i != park) {
            add_house(model, plot, SW_SOUTH | (i == park + 1) * SW_WEST | (i == park - 1) * SW_EAST,
                      side->yard[i] == SQUARE, false);
            continue;
        }
        const sw_pose outer = sw_enter(model, (sw_vec3){0, side->far}, 0);
        sw_add_railing(model, plot.min.x, plot.max.x, 0, FENCE_HEIGHT, 0.15f);
        model->frame = outer;
        sw_add_lawn(model, plot);
        for (int bush = 0; bush < 4; bush++)
            sw_add_bush(model,
                        pick_point(model, area(plot.min.x + 1, plot.max.x - 1, side->far + 2, plot.max.y)),
                        1.2f, 2);
    }
    const sw_box beyond = area(-STREET_END, STREET_END, side->far + HOUSE_DEPTH, STREET_END);
    sw_add_lawn(model, beyond);
    for (int tree = 0; tree < 14; tree++) {
        const sw_vec3 base = pick_point(model, area(-30, 30, beyond.min.y + 3, 48));
        sw_add_tree(model, base, sw_pick_below(model, SW_LIME), 1);
    }
    const float west = sw_pick(model, -30, 15);
    sw_add_building(model, (sw_building){area(west, west + 16, 50, 60), 8 + sw_pick_below(model, 5),
                                         SW_SOUTH | SW_EAST | SW_WEST});
}

// The houses that close the yards' ends, and those that carry the street on into the distance.
static void add_ends(sw_model *model, const quarter *side) {
    for (int east = 0; east < 2; east++) {
        const unsigned inwards = east ? SW_WEST : SW_EAST;
        for (int house = 0; HALF_LENGTH + STRETCH * house < STREET_END; house++) {
            const float west = east ? HALF_LENGTH + STRETCH * house : -HALF_LENGTH - STRETCH * (house + 1);
            const bool shows_side = house == 0 && !is_built(side->front[east ? PLOTS - 1 : 0]);
            add_house(model, area(west, west + STRETCH, FRONTAGE, BACKS), SW_SOUTH | shows_side * inwards,
                      true, false);
            if (house > 0) continue;
            add_house(model, area(west, west + STRETCH, BACKS, side->far), inwards, false, false);
            add_house(model, area(west, west + STRETCH, side->far, side->far + HOUSE_DEPTH), inwards, false,
                      false);
        }
    }
}

static void add_street(sw_model *model, quarter *side, sw_material asphalt) {
    const sw_tiling slabs = pick_slabs(model);
    const sw_material granite = {SW_CONCRETE, sw_colour(0x98968f), .has_joint = true,
                                 .joint = sw_colour(0x5c5a55)};
    for (int stretch = 0; stretch < 2 * STREET_END / STRETCH; stretch++) {
        const float west = STRETCH * stretch - STREET_END;
        sw_add_box_faces(model, (sw_box){{west, 0, FOOTING}, {west + STRETCH, KERB, ROAD_LEVEL}}, SW_TOP,
                         asphalt);
        sw_add_tiled_box(model, area(west, west + STRETCH, KERB + 0.2f, FRONTAGE), SW_TOP, slabs);
        for (int stone = 0; stone < STRETCH; stone++)
            sw_add_box_faces(
                model, (sw_box){{west + stone, KERB, ROAD_LEVEL}, {west + stone + 1, KERB + 0.2f, 0.005f}},
                SW_TOP | SW_BACK, granite);
    }
    for (int bay = -8; bay < 8; bay++) {
        if (sw_chance(model, bay >= -3 && bay < 3 ? 0.15f : 0.5f)) continue;
        const float x = (bay + sw_pick(model, 0.47f, 0.53f)) * HALF_LENGTH / 3;
        const sw_pose outer =
            sw_enter(model, (sw_vec3){x, KERB - 1.1f, ROAD_LEVEL}, SW_PI + sw_pick(model, -0.04f, 0.04f));
        sw_add_car(model);
        model->frame = outer;
    }
    furnish(model, side, area(0.5f - HALF_LENGTH, HALF_LENGTH - 0.5f, KERB + 0.3f, KERB + 1.55f),
            ON_PAVEMENT);
    for (int tree = -5; tree <= 5; tree++)
        if (abs(tree) > 1 && sw_chance(model, 0.6f))
            sw_add_tree(model, (sw_vec3){10.f * tree, KERB + 0.8f}, SW_LIME, 1);
    const sw_pose outer = sw_enter(model, (sw_vec3){HALF_LENGTH - 0.1f}, SW_PI / 2);
    sw_add_railing(model, -FRONTAGE, FRONTAGE, ROAD_LEVEL, FENCE_HEIGHT, 0.2f);
    model->frame = outer;
}

// What stands in the middle of the road.
static void add_roadway(sw_model *model) {
    static sw_prop *const THINGS[] = {sw_add_roadworks, sw_add_traffic_island, sw_add_car};
    for (int half = -1; half <= 1; half += 2) {
        const sw_pose outer =
            sw_enter(model, (sw_vec3){half * sw_pick(model, 4, 11), 0, ROAD_LEVEL}, half > 0 ? 0 : SW_PI);
        if (sw_chance(model, 0.7f)) SW_PICK_FROM(model, THINGS)(model);
        model->frame = outer;
    }
}

static void add_quarter(sw_model *model, sw_material asphalt) {
    static const fixture *const FIXTURES[] = {[SQUARE] = IN_SQUARE, [COURT] = IN_COURT, [GARDEN] = IN_GARDEN};
    constexpr float VERGE = 0.7f; // m kept clear along the houses
    quarter side = {};
    draw_plan(model, &side);
    add_street(model, &side, asphalt);
    add_front_row(model, &side);
    add_far_row(model, &side);
    add_ends(model, &side);
    for (int i = 1; i < PLOTS; i++) add_boundary(model, &side, side.edge[i]);
    for (int i = 0; i < PLOTS; i++) {
        const float west = side.edge[i], east = side.edge[i + 1];
        lay_ground(model, area(west, east, BACKS, side.far), side.yard[i]);
        furnish(model, &side, area(west + VERGE, east - VERGE, BACKS + VERGE, side.far - VERGE),
                FIXTURES[side.yard[i]]);
        if (!is_built(side.front[i]))
            furnish(model, &side, area(west + VERGE, east - VERGE, FRONTAGE, BACKS), FIXTURES[side.front[i]]);
    }
}

void sw_build_urban(sw_model *model) {
    constexpr float HALF_WIDTH = BACKS + DEEPEST_YARD;
    constexpr float MARGIN = 2.1f; // m round the site that is still solid
    model->site = (sw_box){{-HALF_LENGTH, -HALF_WIDTH, FOOTING}, {HALF_LENGTH, HALF_WIDTH, 2.2f}};
    model->bounds = (sw_box){{-HALF_LENGTH - MARGIN, -HALF_WIDTH - MARGIN, FOOTING},
                             {HALF_LENGTH + MARGIN, HALF_WIDTH + MARGIN, 13.5f}};
    model->grain = 3;
    model->bounces = 2;
    model->weather.sunlight =
        sw_scale(model->weather.sunlight, 0.62f); // as a camera tames it, where shade is deep
    model->surroundings = sw_scale(model->weather.skylight, 0.55f);

    sw_material asphalt = {SW_ASPHALT, sw_scale(sw_colour(0x4e4e50), sw_pick(model, 0.7f, 1.3f)),
                           sw_colour(0xc4c2b8)};
    asphalt.seed = sw_pick_below(model, 1 << 30);
    add_roadway(model);
    add_quarter(model, asphalt);
    sw_enter(model, (sw_vec3){}, SW_PI);
    add_quarter(model, asphalt);
}
