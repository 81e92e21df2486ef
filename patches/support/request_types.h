/* Datatypes, and arrays of them, that last as long as one of Open MPI's requests. Its releases
 * differ in which of them they hold, and it reads a call's arrays again when the request ends. */
#pragma once

#include "calls/mpi.h"

struct request_types {
    struct request_types *next; /* of the same request */
    size_t held_count;
    mpi_type *held;
    mpi_type cells[]; /* for the library, which may clear them; they start as MPI_BYTE */
};

/* With room to hold as many types as it has cells. NULL without memory. */
struct request_types *request_types_make(size_t cells);

/* Put a type into a cell, and take a reference to it. This needs op_layout_check. */
void request_types_set(struct request_types *types, size_t cell, mpi_type type);

/* Give them over to the request of a call that has returned `error`, which is returned. A blocking
 * or failed call has none, and they are released at once. */
int request_types_give(struct request_types *types, const struct collective_call *call, int error);

/* Pass on an Alltoallw or Neighbor_alltoallw with lasting copies of its arrays, each of which has
 * at least `room` cells. */
int pass_on_with_lasting_types(struct collective_call *call, const struct step *next, int room);

bool has_derived_types(const struct collective_call *call);
