#include "patches/topology/support/neighbor_order.h"

#include "patches/support/counts.h"
#include "patches/topology/support/kept_types.h"
#include "patches/topology/support/neighbor_probe.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/object_table.h"
#include "shim/support/scratch.h"

#include <stdlib.h>

struct edge {
    int source, block;
};

/* A communicator's incoming edges. */
struct sources {
    struct record record;
    int topology;
    atomic_uint right_calls; /* a bit for each kind of call that was found to need nothing */
    struct degrees degrees;
    struct edge *edges; /* sorted by source; NULL if no rank is a source twice */
};

/* One allocation holds every array, each with an entry for each neighbour. */
struct plan {
    size_t in, out;
    bool cartesian;
    const struct edge *edges;
    mpi_count *sendcounts, *sdispls, *recvcounts, *rdispls;
    struct mpi_type_cell *recvtypes;
    int *block_at; /* the program's block to describe at each of the library's places */
};

static int compare_edges(const void *left, const void *right)
{
    const struct edge *a = left, *b = right;
    return a->source != b->source ? a->source - b->source : a->block - b->block;
}

static bool list_sources(struct record *record, void *comm)
{
    const struct degrees degrees = comm_degrees(comm);
    int *const ranks = comm_neighbours(comm, degrees);
    struct edge *edges = ranks ? calloc((size_t)degrees.in + 1, sizeof *edges) : NULL;
    for (int i = 0; edges && i < degrees.in; i++)
        edges[i] = (struct edge){ranks[i], i};
    free(ranks);
    if (!edges)
        return false;
    qsort(edges, (size_t)degrees.in, sizeof *edges, compare_edges);
    bool repeats = false;
    for (int i = 1; i < degrees.in; i++)
        repeats |= edges[i].source == edges[i - 1].source && edges[i].source != MPI_PROC_NULL;
    *(struct sources *)record = (struct sources){
        .topology = comm_topology(comm), .degrees = degrees, .edges = repeats ? edges : NULL};
    if (!repeats)
        free(edges);
    return true;
}

static void free_sources(struct record *record)
{
    free(((struct sources *)record)->edges);
}

static bool plan_allocate(struct plan *plan, const struct sources *sources, bool cartesian)
{
    enum { ARRAYS = 6 };
    const struct degrees degrees = sources->degrees;
    const size_t length = (size_t)(degrees.in > degrees.out ? degrees.in : degrees.out);
    mpi_count *const room = scratch_take(ARRAYS * length * sizeof *room);
    if (room)
        *plan = (struct plan){(size_t)degrees.in,
                              (size_t)degrees.out,
                              cartesian,
                              sources->edges,
                              room,
                              &room[length],
                              &room[2 * length],
                              &room[3 * length],
                              (struct mpi_type_cell *)&room[4 * length],
                              (int *)&room[5 * length]};
    return room != NULL;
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
        const bool stays = size == 1 || group->source == MPI_PROC_NULL || order == POSTS_RIGHTLY;
        for (size_t k = 0; k < size; k++) {
            const int place = group[order == POSTS_REVERSED ? size - 1 - k : k].block;
            plan->block_at[place] = stays ? place : group[k].block ^ plan->cartesian;
            moves = moves || plan->block_at[place] != place;
        }
    }
    return moves;
}

/* Only the v form can put a block elsewhere. It sends the same messages. */
static int as_alltoallv(struct collective_call *call, const struct step *next,
                        const struct fix *fix, const struct plan *plan)
{
    const bool large = mpi_has(Neighbor_alltoallv_c);
    if (!large && !(fits_int(call->sendcount * (mpi_count)plan->out) &&
                    fits_int(call->recvcount * (mpi_count)plan->in))) {
        fix_give_up(fix, "the blocks are too large for this MPI's displacements");
        return pass_on(call, next);
    }
    place_blocks(
        plan, neighbor_posting_order(CALL_Neighbor_alltoallv, call->symbol->form, plan->cartesian));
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
        return as_alltoallv(call, next, fix, plan);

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

static const struct record_type sources_type = {KIND_COMM, sizeof(struct sources), list_sources,
                                                .free = free_sources};

static unsigned kind_of(const struct collective_call *call)
{
    return 1U << (2 * (call->symbol->function - CALL_Neighbor_alltoall) +
                  (call->symbol->form == BLOCKING));
}

__attribute__((noinline)) static int mend(struct collective_call *call, const struct step *next,
                                          const struct fix *fix, bool cartesian)
{
    const int topology = comm_topology(call->comm);
    if (topology == MPI_UNDEFINED || (topology == MPI_CART) != cartesian || !is_well_formed(call))
        return pass_on(call, next);
    const enum posting_order order =
        neighbor_posting_order(call->symbol->function, call->symbol->form, cartesian);

    struct sources spare;
    struct sources *sources =
        (struct sources *)record_get(&sources_type, call->comm, &spare.record);
    struct plan plan = {0};
    bool moves = false;
    if (order != POSTS_RIGHTLY &&
        (!sources || (sources->edges && !plan_allocate(&plan, sources, cartesian))))
        fix_give_up(fix, "there is no memory");
    else if (plan.edges && order == POSTS_UNKNOWN)
        fix_give_up(fix, "the library could not be tested when it started");
    else if (!(moves = plan.edges && place_blocks(&plan, order)) && sources)
        sources->right_calls |= kind_of(call);
    const int error =
        moves && fix_engage(fix) ? carry_out(call, next, fix, &plan) : pass_on(call, next);
    scratch_give_back(plan.sendcounts);
    if (sources == &spare)
        free_sources(&spare.record);
    return error;
}

int neighbor_order_mend(struct collective_call *call, const struct step *next,
                        const struct fix *fix, bool cartesian)
{
    const struct sources *known = (struct sources *)record_find(&sources_type, call->comm);
    return known && (known->right_calls & kind_of(call) ||
                     (known->topology == MPI_CART) != cartesian)
               ? pass_on(call, next)
               : mend(call, next, fix, cartesian);
}
