/* References to Open MPI's datatypes and operations, held until a persistent request is freed. They
 * need op_layout_is_known. */
#pragma once

#include "calls/mpi.h"

#include <pthread.h>

/* What one fix holds, by request. */
struct holdings {
    pthread_mutex_t lock;
    void *tree;
};

struct held;

/* NULL without memory. */
struct held *held_for(const struct mpi_request_cell *request, size_t most_types);

/* Takes a reference, unless the type is predefined or null. */
void held_add_type(struct held *held, mpi_type type);

/* With a reference to the call's datatype and to its operation. NULL without memory. */
struct held *held_for_reduction(const struct reduce_call *call);

/* Takes `held` over. False if it holds nothing. */
bool holdings_keep(struct holdings *holdings, struct held *held);

/* The body of a late hook on MPI_Request_free. */
int holdings_let_go(struct holdings *holdings, struct request_call *call, const struct step *next);
