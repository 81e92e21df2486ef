#include "patches/topology/support/neighbor_probe.h"

#include "shim/catalogue/lifecycle.h"
#include "shim/mpi/communicator.h"

#include <stdatomic.h>

enum { DIMENSIONS = 2, EDGES = 2 * DIMENSIONS, FUNCTIONS = 3 };

/* By topology, function, and whether it blocks. A persistent call builds the non-blocking one's
 * schedule. */
static enum posting_order orders[2][FUNCTIONS][2];

static enum posting_order try_on(mpi_comm loops, bool cartesian, unsigned function, enum form form)
{
    static const int ones[EDGES] = {1, 1, 1, 1}, listed[EDGES] = {0, 1, 2, 3},
                     reversed[EDGES] = {3, 2, 1, 0}, swapped[EDGES] = {1, 0, 3, 2};
    static const mpi_aint offsets[EDGES] = {0, sizeof(int), 2 * sizeof(int), 3 * sizeof(int)};
    int got[EDGES] = {0};
    mpi_type room[EDGES];
    mpi_request request = MPI_REQUEST_NULL;
    struct mpi_type_cell *const types = (struct mpi_type_cell *)room;
    for (size_t i = 0; i < EDGES; i++)
        mpi_type_store(types, i, MPI_INT);

    // clang-format off
    struct collective_call trial = {
        .symbol = &mpi_symbols[SYMBOL_Neighbor_alltoall % IDS_PER_API],
        .comm = loops, .request = (struct mpi_request_cell *)&request,
        .sendbuf = listed, .sendcount = 1, .sendcounts = {ones}, .sdispls = {listed},
        .soffsets = offsets, .sendtype = MPI_INT, .sendtypes = types,
        .recvbuf = got, .recvcount = 1, .recvcounts = {ones}, .rdispls = {listed},
        .roffsets = offsets, .recvtype = MPI_INT, .recvtypes = types,
    };
    // clang-format on
    if (reissue(&trial, NULL, function, form, false) != MPI_SUCCESS ||
        mpi_Wait(&request, MPI_STATUS_IGNORE) != MPI_SUCCESS)
        return POSTS_UNKNOWN;
    if (memcmp(got, cartesian ? swapped : listed, sizeof got) == 0)
        return POSTS_RIGHTLY;
    if (memcmp(got, reversed, sizeof got) == 0)
        return POSTS_REVERSED;
    return memcmp(got, listed, sizeof got) == 0 ? POSTS_AS_LISTED : POSTS_UNKNOWN;
}

/* One rank, which is its own neighbour four times over. */
static void try_topology(mpi_comm alone, bool cartesian)
{
    static const int ones[DIMENSIONS] = {1, 1}, me[EDGES];
    mpi_comm loops;
    const int error =
        cartesian ? mpi_Cart_create(alone, DIMENSIONS, ones, ones, 0, &loops)
                  : mpi_Dist_graph_create_adjacent(alone, EDGES, me, MPI_UNWEIGHTED, EDGES, me,
                                                   MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &loops);
    if (error != MPI_SUCCESS)
        return;
    for (unsigned i = 0; i < FUNCTIONS; i++)
        for (int blocks = 0; blocks < 2; blocks++)
            orders[cartesian][i][blocks] = try_on(loops, cartesian, CALL_Neighbor_alltoall + i,
                                                  blocks ? BLOCKING : NONBLOCKING);
    mpi_Comm_free(&loops);
}

enum { NOT_ALLOWED, DUE, DONE };
static atomic_int progress;

static void probe_if_due(void)
{
    int due = DUE;
    mpi_comm alone;
    if (!atomic_compare_exchange_strong(&progress, &due, DONE) || !comm_make_alone(&alone))
        return;
    try_topology(alone, true);
    try_topology(alone, false);
    mpi_Comm_free(&alone);
}

const char *neighbor_order_probe(void)
{
    if (progress == NOT_ALLOWED && lifecycle_is_in_start())
        progress = DUE;
    if (world_exists())
        probe_if_due();
    return progress == NOT_ALLOWED ? "the library could not be tested when it started" : NULL;
}

int neighbor_probe_after_init(struct start_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS)
        probe_if_due();
    return error;
}

/* A session's start is complete only with its first communicator. In MPICH that must not be one of
 * this rank alone, after which it still cannot run a schedule. */
int neighbor_probe_after_first_comm(struct comm_join_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS &&
        (mpi_layout.abi == ABI_OPEN_MPI || comm_size(mpi_comm_load(call->newcomm, 0)) > 1))
        probe_if_due();
    return error;
}

enum posting_order neighbor_posting_order(unsigned function, enum form form, bool cartesian)
{
    return orders[cartesian][function - CALL_Neighbor_alltoall][form == BLOCKING];
}
