// Each node halves its stretch of the points, so the tree needs to store only where the planes lie.
#include "scenes/meshes/neighbours.h"

#include "core/random.h"
#include "core/work.h"

constexpr size_t LEAF_POINTS = 24;
constexpr size_t AXIS_SAMPLES = 32;
constexpr size_t TASK_POINTS = 1 << 15; // fewer are not worth handing to another thread

typedef struct sw_point_split {
    float at;
    int axis;
} sw_point_split;

static float coordinate(const sw_point *point, int axis) { return sw_component(point->position, axis); }

static int longest_axis(const sw_point *point, size_t count) {
    sw_box box = SW_EMPTY_BOX;
    for (size_t i = 0; i < count; i += count / AXIS_SAMPLES + 1) box = sw_box_grow(box, point[i].position);
    const sw_vec3 size = sw_sub(box.max, box.min);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

// Hoare's selection: none before the middle point lies above it, and none after it below.
static void split_at_median(sw_point *point, size_t count, int axis) {
    sw_random random = {count};
    const ptrdiff_t middle = count / 2;
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        const float pivot = coordinate(&point[low + sw_random_below(&random, high - low + 1)], axis);
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (coordinate(&point[left], axis) < pivot) left++;
            while (coordinate(&point[right], axis) > pivot) right--;
            if (left > right) break;
            const sw_point swapped = point[left];
            point[left++] = point[right];
            point[right--] = swapped;
        }
        if (right < middle) low = left;
        if (middle < left) high = right;
    }
}

static void build(sw_point_split *split, size_t node, sw_point *point, size_t count) {
    if (count <= LEAF_POINTS) return;
    const int axis = longest_axis(point, count);
    split_at_median(point, count, axis);
    split[node] = (sw_point_split){coordinate(&point[count / 2], axis), axis};
    if (count > TASK_POINTS) {
#pragma omp task
        build(split, 2 * node, point, count / 2);
    } else
        build(split, 2 * node, point, count / 2);
    build(split, 2 * node + 1, point + count / 2, count - count / 2);
}

bool sw_point_tree_build(sw_point_tree *tree, sw_cloud *cloud, const sw_work *work, sw_error *error) {
    *tree = (sw_point_tree){cloud, SW_NEW(sw_point_split, 2 * (cloud->count / LEAF_POINTS + 1), error)};
    if (!tree->split || !sw_report(work, "Sorting points", 0, 0, error)) return false;
#pragma omp parallel num_threads(sw_threads(work))
#pragma omp single
    build(tree->split, 1, cloud->point, cloud->count);
    return true;
}

typedef struct search {
    const sw_point_tree *tree;
    size_t point;
    sw_vec3 from;
    int wanted;
    float limit; // the squared distance that a point must beat
    sw_neighbours *found;
} search;

static void search_leaf(search *job, size_t first, size_t count) {
    sw_neighbours *found = job->found;
    for (size_t i = first; i < first + count; i++) {
        const sw_vec3 offset = sw_sub(job->tree->cloud->point[i].position, job->from);
        const float squared = sw_dot(offset, offset);
        if (squared >= job->limit || i == job->point) continue;
        found->count += found->count < job->wanted;
        const int last = sw_max_int(found->count - 1, 0);
        int place = last;
        for (; place > 0 && found->squared_distance[place - 1] > squared; place--) {
            found->squared_distance[place] = found->squared_distance[place - 1];
            found->index[place] = found->index[place - 1];
        }
        found->squared_distance[place] = squared;
        found->index[place] = (uint32_t)i;
        if (found->count == job->wanted) job->limit = found->squared_distance[last];
    }
}

static void search_node(search *job, size_t node, size_t first, size_t count) {
    if (count <= LEAF_POINTS) {
        search_leaf(job, first, count);
        return;
    }
    const sw_point_split split = job->tree->split[node];
    const float past = sw_component(job->from, split.axis) - split.at;
    const size_t start[] = {first, first + count / 2}, length[] = {count / 2, count - count / 2};
    const int near = past >= 0, far = !near;
    search_node(job, 2 * node + near, start[near], length[near]);
    if (past * past < job->limit) search_node(job, 2 * node + far, start[far], length[far]);
}

void sw_find_neighbours(const sw_point_tree *tree, size_t point, int wanted, sw_neighbours *found) {
    found->count = 0;
    search job = {tree, point, tree->cloud->point[point].position, wanted, INFINITY, found};
    search_node(&job, 1, 0, tree->cloud->count);
}
