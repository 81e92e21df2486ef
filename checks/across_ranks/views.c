/* Each blocking collective as flows of data between ranks, for checks/across_ranks/comparison.h. */
#include "checks/across_ranks/comparison.h"
#include "checks/across_ranks/inquiry.h"
#include "checks/arguments/collective_blocks.h"
#include "checks/arguments/operations.h"
#include "checks/lifetimes/unreceived.h"
#include "shim/catalogue/check.h"
#include "shim/catalogue/lifecycle.h"
#include "shim/mpi/attribute.h"
#include "shim/mpi/communicator.h"

#include <stdlib.h>

static struct flow with_all(struct blocks blocks, const struct comm_facts *comm)
{
    blocks.peers.count = comm->peers;
    return (struct flow){blocks, NULL, OWN_BLOCK};
}

static struct flow with_some(struct blocks blocks, const int *ranks, int count)
{
    blocks.peers.count = count;
    return (struct flow){blocks, ranks, OWN_BLOCK};
}

/* The root has a flow with every member. A root in place is its own member by its own block. */
static void view_rooted(struct view *view, const struct comm_facts *comm, struct flow *of_root,
                        struct flow *of_member, bool in_place)
{
    const bool root = is_root(comm, view->root);
    view->rooted = true;
    *of_member = with_some(root && in_place ? of_root->blocks : of_member->blocks, &view->root, 1);
    if (root && in_place)
        of_member->block = comm->rank;
    if (!root)
        *of_root = (struct flow){0};
}

static void compare_neighbours(const struct subject *subject, struct view *view)
{
    const struct comm_facts *comm = subject->facts;
    int *ranks = comm_neighbours(subject->comm,
                                 (struct degrees){comm->sources.count, comm->destinations.count});
    const int in = ranks ? comm->sources.count : 0, out = ranks ? comm->destinations.count : 0;
    view->in = with_some(view->in.blocks, ranks, in);
    view->out = with_some(view->out.blocks, ranks ? ranks + in : NULL, out);
    compare_views(subject, view);
    free(ranks);
}

static void compare_collective(const struct subject *subject, const struct collective_call *call)
{
    const struct comm_facts *comm = subject->facts;
    const struct collective_shape shape = shape_of(call->symbol->function);
    const struct neighbourhood none = {0};
    struct view view = {call->symbol, .root = call->root,
                        .out = with_all(blocks_sent(call, shape.send, none), comm),
                        .in = with_all(blocks_received(call, shape.receive, none), comm)};
    switch (shape.pattern) {
    case NO_DATA:
        break;
    case BROADCAST:
        view.out = view.in;
        view_rooted(&view, comm, &view.out, &view.in, false);
        break;
    case TO_ROOT:
        view_rooted(&view, comm, &view.in, &view.out, call->sendbuf == MPI_IN_PLACE);
        break;
    case FROM_ROOT:
        view_rooted(&view, comm, &view.out, &view.in, call->recvbuf == MPI_IN_PLACE);
        break;
    case AMONG_ALL:
        if (call->sendbuf == MPI_IN_PLACE && !comm->inter) {
            view.out = view.in;
            view.out.block = shape.send == ONE_BLOCK ? comm->rank : OWN_BLOCK;
        }
        break;
    case AMONG_NEIGHBOURS:
        compare_neighbours(subject, &view);
        return;
    }
    compare_views(subject, &view);
}

/* The two groups of an intercommunicator share out vectors of one length, each in its own way. */
static mpi_count vector_length(const struct reduce_call *call, const struct comm_facts *comm)
{
    uint64_t length = (uint64_t)call->count * (uint64_t)comm->size;
    for (size_t i = 0; call->recvcounts.narrow && i < (size_t)comm->size; i++)
        length += (uint64_t)mpi_counts_at(call->recvcounts, call->symbol->large, i);
    return (mpi_count)length;
}

static void compare_reduction(const struct subject *subject, const struct reduce_call *call)
{
    const struct comm_facts *comm = subject->facts;
    const unsigned function = call->symbol->function;
    struct blocks blocks = {.count = call->count,
                            .type = call->datatype,
                            .large = call->symbol->large,
                            .counts = call->recvcounts};
    if (comm->inter && (function == CALL_Reduce_scatter || function == CALL_Reduce_scatter_block))
        blocks.count = vector_length(call, comm);
    else if (function == CALL_Reduce_scatter)
        blocks.holding = VARIED_BLOCKS;

    struct view view = {call->symbol, .root = call->root, .op = operation_name(call->op),
                        .out = with_all(blocks, comm), .in = with_all(blocks, comm)};
    view.in.block = comm->rank;
    if (function == CALL_Reduce)
        view_rooted(&view, comm, &view.in, &view.out, false);
    if (comm->inter && call->root == MPI_PROC_NULL)
        view.op = NULL;
    compare_views(subject, &view);
}

static int watch_collective(struct collective_call *call, const struct step *next)
{
    struct comm_facts spare;
    const struct subject subject = {call->symbol->name, call->comm, comm_facts(call->comm, &spare)};
    if (subject.facts)
        compare_collective(&subject, call);
    return pass_on(call, next);
}

/* MPI_Reduce_local has no communicator, and so no facts. */
static int watch_reduction(struct reduce_call *call, const struct step *next)
{
    struct comm_facts spare;
    const struct subject subject = {call->symbol->name, call->comm, comm_facts(call->comm, &spare)};
    if (subject.facts)
        compare_reduction(&subject, call);
    return pass_on(call, next);
}

static int compare_finalize(void *self, int keyval, void *value, void *state)
{
    (void)self, (void)keyval, (void)value, (void)state;
    const struct view view = {.symbol = &mpi_symbols[SYMBOL_Finalize % IDS_PER_API]};
    struct comm_facts spare;
    const struct subject subject = {view.symbol->name, MPI_COMM_WORLD,
                                    comm_facts(MPI_COMM_WORLD, &spare)};
    if (subject.facts)
        compare_views(&subject, &view);
    if (subject.facts && !ranks_have_parted()) {
        unreceived_tell_senders();
        inquiry_close();
    }
    return MPI_SUCCESS;
}

/* A rank that skips a collective meets the others in MPI_Finalize, after any of the program's
 * callbacks that still communicate. */
static void await_finalize(void)
{
    static atomic_bool awaiting;
    if (atomic_exchange(&awaiting, true))
        return;
    inquiry_open();
    call_in_finalize((any_fn)compare_finalize);
}

/* Only a start that we see is sure to be seen on every rank. */
static void after_start(void)
{
    if (lifecycle_is_in_start() && world_exists())
        await_finalize();
}

/* Hooks reach MPI_Init only where a session has started the library before. */
static int watch_init(struct start_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS)
        await_finalize();
    return error;
}

const struct check comparison_check = {
    .api = API_MPI,
    .level = CHECK_COLLECTIVE,
    .after_start = after_start,
    .hooks = HOOKS(ON_FAMILY_FORMS(collective, BLOCKING, watch_collective),
                   ON_FAMILY_FORMS(reduce, BLOCKING, watch_reduction), ON(Init, watch_init),
                   ON(Init_thread, watch_init)),
};
