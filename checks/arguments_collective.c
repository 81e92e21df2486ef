/* The arguments of the collectives that move data. A buffer that the standard calls insignificant
 * on this rank is not looked at, nor are its count and type. */
#include "checks/collective_shape.h"
#include "checks/sieve.h"
#include "shim/check.h"

/* One of the two buffers, as this rank takes part. */
struct part {
    struct neighbourhood peers; /* none if the buffer is not significant */
    enum in_place_use in_place;
};

struct parts {
    struct part send, receive;
};

/* For a valid root, if there is one. */
SIEVE struct parts parts_of(enum pattern pattern, const struct comm_facts *comm, int root)
{
    const struct part none = {{0, 0}, NEVER}, for_all = {{comm->peers, 0}, NEVER};
    const struct part of_member = {{root >= 0, 0}, AT_ROOT};
    switch (pattern) {
    case BROADCAST:
        return (struct parts){none, {{1, 0}, NEVER}};
    case TO_ROOT:
        return (struct parts){of_member, is_root(comm, root) ? for_all : none};
    case FROM_ROOT:
        return (struct parts){is_root(comm, root) ? for_all : none, of_member};
    case AMONG_ALL:
        return (struct parts){{{comm->peers, 0}, ON_ALL_RANKS}, for_all};
    case AMONG_NEIGHBOURS:
        return (struct parts){{comm->destinations, NEVER}, {comm->sources, NEVER}};
    default:
        return (struct parts){none, none};
    }
}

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
    const struct shape shape = shape_of(call->symbol->function);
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

__attribute__((noinline)) static int watch_closely(struct collective_call *call,
                                                   const struct step *next)
{
    judge(call);
    return pass_on(call, next);
}

SIEVE bool is_plain_part(struct blocks blocks, enum in_place_use use, const struct comm_facts *comm,
                         int root, struct bounds *bounds)
{
    *bounds = (struct bounds){0};
    return (blocks.address == MPI_IN_PLACE && takes_in_place(use, comm, root)) ||
           are_plain_blocks(&blocks, bounds);
}

SIEVE bool is_plain(const struct collective_call *call, struct shape shape)
{
    const struct comm_facts *comm = comm_facts_known(call->comm);
    if (!comm || (has_root(shape.pattern) && (unsigned)call->root >= (unsigned)comm->peers))
        return false;
    const struct parts parts = parts_of(shape.pattern, comm, call->root);
    struct bounds sent, received;
    return is_plain_part(blocks_sent(call, shape.send, parts.send.peers), parts.send.in_place, comm,
                         call->root, &sent) &&
           is_plain_part(blocks_received(call, shape.receive, parts.receive.peers),
                         parts.receive.in_place, comm, call->root, &received) &&
           bounds_are_apart(sent, received);
}

/* A hook for each function, in which the compiler knows the shape. */
#define AS_WATCHER(name, ...)                                                                   \
    static int watch_##name(struct collective_call *call, const struct step *next)              \
    {                                                                                           \
        return LIKELY(is_plain(call, (struct shape){__VA_ARGS__})) ? pass_on(call, next)        \
                                                                   : watch_closely(call, next); \
    }
#define AS_HOOK(name, ...) ON(name, watch_##name),

COLLECTIVE_SHAPES(AS_WATCHER)

const struct check collective_arguments_check = {
    .api = API_MPI,
    .hooks = (const struct hook[]){COLLECTIVE_SHAPES(AS_HOOK){0}},
};
