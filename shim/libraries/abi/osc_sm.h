/* A window of Open MPI 4's osc/sm component, in a build without debugging.
 * tests/fixes/io/layouts.c holds what it can of this against the headers. */
#pragma once

#include "shim/support/base.h"

/* The start of ompi_osc_sm_module_t. Each window has its own copy of the functions. */
struct osc_sm_module {
    any_fn shared_query, attach, detach;
    int (*free)(void *window);
    any_fn other_functions[25];
    void *comm;
    int flavor;
    _Alignas(void *) char segment_description[4136];
    void *segment;
    bool is_scattered;
    size_t *sizes;
    void **bases;
};

enum { WINDOW_MODULE_OFFSET = 272 };

static inline struct osc_sm_module *osc_module_of(void *window)
{
    return *(struct osc_sm_module **)((char *)window + WINDOW_MODULE_OFFSET);
}
