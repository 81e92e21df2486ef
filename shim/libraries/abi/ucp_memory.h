/* The start of UCX's structs for mapped memory. A field counts only if its bit is in the mask. */
#pragma once

#include "shim/support/base.h"

struct ucp_context;
struct ucp_mem;

/* ucp_mem_map_params_t */
struct ucp_map_request {
    uint64_t field_mask;
    void *address;
    size_t length;
    unsigned flags;
};

/* ucp_mem_attr_t */
struct ucp_map_facts {
    uint64_t field_mask;
    void *address;
    size_t length;
};

enum { MAP_HAS_ADDRESS = 1, MAP_HAS_LENGTH = 2, MAP_HAS_FLAGS = 4 };
enum { MAP_FLAG_ALLOCATE = 2 };
