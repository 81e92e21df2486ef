#include "shim/catalogue/fix.h"
#include "shim/mpi/buffer.h"

extern const struct fix get_accumulate_pairs;

/* The library reaches the calling rank and memory of its own by another way, which is right. */
static bool goes_by_messages(const struct accumulate_call *call)
{
    const int *flavor;
    int found = 0, rank = call->target;
    mpi_group group;
    if (call->target == MPI_PROC_NULL ||
        mpi_Win_get_attr(call->window, MPI_WIN_CREATE_FLAVOR, &flavor, &found) != MPI_SUCCESS ||
        !found || *flavor == MPI_WIN_FLAVOR_ALLOCATE || *flavor == MPI_WIN_FLAVOR_SHARED ||
        mpi_Win_get_group(call->window, &group) != MPI_SUCCESS)
        return false;
    mpi_Group_rank(group, &rank);
    mpi_Group_free(&group);
    return rank != call->target;
}

/* An accumulate is atomic only for each pair. The target's unit of displacement is not known here,
 * so a datatype gives each pair's place. */
static int pair_by_pair(const struct accumulate_call *call, const struct step *next)
{
    const mpi_count extent = extent_of(call->target_type);
    int error = MPI_SUCCESS;
    for (mpi_count i = 0; i < call->target_count && error == MPI_SUCCESS; i++) {
        struct accumulate_call one = *call;
        one.origin_count = one.result_count = one.target_count = 1;
        one.sendbuf = displaced(call->sendbuf, i * extent);
        one.recvbuf = displaced(call->recvbuf, i * extent);
        error = buffer_shift_type(call->target_type, -i * extent, &one.target_type);
        if (error != MPI_SUCCESS)
            break;
        error = pass_on(&one, next);
        mpi_Type_free(&one.target_type);
    }
    return error;
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    mpi_type type = call->target_type;
    const mpi_count count = call->target_count;
    const bool is_padded = type == MPI_DOUBLE_INT || type == MPI_LONG_INT ||
                           type == MPI_SHORT_INT || type == MPI_LONG_DOUBLE_INT;
    if (!is_padded || count <= 1 || call->op == MPI_NO_OP || !goes_by_messages(call))
        return pass_on(call, next);
    if (type == MPI_SHORT_INT)
        fix_give_up(&get_accumulate_pairs, "MPI_SHORT_INT goes wrong pair by pair too");
    else if (call->request)
        fix_give_up(&get_accumulate_pairs, "one request cannot stand for several calls");
    else if (call->origin_type != type || call->result_type != type ||
             call->origin_count != count || call->result_count != count)
        fix_give_up(&get_accumulate_pairs, "the call's three buffers differ in type or count");
    else if (fix_engage(&get_accumulate_pairs))
        return pair_by_pair(call, next);
    return pass_on(call, next);
}

const struct fix get_accumulate_pairs = {
    .id = "get-accumulate-pairs",
    .summary = "MPI_Get_accumulate of an array of MPI_DOUBLE_INT stores wrong values",
    .cause = "Intel MPI misplaces all but the first of several pairs that have padding, if the "
             "window is over the program's memory and the target is another rank.",
    .repair = "The pairs are accumulated one by one, which is slow for a long array.",
    .limits = "MPI_Rget_accumulate and MPI_SHORT_INT only warn. Not mended: a derived target type, "
              "and a window of "
              "MPI_Win_allocate, which is right within a node and was not tried across nodes.",
    .calls = "MPI_Get_accumulate MPI_Rget_accumulate",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES(RANGE_INTEL_MPI),
    .needs = NEEDS(NEED_VENDORS_MPICH),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON(Get_accumulate, watch), ON(Rget_accumulate, watch)),
};
