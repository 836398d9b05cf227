#include "tests/fuzz/seeds.h"

#include "tests/support/splat_files.h"

bytes sog_seed(int number) {
    SW_AUTO(sw_splats) *splats = random_splats(3, number % 4, number);
    if (number < 2) return sog_zip(splats, 1, number);
    bytes input = {}, file[SOG_FILES];
    if (number >= 6) return input;
    if (number >= 4)
        add_text(&input,
                 "{\"version\":1,\"lodLevels\":2,\"filenames\":[\"meta.json\"],\"environment\":\"meta.json\","
                 "\"tree\":{\"children\":[{\"lods\":{\"0\":{\"file\":0}}}]}}");
    sog_files(splats, 1 + number % 2, file);
    for (int i = 0; i < SOG_FILES; i++) {
        add_text(&input, NEXT_FILE);
        add_and_release(&input, file[i]);
    }
    return input;
}

bytes ply_seed(int number) {
    SW_AUTO(sw_splats) *splats = random_splats(3, number % 4, number);
    if (number < 2) return ply_file(splats);
    if (number < 5) return compressed_ply_file(splats, number % 2);
    bytes file = {};
    if (number == 5) {
        add_text(&file, "ply\r\nformat ascii 1.0\r\ncomment Vertical axis: 0 -1 0.1\r\nelement camera 1\r\n"
                        "property list uchar int ids\r\nelement vertex 2\r\n");
        static const char *const NAMES[] = {"x",       "y",     "z",     "opacity", "scale_0",
                                            "scale_1", "rot_0", "rot_1", "rot_2",   "rot_3",
                                            "red",     "green", "blue"};
        for (int i = 0; i < 13; i++)
            add_text(&file, "property %s %s\r\n", i < 10 ? "double" : "uchar", NAMES[i]);
        add_text(
            &file,
            "end_header\r\n2 7 8\r\n5e6 2 3 0 -3 -4 1 0 0 0 9 8 7\r\n5e6 1 1 inf -inf -2 0 1 1 0 0 0 0\r\n");
    }
    if (number == 6) {
        add_text(&file, "ply\nformat binary_big_endian 1.0\nelement vertex 1\nproperty list uchar short "
                        "views\nproperty char x\n"
                        "property short y\nproperty int z\nproperty ushort red\nproperty ushort "
                        "green\nproperty ushort blue\nproperty double opacity\n");
        for (int i = 0; i < 7; i++)
            add_text(&file, "property char %s_%d\n", i < 3 ? "scale" : "rot", i < 3 ? i : i - 3);
        add_text(&file, "end_header\n\1");
        for (int i = 0; i < 30; i++) ADD(&file, int8_t, i < 23 ? i % 2 * i : -2);
    }
    return file;
}

bytes spz_seed(int number) {
    SW_AUTO(sw_splats) *splats = random_splats(3, number % 4, number);
    if (number >= 8) return (bytes){};
    const uint32_t version = number < 6 ? 1 + number % 3 : 4;
    return spz_file(splats, (spz_form){version, 12, .axes = 2 * number, .degree_4 = number == 7,
                                       .without_gzip = number < 3});
}

bytes ksplat_seed(int number) {
    SW_AUTO(sw_splats) *splats = random_splats(7, number % 4, number);
    if (number < 5) return ksplat_file(splats, number % 3, 2);
    bytes input = {};
    if (number > 5) return input;
    add_text(&input, NEXT_FILE);
    add_and_release(&input, dot_splat_file(splats));
    return input;
}

bytes gltf_seed(int number) {
    static const char *const NODES[] = {"\"translation\":[4e6,0,1],\"rotation\":[0,0.6,0,0.8],",
                                        "\"scale\":[1,-2,3],",
                                        "\"matrix\":[1,0,0,0,0,0,-1,0,0,1,1,0,0,0,0,1],"};
    if (number > GLTF_FORMS + 1) return (bytes){};
    SW_AUTO(sw_splats) *first = random_splats(2, number % 4, number);
    SW_AUTO(sw_splats) *second = random_splats(1, 0, number);
    gltf_parts parts = gltf_files((const sw_splats *[]){first, second}, 2, NODES, number % GLTF_FORMS);
    if (number == 1) replace_text(&parts.json, "srgb_", "lin_");
    if (number == GLTF_FORMS) return embedded_gltf_file(parts);
    if (number % 3 == 1) return glb_file(parts);
    replace_text(&parts.json, "\"buffers\":[{", "\"buffers\":[{\"uri\":\"a%20b.bin\",");
    add_text(&parts.json, NEXT_FILE);
    add_and_release(&parts.json, parts.buffer);
    return parts.json;
}

static void skip_files(bytes *input, int count) {
    for (int i = 0; i < count; i++) add_text(input, NEXT_FILE);
}

constexpr int POINTS = 20;

static void add_las_record(bytes *file, uint16_t kind, bytes body, bool late) {
    add_bytes(file, "\0\0LASF_Projection", 18);
    ADD(file, uint16_t, kind);
    add_bytes(file, &body.size, late ? 8 : 2);
    add_bytes(file, nullptr, 32);
    add_and_release(file, body);
}

// Version 1.2 in feet, or 1.4 with its coordinate system after the points.
static bytes las_file(bool newer) {
    const uint16_t header_size = newer ? 375 : 227, point_size = newer ? 36 : 20;
    bytes file = {}, records = {}, body = {};
    if (newer) add_text(&body, "PROJCS[GEOGCS[],UNIT[\"foot\",0.3048]],VERT_CS[UNIT[\"metre\",1]]");
    if (!newer) ADD(&body, uint16_t, 1, 1, 0, 2, 1024, 0, 1, 1, 3076, 0, 1, 9002);
    add_las_record(&records, newer ? 2112 : 34735, body, newer);
    add_text(&file, "LASF%20s\1%c%68s", "", newer ? 4 : 2, "");
    ADD(&file, uint16_t, header_size);
    ADD(&file, uint32_t, header_size + (newer ? 0 : records.size), !newer);
    ADD(&file, uint8_t, newer ? 7 : 0, point_size, 0);
    ADD(&file, uint32_t, newer ? 0 : POINTS, 0, 0, 0, 0, 0);
    ADD(&file, double, 0.001, 0.001, 0.001, 5e5, 5e6, 0, 0, 0, 0, 0, 0, 0);
    if (newer) {
        ADD(&file, uint32_t, 0, 0, header_size + POINTS * point_size, 0, 1, POINTS, 0);
        add_bytes(&file, nullptr, header_size - file.size);
    } else
        add_and_release(&file, records);
    for (int i = 0; i < POINTS; i++) {
        ADD(&file, int32_t, i % 5 * 100, i / 5 * 100, i % 3, 50 * i, 0);
        if (newer) ADD(&file, uint16_t, 0, 0, 0, 0, 0, 900 * i, 30'000, 500);
    }
    if (newer) add_and_release(&file, records);
    return file;
}

static bytes ply_scan_file(bool with_faces, bool binary) {
    bytes file = {};
    add_text(&file,
             "ply\nformat %s 1.0\nelement vertex %d\nproperty float x\nproperty float y\nproperty float "
             "z\n%s%send_header\n",
             binary ? "binary_little_endian" : "ascii", POINTS,
             binary ? "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                    : "property float intensity\n",
             with_faces ? "element face 1\nproperty list uchar int vertex_indices\n" : "");
    for (int i = 0; i < POINTS; i++) {
        const int column = i % 5, row = i / 5;
        if (binary) ADD(&file, float, column * 0.1f, row * 0.1f, 0);
        if (binary) ADD(&file, uint8_t, 10 * i, 200, 0);
        if (!binary) add_text(&file, "0.%d 0.%d 0 %d\n", column, row, i);
    }
    if (with_faces) add_text(&file, binary ? "\4" : "4 0 1 6 5\n");
    if (with_faces && binary) ADD(&file, int32_t, 0, 1, 6, 5);
    return file;
}

bytes scans_seed(int number) {
    static const char *const TEXTS[] = {
        "mtllib a.mtl\nv 5e6 0 0\nv 5e6 1 0\nv 5e6 0 1\nvt 0 0\nf 1/1 2/1 3/1",
        "solid a\nfacet normal 0 0 1\nouter loop\nvertex 5e6 0 0\nvertex 5e6 1 0\nvertex 5e6 0 "
        "1\nendloop\nendfacet\nendsolid\n",
        "{\"asset\":{\"version\":\"2.0\"},\"extensionsRequired\":[\"a\"],\"scene\":0,\"scenes\":[{\"nodes\":["
        "0]}],"
        "\"nodes\":[{\"children\":[1],\"translation\":[1,2,3]},{}],\"textures\":[{\"source\":0,"
        "\"extensions\":{\"b\":{}}}]}"};
    if (number < 2) return las_file(number);
    if (number < 6) return ply_scan_file(number >= 4, number % 2);
    bytes input = {};
    if (number > 8) return input;
    skip_files(&input, number - 5);
    add_text(&input, "%s", TEXTS[number - 6]);
    return input;
}

#define TURN "[[0,1,0,1],[1,0,0,2],[0,0,-1,3]]"

bytes cameras_seed(int number) {
    static const char *const TEXTS[] = {
        "", // images.bin
        "# Images\n1 0.5 0.5 0.5 0.5 1 2 3 1 a b.jpg\n1.5 2.5 -1\n2 1 0 0 0 0 0 4 1 c.jpg\n\n",
        "[{\"position\":[1,2,3],\"rotation\":[[0,1,0],[0,0,1],[1,0,0]]}]",
        "{\"applied_transform\":" TURN ",\"applied_scale\":2,\"frames\":[{\"transform_matrix\":" TURN
        "}]}" NEXT_FILE "{\"transform\":" TURN ",\"scale\":0.25}",
        "{\"transform\":" TURN ",\"scale\":0.25}",
        "# t x y z qx qy qz qw\r\n0 1 2 3 0 0 0 1\r\n0.1,1e1,2,3,0.7071,0,0,0.7071\n",
        "{\"cameras\":[{\"width\":64,\"height\":48,\"fx\":45.7,\"fy\":45.3,\"cx\":32,\"cy\":24,\"lens\":"
        "\"radial-tangential\","
        "\"distortion\":[-0.28,0.07,0,0,0],\"position\":[0.08,0,0],\"tilt\":15},{\"name\":\"down\",\"lens\":"
        "\"fisheye\",\"fov\":160}]}"};
    bytes input = {};
    if (number >= (int)SW_COUNT(TEXTS)) return input;
    skip_files(&input, number);
    add_text(&input, "%s", TEXTS[number]);
    if (number > 0) return input;
    ADD(&input, uint64_t, 2);
    for (uint32_t image = 0; image < 2; image++) {
        ADD(&input, uint32_t, image);
        ADD(&input, double, 0.5, 0.5, 0.5, 0.5, 1, 2, image);
        add_bytes(&input, "\1\0\0\0a.jpg", 10);
        ADD(&input, uint64_t, 1, 0, 0, 0);
    }
    return input;
}
