// Times sw_splats_read on one cloud in every format: bench_formats SPLATS SH_DEGREE THREADS
// The files are written to the temporary folder, one at a time.
#include "core/work.h"
#include "tests/support/check.h"
#include "tests/support/splat_files.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

constexpr int REPEATS = 3;

static void measure(const char *label, const char *extension, bytes file, const sw_work *work) {
    const char *path = scratch_path("cloud.%s", extension);
    save_bytes(path, file.data, file.size);
    release_bytes(&file);
    double least_cpu = 1e9, least_wall = 1e9;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double cpu = (double)clock(), wall = sw_seconds();
        sw_error error;
        SW_AUTO(sw_splats) *splats = sw_splats_read(path, 0, work, &error);
        assert_ok(splats, error);
        least_cpu = fmin(least_cpu, ((double)clock() - cpu) / CLOCKS_PER_SEC);
        least_wall = fmin(least_wall, sw_seconds() - wall);
    }
    remove(path);
    printf("%-24s %5.0f MB %6.2f s CPU %6.2f s wall\n", label, file.size / 1e6, least_cpu, least_wall);
}

int main(int count, char **words) {
    const size_t splats = count == 4 ? strtoull(words[1], nullptr, 10) : 0;
    if (splats == 0) return fputs("Usage: bench_formats SPLATS SH_DEGREE THREADS\n", stderr), 2;
    SW_AUTO(sw_splats) *cloud = random_splats(splats, (int)strtol(words[2], nullptr, 10), 1);
    const sw_splats *clouds[] = {cloud};
    const sw_work work = {.threads = (int)strtol(words[3], nullptr, 10)};
    measure("PLY", "ply", ply_file(cloud), &work);
    measure("compressed PLY", "ply", compressed_ply_file(cloud, true), &work);
    measure("SOG", "sog", sog_zip(cloud, 2, false), &work);
    measure("SPZ 3", "spz", spz_file(cloud, (spz_form){3, 12}), &work);
    measure("SPZ 4", "spz", spz_file(cloud, (spz_form){4, 12}), &work);
    measure(".splat", "splat", dot_splat_file(cloud), &work);
    measure(".ksplat, level 0", "ksplat", ksplat_file(cloud, 0, 256), &work);
    measure(".ksplat, level 1", "ksplat", ksplat_file(cloud, 1, 256), &work);
    measure(".ksplat, level 2", "ksplat", ksplat_file(cloud, 2, 256), &work);
    measure("GLB", "glb", glb_file(gltf_files(clouds, 1, nullptr, GLTF_FLOATS)), &work);
    measure("GLB, node turned", "glb",
            glb_file(gltf_files(clouds, 1, (const char *[]){"", "\"rotation\":[0.6,0,0,0.8],"}, GLTF_FLOATS)),
            &work);
}
