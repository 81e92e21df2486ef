/* The functions by which UCX packs and unpacks a generic datatype. */
#pragma once

#include "shim/support/base.h"

/* ucp_generic_dt_ops_t. A status is a signed byte, and 0 for success. */
struct ucp_packing {
    void *(*start_pack)(void *context, const void *buffer, size_t count);
    void *(*start_unpack)(void *context, void *buffer, size_t count);
    size_t (*packed_size)(void *state);
    size_t (*pack)(void *state, size_t offset, void *packed, size_t most);
    int8_t (*unpack)(void *state, size_t offset, const void *packed, size_t length);
    void (*finish)(void *state);
};

enum { UCP_STATUS_OK = 0, UCP_STATUS_TRUNCATED = -9 };
