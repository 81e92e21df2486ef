/* The arguments of the reductions. */
#include "checks/arguments/blocks.h"
#include "checks/arguments/operations.h"
#include "shim/catalogue/check.h"

static const struct buffer_names operand_names = {
    .address = "sendbuf", .count = "count", .type = "datatype"};
static const struct buffer_names result_names = {
    .address = "recvbuf", .count = "count", .type = "datatype"};

enum { INSIGNIFICANT = -1 };

/* How many items this rank's buffers hold, or INSIGNIFICANT. */
struct reduction {
    mpi_count operands, results;
    enum in_place_use in_place;
};

static void judge_data(const struct subject *subject, const struct reduce_call *call,
                       struct reduction reduction)
{
    const char *remedy = "separate buffers, or MPI_IN_PLACE";
    if (reduction.in_place == NEVER || subject->facts->inter)
        remedy = "separate buffers";
    if (reduction.operands != INSIGNIFICANT &&
        is_in_place(subject, &operand_names, call->sendbuf, reduction.in_place, call->root)) {
        if (reduction.results != INSIGNIFICANT)
            reduction.results = reduction.operands;
        reduction.operands = INSIGNIFICANT;
    }
    if (reduction.results != INSIGNIFICANT &&
        is_in_place(subject, &result_names, call->recvbuf, NEVER, 0))
        reduction.results = INSIGNIFICANT;

    const bool has_data = reduction.operands > 0 || reduction.results > 0;
    struct type_facts spare;
    const struct type_facts *type = has_data ? type_facts(call->datatype, &spare) : NULL;
    judge_operation(subject, call->op, call->datatype, type);
    if (!type) {
        if (has_data)
            report_bad_buffer(subject, &operand_names, call->sendbuf, 1, call->datatype);
        return;
    }
    const struct region operands = judge_items(subject, &operand_names, call->sendbuf,
                                               reduction.operands, call->datatype, type);
    const struct region results =
        judge_items(subject, &result_names, call->recvbuf, reduction.results, call->datatype, type);
    judge_overlap(subject, operands, results, remedy);
}

/* The sum of MPI_Reduce_scatter's counts; negative if they are wrong. */
static mpi_count sum_of_shares(const struct reduce_call *call, const struct comm_facts *comm)
{
    if (!call->recvcounts.narrow)
        return -1;
    uint64_t sum = 0;
    for (size_t i = 0; i < (size_t)comm->size; i++) {
        const mpi_count share = mpi_counts_at(call->recvcounts, call->symbol->large, i);
        if (share < 0)
            return -1;
        sum += (uint64_t)share;
    }
    return (mpi_count)sum;
}

static void report_shares(const struct subject *subject, const struct reduce_call *call)
{
    if (!call->recvcounts.narrow) {
        report_null_array(subject, "recvcounts", subject->facts->size);
        return;
    }
    for (size_t i = 0; i < (size_t)subject->facts->size; i++) {
        const mpi_count share = mpi_counts_at(call->recvcounts, call->symbol->large, i);
        if (share < 0) {
            report_negative_count(subject, PHRASE("recvcounts[%zu]", i), share);
            return;
        }
    }
}

/* `shares` is the sum of MPI_Reduce_scatter's counts. */
static struct reduction reduction_of(unsigned function, const struct reduce_call *call,
                                     const struct comm_facts *comm, mpi_count shares)
{
    const mpi_count count = call->count;
    switch (function) {
    case CALL_Reduce:
        return (struct reduction){call->root >= 0 ? count : INSIGNIFICANT,
                                  is_root(comm, call->root) ? count : INSIGNIFICANT, AT_ROOT};
    case CALL_Exscan:
        return (struct reduction){
            count, comm->rank > 0 || call->sendbuf == MPI_IN_PLACE ? count : INSIGNIFICANT,
            ON_ALL_RANKS};
    case CALL_Reduce_scatter_block:
        return (struct reduction){(mpi_count)((uint64_t)count * (uint64_t)comm->size), count,
                                  ON_ALL_RANKS};
    case CALL_Reduce_scatter:
        return (struct reduction){
            shares, mpi_counts_at(call->recvcounts, call->symbol->large, (size_t)comm->rank),
            ON_ALL_RANKS};
    case CALL_Reduce_local:
        return (struct reduction){count, count, NEVER};
    default:
        return (struct reduction){count, count, ON_ALL_RANKS};
    }
}

static void judge(const struct reduce_call *call)
{
    const unsigned function = call->symbol->function;
    struct subject subject = {.call = call->symbol->name};
    struct comm_facts spare;
    if ((function != CALL_Reduce_local &&
         !subject_of(&subject, call->symbol, call->comm, &spare)) ||
        (function == CALL_Reduce && !judge_root(&subject, call->root)))
        return;
    const mpi_count shares =
        function == CALL_Reduce_scatter ? sum_of_shares(call, subject.facts) : 0;
    if (call->count < 0)
        report_negative_count(&subject, "count", call->count);
    else if (shares < 0)
        report_shares(&subject, call);
    else
        judge_data(&subject, call, reduction_of(function, call, subject.facts, shares));
}

static int watch(struct reduce_call *call, const struct step *next)
{
    judge(call);
    return pass_on(call, next);
}

const struct check reduce_arguments_check = {
    .api = API_MPI,
    .hooks = HOOKS(ON_FAMILY(reduce, watch)),
};
