/* The calls of libfabric that have no symbol. */
#pragma once

#include "calls/fabric.h"
#include "shim/libraries/abi/av_set.h"

/* Whoever hooks a call that has no symbol lists this too, which finds it from an open fabric. */
#define FOLLOW_FABRICS ON_FAMILY(fabric_open, fabric_follow)
fabric_open_hook fabric_follow;

/* Whether an address vector that we follow was opened as FI_AV_MAP. */
bool av_is_map(const struct fid_av *av);
