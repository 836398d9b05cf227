// Meshes and point clouds as PLY files hold them.
#include "core/error.h"
#include "scenes/formats/ply_table.h"
#include "scenes/jobs.h"
#include "scenes/meshes/cloud.h"
#include "scenes/meshes/mesh.h"

#include <string.h>

typedef struct vertex_reading {
    const sw_ply *ply;
    const sw_ply_element *vertices;
    const uint8_t **block_start;
    int position[3], colour[3]; // columns; an intensity stands for all three colours
    sw_cloud *cloud;
} vertex_reading;

static sw_shade find_colour(const sw_ply_element *vertices, int column[3]) {
    static const char *const NAMES[][3] = {{"red", "green", "blue"},
                                           {"diffuse_red", "diffuse_green", "diffuse_blue"},
                                           {"r", "g", "b"},
                                           {"intensity", "intensity", "intensity"},
                                           {"scalar_intensity", "scalar_intensity", "scalar_intensity"}};
    for (size_t i = 0; i < SW_COUNT(NAMES); i++) {
        for (int channel = 0; channel < 3; channel++)
            column[channel] = sw_ply_find_column(vertices, NAMES[i][channel]);
        if (column[0] >= 0 && column[1] >= 0 && column[2] >= 0)
            return column[0] == column[1] ? SW_INTENSITY : SW_COLOUR;
    }
    column[0] = column[1] = column[2] = 0;
    return SW_NO_SHADE;
}

static bool damaged(const sw_ply *ply, const char *element, size_t row, sw_error *error) {
    return sw_fail(error, SW_BAD_INPUT, "%s is damaged or cut off at %s %zu; export or copy it again.",
                   ply->source->path, element, row + 1);
}

static bool read_vertex_block(void *context, size_t block, sw_error *error) {
    const vertex_reading *job = context;
    const size_t end = sw_min_size((block + 1) * SW_PLY_BLOCK_ROWS, job->vertices->rows);
    const uint8_t *cursor = job->block_start[block];
    const int *position = job->position, *colour = job->colour;
    float row[SW_PLY_MAX_PROPERTIES];
    for (size_t i = block * SW_PLY_BLOCK_ROWS; i < end; i++) {
        if (!sw_ply_read_row(job->ply, job->vertices, &cursor, row))
            return damaged(job->ply, "vertex", i, error);
        job->cloud->point[i] = (sw_point){{row[position[0]], row[position[1]], row[position[2]]},
                                          {row[colour[0]], row[colour[1]], row[colour[2]]}};
    }
    return true;
}

static bool read_vertices(sw_ply *ply, sw_cloud *cloud, const sw_work *work, sw_error *error) {
    vertex_reading job = {ply, sw_ply_find_element(ply, "vertex"), .cloud = cloud};
    for (int axis = 0; axis < 3; axis++) {
        job.position[axis] = job.vertices ? sw_ply_find_column(job.vertices, (char[]){'x' + axis, '\0'}) : -1;
        if (job.position[axis] < 0)
            return sw_fail(error, SW_BAD_INPUT, "%s has no vertices with x, y and z; export it again.",
                           ply->source->path);
    }
    SW_AUTO_FREE const uint8_t **block_start = sw_ply_find_blocks(ply, job.vertices, error);
    if (!block_start || !sw_cloud_reserve(cloud, ply->source->path, job.vertices->rows, error)) return false;
    job.block_start = block_start;
    cloud->shade = find_colour(job.vertices, job.colour);
    sw_ply_choose_origin(ply, job.vertices, block_start, cloud->origin);
    if (!sw_run_jobs(read_vertex_block, &job, sw_count_blocks(cloud->count, SW_PLY_BLOCK_ROWS),
                     SW_READING_POINTS_STAGE, work, error))
        return false;
    sw_cloud_scale_colours(cloud);
    return true;
}

bool sw_cloud_read_ply(const sw_source *source, sw_cloud *cloud, const sw_work *work, sw_error *error) {
    SW_AUTO(sw_ply) *ply = sw_ply_open(source, error);
    return ply && read_vertices(ply, cloud, work, error);
}

typedef struct face_reading {
    const sw_ply *ply;
    const uint8_t *cursor;
    size_t row;
    sw_mesh *mesh;
    size_t capacity; // triangles
    uint32_t *corner;
    size_t corner_capacity;
} face_reading;

// A fan from a corner that points inwards stays inside a quad, or any polygon with one such corner.
static size_t fan_corner(const sw_vec3 *vertex, const uint32_t *corner, size_t count) {
    sw_vec3 normal = {};
    for (size_t i = 2; i < count; i++)
        normal = sw_add(normal, sw_cross(sw_sub(vertex[corner[i - 1]], vertex[corner[0]]),
                                         sw_sub(vertex[corner[i]], vertex[corner[0]])));
    for (size_t i = 0; i < count; i++) {
        const sw_vec3 in = sw_sub(vertex[corner[i]], vertex[corner[(i + count - 1) % count]]);
        const sw_vec3 out = sw_sub(vertex[corner[(i + 1) % count]], vertex[corner[i]]);
        if (sw_dot(sw_cross(in, out), normal) < 0) return i;
    }
    return 0;
}

static bool add_polygon(face_reading *job, size_t count, sw_error *error) {
    sw_mesh *mesh = job->mesh;
    if (count < 3) return true;
    if (!sw_check_triangle_count(job->ply->source->path, mesh->triangle_count + count - 2, error) ||
        !SW_RESERVE(mesh->triangle, job->capacity, mesh->triangle_count + count - 2, error))
        return false;
    const size_t first = count > 3 ? fan_corner(mesh->vertex, job->corner, count) : 0;
    for (size_t i = first + 2; i < first + count; i++)
        memcpy(mesh->triangle[mesh->triangle_count++],
               (uint32_t[]){job->corner[first], job->corner[(i - 1) % count], job->corner[i % count]},
               sizeof *mesh->triangle);
    return true;
}

static bool is_corner_list(const sw_ply_property *property) {
    return property->length_type &&
           (strcmp(property->name, "vertex_indices") == 0 || strcmp(property->name, "vertex_index") == 0);
}

static bool read_face_property(face_reading *job, const sw_ply_property *property, sw_error *error) {
    const sw_ply *ply = job->ply;
    double length = 1, value;
    if ((property->length_type && !sw_ply_read_value(ply, property->length_type, &job->cursor, &length)) ||
        !(length >= 0 && length <= (double)(ply->end - job->cursor)))
        return damaged(ply, "face", job->row, error);
    const bool has_corners = is_corner_list(property);
    for (size_t i = 0; i < (size_t)length; i++) {
        if (!sw_ply_read_value(ply, property->type, &job->cursor, &value))
            return damaged(ply, "face", job->row, error);
        if (!has_corners) continue;
        if (!(value >= 0 && value < (double)job->mesh->vertex_count))
            return sw_fail(error, SW_BAD_INPUT,
                           "%s is damaged: face %zu names vertex %.0f, but there are %zu; export it again.",
                           ply->source->path, job->row + 1, value, job->mesh->vertex_count);
        if (!SW_RESERVE(job->corner, job->corner_capacity, i + 1, error)) return false;
        job->corner[i] = (uint32_t)value;
    }
    return !has_corners || add_polygon(job, (size_t)length, error);
}

static bool read_faces(const sw_ply *ply, sw_mesh *mesh, sw_error *error) {
    const sw_ply_element *faces = sw_ply_find_element(ply, "face");
    if (!faces || faces->columns == 0) return true;
    SW_AUTO_FREE const uint8_t **block_start = sw_ply_find_blocks(ply, faces, error);
    if (!block_start) return false;
    face_reading job = {ply, block_start[0], .mesh = mesh};
    bool whole = true;
    for (; whole && job.row < faces->rows; job.row++) {
        sw_ply_start_row(ply, &job.cursor);
        for (int column = 0; whole && column < faces->columns; column++)
            whole = read_face_property(&job, &faces->property[column], error);
    }
    free(job.corner);
    return whole;
}

bool sw_mesh_read_ply(const sw_source *source, sw_coloured_mesh *coloured, const sw_work *work,
                      sw_error *error) {
    SW_AUTO(sw_ply) *ply = sw_ply_open(source, error);
    [[gnu::cleanup(sw_cloud_release)]] sw_cloud cloud = {};
    if (!ply || !read_vertices(ply, &cloud, work, error)) return false;
    sw_mesh *mesh = coloured->mesh = sw_mesh_create(cloud.count, 0, error);
    coloured->colour = SW_NEW(sw_rgb, cloud.count, error);
    coloured->coating = SW_NEW(sw_coating, 1, error);
    if (!mesh || !coloured->colour || !coloured->coating) return false;
    memcpy(mesh->origin, cloud.origin, sizeof mesh->origin);
    for (size_t i = 0; i < cloud.count; i++) {
        mesh->vertex[i] = cloud.point[i].position;
        coloured->colour[i] = sw_to_rgb(cloud.point[i].colour);
    }
    if (!read_faces(ply, mesh, error)) return false;
    coloured->coating[coloured->coating_count++] =
        (sw_coating){mesh->triangle_count, {1, 1, 1}, cloud.shade != SW_NO_SHADE, .texture = -1};
    return true;
}

bool sw_is_ply_mesh(const sw_source *source) {
    sw_error ignored;
    SW_AUTO(sw_ply) *ply = sw_ply_open(source, &ignored);
    const sw_ply_element *faces = ply ? sw_ply_find_element(ply, "face") : nullptr;
    return faces && faces->rows > 0;
}
