/* UCX's structs for tagged receives. */
#pragma once

#include "shim/support/base.h"

struct ucp_worker;

/* ucp_tag_recv_info_t */
struct ucp_received {
    uint64_t tag;
    size_t length;
};

typedef void ucp_receive_callback(void *request, int8_t status, const struct ucp_received *received,
                                  void *user_data);

/* The start of ucp_request_param_t. A field counts only if its bit is in the mask. */
struct ucp_request_options {
    uint32_t field_mask, flags;
    void *request;
    ucp_receive_callback *callback;
    uint64_t datatype;
    void *user_data;
};

enum { OPTIONS_HAVE_CALLBACK = 2, OPTIONS_HAVE_USER_DATA = 4, OPTIONS_ALWAYS_CALL_BACK = 1 << 16 };

/* A call returns a status from -100 to -1 in the place of a request. */
static inline bool ucp_is_error(const void *request)
{
    return (uintptr_t)request >= (uintptr_t)-100;
}
