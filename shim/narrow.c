#include "shim/narrow.h"

#include "shim/communicator.h"
#include "shim/entry.h"
#include "shim/library.h"
#include "shim/log.h"

#include <stdlib.h>

/* MPI_ERR_COUNT, in every ABI that there is. */
enum { ERROR_OF_COUNT = 2 };

struct array {
    union mpi_counts *counts;
    int length;
};

int narrow_refuse(const struct symbol *symbol)
{
    log_warning("%s: this MPI has no large counts, and a count does not fit an int", symbol->name);
    return ERROR_OF_COUNT;
}

/* The MPI-3 libraries read these arrays before a non-blocking or persistent call returns. */
static int with_narrow_arrays(struct call *call, const struct step *next, mpi_comm comm,
                              const struct array *arrays, size_t array_count)
{
    size_t total = 1;
    for (size_t a = 0; a < array_count; a++)
        total += (size_t)arrays[a].length;
    int *const room = malloc(total * sizeof *room);
    if (!room)
        return comm_raise(comm, MPI_ERR_NO_MEM);

    bool fits = true;
    int *at = room;
    for (size_t a = 0; a < array_count; a++) {
        const mpi_count *wide = arrays[a].counts->wide;
        if (!wide)
            continue;
        arrays[a].counts->narrow = at;
        for (int i = 0; i < arrays[a].length; i++) {
            fits = fits && narrow_fits(wide[i]);
            *at++ = (int)wide[i];
        }
    }
    const int error = fits ? pass_on(call, next) : narrow_refuse(call->symbol);
    free(room);
    return error;
}

/* How many blocks this rank's arrays describe. Those that are insignificant here have none. */
static struct degrees blocks_of(const struct collective_call *call)
{
    const int peers = comm_peers(call->comm);
    switch (call->symbol->function) {
    case CALL_Gatherv:
    case CALL_Scatterv:
        return comm_is_root(call->comm, call->root) ? (struct degrees){peers, peers}
                                                    : (struct degrees){0};
    case CALL_Neighbor_allgatherv:
    case CALL_Neighbor_alltoallv:
    case CALL_Neighbor_alltoallw:
        return comm_degrees(call->comm);
    default:
        return (struct degrees){.in = peers, .out = call->sendbuf == MPI_IN_PLACE ? 0 : peers};
    }
}

int narrow_collective_arrays(struct collective_call *call, const struct step *next)
{
    if (!library_of(API_MPI))
        return symbol_absent(call->symbol);
    const struct degrees blocks = blocks_of(call);
    const struct array arrays[] = {{&call->sendcounts, blocks.out},
                                   {&call->sdispls, blocks.out},
                                   {&call->recvcounts, blocks.in},
                                   {&call->rdispls, blocks.in}};
    return with_narrow_arrays(&call->head, next, call->comm, arrays, COUNT_OF(arrays));
}

int narrow_reduce_arrays(struct reduce_call *call, const struct step *next)
{
    if (!library_of(API_MPI))
        return symbol_absent(call->symbol);
    const struct array array = {&call->recvcounts, comm_size(call->comm)};
    return with_narrow_arrays(&call->head, next, call->comm, &array, 1);
}
