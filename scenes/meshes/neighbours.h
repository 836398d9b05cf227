// The nearest neighbours of a cloud's points, by a k-d tree.
#pragma once

#include "scenes/meshes/cloud.h"

constexpr int SW_MAX_NEIGHBOURS = 64;

typedef struct sw_point_tree {
    const sw_cloud *cloud;
    struct sw_point_split *split; // a binary heap, from index 1; to be released with free()
} sw_point_tree;

// Nearest first.
typedef struct sw_neighbours {
    int count;
    float squared_distance[SW_MAX_NEIGHBOURS];
    uint32_t index[SW_MAX_NEIGHBOURS];
} sw_neighbours;

// Puts the cloud's points, which must be finite, into the tree's order. Points that are near each other in
// that order are near in space.
[[nodiscard]] bool sw_point_tree_build(sw_point_tree *tree, sw_cloud *cloud, const sw_work *work,
                                       sw_error *error);

// Finds `wanted` points, or all that there are, other than `point` itself.
void sw_find_neighbours(const sw_point_tree *tree, size_t point, int wanted, sw_neighbours *found);
