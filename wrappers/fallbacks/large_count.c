#include "wrappers/fallbacks/large_count.h"

#include "shim/libraries/library.h"
#include "shim/mpi/collective.h"
#include "shim/mpi/communicator.h"
#include "shim/support/log.h"

#include <stdlib.h>

/* MPI_ERR_COUNT, in every ABI that there is. */
enum { ERROR_OF_COUNT = 2 };

struct array {
    union mpi_counts *counts;
    int length;
};

int large_count_refuse(const struct symbol *symbol)
{
    log_warning("%s: this MPI has no large counts, and a count does not fit an int", symbol->name);
    return ERROR_OF_COUNT;
}

/* The MPI-3 libraries read these arrays before a non-blocking or persistent call returns. */
static int with_int_arrays(struct call *call, const struct step *next, mpi_comm comm,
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
            fits = fits && fits_int(wide[i]);
            *at++ = (int)wide[i];
        }
    }
    const int error = fits ? pass_on(call, next) : large_count_refuse(call->symbol);
    free(room);
    return error;
}

int large_count_collective_arrays(struct collective_call *call, const struct step *next)
{
    if (!library_of(API_MPI))
        return library_lacks(call->symbol);
    const struct significant blocks = significant_blocks(call);
    const struct array arrays[] = {{&call->sendcounts, blocks.sent},
                                   {&call->sdispls, blocks.sent},
                                   {&call->recvcounts, blocks.received},
                                   {&call->rdispls, blocks.received}};
    return with_int_arrays(&call->head, next, call->comm, arrays, COUNT_OF(arrays));
}

int large_count_reduce_arrays(struct reduce_call *call, const struct step *next)
{
    if (!library_of(API_MPI))
        return library_lacks(call->symbol);
    const struct array array = {&call->recvcounts, comm_size(call->comm)};
    return with_int_arrays(&call->head, next, call->comm, &array, 1);
}

int large_count_type_make_arrays(struct type_make_call *call, const struct step *next)
{
    if (!library_of(API_MPI))
        return library_lacks(call->symbol);
    const struct array array = {&call->global_sizes, call->count > 0 ? call->count : 0};
    return with_int_arrays(&call->head, next, MPI_COMM_SELF, &array, 1);
}
