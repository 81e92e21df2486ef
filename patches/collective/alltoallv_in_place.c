#include "patches/support/counts.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"

#include <stdlib.h>

extern const struct fix alltoallv_in_place;

static mpi_count largest_of(union mpi_counts counts, bool large, size_t length)
{
    mpi_count largest = 0;
    for (size_t i = 0; i < length; i++)
        if (mpi_counts_at(counts, large, i) > largest)
            largest = mpi_counts_at(counts, large, i);
    return largest;
}

static int claim_the_largest(struct collective_call *call, const struct step *next)
{
    const size_t size = call->sendbuf == MPI_IN_PLACE ? (size_t)comm_size(call->comm) : 0;
    if (size < 2 || !call->recvcounts.wide || comm_is_inter(call->comm))
        return pass_on(call, next);
    const bool large = call->symbol->large;
    const size_t rank = (size_t)comm_rank(call->comm);
    const mpi_count own = mpi_counts_at(call->recvcounts, large, rank);
    const mpi_count largest = largest_of(call->recvcounts, large, size);
    if (own < 0 || own == largest || !fix_engage(&alltoallv_in_place))
        return pass_on(call, next);

    mpi_count *const counts = malloc(size * sizeof *counts);
    if (!counts)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    memcpy(counts, call->recvcounts.wide, size * (large ? sizeof(mpi_count) : sizeof(int)));
    counts_set(counts, large, rank, largest);
    call->recvcounts = counts_in(counts);
    const int error = pass_on(call, next);
    free(counts);
    return error;
}

/* Other libraries may send a rank its own block, and so may a pre-release of 4.1.2. */
static bool skips_own_block(const struct library *library)
{
    return library->version >= VERSION(4, 1, 2) + library->is_prerelease;
}

const struct fix alltoallv_in_place = {
    .id = "alltoallv-in-place",
    .summary =
        "MPI_Alltoallv with MPI_IN_PLACE loses data unless a rank's own block is its largest",
    .cause = "Open MPI packs each block into one temporary buffer. It makes that buffer as large "
             "as the rank's own block, not as the largest block.",
    .repair = "The rank's own count is raised to the largest count. The own block is not moved, "
              "so nothing else changes.",
    .calls = "MPI_Alltoallv",
    .upstream = "https://github.com/open-mpi/ompi/commit/ac98b329ca",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 2), .fixed_in = VERSION(4, 1, 3)}),
    .needs = NEEDS({.library = LIBRARY_OPEN_MPI,
                    .holds = skips_own_block,
                    .otherwise = "this library has another in-place algorithm"}),
    .hooks = HOOKS(ON_FORMS(Alltoallv, BLOCKING, claim_the_largest)),
};
