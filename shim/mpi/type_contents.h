/* The arguments of a datatype's constructor, whether that was a large-count one or not. */
#pragma once

#include "calls/mpi.h"

struct type_contents {
    int combiner;
    bool large;
    const mpi_count *integers, *addresses, *counts; /* each moves on as it is taken from */
    struct mpi_type_cell *types;
    size_t type_count;
    mpi_count *memory;
};

/* For a derived type. False if there is no memory. */
bool type_contents_get(struct type_contents *contents, mpi_type type);
void type_contents_release(struct type_contents *contents);

/* Take the next `length` arguments, by what they are in the constructor that has no large counts.
 * The large-count one keeps counts and addresses in one list of their own. */
const mpi_count *type_contents_integers(struct type_contents *contents, mpi_count length);
const mpi_count *type_contents_counts(struct type_contents *contents, mpi_count length);
const mpi_count *type_contents_addresses(struct type_contents *contents, mpi_count length);

/* The types that cannot be freed: the named ones and those of MPI_Type_create_f90. */
bool type_is_predefined(mpi_type type);

/* Free a type that the library handed out, unless it is predefined. */
void type_release(mpi_type type);

int type_combiner(mpi_type type);

/* The dimension of an array that is `nth` from the fastest. */
static inline mpi_count dimension_at(mpi_count nth, mpi_count dimensions, mpi_count order)
{
    return order == MPI_ORDER_FORTRAN ? nth : dimensions - 1 - nth;
}
