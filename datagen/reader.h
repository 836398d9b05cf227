#pragma once

#include "core/memory.h"
#include "splatwing/corpus.h"

SW_DEFINE_AUTO(sw_corpus, sw_corpus_destroy)
SW_DEFINE_AUTO(sw_flight, sw_flight_destroy)
