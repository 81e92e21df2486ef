/* Most of a hook's cost is the description of the call. A filter spares that where an MPI call's
 * arguments show at a glance that no hook will act. */
#pragma once

#include "shim/hooks/call.h"
#include "shim/libraries/abi/mpi.h"

/* Some argument of the call is: */
enum {
    WITH_IN_PLACE = 1 << 0,
    WITH_BOTTOM = 1 << 1,
    WITH_LONG_COUNT = 1 << 2,      /* see WITH_COUNT_ABOVE */
    WITH_DERIVED_TYPE = 1 << 3,    /* a datatype or */
    WITH_CREATED_COMM = 1 << 4,    /* a communicator that mpi_is_built_in does not vouch for */
    WITH_OTHER_COMM = 1 << 5,      /* any but an MPI_COMM_WORLD of several ranks */
    WITH_UNEVEN_SIDES = 1 << 6,    /* a count or datatype that is not the other side's */
    WITH_UNSIGNED_MINMAX = 1 << 7, /* MPI_MIN or MPI_MAX, of unsigned numbers of 4 or 8 bytes */
    WITH_TWO_PARTS = 1 << 8,       /* a predefined complex type of 8 bytes, or MPI_SHORT_INT */
};

#define WITH_COUNT_ABOVE(count) (WITH_LONG_COUNT | (count) << FILTER_FLAG_BITS)

/* A call that shows none of `flags` may go straight to `target`. They are 0 where no hook wants any
 * call. */
struct filter {
    any_fn target;
    unsigned flags;
    mpi_count longest_short_count;
};

/* MPI_COMM_WORLD if that has several ranks, or else NULL. */
extern HIDDEN _Atomic(mpi_comm) world_of_several;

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
    return filter->flags & WITH_DERIVED_TYPE && UNLIKELY(!mpi_is_built_in(type));
}

static inline bool comm_shows(const struct filter *filter, mpi_comm comm)
{
    return filter->flags & (WITH_OTHER_COMM | WITH_CREATED_COMM) &&
           UNLIKELY(mpi_clean_handle((intptr_t)comm ^ (intptr_t)world_of_several)) &&
           (filter->flags & WITH_OTHER_COMM || !mpi_is_built_in(comm));
}

/* The low half is all of MPICH's handles. Of other handles, a few more calls may show. */
static inline bool may_be(const void *given, const void *known)
{
    return (uint32_t)(uintptr_t)given == (uint32_t)(uintptr_t)known;
}

static inline bool op_shows(const struct filter *filter, mpi_op op, mpi_type type)
{
    return filter->flags & WITH_UNSIGNED_MINMAX &&
           UNLIKELY(may_be(op, MPI_MIN) || may_be(op, MPI_MAX)) &&
           (may_be(type, MPI_UNSIGNED) || may_be(type, MPI_UNSIGNED_LONG) ||
            may_be(type, MPI_UNSIGNED_LONG_LONG) || may_be(type, MPI_UINT32_T) ||
            may_be(type, MPI_UINT64_T));
}

static inline bool parts_show(const struct filter *filter, mpi_type type)
{
    return filter->flags & WITH_TWO_PARTS &&
           UNLIKELY(may_be(type, MPI_C_FLOAT_COMPLEX) || may_be(type, MPI_CXX_FLOAT_COMPLEX) ||
                    may_be(type, MPI_COMPLEX) || may_be(type, MPI_COMPLEX8) ||
                    may_be(type, MPI_SHORT_INT));
}

static inline bool sides_show(const struct filter *filter, mpi_count count, mpi_type type,
                              mpi_count other_count, mpi_type other_type)
{
    return UNLIKELY(count != other_count ||
                    mpi_clean_handle((intptr_t)type ^ (intptr_t)other_type)) &&
           filter->flags & WITH_UNEVEN_SIDES;
}
