#include "shim/libraries/abi/open_mpi_parameter.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

extern const struct fix nbc_chosen_order;

enum { BY_THE_CALL, BINOMIAL = 2, RECURSIVE_DOUBLING = 4 };

static _Atomic(int *) reduce_algorithm, allreduce_algorithm;

static bool has_threads(void)
{
    int level = MPI_THREAD_MULTIPLE;
    if (world_exists())
        mpi_Query_thread(&level);
    return level == MPI_THREAD_MULTIPLE;
}

static int use_the_tree(struct reduce_call *call, const struct step *next)
{
    int *const algorithm =
        call->symbol->function == CALL_Reduce ? reduce_algorithm : allreduce_algorithm;
    int commutes = 1;
    if (!algorithm || !call->op || call->op == MPI_OP_NULL ||
        mpi_Op_commutative(call->op, &commutes) != MPI_SUCCESS || commutes ||
        comm_is_inter(call->comm) || comm_size(call->comm) < 2)
        return pass_on(call, next);
    if (has_threads()) {
        fix_give_up(&nbc_chosen_order, "other threads may read the parameter");
        return pass_on(call, next);
    }
    if (!fix_engage_on(&nbc_chosen_order, call->comm, comm_rank(call->comm) == 0))
        return pass_on(call, next);
    const int chosen = *algorithm;
    *algorithm = BINOMIAL;
    const int error = pass_on(call, next);
    *algorithm = chosen;
    return error;
}

/* NULL if its value selects an algorithm that keeps the order. */
static int *parameter_at_fault(const char *name, int also_right)
{
    int *const found = (int *)open_mpi_parameter(name);
    return found && *found != BY_THE_CALL && *found != BINOMIAL && *found != also_right ? found
                                                                                        : NULL;
}

static int begin_watching(struct operation_call *call, const struct step *next)
{
    if (!call->commute) {
        reduce_algorithm = parameter_at_fault("coll_libnbc_ireduce_algorithm", BINOMIAL);
        allreduce_algorithm =
            parameter_at_fault("coll_libnbc_iallreduce_algorithm", RECURSIVE_DOUBLING);
    }
    if (reduce_algorithm || allreduce_algorithm)
        fix_arm(&nbc_chosen_order);
    return pass_on(call, next);
}

const struct fix nbc_chosen_order = {
    .id = "nbc-chosen-order",
    .summary = "With a chosen algorithm, a non-blocking reduction applies an operation that does "
               "not commute in the wrong order",
    .cause = "If coll_libnbc_ireduce_algorithm or coll_libnbc_iallreduce_algorithm is 1 or 3, Open "
             "MPI uses its chain or its ring for such an operation. Neither keeps the order of the "
             "ranks.",
    .repair = "For such a call the parameter selects the binomial tree, as it does by default.",
    .limits = "Not mended: MPI_THREAD_MULTIPLE, and a program that uses only sessions.",
    .calls = "MPI_Ireduce MPI_Iallreduce MPI_Reduce_init MPI_Allreduce_init",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI),
    .hooks = HOOKS(ON(Op_create, begin_watching)),
    .late_hooks = HOOKS(ON_FORMS(Reduce, NONBLOCKING | PERSISTENT, use_the_tree),
                        ON_FORMS(Allreduce, NONBLOCKING | PERSISTENT, use_the_tree)),
};
