/* The arguments of the collectives that move data. A buffer that the standard calls insignificant
 * on this rank is not looked at, nor are its count and type. */
#include "checks/arguments/collective_blocks.h"
#include "shim/catalogue/check.h"

/* A buffer that is MPI_IN_PLACE has no blocks. */
static void judge_place(const struct subject *subject, struct blocks *blocks, enum in_place_use use,
                        int root)
{
    if (blocks->peers.count && is_in_place(subject, blocks->names, blocks->address, use, root))
        blocks->peers.count = 0;
}

static void judge(const struct collective_call *call)
{
    static const struct buffer_names broadcast_names = {
        .address = "buffer", .count = "count", .type = "datatype"};
    const struct collective_shape shape = shape_of(call->symbol->function);
    struct subject subject;
    struct comm_facts spare;
    if (!subject_of(&subject, call->symbol, call->comm, &spare) ||
        (has_root(shape.pattern) && !judge_root(&subject, call->root)))
        return;

    const struct parts parts = parts_of(shape.pattern, subject.facts, call->root);
    struct blocks sent = blocks_sent(call, shape.send, parts.send.peers);
    struct blocks received = blocks_received(call, shape.receive, parts.receive.peers);
    if (shape.pattern == BROADCAST)
        received.names = &broadcast_names;
    judge_place(&subject, &sent, parts.send.in_place, call->root);
    judge_place(&subject, &received, parts.receive.in_place, call->root);
    const bool may_be_in_place = shape.pattern != AMONG_NEIGHBOURS && !subject.facts->inter;
    judge_blocks(&subject, &sent, &received,
                 may_be_in_place ? "separate buffers, or MPI_IN_PLACE" : "separate buffers");
}

static int watch(struct collective_call *call, const struct step *next)
{
    judge(call);
    return pass_on(call, next);
}

const struct check collective_arguments_check = {
    .api = API_MPI,
    .hooks = HOOKS(ON_FAMILY(collective, watch)),
};
