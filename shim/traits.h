/* What an MPI call's arguments show at a glance. A hook that names the traits of the calls that it
 * may act on spares the others their description, which is most of what a hook costs. */
#pragma once

#include "shim/abi/mpi.h"

/* Some argument of the call is: */
enum trait {
    WITH_IN_PLACE = 1 << 0,
    WITH_BOTTOM = 1 << 1,
    WITH_LONG_COUNT = 1 << 2,   /* above LONGEST_SHORT_COUNT */
    WITH_DERIVED_TYPE = 1 << 3, /* a datatype or */
    WITH_CREATED_COMM = 1 << 4, /* a communicator that mpi_is_built_in does not vouch for */
};

enum { LONGEST_SHORT_COUNT = 64 };

/* Whether an argument has one of the given traits. The generated code calls these by its type. */
static inline bool buffer_shows(unsigned traits, const void *buffer)
{
    if (LIKELY((intptr_t)buffer > 1)) /* MPI_IN_PLACE is 1 or -1 */
        return false;
    return traits & (buffer ? WITH_IN_PLACE : WITH_BOTTOM);
}

static inline bool count_shows(unsigned traits, mpi_count count)
{
    return UNLIKELY(count > LONGEST_SHORT_COUNT) && traits & WITH_LONG_COUNT;
}

static inline bool type_shows(unsigned traits, mpi_type type)
{
    return UNLIKELY(!mpi_is_built_in(type)) && traits & WITH_DERIVED_TYPE;
}

static inline bool comm_shows(unsigned traits, mpi_comm comm)
{
    return UNLIKELY(!mpi_is_built_in(comm)) && traits & WITH_CREATED_COMM;
}
