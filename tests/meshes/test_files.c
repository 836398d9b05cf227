#include "scenes/meshes/mesh.h"
#include "tests/meshes/looking.h"

static sw_mesh *read_mesh(const char *path) {
    sw_error error;
    sw_mesh *mesh = sw_mesh_read(path, nullptr, &error);
    assert_ok(mesh, error);
    return mesh;
}

// The mesh is a level rectangle of 2 x 1 m, with its low corner here in the file's coordinates.
static void assert_rectangle(const char *path, double x, double y, double z) {
    SW_AUTO(sw_mesh) *mesh = read_mesh(path);
    assert_true(sw_is_mesh_file(path));
    assert_int_equal(mesh->triangle_count, 2);
    sw_box box = SW_EMPTY_BOX;
    for (int i = 0; i < 6; i++) box = sw_box_grow(box, mesh->vertex[mesh->triangle[i / 3][i % 3]]);
    const double low[] = {x, y, z}, size[] = {2, 1, 0};
    for (int axis = 0; axis < 3; axis++) {
        assert_near(sw_component(box.min, axis) + mesh->origin[axis], low[axis], 1e-4);
        assert_near(sw_component(box.max, axis) + mesh->origin[axis], low[axis] + size[axis], 1e-4);
    }
}

#define PLY_HEADER(faces)                                                                                    \
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty double x\nproperty double y\nproperty double z\n"     \
    "element face " #faces "\nproperty uchar flags\nproperty list uchar int vertex_indices\nend_header\n"
#define SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

TEST(text_formats_keep_their_axes_and_survey_coordinates) {
    static const double PLACES[][3] = {{1, -2, 3}, {512'345.678, 5'412'345.678, 301.5}};
    for (size_t place = 0; place < SW_COUNT(PLACES); place++) {
        const double *at = PLACES[place];
        char corner[4][64], text[1024];
        for (int i = 0; i < 4; i++)
            sprintf(corner[i], "%.3f %.3f %.3f", at[0] + 2 * (i == 1 || i == 2), at[1] + (i >= 2), at[2]);
        const char *a = corner[0], *b = corner[1], *c = corner[2], *d = corner[3];
        sprintf(text, "\xef\xbb\xbfv %s\r\nv\t%s\r\nv %s\r\nv %s\r\n\r\nf 1 2 3 -1", a, b, c, d);
        assert_rectangle(save_text("a wäll.OBJ", text), at[0], at[1], at[2]);
        sprintf(text, PLY_HEADER(1) "%s\n%s\n%s\n%s\n7 4 0 1 2 3\n", a, b, c, d);
        assert_rectangle(save_text("wall.ply", text), at[0], at[1], at[2]);
#define FACET "facet normal 0 0 1\nouter loop\nvertex %s\nvertex %s\nvertex %s\nendloop\nendfacet\n"
        sprintf(text, "solid wall\n" FACET FACET "endsolid wall\n", a, b, c, a, c, d);
        assert_rectangle(save_text("wall.stl", text), at[0], at[1], at[2]);
    }
}

TEST(a_binary_stl_may_start_like_text_and_be_padded) {
    uint8_t file[84 + 2 * 50 + 7] = "solid wall";
    file[80] = 2;
    memcpy(file + 96, (float[]){1, 2, 3, 3, 2, 3, 3, 3, 3}, 36);
    memcpy(file + 146, (float[]){1, 2, 3, 3, 3, 3, 1, 3, 3}, 36);
    assert_rectangle(save_data("wall.stl", file, sizeof file), 1, 2, 3);
}

// A unit square in the plane z = 0, with texture coordinates.
static const char *save_gltf(const char *nodes, const char *buffer, const char *more) {
    static const float CORNERS[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0};
    save_data("the square.bin", CORNERS, sizeof CORNERS);
    char text[2048];
    sprintf(text,
            "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[%s],"
            "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'mode':5,'material':0}]}],"
            "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
            "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,'type':'VEC2'}],"
            "'bufferViews':[{'buffer':0,'byteLength':80}],'buffers':[{'byteLength':80,'uri':'%s'}],%s}",
            nodes, buffer ? buffer : "the%20square.bin", more ? more : "'materials':[{}]");
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return save_text("square.gltf", text);
}

TEST(nested_node_transforms_are_applied_in_full_precision) {
    // Stretched along y, given a quarter turn about z, and moved.
    const char *path = save_gltf("{'children':[1],'translation':[512345.678,5412345.678,7]},"
                                 "{'children':[2],'rotation':[0,0,0.70710678,0.70710678]},"
                                 "{'mesh':0,'matrix':[1,0,0,0, 0,2,0,0, 0,0,1,0, 10,0,0,1]}",
                                 nullptr, nullptr);
    assert_rectangle(path, 512'343.678, 5'412'355.678, 7);
}

static void assert_colour(const picture *seen, int x, int y, int red, int green, int blue) {
    for (int i = 0; i < 3; i++) assert_near(seen->rgb[y][x][i], ((int[]){red, green, blue})[i], 8);
}

// Red and green above blue and white.
static void save_quarters(const char *name, uint8_t white) {
    uint8_t rgb[16][16][3];
    for (int i = 0; i < 16 * 16; i++)
        memcpy(rgb[i / 16][i % 16],
               (uint8_t[][3]){{255}, {0, 255}, {0, 0, 255}, {white, white, white}}[i / 128 * 2 + i / 8 % 2],
               3);
    sw_error error;
    assert_ok(sw_png_write(scratch_path("%s", name), rgb[0][0], 16, 16, &error), error);
}

#define TEXTURED(use)                                                                                        \
    "'images':[{'uri':'four%20colours.png'}],'textures':[{'source':0}],'extensionsUsed':['KHR_texture_"      \
    "transform'],"                                                                                           \
    "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0.216,1,1],'baseColorTexture':{'index':"     \
    "0" use "}}}]"

TEST(a_gltf_texture_is_upright_tinted_and_transformed) {
    save_quarters("four colours.png", 255);
    SW_AUTO(sw_splats) *plain = read_splats(save_gltf("{'mesh':0}", nullptr, TEXTURED("")), 0);
    assert_true(plain->up.y == 1 && !plain->up_is_stated);
    picture seen = look_down(plain, 0.5f, 0.5f);
    assert_colour(&seen, 10, 10, 255, 0, 0);
    assert_colour(&seen, 85, 10, 0, 128, 0);
    assert_colour(&seen, 10, 85, 0, 0, 255);
    // By the standard, this takes (u, v) to (v + 0.5, 1 - u).
    SW_AUTO(sw_splats) *turned = read_splats(
        save_gltf(
            "{'mesh':0}", nullptr,
            TEXTURED(",'extensions':{'KHR_texture_transform':{'offset':[0.5,1],'rotation':1.5707963}}")),
        0);
    seen = look_down(turned, 0.5f, 0.5f);
    assert_colour(&seen, 10, 10, 255, 128, 255);
    assert_colour(&seen, 85, 10, 0, 128, 0);
    assert_colour(&seen, 10, 85, 0, 0, 255);
}

static const char *save_obj(const char *materials, const char *texture) {
    char text[1024];
    sprintf(text, "newmtl wall\nKd 0 0 0\nmap_Kd %s\n", texture);
    save_text("in/wall.mtl", text);
    sprintf(text,
            "mtllib %s\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
            "usemtl wall\nf 1/1 2/2 3/3 4/4\n",
            materials);
    return save_text("in/room.obj", text);
}

static int make_folders(void **) { return !sw_make_folder(scratch_path("in/maps"), &(sw_error){}); }

TEST(textures_are_found_as_windows_names_them) {
    save_quarters("in/maps/first.png", 255);
    save_quarters("in/the second.png", 255);
    static const char *const NAMES[] = {"maps/first.png", ".\\Maps\\FIRST.PNG", "C:\\Scans\\the second.png"};
    for (size_t i = 0; i < SW_COUNT(NAMES); i++) {
        SW_AUTO(sw_splats) *splats = read_splats(save_obj("Wall.MTL", NAMES[i]), 0);
        const picture seen = look_down(splats, 0.5f, 0.5f);
        assert_colour(&seen, 10, 10, 255, 0, 0);
        assert_colour(&seen, 85, 85, 255, 255, 255);
    }
}

static void assert_no_scene(const char *path, const char *words) {
    sw_error error;
    assert_refused(sw_splats_read(path, 0, nullptr, &error), error, words);
    assert_non_null(strstr(error.message, path));
}

TEST(no_name_leads_outside_the_folder) {
    save_quarters("outside.png", 255);
    save_text("outside.mtl", "newmtl wall\nKd 1 0 0\n");
    assert_no_scene(save_obj("wall.mtl", "../outside.png"), "outside its folder");
    assert_no_scene(save_obj("wall.mtl", "maps\\..\\..\\outside.png"), "outside its folder");
    assert_no_scene(save_obj("wall.mtl", scratch_path("outside.png")), "outside its folder");
    assert_no_scene(save_obj("../outside.mtl", "maps/first.png"), "outside its folder");
    save_data("in/deep.bin", (float[20]){}, 80);
    assert_no_scene(save_gltf("{'mesh':0}", scratch_path("in/deep.bin"), nullptr), "outside its folder");
}

TEST(a_changed_texture_changes_the_fingerprint) {
    const char *paths[] = {save_obj("wall.mtl", "maps/first.png"),
                           save_gltf("{'mesh':0}", nullptr, TEXTURED(""))};
    for (int i = 0; i < 2; i++) {
        uint64_t hash[3];
        for (int version = 0; version < 3; version++) {
            sw_error error;
            save_quarters(i ? "four colours.png" : "in/maps/first.png", version == 1 ? 200 : 255);
            assert_ok(sw_splats_fingerprint(paths[i], 0, &hash[version], &error), error);
        }
        assert_true(hash[0] != hash[1] && hash[0] == hash[2]);
    }
}

TEST(textures_that_cannot_be_read_are_named_but_do_not_stop_collisions) {
    static const char *const CASES[][2] = {{"\xabKTX 20", "Basis"},
                                           {"BM....", "BMP"},
                                           {"\x89PNG\r\n\x1a\n", "cut off"},
                                           {"\xff\xd8\xff", "cut off"},
                                           {"version https://git-lfs", "LFS"}};
    for (size_t i = 0; i < SW_COUNT(CASES); i++) {
        sw_error error;
        save_text("in/odd", CASES[i][0]);
        assert_refused(sw_splats_read(save_obj("wall.mtl", "odd"), 0, nullptr, &error), error, CASES[i][1]);
    }
    assert_no_scene(save_obj("wall.mtl", "lost.jpg"), "lost.jpg, which is missing");
    assert_no_scene(save_obj("lost.mtl", "odd"), "lost.mtl, which is missing");
    sw_mesh_destroy(read_mesh(scratch_path("in/room.obj")));
    const char *path = save_gltf("{'mesh':0}", nullptr,
                                 "'extensionsRequired':['KHR_texture_basisu'],'extensionsUsed':['KHR_texture_"
                                 "basisu'],'images':[{'uri':'a.ktx2'}],"
                                 "'textures':[{'extensions':{'KHR_texture_basisu':{'source':0}}}],"
                                 "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]");
    assert_no_scene(path, "Basis-compressed");
    sw_mesh_destroy(read_mesh(path));
}

TEST(bad_files_are_refused_with_the_cause) {
    static const char *const CASES[][3] = {
        {"a.obj", "", "empty"},
        {"a.obj", "# a scan\nv 0 0 0\nv 1 0 0\nv 0 1 0\n", "no triangles"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2", "cut off"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nv 1 1", "cut off"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "damaged"},
        {"a.obj", "version https://git-lfs.github.com/spec/v1\n", "LFS"},
        {"a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n", "cut off"},
        {"a.stl", "binary", "cut off"},
        {"a.ply", PLY_HEADER(2) SQUARE "0 3 0 1 2\n", "cut off"},
        {"a.ply", PLY_HEADER(1) SQUARE "0 3 0 1", "cut off at face 1"},
        {"a.ply", PLY_HEADER(1) SQUARE "0 3 0 1 4\n", "names vertex 4"},
        {"a.ply", PLY_HEADER(0) SQUARE, "no triangles"},
        {"a.glb", "glTF\2", "cut off"},
        {"a.gltf", "{\"asset\":{\"version\":\"1.0\"}}", "version 1.0"},
        {"a.fbx", "Kaydara FBX Binary", "OBJ, PLY, STL, glTF or GLB"},
    };
    sw_error error;
    for (size_t i = 0; i < SW_COUNT(CASES); i++) {
        assert_refused(sw_mesh_read(save_text(CASES[i][0], CASES[i][1]), nullptr, &error), error,
                       CASES[i][2]);
        assert_non_null(strstr(error.message, CASES[i][0]));
    }
    assert_refused(sw_mesh_read(save_gltf("{'mesh':0,'children':[0]}", nullptr, nullptr), nullptr, &error),
                   error, "tree");
    assert_refused(sw_mesh_read(save_gltf("{'mesh':0}", "lost.bin", nullptr), nullptr, &error), error,
                   "lost.bin");
}

TEST(a_hollow_quad_is_cut_inside_itself_and_unmeasured_vertices_are_left_out) {
    SW_AUTO(sw_mesh) *dart =
        read_mesh(save_text("dart.ply", PLY_HEADER(1) "0 0 0\n2 1 0\n4 0 0\n2 3 0\n0 4 0 1 2 3\n"));
    for (int i = 0; i < 2; i++) assert_int_equal(dart->triangle[i][0], 1);
    SW_AUTO(sw_mesh) *torn = read_mesh(
        save_text("torn.ply", PLY_HEADER(2) "0 0 0\n1 0 0\n1 1 0\nnan 1 0\n0 3 0 2 3\n0 3 0 1 2\n"));
    assert_int_equal(torn->triangle_count, 1);
    assert_int_equal(torn->triangle[0][1], 1);
    assert_true(sw_is_finite(torn->vertex[3]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_formats_keep_their_axes_and_survey_coordinates),
        cmocka_unit_test(a_binary_stl_may_start_like_text_and_be_padded),
        cmocka_unit_test(nested_node_transforms_are_applied_in_full_precision),
        cmocka_unit_test(a_gltf_texture_is_upright_tinted_and_transformed),
        cmocka_unit_test(textures_are_found_as_windows_names_them),
        cmocka_unit_test(no_name_leads_outside_the_folder),
        cmocka_unit_test(a_changed_texture_changes_the_fingerprint),
        cmocka_unit_test(textures_that_cannot_be_read_are_named_but_do_not_stop_collisions),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(a_hollow_quad_is_cut_inside_itself_and_unmeasured_vertices_are_left_out),
    };
    return cmocka_run_group_tests(tests, make_folders, nullptr);
}
