/* The reductions, with predefined operations and with the program's own. */
#include "deep/families/families.h"
#include "deep/support/buffer.h"
#include "deep/support/rounds.h"
#include "deep/support/team.h"

#include <string.h>

enum call { REDUCE, ALLREDUCE, SCATTER_BLOCK, SCATTER, SCAN, EXSCAN, LOCAL };

static const char *const names[] = {
    "Reduce", "Allreduce", "Reduce_scatter_block", "Reduce_scatter",
    "Scan",   "Exscan",    "Reduce_local",
};

static struct reduction {
    enum call call;
    const struct team *team;
    struct root root;
    struct operation operation;
    bool is_own_operation, is_in_place;
    const struct motif *motif;
    const struct type *type;
    int grain;   /* every amount is a multiple of it */
    int *shares; /* of each rank in the result, where that is scattered */
    int sent, received, skipped;
} drawn;

struct instance {
    struct buffer *send, *receive;
    const void *counts;
    int count;
};

static void own_function(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (long i = 0; i < *count * drawn.type->length; i++) {
        const MPI_Aint at = type_offset(drawn.type, i);
        unsigned left, right;
        memcpy(&left, (char *)in + at, sizeof left);
        memcpy(&right, (char *)inout + at, sizeof right);
        element_store(element_unsigned, (unsigned char *)inout + at,
                      operation_apply(drawn.operation.rule, element_unsigned,
                                      (struct value){.bits = left}, (struct value){.bits = right}));
    }
}

static void free_operation(void)
{
    if (drawn.is_own_operation && drawn.operation.handle != MPI_OP_NULL)
        MPI_Op_free(&drawn.operation.handle);
}

/* The standard allows derived datatypes only with the program's own operations. */
static struct buffer *draw_buffer(const char *name, int amount)
{
    return buffer_draw((struct buffer_wish){name, drawn.motif, drawn.grain, &amount, 1,
                                            .is_predefined = !drawn.is_own_operation,
                                            .is_common = true, .is_relative = true});
}

static void *make(void)
{
    struct instance *instance = NEW(struct instance, 1);
    if (!drawn.is_in_place)
        instance->send = draw_buffer("the send buffer", drawn.sent);
    instance->receive =
        draw_buffer(drawn.is_in_place ? "the buffer, with MPI_IN_PLACE" : "the receive buffer",
                    drawn.is_in_place ? drawn.sent : drawn.received);
    drawn.type = instance->receive->blocks->type;
    const int motifs = (int)drawn.type->length;
    int *counts = NEW(int, drawn.team->size);
    for (int i = 0; drawn.shares && i < drawn.team->size; i++)
        counts[i] = drawn.shares[i] / motifs;
    if (drawn.call == SCATTER)
        tell("the counts are %s", list_of(counts, drawn.team->size));
    instance->counts = form_array(counts, drawn.team->size);
    instance->count = drawn.received / motifs;
    return instance;
}

static void fill(void *memory, uint64_t key)
{
    const struct instance *instance = memory;
    const struct team *team = drawn.team;
    struct data own = {.key = mix(key, (uint64_t)team->side),
                       0,
                       &drawn.operation,
                       team->rank,
                       team->rank,
                       world_size + 1};
    struct data result = {.key = mix(key, team->is_inter && !team->side),
                          drawn.skipped,
                          &drawn.operation,
                          0,
                          team->peers - 1,
                          world_size + 1};
    buffer_clear(instance->receive);
    if (drawn.call == LOCAL) {
        own.from = own.to = result.to = 1;
        buffer_put(instance->receive, 0, drawn.sent, own);
        own.from = own.to = 0;
    }
    buffer_put(drawn.is_in_place ? instance->receive : instance->send, 0, drawn.sent, own);

    if (drawn.call == SCAN || drawn.call == EXSCAN)
        result.to = team->rank - (drawn.call == EXSCAN);
    if (result.to < 0 || (drawn.is_in_place && drawn.shares))
        buffer_ignore(instance->receive, 0, drawn.sent);
    if (result.to >= 0 && (drawn.call != REDUCE || drawn.root.is_here))
        buffer_expect(instance->receive, 0, drawn.received, result);
}

static void call(void *memory, MPI_Request *request)
{
    const struct instance *instance = memory;
    const void *in = drawn.is_in_place ? MPI_IN_PLACE : instance->send->address;
    void *out = instance->receive->address;
    const int count = instance->count;
    MPI_Datatype type = instance->receive->type;
    MPI_Op op = drawn.operation.handle;
    MPI_Comm comm = drawn.team->comm;
    switch (drawn.call) {
    case REDUCE:
        COLLECTIVE(Reduce, reduce, request, in, out, count, type, op, drawn.root.argument, comm);
        break;
    case ALLREDUCE:
        COLLECTIVE(Allreduce, allreduce, request, in, out, count, type, op, comm);
        break;
    case SCATTER_BLOCK:
        COLLECTIVE(Reduce_scatter_block, reduce_scatter_block, request, in, out, count, type, op,
                   comm);
        break;
    case SCATTER:
        COLLECTIVE(Reduce_scatter, reduce_scatter, request, in, out, instance->counts, type, op,
                   comm);
        break;
    case SCAN:
        COLLECTIVE(Scan, scan, request, in, out, count, type, op, comm);
        break;
    case EXSCAN:
        COLLECTIVE(Exscan, exscan, request, in, out, count, type, op, comm);
        break;
    case LOCAL:
        SIZED(MPI_Reduce_local, in, out, count, type, op);
        break;
    }
}

static void draw_operation(void)
{
    static const struct operation own_operations[] = {
        {.name = "the program's own, which commutes", .rule = RULE_SUM},
        {.name = "the program's own, which does not commute", .rule = RULE_COMPOSE},
    };
    drawn.is_own_operation = roll("own operation", 3) == 0;
    drawn.operation =
        drawn.is_own_operation ? PICK("operation", own_operations) : *operation_draw(RULE_MINLOC);
    drawn.motif = motif_of(drawn.is_own_operation ? element_unsigned
                                                  : element_draw(drawn.operation.sorts, 0));
    tell("the operation is %s", drawn.operation.name);
}

/* Both groups of an intercommunicator must scatter the same total. */
static void draw_shares(void)
{
    const struct team *team = drawn.team;
    const int grains = team->is_inter ? team->peers : 1;
    drawn.grain = amount_draw(drawn.motif, team->size * grains, 35);
    drawn.shares = NEW(int, team->size);
    for (int i = 0; i < team->size; i++)
        drawn.shares[i] = grains * drawn.grain;
    for (int i = 0; drawn.call == SCATTER && i < team->size; i++) {
        drawn.shares[i] -= drawn.grain;
        drawn.shares[roll_for("share", (uint64_t)i, team->size)] += drawn.grain;
    }
    for (int i = 0; i < team->rank; i++)
        drawn.skipped += drawn.shares[i];
    drawn.sent = team->size * grains * drawn.grain;
    drawn.received = drawn.shares[team->rank];
}

void reduction_case(void)
{
    static const enum call calls[] = {REDUCE,    REDUCE,    REDUCE,        ALLREDUCE,
                                      ALLREDUCE, ALLREDUCE, SCATTER_BLOCK, SCATTER,
                                      SCAN,      EXSCAN,    LOCAL};
    drawn = (struct reduction){.call = PICK("call", calls)};
    const char *name = drawn.call == LOCAL ? form_draw(names[LOCAL], FORM_BLOCKING)
                                           : rounds_draw_form(names[drawn.call]);
    draw_operation();
    if (!case_announce(name))
        return;
    drawn.team = team_draw(drawn.call <= SCATTER);
    if (drawn.call == REDUCE)
        drawn.root = team_draw_root(drawn.team);
    drawn.is_in_place = drawn.call != LOCAL && !drawn.team->is_inter &&
                        draws(FEATURE_IN_PLACE, 35) && (drawn.call != REDUCE || drawn.root.is_here);
    if (drawn.call == SCATTER || drawn.call == SCATTER_BLOCK)
        draw_shares();
    else
        drawn.grain = drawn.sent = drawn.received =
            amount_draw(drawn.motif, 1 + world_size / 4, 45);

    if (drawn.is_own_operation)
        MPI_Op_create(own_function, drawn.operation.rule == RULE_SUM, &drawn.operation.handle);
    rounds_run(&(struct rounds){make, fill, call, free_operation});
    free_operation();
}
