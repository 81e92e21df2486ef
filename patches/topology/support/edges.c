#include "patches/topology/support/edges.h"

#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

#include <limits.h>
#include <stdlib.h>

/* What one end of an edge is told of it. */
struct end {
    int is_outgoing, peer, weight;
};

enum { INTS_OF_END = sizeof(struct end) / sizeof(int) };

/* One side of an all-to-all. Counts and starts are in ints. */
struct side {
    int *counts, *starts;
    struct end *ends;
    size_t total;
};

/* False if an argument is invalid. The library has the right error for that. */
static bool count_ends(const struct topology_call *call, int ranks, int *counts)
{
    if (call->count < 0 || (call->count > 0 && (!call->sources || !call->degrees)))
        return false;
    for (int i = 0, edge = 0; i < call->count; i++) {
        if (call->sources[i] < 0 || call->sources[i] >= ranks || call->degrees[i] < 0 ||
            call->degrees[i] > INT_MAX / (2 * INTS_OF_END) - edge ||
            (call->degrees[i] > 0 && (!call->destinations || !call->weights)))
            return false;
        for (const int last = edge + call->degrees[i]; edge < last; edge++) {
            if (call->destinations[edge] < 0 || call->destinations[edge] >= ranks)
                return false;
            counts[call->sources[i]] += INTS_OF_END;
            counts[call->destinations[edge]] += INTS_OF_END;
        }
    }
    return true;
}

static bool make_room(struct side *side, int ranks)
{
    int ints = 0;
    for (int rank = 0; rank < ranks; rank++) {
        side->starts[rank] = ints;
        if (__builtin_add_overflow(ints, side->counts[rank], &ints))
            return false;
    }
    side->total = (size_t)ints / INTS_OF_END;
    side->ends = calloc(side->total + 1, sizeof *side->ends);
    return side->ends;
}

static void add_end(struct side *sent, int rank, struct end end)
{
    sent->ends[(sent->starts[rank] + sent->counts[rank]) / INTS_OF_END] = end;
    sent->counts[rank] += INTS_OF_END;
}

static void list_ends(const struct topology_call *call, int ranks, struct side *sent)
{
    memset(sent->counts, 0, (size_t)ranks * sizeof *sent->counts);
    for (int i = 0, edge = 0; i < call->count; i++)
        for (const int last = edge + call->degrees[i]; edge < last; edge++) {
            const int source = call->sources[i], destination = call->destinations[edge];
            const int weight = call->weights == MPI_UNWEIGHTED ? 0 : call->weights[edge];
            add_end(sent, source, (struct end){true, destination, weight});
            add_end(sent, destination, (struct end){false, source, weight});
        }
}

static int create_adjacent(const struct topology_call *call, const struct side *own)
{
    const size_t room = own->total + 1;
    int *const lists = malloc(4 * room * sizeof *lists);
    if (!lists)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    int *const peers[] = {lists, lists + room}, *weights[] = {lists + 2 * room, lists + 3 * room};
    int degrees[] = {0, 0};
    for (const struct end *end = own->ends; end < own->ends + own->total; end++) {
        peers[end->is_outgoing][degrees[end->is_outgoing]] = end->peer;
        weights[end->is_outgoing][degrees[end->is_outgoing]++] = end->weight;
    }
    if (call->weights == MPI_UNWEIGHTED)
        weights[0] = weights[1] = MPI_UNWEIGHTED;
    mpi_comm graph = MPI_COMM_NULL;
    const int error =
        mpi_Dist_graph_create_adjacent(call->comm, degrees[0], peers[0], weights[0], degrees[1],
                                       peers[1], weights[1], call->info, call->reorder, &graph);
    mpi_comm_store(call->newcomm, 0, graph);
    free(lists);
    return error;
}

static int exchange(const struct topology_call *call, int ranks, struct side *sent,
                    struct side *own)
{
    int error = mpi_Alltoall(sent->counts, 1, MPI_INT, own->counts, 1, MPI_INT, call->comm);
    if (error != MPI_SUCCESS)
        return error;
    if (!make_room(sent, ranks) || !make_room(own, ranks))
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    list_ends(call, ranks, sent);
    error = mpi_Alltoallv(sent->ends, sent->counts, sent->starts, MPI_INT, own->ends, own->counts,
                          own->starts, MPI_INT, call->comm);
    return error == MPI_SUCCESS ? create_adjacent(call, own) : error;
}

int edges_exchange(const struct fix *fix, struct topology_call *call, const struct step *next)
{
    const int ranks = comm_size(call->comm);
    if (ranks < 1 || comm_is_inter(call->comm) || !call->newcomm ||
        !fix_engage_on(fix, call->comm, comm_rank(call->comm) == 0))
        return pass_on(call, next);
    const size_t each = (size_t)ranks;
    int *const arrays = calloc(4 * each, sizeof *arrays);
    if (!arrays)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    struct side sent = {.counts = arrays, .starts = arrays + each};
    struct side own = {.counts = arrays + 2 * each, .starts = arrays + 3 * each};
    const int error = count_ends(call, ranks, sent.counts) ? exchange(call, ranks, &sent, &own)
                                                           : pass_on(call, next);
    free(sent.ends);
    free(own.ends);
    free(arrays);
    return error;
}
