// What the rooms share about splats beyond the public interface.
#pragma once

#include "core/memory.h"
#include "splatwing/splats.h"

SW_DEFINE_AUTO(sw_splats, sw_splats_destroy)
