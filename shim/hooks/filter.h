/* Most of a hook's cost is the description of the call. A filter spares that where an MPI call's
 * arguments show at a glance that no hook will act. */
#pragma once

#include "shim/libraries/abi/mpi.h"

/* Some argument of the call is: */
enum {
    WITH_IN_PLACE = 1 << 0,
    WITH_BOTTOM = 1 << 1,
    WITH_LONG_COUNT = 1 << 2,   /* see WITH_COUNT_ABOVE */
    WITH_DERIVED_TYPE = 1 << 3, /* a datatype or */
    WITH_CREATED_COMM = 1 << 4, /* a communicator that mpi_is_built_in does not vouch for */
    WITH_OTHER_COMM = 1 << 5,   /* any but MPI_COMM_WORLD */
    WITH_UNEVEN_SIDES = 1 << 6, /* a target's count or datatype that is not the origin's */
};

#define WITH_COUNT_ABOVE(count) (WITH_LONG_COUNT | (count) << 8)

/* A call that shows none of `flags` may go straight to `target`. They are 0 where no hook wants any
 * call. */
struct filter {
    any_fn target;
    unsigned flags;
    mpi_count longest_short_count;
};

/* The generated code calls these by an argument's type. */
static inline bool buffer_shows(const struct filter *filter, const void *buffer)
{
    if (LIKELY((intptr_t)buffer > 1)) /* MPI_IN_PLACE is 1 or -1 */
        return false;
    return filter->flags & (buffer ? WITH_IN_PLACE : WITH_BOTTOM);
}

static inline bool count_shows(const struct filter *filter, mpi_count count)
{
    return UNLIKELY(count > filter->longest_short_count);
}

static inline bool type_shows(const struct filter *filter, mpi_type type)
{
    return UNLIKELY(!mpi_is_built_in(type)) && filter->flags & WITH_DERIVED_TYPE;
}

static inline bool comm_shows(const struct filter *filter, mpi_comm comm)
{
    return (mpi_comm)mpi_clean_handle((intptr_t)comm) != MPI_COMM_WORLD &&
           filter->flags & (WITH_OTHER_COMM | (mpi_is_built_in(comm) ? 0 : WITH_CREATED_COMM));
}

static inline bool sides_show(const struct filter *filter, mpi_count origin_count,
                              mpi_type origin_type, mpi_count target_count, mpi_type target_type)
{
    return UNLIKELY(origin_count != target_count ||
                    mpi_clean_handle((intptr_t)origin_type ^ (intptr_t)target_type)) &&
           filter->flags & WITH_UNEVEN_SIDES;
}
