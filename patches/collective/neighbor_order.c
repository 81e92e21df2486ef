#include "patches/collective/neighbor_order.h"

#include "patches/collective/counts.h"
#include "patches/collective/kept_types.h"
#include "patches/collective/neighbor_probe.h"
#include "shim/communicator.h"
#include "shim/narrow.h"

#include <stdlib.h>

struct edge {
    int source, block;
};

/* One allocation holds every array, each with an entry for each neighbour. */
struct plan {
    size_t in, out;
    bool cartesian;
    mpi_count *sendcounts, *sdispls, *recvcounts, *rdispls;
    struct mpi_type_cell *recvtypes;
    struct edge *edges;
    int *sources, *spare;
    int *block_at; /* the program's block to describe at each of the library's places */
};

static bool plan_allocate(struct plan *plan, struct degrees degrees)
{
    enum { ARRAYS = 9 };
    const size_t length = (size_t)(degrees.in > degrees.out ? degrees.in : degrees.out);
    mpi_count *const room = malloc(ARRAYS * length * sizeof *room);
    if (!room)
        return false;
    *plan = (struct plan){.in = (size_t)degrees.in,
                          .out = (size_t)degrees.out,
                          .sendcounts = room,
                          .sdispls = &room[length],
                          .recvcounts = &room[2 * length],
                          .rdispls = &room[3 * length],
                          .recvtypes = (struct mpi_type_cell *)&room[4 * length],
                          .edges = (struct edge *)&room[5 * length],
                          .sources = (int *)&room[6 * length],
                          .spare = (int *)&room[7 * length],
                          .block_at = (int *)&room[8 * length]};
    return true;
}

static void list_sources(const struct plan *plan, mpi_comm comm, int topology)
{
    const int in = (int)plan->in;
    if (topology == MPI_GRAPH)
        mpi_Graph_neighbors(comm, comm_rank(comm), in, plan->sources);
    else if (topology == MPI_DIST_GRAPH)
        mpi_Dist_graph_neighbors(comm, in, plan->sources, plan->spare, (int)plan->out, plan->spare,
                                 plan->spare);
    else
        for (int block = 0; block < in; block += 2)
            mpi_Cart_shift(comm, block / 2, 1, &plan->sources[block], &plan->sources[block + 1]);
}

/* False for nearly every list without a repeat, which spares it the sorting. */
static bool may_repeat(const struct plan *plan)
{
    enum { HASH_BITS = 12 };
    uint64_t seen[(1 << HASH_BITS) / 64] = {0};
    for (size_t i = 0; i < plan->in; i++) {
        if (plan->sources[i] == MPI_PROC_NULL)
            continue;
        const uint32_t hash = (uint32_t)plan->sources[i] * 2654435761U >> (32 - HASH_BITS);
        const uint64_t bit = UINT64_C(1) << hash % 64;
        if (seen[hash / 64] & bit)
            return true;
        seen[hash / 64] |= bit;
    }
    return false;
}

static int compare_edges(const void *left, const void *right)
{
    const struct edge *a = left, *b = right;
    return a->source != b->source ? a->source - b->source : a->block - b->block;
}

static void group_by_source(const struct plan *plan)
{
    for (size_t i = 0; i < plan->in; i++)
        plan->edges[i] = (struct edge){plan->sources[i], (int)i};
    qsort(plan->edges, plan->in, sizeof *plan->edges, compare_edges);
}

/* In a graph, a neighbour's kth message belongs in its kth block. In a grid it belongs in the other
 * block of that dimension: what was sent downwards comes from above. True if any block moves. */
static bool place_blocks(const struct plan *plan, enum posting_order order)
{
    bool moves = false;
    for (size_t first = 0, end = 0; first < plan->in; first = end) {
        const struct edge *const group = &plan->edges[first];
        while (end < plan->in && plan->edges[end].source == group->source)
            end++;
        const size_t size = end - first;
        const bool stays = size == 1 || group->source == MPI_PROC_NULL || order == ORDER_RIGHT;
        for (size_t k = 0; k < size; k++) {
            const int place = group[order == ORDER_REVERSED ? size - 1 - k : k].block;
            plan->block_at[place] = stays ? place : group[k].block ^ plan->cartesian;
            moves = moves || plan->block_at[place] != place;
        }
    }
    return moves;
}

/* Only the v form can put a block elsewhere. It sends the same messages. */
static int as_alltoallv(struct collective_call *call, const struct fix *fix,
                        const struct plan *plan)
{
    const bool large = mpi_has(Neighbor_alltoallv_c);
    if (!large && !(narrow_fits(call->sendcount * (mpi_count)plan->out) &&
                    narrow_fits(call->recvcount * (mpi_count)plan->in)))
        return comm_raise(call->comm, narrow_refuse(call->symbol));
    place_blocks(plan, neighbor_posting_order(call, fix, CALL_Neighbor_alltoallv, plan->cartesian));
    for (size_t i = 0; i < plan->out; i++) {
        counts_set(plan->sendcounts, large, i, call->sendcount);
        counts_set(plan->sdispls, large, i, (mpi_count)i * call->sendcount);
    }
    for (size_t i = 0; i < plan->in; i++) {
        counts_set(plan->recvcounts, large, i, call->recvcount);
        counts_set(plan->rdispls, large, i, plan->block_at[i] * call->recvcount);
    }
    call->sendcounts = counts_in(plan->sendcounts);
    call->sdispls = counts_in(plan->sdispls);
    call->recvcounts = counts_in(plan->recvcounts);
    call->rdispls = counts_in(plan->rdispls);
    return reissue(call, fix, CALL_Neighbor_alltoallv, call->symbol->form, large);
}

static void rearrange(union mpi_counts *counts, bool large, const struct plan *plan,
                      mpi_count *room)
{
    for (size_t i = 0; i < plan->in; i++)
        counts_set(room, large, i, mpi_counts_at(*counts, large, (size_t)plan->block_at[i]));
    *counts = counts_in(room);
}

static bool rearrange_types(struct collective_call *call, const struct plan *plan)
{
    for (size_t i = 0; i < plan->in; i++)
        mpi_type_store(plan->recvtypes, i,
                       mpi_type_load(call->recvtypes, (size_t)plan->block_at[i]));
    if (memcmp(plan->recvtypes, call->recvtypes, plan->in * mpi_handle_size()) == 0)
        return true;
    const bool must_last = call->symbol->form != BLOCKING && mpi_layout.abi == ABI_OPEN_MPI;
    call->recvtypes = must_last ? types_keep(plan->recvtypes, plan->in) : plan->recvtypes;
    return call->recvtypes != NULL;
}

static int carry_out(struct collective_call *call, const struct step *next, const struct fix *fix,
                     const struct plan *plan)
{
    const bool large = call->symbol->large;
    if (call->symbol->function == CALL_Neighbor_alltoall)
        return as_alltoallv(call, fix, plan);

    rearrange(&call->recvcounts, large, plan, plan->recvcounts);
    if (call->symbol->function == CALL_Neighbor_alltoallv) {
        rearrange(&call->rdispls, large, plan, plan->rdispls);
        return pass_on(call, next);
    }
    union mpi_counts offsets = counts_in(call->roffsets);
    rearrange(&offsets, true, plan, plan->rdispls);
    call->roffsets = offsets.wide;
    return rearrange_types(call, plan) ? pass_on(call, next)
                                       : comm_raise(call->comm, MPI_ERR_NO_MEM);
}

static bool is_well_formed(const struct collective_call *call)
{
    if (call->symbol->function == CALL_Neighbor_alltoall)
        return call->sendcount >= 0 && call->recvcount > 0;
    return call->recvcounts.wide && (call->rdispls.wide || (call->roffsets && call->recvtypes));
}

static bool misplaces(const struct collective_call *call, const struct fix *fix,
                      const struct plan *plan)
{
    if (!may_repeat(plan))
        return false;
    const enum posting_order order =
        neighbor_posting_order(call, fix, call->symbol->function, plan->cartesian);
    if (order == ORDER_RIGHT)
        return false;
    group_by_source(plan);
    return place_blocks(plan, order);
}

int neighbor_order_mend(struct collective_call *call, const struct step *next,
                        const struct fix *fix, int topology)
{
    const struct degrees degrees = comm_degrees(call->comm);
    struct plan plan;
    if (degrees.in < 2 || !is_well_formed(call))
        return pass_on(call, next);
    if (!plan_allocate(&plan, degrees))
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    plan.cartesian = topology == MPI_CART;
    list_sources(&plan, call->comm, topology);
    const int error = misplaces(call, fix, &plan) && fix_engage(fix)
                          ? carry_out(call, next, fix, &plan)
                          : pass_on(call, next);
    free(plan.sendcounts);
    return error;
}
