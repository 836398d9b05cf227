// Seeded damage to valid files, through the fuzzers' entry points. scripts/fuzz does the real search.
#include "core/random.h"
#include "tests/fuzz/targets.h"
#include "tests/support/check.h"

#include <string.h>

constexpr int MUTANTS = 150; // of each seed

static void damage(bytes *input, sw_random *random) {
    static const uint32_t EDGES[] = {0, 1, 0x7f800000, 0x7fffffff, 0x80000000, 0xffffffff};
    static const char LETTERS[] = "0123456789-e.\n ";
    // Headers are short, and matter most.
    const size_t reach = sw_random_below(random, 3) ? input->size : sw_min_size(input->size, 64);
    const size_t place = sw_random_below(random, reach), rest = input->size - place;
    uint8_t *at = input->data + place;
    switch (sw_random_below(random, 5)) {
    case 0: *at ^= 1 << sw_random_below(random, 8); break;
    case 1: *at = LETTERS[sw_random_below(random, sizeof LETTERS - 1)]; break;
    case 2: memcpy(at, &EDGES[sw_random_below(random, SW_COUNT(EDGES))], sw_min_size(4, rest)); break;
    case 3: memmove(at, input->data + sw_random_below(random, place + 1), sw_min_size(16, rest)); break;
    default: input->size = place + 1;
    }
}

static void replay(const fuzz_target *target) {
    int accepted = 0, refused = 0;
    for (int number = 0;; number++) {
        AUTO_BYTES seed = target->seed(number);
        if (!seed.size) break;
        sw_error error;
        assert_ok(fuzz_one(target, seed.data, seed.size, &error), error);
        sw_random random = {number};
        for (int mutant = 0; mutant < MUTANTS; mutant++) {
            AUTO_BYTES input = {};
            add_bytes(&input, seed.data, seed.size);
            for (int round = 0; round <= mutant % 3; round++) damage(&input, &random);
            ++*(fuzz_one(target, input.data, input.size, &error) ? &accepted : &refused);
        }
    }
    print_message("%s: %d accepted, %d refused\n", target->name, accepted, refused);
    assert_true(accepted > 0 && refused > 0);
}

TEST(damaged_files_are_read_soundly_or_refused) {
    for (const fuzz_target *target = FUZZ_TARGETS; target->name; target++) replay(target);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_files_are_read_soundly_or_refused)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
