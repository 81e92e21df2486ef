#include "patches/support/open_mpi_objects.h"
#include "shim/libraries/abi/open_mpi_request.h"
#include "shim/mpi/object_table.h"

extern const struct fix nbc_freed_comm;

static _Atomic(int (*)(struct open_mpi_request **)) original_free;
static _Atomic(const struct opal_class *) libnbc_class;

/* A record in the table of objects would make every wait and test pass through us. */
static int free_request(struct open_mpi_request **request)
{
    void *const comm = (*request)->owner;
    (*request)->free = original_free;
    struct open_mpi_request *const given = *request;
    const int error = original_free(request);
    if (error == MPI_SUCCESS)
        open_mpi_release(comm);
    else
        given->free = free_request;
    return error;
}

struct holder {
    struct record record;
    mpi_comm comm;
};

static void let_go(struct record *record)
{
    open_mpi_release(((struct holder *)record)->comm);
}

static bool is_of_libnbc(const struct open_mpi_request *request)
{
    const struct opal_class *class = ((const struct opal_object *)request)->class;
    if (class != libnbc_class && strcmp(class->name, "ompi_coll_libnbc_request_t") == 0)
        libnbc_class = class;
    return class == libnbc_class;
}

static void hold(struct open_mpi_request *request, mpi_comm comm, enum form form)
{
    static const struct record_type holders = {KIND_REQUEST, sizeof(struct holder), .free = let_go,
                                               .persistent = true};
    if (!is_of_libnbc(request) || request->owner != comm || request->free == free_request ||
        !fix_engage(&nbc_freed_comm))
        return;
    if (form == PERSISTENT) {
        if (!record_find(&holders, request) &&
            record_add(&holders, request, &(struct holder){.comm = comm}.record))
            open_mpi_retain(comm);
        return;
    }
    if (!original_free)
        original_free = request->free;
    if (request->free != original_free) {
        fix_give_up(&nbc_freed_comm, "the request has a layout that mpimend does not know");
        return;
    }
    open_mpi_retain(comm);
    request->free = free_request;
}

static int after(int error, const struct call *call, mpi_comm comm,
                 const struct mpi_request_cell *request)
{
    if (error == MPI_SUCCESS && comm != MPI_COMM_WORLD && comm != MPI_COMM_SELF)
        hold((struct open_mpi_request *)mpi_request_load(request, 0), comm, call->symbol->form);
    return error;
}

static int hold_for_collective(struct collective_call *call, const struct step *next)
{
    return after(pass_on(call, next), &call->head, call->comm, call->request);
}

static int hold_for_reduction(struct reduce_call *call, const struct step *next)
{
    return after(pass_on(call, next), &call->head, call->comm, call->request);
}

const struct fix nbc_freed_comm = {
    .id = "nbc-freed-comm",
    .summary = "A non-blocking or persistent collective crashes if its communicator is freed first",
    .cause = "Open MPI's coll/libnbc component takes no reference to the communicator.",
    .repair = "A reference is held until the request ends, as for a send or a receive.",
    .limits = "Not mended: releases before 4.0, and the reduce-scatters on an intercommunicator.",
    .calls = "MPI_Ibarrier MPI_Ibcast MPI_Igather* MPI_Iscatter* MPI_Iall* MPI_Ireduce* MPI_Iscan "
             "MPI_Iexscan MPI_Ineighbor_*",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .needs = NEEDS({.library = LIBRARY_OPEN_MPI,
                    .since = VERSION(4, 0, 0),
                    .otherwise = "this fix works only with Open MPI 4 and later"},
                   NEED_KNOWN_RELEASE, NEED_RELEASE_BUILD),
    .after_start = op_layout_check,
    .order = ORDER_LAST,
    .hooks = HOOKS(ON_FAMILY_FORMS(collective, NONBLOCKING | PERSISTENT, hold_for_collective),
                   ON_FAMILY_FORMS(reduce, NONBLOCKING | PERSISTENT, hold_for_reduction)),
};
