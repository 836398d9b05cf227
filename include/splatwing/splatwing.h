// The whole library, for C and C++.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "splatwing/base.h"
#include "splatwing/benchmark.h"
#include "splatwing/bridge.h"
#include "splatwing/camera.h"
#include "splatwing/corpus.h"
#include "splatwing/image.h"
#include "splatwing/inputs.h"
#include "splatwing/mesh.h"
#include "splatwing/perturb.h"
#include "splatwing/physics.h"
#include "splatwing/planner.h"
#include "splatwing/policy.h"
#include "splatwing/preview.h"
#include "splatwing/renderer.h"
#include "splatwing/scene.h"
#include "splatwing/sdf.h"
#include "splatwing/sim.h"
#include "splatwing/splats.h"
#include "splatwing/video.h"
#include "splatwing/worlds.h"

#ifdef __cplusplus
}
#endif
