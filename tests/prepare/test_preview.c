#include "core/maths.h"
#include "imaging/image.h"
#include "prepare/preview.h"
#include "tests/support/check.h"
#include "tests/support/room.h"

static sw_error error;

static const uint8_t *pixel_at(const sw_map *map, float x, float y) {
    const sw_map_point at = sw_map_locate(map, (sw_vec3){x, y, 0});
    assert_between(at.x, 0, map->image->width - 1);
    assert_between(at.y, 0, map->image->height - 1);
    return map->image->rgb + 3 * ((int)at.y * map->image->width + (int)at.x);
}

TEST(the_map_shows_things_in_their_places_under_the_ceiling) {
    sw_splats *splats = furnished_room_splats();
    add_box(splats, (sw_box){{6.8f, 4.8f, 0}, {7.6f, 5.6f, 1.5f}}, 0.02f);
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    SW_AUTO(sw_map) *map = sw_map_create(scene, 400, nullptr, &error);
    assert_ok(map, error);
    assert_int_equal(map->image->width, 400);
    assert_true(sw_map_locate(map, (sw_vec3){0, 1, 0}).y < sw_map_locate(map, (sw_vec3){}).y);

    // The floor is (204, 153, 51). It is tinted where one may fly, which is not close to a wall.
    const uint8_t *plain = pixel_at(map, 1, 0.15f), *tinted = pixel_at(map, 1, 1);
    assert_near(plain[0], 204, 16);
    assert_near(plain[2], 51, 8);
    assert_true(tinted[0] < plain[0] - 15 && tinted[1] > plain[1] + 5);
    // The blue top of the tall box is straight over its foot, to two pixels, though far from the middle.
    assert_true(pixel_at(map, 6.86f, 5.2f)[2] > 180 && pixel_at(map, 7.54f, 5.2f)[2] > 180);
    assert_true(pixel_at(map, 6.72f, 5.2f)[2] < 100 && pixel_at(map, 7.68f, 5.2f)[2] < 100);
    assert_true(pixel_at(map, 7.2f, 4.72f)[2] < 100 && pixel_at(map, 7.2f, 5.68f)[2] < 100);
    assert_int_equal(pixel_at(map, -1, -1)[0], 0);
    assert_refused(sw_map_create(scene, 5000, nullptr, &error), error, "longest_side");
}

TEST(every_view_of_the_preview_is_upright_inside_the_room) {
    SW_AUTO(sw_scene) *scene = prepare_splats(room_splats((sw_vec3){7, 6, 3}, 0.25f));
    SW_AUTO(sw_image) *sheet = sw_scene_preview(scene, nullptr, &error);
    assert_ok(sheet, error);
    for (int view = 0; view < 6; view++) {
        const int x = sheet->width - 232 - view % 2 * 456, top = 8 + view / 2 * 344;
        const uint8_t *ceiling = sheet->rgb + 3 * ((top + 2) * sheet->width + x);
        const uint8_t *floor = sheet->rgb + 3 * ((top + 333) * sheet->width + x);
        assert_between(ceiling[2], 200, 255);
        assert_near(floor[0], 204, 20);
        assert_near(floor[2], 51, 12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_map_shows_things_in_their_places_under_the_ceiling),
        cmocka_unit_test(every_view_of_the_preview_is_upright_inside_the_room),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
