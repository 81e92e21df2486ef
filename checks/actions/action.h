/* What an MPI call does, in a few words that outlast the call. */
#pragma once

#include "calls/mpi.h"

struct action {
    const struct symbol *symbol;
    const char *site;
    const void *object; /* a communicator, a window or a file, or NULL */
    int source, recvtag;
    int dest, sendtag; /* `dest` is also a root or a target */
};

// clang-format off
#define ON_COMMON_FAMILIES(forms, hook)                                                            \
    ON_HEAD(point_to_point, forms, hook), ON_HEAD(collective, forms, hook), ON_HEAD(reduce, forms, hook)
#define ON_MIXED_FAMILIES(forms, hook)                                                             \
    ON_HEAD(matched, forms, hook),                                                                 \
    ON_HEAD(comm_make, forms, hook), ON_HEAD(file_read, forms, hook),                              \
    ON_HEAD(file_write, forms, hook), ON_HEAD(file_access, forms, hook)

/* The calls that make a request. Some of the accumulates do not. */
#define ON_REQUEST_MAKERS(hook)                                                                    \
    ON_COMMON_FAMILIES(NONBLOCKING | PERSISTENT, hook),                                            \
    ON_MIXED_FAMILIES(NONBLOCKING | PERSISTENT, hook), ON_HEAD(transfer, ANY_FORM, hook),          \
    ON_HEAD(accumulate, ANY_FORM, hook), ON_HEAD(partitioned, ANY_FORM, hook),                     \
    ON_HEAD(user_request, ANY_FORM, hook)

/* The calls that may wait or poll, other than the common families', those on requests, and those that
 * start or stop. */
#define ON_OTHER_WAITS(hook)                                                                       \
    ON_MIXED_FAMILIES(BLOCKING, hook), ON_HEAD(probe, ANY_FORM, hook),                             \
    ON_HEAD(send_buffer, ANY_FORM, hook), ON_HEAD(comm_join, ANY_FORM, hook),                      \
    ON_HEAD(comm_meet, ANY_FORM, hook), ON_HEAD(comm_end, ANY_FORM, hook),                         \
    ON_HEAD(topology, ANY_FORM, hook), ON_HEAD(cart_sub, ANY_FORM, hook),                          \
    ON_HEAD(window_make, ANY_FORM, hook), ON_HEAD(epoch, ANY_FORM, hook),                          \
    ON_HEAD(plain_transfer, ANY_FORM, hook), ON_HEAD(accumulate, ANY_FORM, hook),                  \
    ON_HEAD(fetch, ANY_FORM, hook), ON_HEAD(swap, ANY_FORM, hook), ON_HEAD(file, ANY_FORM, hook),  \
    ON_HEAD(file_wait, ANY_FORM, hook), ON_HEAD(atomicity, ANY_FORM, hook)

/* A call as the struct of its family. */
#define AS(family, head) ((const struct family##_call *)(head))
// clang-format on

/* Fills in all but the site. What the call lacks is left as it was. */
void action_read(const struct call *call, struct action *action);

/* The same where the family is known when compiling, which spares the shortest calls a choice. */
static inline void action_read_as(unsigned family, const struct call *call, struct action *action)
{
    action->symbol = call->symbol;
    if (family == FAMILY_point_to_point) {
        const struct point_to_point_call *own = AS(point_to_point, call);
        action->object = own->comm;
        action->source = own->source;
        action->recvtag = own->recvtag;
        action->dest = own->dest;
        action->sendtag = own->sendtag;
    } else if (family == FAMILY_collective) {
        action->object = AS(collective, call)->comm;
        action->dest = AS(collective, call)->root;
    } else if (family == FAMILY_reduce) {
        action->object = AS(reduce, call)->comm;
        action->dest = AS(reduce, call)->root;
    } else if (family == FAMILY_request) {
        action->object = NULL;
    } else {
        action_read(call, action);
    }
}

/* Whether a call of ON_REQUEST_MAKERS makes one, and where it puts it. That may be NULL. */
bool makes_request(const struct symbol *symbol);
struct mpi_request_cell *request_place(const struct call *call);

/* The request that such a call has made, or NULL. */
static inline mpi_request request_made(const struct call *call, int error)
{
    const struct mpi_request_cell *place = error == MPI_SUCCESS ? request_place(call) : NULL;
    return place ? mpi_request_load(place, 0) : NULL;
}

static inline bool action_receives(const struct symbol *symbol)
{
    return symbol->family == FAMILY_probe || symbol->function == CALL_Precv_init ||
           symbol->function == CALL_Recv || symbol->function == CALL_Sendrecv ||
           symbol->function == CALL_Sendrecv_replace;
}

static inline bool action_sends(const struct symbol *symbol)
{
    return symbol->function == CALL_Psend_init ||
           (symbol->family == FAMILY_point_to_point && symbol->function != CALL_Recv);
}
