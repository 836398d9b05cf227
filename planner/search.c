// A* from post to post. For the shortest way it is Lazy Theta* (Nash, Koenig and Tovey, 2010), in which a
// node's parent may be any node that it can see. Nodes live in a hash table, so the work and the memory
// follow the length of the way and not the size of the scene.
#include "planner/search.h"

#include "core/error.h"

// What a pilot's way costs, as extra metres for each metre flown with this shortfall squared.
constexpr float GAP_PRICE = 6;       // 1/m^2
constexpr float SAFETY_PRICE = 1000; // 1/m^2
constexpr float DEPTH_PRICE = 100;   // 1/m^2
constexpr float LANE_PRICE = 40;     // 1/m^2
constexpr float HEIGHT_PRICE = 0.6f; // 1/m^2
constexpr float CLIMB_PRICE = 1.5f;  // a metre up or down counts as this many

// A pilot's way need not be the very cheapest, and an eager search visits far fewer nodes.
constexpr float PILOT_EAGERNESS = 1.2f;

// Nor need the shortest, by this much, before it is pulled taut.
constexpr float SHORTEST_EAGERNESS = 1.005f;

enum : uint32_t { START, GOAL, NONE = UINT32_MAX }; // the first two are the nodes that are not posts

typedef struct node {
    sw_vec3 position;
    float depth;     // m inside the airspace
    float price;     // of a metre flown here
    float remaining; // no more than the cost on to the goal; NaN until it is needed
    int cell[3];
    uint32_t parent, neighbour; // the best of all, perhaps out of sight, and the best that is next to it
    float cost, neighbour_cost; // from the start, by way of each
    bool settled;
} node;

typedef struct slot {
    size_t cell;
    uint32_t node; // START, which is never in the table, marks an empty slot
} slot;

typedef struct candidate {
    float estimate;
    uint32_t node;
} candidate;

typedef struct search {
    const sw_query *query;
    const sw_lattice *lattice;
    node *nodes;
    size_t node_count, node_capacity;
    slot *slots;
    size_t slot_count; // a power of two
    candidate *queue;  // a binary heap, cheapest first
    size_t queue_count, queue_capacity;
    bool gave_up;         // on some way, for its length
    struct search *guide; // back from the goal through the airspace seen from above, or nullptr
    sw_error *error;
    bool failed; // memory ran out
} search;

static void release(search *s) {
    free(s->nodes);
    free(s->slots);
    free(s->queue);
}

// ---- The queue and the table

static void push(search *s, candidate added) {
    size_t i = s->queue_count++;
    for (; i > 0 && added.estimate < s->queue[(i - 1) / 2].estimate; i = (i - 1) / 2)
        s->queue[i] = s->queue[(i - 1) / 2];
    s->queue[i] = added;
}

static uint32_t pop(search *s) {
    const candidate first = s->queue[0], last = s->queue[--s->queue_count];
    size_t i = 0;
    for (size_t child = 1; child < s->queue_count; i = child, child = 2 * i + 1) {
        child += child + 1 < s->queue_count && s->queue[child + 1].estimate < s->queue[child].estimate;
        if (last.estimate <= s->queue[child].estimate) break;
        s->queue[i] = s->queue[child];
    }
    s->queue[i] = last;
    return first.node;
}

static slot *slot_of(const search *s, size_t cell) {
    size_t i = (cell * 0x9e3779b97f4a7c15) >> 32;
    for (;; i++) {
        slot *found = &s->slots[i & (s->slot_count - 1)];
        if (found->node == START || found->cell == cell) return found;
    }
}

// Makes room for all that one expansion can add, so that nothing moves during it.
static bool make_room(search *s, sw_error *error) {
    constexpr size_t MOST_ADDED = 32;
    constexpr size_t FIRST_SLOTS = 4096;
    if (!SW_RESERVE(s->nodes, s->node_capacity, s->node_count + MOST_ADDED, error) ||
        !SW_RESERVE(s->queue, s->queue_capacity, s->queue_count + MOST_ADDED, error))
        return false;
    if (3 * (s->node_count + MOST_ADDED) <= s->slot_count) return true;
    free(s->slots);
    s->slot_count = s->slot_count ? 2 * s->slot_count : FIRST_SLOTS;
    s->slots = SW_NEW(slot, s->slot_count, error);
    if (!s->slots) return false;
    for (uint32_t i = GOAL + 1; i < s->node_count; i++) {
        const size_t cell = sw_index_in(s->lattice->size, s->nodes[i].cell);
        *slot_of(s, cell) = (slot){cell, i};
    }
    return true;
}

// ---- Nodes and their costs

static float price_at(const sw_trip *trip, sw_vec3 point) {
    if (!trip) return 1;
    const sw_shortfall lack = sw_trip_shortfall(trip, point);
    return 1 + GAP_PRICE * sw_square(lack.gap) + SAFETY_PRICE * sw_square(lack.safety) +
           DEPTH_PRICE * sw_square(lack.depth) + HEIGHT_PRICE * sw_square(lack.height) +
           LANE_PRICE * sw_dot(lack.lanes, lack.lanes);
}

static float effort(const sw_query *query, sw_vec3 from, sw_vec3 to) {
    sw_vec3 step = sw_sub(to, from);
    if (query->trip) step.z *= CLIMB_PRICE;
    return sw_length(step);
}

static uint32_t add_node(search *s, sw_vec3 position, float depth, const int voxel[3]) {
    const int stride = s->lattice->stride;
    s->nodes[s->node_count] = (node){.position = position,
                                     .depth = depth,
                                     .price = price_at(s->query->trip, position),
                                     .remaining = NAN,
                                     .cell = {voxel[0] / stride, voxel[1] / stride, voxel[2] / stride},
                                     .cost = INFINITY,
                                     .neighbour_cost = INFINITY};
    return (uint32_t)s->node_count++;
}

static void add_end(search *s, sw_vec3 position) {
    const sw_airspace *airspace = s->query->airspace;
    int voxel[3];
    sw_voxel_near(&airspace->depth->grid, position, voxel);
    add_node(s, position, sw_airspace_depth(airspace, position), voxel);
}

static uint32_t add_post(search *s, const int cell[3], int number) {
    const sw_sdf *depth = s->query->airspace->depth;
    const int stride = s->lattice->stride;
    const int voxel[] = {cell[0] * stride + number % stride, cell[1] * stride + number / stride % stride,
                         cell[2] * stride + number / (stride * stride)};
    const sw_vec3 position = sw_grid_centre(&depth->grid, voxel[0], voxel[1], voxel[2]);
    return add_node(s, position, depth->distance[sw_index_in(depth->grid.size, voxel)], voxel);
}

static bool in_sight(const search *s, const node *a, const node *b) {
    return a->depth + b->depth >= sw_distance(a->position, b->position) ||
           sw_airspace_joins(s->query->airspace, a->position, b->position);
}

// ---- The search

static uint32_t settle_next(search *s);

// The way seen from above, which is never longer and knows of walls. The guide searches only as far as it is
// asked.
static float guided_length(search *s, sw_vec3 from) {
    search *guide = s->guide;
    int column[3];
    sw_voxel_near(&guide->query->airspace->depth->grid, from, column);
    const size_t cell = sw_index_in(guide->lattice->size, column);
    uint32_t found = slot_of(guide, cell)->node;
    while (found == START || !guide->nodes[found].settled) {
        if (settle_next(guide) == NONE) {
            s->failed |= guide->failed;
            return INFINITY;
        }
        if (found == START) found = slot_of(guide, cell)->node;
    }
    return sqrtf(sw_square(guide->nodes[found].cost) + sw_square(from.z - s->nodes[GOAL].position.z));
}

static void relax(search *s, uint32_t from_index, uint32_t to_index) {
    const sw_query *query = s->query;
    const node *from = &s->nodes[from_index], *parent = &s->nodes[from->parent];
    node *to = &s->nodes[to_index];
    if (to->settled) return;
    const float direct =
        from->cost + effort(query, from->position, to->position) * (from->price + to->price) / 2;
    const float cost = query->trip ? direct : parent->cost + sw_distance(parent->position, to->position);
    if ((cost >= to->cost && direct >= to->neighbour_cost) || !in_sight(s, from, to)) return;
    if (direct < to->neighbour_cost) to->neighbour = from_index, to->neighbour_cost = direct;
    if (cost >= to->cost) return;

    if (isnan(to->remaining))
        to->remaining = s->guide && to_index != GOAL ? guided_length(s, to->position)
                                                     : effort(query, to->position, s->nodes[GOAL].position);
    const float remaining = to->remaining;
    if (remaining == INFINITY || cost + remaining > query->longest) {
        s->gave_up |= isfinite(query->longest);
        return;
    }
    to->parent = query->trip ? from_index : from->parent, to->cost = cost;
    push(s, (candidate){cost + remaining * (query->trip ? PILOT_EAGERNESS
                                            : s->guide  ? SHORTEST_EAGERNESS
                                                        : 1),
                        to_index});
}

static void expand(search *s, uint32_t index) {
    const int *centre = s->nodes[index].cell, *goal = s->nodes[GOAL].cell, *size = s->lattice->size;
    int low[3], high[3];
    bool beside_goal = true;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = sw_max_int(centre[axis] - 1, 0),
        high[axis] = sw_min_int(centre[axis] + 1, size[axis] - 1);
        beside_goal &= abs(goal[axis] - centre[axis]) <= 1;
    }
    if (beside_goal) relax(s, index, GOAL);
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0]; x <= high[0]; x++) {
                const int cell[] = {x, y, z};
                const size_t cell_index = sw_index_in(size, cell);
                const int post = s->lattice->posts[cell_index];
                if (!post) continue;
                slot *found = slot_of(s, cell_index);
                if (found->node == START) *found = (slot){cell_index, add_post(s, cell, post - 1)};
                relax(s, index, found->node);
            }
}

static void settle(const search *s, node *reached) {
    reached->settled = true;
    if (reached->parent != reached->neighbour && !in_sight(s, reached, &s->nodes[reached->parent]))
        reached->parent = reached->neighbour, reached->cost = reached->neighbour_cost;
}

static bool trace_back(const search *s, sw_path *way, sw_error *error) {
    size_t count = 3; // the query's two ends, which may be outside, and the start node
    for (uint32_t i = GOAL; i != START; i = s->nodes[i].parent) count++;
    sw_vec3 *points = SW_NEW(sw_vec3, count, error);
    if (!points) return false;
    *way = (sw_path){count, points};
    points[0] = s->query->start, points[--count] = s->query->goal;
    for (uint32_t i = GOAL; count > 1; i = s->nodes[i].parent) points[--count] = s->nodes[i].position;
    return true;
}

static bool begin(search *s, sw_vec3 start, sw_vec3 goal) {
    if (!make_room(s, s->error)) return false;
    add_end(s, start);
    add_end(s, goal);
    s->nodes[START].cost = 0;
    push(s, (candidate){0, START});
    return true;
}

// NONE when no node is left, or on a failure.
static uint32_t settle_next(search *s) {
    while (s->queue_count > 0 && !s->failed) {
        const uint32_t index = pop(s);
        if (s->nodes[index].settled) continue;
        settle(s, &s->nodes[index]);
        s->failed = !make_room(s, s->error);
        if (s->failed) break;
        if (index != GOAL) expand(s, index);
        return index;
    }
    return NONE;
}

static bool run(search *s, sw_vec3 start, sw_vec3 goal, sw_path *way) {
    if (!begin(s, start, goal)) return false;
    for (uint32_t index; (index = settle_next(s)) != NONE;)
        if (index == GOAL) return trace_back(s, way, s->error);
    return !s->failed;
}

// Moves an end of the way into the airspace. False if something solid is in between.
static bool enter(const sw_airspace *airspace, sw_vec3 *end) {
    const sw_vec3 outside = *end;
    float share;
    *end = sw_airspace_enter(airspace, outside);
    return sw_airspace_depth(airspace, *end) >= 0 && sw_sweep(airspace->sdf, outside, *end, 0, &share);
}

bool sw_search(const sw_query *query, sw_path *way, sw_error *error) {
    *way = (sw_path){};
    sw_vec3 start = query->start, goal = query->goal;
    if (!enter(query->airspace, &start) || !enter(query->airspace, &goal)) return true;
    const sw_query back = {query->airspace->from_above, .longest = query->longest};
    [[gnu::cleanup(release)]] search guide = {&back, &back.airspace->fine, .error = error};
    if (!query->trip && !begin(&guide, (sw_vec3){goal.x, goal.y}, (sw_vec3){start.x, start.y})) return false;
    // The coarse lattice can miss a crooked slit, so only the fine one may say that there is no way at all.
    const sw_lattice *lattices[] = {&query->airspace->coarse, &query->airspace->fine};
    for (size_t i = query->is_fine; i < SW_COUNT(lattices); i++) {
        [[gnu::cleanup(release)]] search s = {query, lattices[i], .guide = query->trip ? nullptr : &guide,
                                              .error = error};
        if (!run(&s, start, goal, way)) return false;
        if (way->count > 0 || s.gave_up) break;
    }
    return true;
}

bool sw_fail_out_of_reach(sw_vec3 start, sw_vec3 goal, sw_error *error) {
    return sw_fail(error, SW_BAD_INPUT,
                   "The goal (%g, %g, %g) is out of reach from (%g, %g, %g); put both in the flyable space.",
                   goal.x, goal.y, goal.z, start.x, start.y, start.z);
}
