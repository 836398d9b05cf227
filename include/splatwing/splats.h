// A cloud of 3-D Gaussians, and where one comes from.
#pragma once

#include "splatwing/base.h"

// A file, or a level of a streamed scene, with more splats is refused.
constexpr size_t SW_MAX_SPLATS = 100'000'000;

typedef struct sw_splat {
    sw_vec3 centre;   // m
    sw_vec3 sigma;    // m, standard deviations along the splat's own axes
    sw_quat rotation; // the splat's axes to the world's
    float opacity;    // 0..1
    float colour[3];  // sRGB, the part that is the same from every side; may lie outside 0..1
} sw_splat;

typedef struct sw_splats {
    size_t count;          // the backdrop included
    size_t backdrop_count; // the last splats are distant scenery: drawn, but never solid
    size_t dropped;        // rows of the file that held no valid splat
    sw_splat *splat;       // (count), every value finite
    int sh_degree;         // 0..3
    _Float16 *sh;          // (count, sw_sh_terms(sh_degree), 3) view-dependent colour; nullptr at degree 0
    sw_quat sh_frame;      // the axes in which `sh` is written, to the world's
    bool antialiased;      // trained with opacities scaled to make up for the screen-space dilation
    double origin[3];      // add it to a centre to get the file's coordinates; 0 unless those overtax a float
    sw_vec3 up;            // a unit vector: which way is up, by the file or its format; 0 if neither says
    bool up_is_stated;     // this file says so; else `up` is only what such files usually have
    int worlds_version;    // SW_WORLDS_VERSION of the release that built this world; 0 for a capture
} sw_splats;

// Spherical-harmonic coefficients for each colour, besides the constant one.
static inline int sw_sh_terms(int degree) { return (degree + 1) * (degree + 1) - 1; }

// A cloud of `count` splats, all zero, for the caller to fill.
[[nodiscard]] sw_splats *sw_splats_create(size_t count, int sh_degree, sw_error *error);
void sw_splats_destroy(sw_splats *splats);

// Reads a splat file or folder in its own coordinates, or builds "builtin:NAME".
// `level` chooses among a streamed scene's levels of detail; 0 is the finest.
[[nodiscard]] sw_splats *sw_splats_read(const char *source, int level, const sw_work *work, sw_error *error);

// A hash of all that sw_splats_read would read, taken without decoding it.
[[nodiscard]] bool sw_splats_fingerprint(const char *source, int level, uint64_t *hash, sw_error *error);
