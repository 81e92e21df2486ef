#include "patches/collective/neighbor_probe.h"

#include "shim/communicator.h"

#include <stdatomic.h>

enum { DIMENSIONS = 2, EDGES = 2 * DIMENSIONS };

/* One rank, which is its own neighbour four times over. */
static bool make_loops(mpi_comm comm, bool cartesian, mpi_comm *loops)
{
    static const int ones[DIMENSIONS] = {1, 1}, me[EDGES];
    mpi_comm alone;
    if (comm_make_private(comm, &alone) != MPI_SUCCESS)
        return false;
    mpi_Comm_set_errhandler(alone, MPI_ERRORS_RETURN);
    const int error =
        cartesian ? mpi_Cart_create(alone, DIMENSIONS, ones, ones, 0, loops)
                  : mpi_Dist_graph_create_adjacent(alone, EDGES, me, MPI_UNWEIGHTED, EDGES, me,
                                                   MPI_UNWEIGHTED, MPI_INFO_NULL, 0, loops);
    mpi_Comm_free(&alone);
    return error == MPI_SUCCESS;
}

static enum posting_order try_on(mpi_comm loops, struct call head, const struct fix *fix,
                                 unsigned function, enum form form)
{
    static const int ones[EDGES] = {1, 1, 1, 1}, listed[EDGES] = {0, 1, 2, 3},
                     reversed[EDGES] = {3, 2, 1, 0};
    static const mpi_aint offsets[EDGES] = {0, sizeof(int), 2 * sizeof(int), 3 * sizeof(int)};
    int got[EDGES] = {0};
    mpi_type room[EDGES];
    mpi_request request = MPI_REQUEST_NULL;
    struct mpi_type_cell *const types = (struct mpi_type_cell *)room;
    for (size_t i = 0; i < EDGES; i++)
        mpi_type_store(types, i, MPI_INT);

    // clang-format off
    struct collective_call trial = {
        .head = head, .comm = loops, .request = (struct mpi_request_cell *)&request,
        .sendbuf = listed, .sendcount = 1, .sendcounts = {ones}, .sdispls = {listed},
        .soffsets = offsets, .sendtype = MPI_INT, .sendtypes = types,
        .recvbuf = got, .recvcount = 1, .recvcounts = {ones}, .rdispls = {listed},
        .roffsets = offsets, .recvtype = MPI_INT, .recvtypes = types,
    };
    // clang-format on
    if (reissue(&trial, fix, function, form, false) != MPI_SUCCESS ||
        mpi_Wait(&request, MPI_STATUS_IGNORE) != MPI_SUCCESS)
        return ORDER_RIGHT;
    if (memcmp(got, reversed, sizeof got) == 0)
        return ORDER_REVERSED;
    return memcmp(got, listed, sizeof got) == 0 ? ORDER_LISTED : ORDER_RIGHT;
}

enum posting_order neighbor_posting_order(const struct collective_call *call, const struct fix *fix,
                                          unsigned function, bool cartesian)
{
    static _Atomic(enum posting_order) orders[3][2][2];
    /* A persistent call builds the schedule of the non-blocking one. */
    const bool blocking = call->symbol->form == BLOCKING;
    const int row = function == CALL_Neighbor_alltoall    ? 0
                    : function == CALL_Neighbor_alltoallv ? 1
                                                          : 2;
    _Atomic(enum posting_order) *const known = &orders[row][blocking][cartesian];
    enum posting_order order = atomic_load(known);
    if (order != ORDER_UNTRIED)
        return order;

    mpi_comm loops;
    if (!make_loops(call->comm, cartesian, &loops))
        return ORDER_RIGHT;
    order = try_on(loops, call->head, fix, function, blocking ? BLOCKING : NONBLOCKING);
    mpi_Comm_free(&loops);
    if (order == ORDER_LISTED && !cartesian)
        order = ORDER_RIGHT;
    *known = order;
    return order;
}
