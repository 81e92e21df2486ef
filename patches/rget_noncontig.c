/* For non-contiguous types, MPICH's ch4:ucx starts a plain get or put and returns a request that is
 * already complete. ch4:ofi completes it before the data is unpacked, never, or crashes.
 * Accumulates take another path, whose requests are right. */
#include "shim/fix.h"
#include "shim/narrow.h"
#include "shim/typemap.h"

extern const struct fix rget_noncontig;

struct side {
    bool contiguous;
    mpi_type element;
};

static struct side side_of(mpi_type type)
{
    /* A predefined handle never changes its meaning, and most programs use one again and again. */
    static PER_THREAD mpi_type last_basic;
    struct side side = {true, type};
    if (LIKELY(type == last_basic))
        return side;
    struct typemap *map = typemap_read(type);
    if (map && map->size > 0)
        side = (struct side){typemap_is_contiguous(map), map->element};
    if (map && map->element == type)
        last_basic = type;
    typemap_free(map);
    return side;
}

static int accumulate(const struct transfer_call *call, mpi_request *request)
{
    if (call->symbol->function == CALL_Rput)
        return mpi_Raccumulate(call->sendbuf, (int)call->origin_count, call->origin_type,
                               call->target, call->displacement, (int)call->target_count,
                               call->target_type, MPI_REPLACE, call->window, request);
    return mpi_Rget_accumulate(NULL, 0, MPI_BYTE, call->recvbuf, (int)call->origin_count,
                               call->origin_type, call->target, call->displacement,
                               (int)call->target_count, call->target_type, MPI_NO_OP, call->window,
                               request);
}

static int start_plainly(const struct transfer_call *call)
{
    const int origin_count = (int)call->origin_count, target_count = (int)call->target_count;
    if (call->symbol->function == CALL_Rput)
        return call->symbol->large
                   ? mpi_Put_c(call->sendbuf, call->origin_count, call->origin_type, call->target,
                               call->displacement, call->target_count, call->target_type,
                               call->window)
                   : mpi_Put(call->sendbuf, origin_count, call->origin_type, call->target,
                             call->displacement, target_count, call->target_type, call->window);
    return call->symbol->large
               ? mpi_Get_c(call->recvbuf, call->origin_count, call->origin_type, call->target,
                           call->displacement, call->target_count, call->target_type, call->window)
               : mpi_Get(call->recvbuf, origin_count, call->origin_type, call->target,
                         call->displacement, target_count, call->target_type, call->window);
}

static int complete_at_once(struct transfer_call *call, const struct step *next)
{
    int error = start_plainly(call);
    if (error == MPI_SUCCESS)
        error = mpi_Win_flush_local(call->target, call->window);
    if (error != MPI_SUCCESS)
        return error;
    call->target = MPI_PROC_NULL;
    return pass_on(call, next);
}

static int transfer(struct transfer_call *call, const struct step *next)
{
    if (call->target == MPI_PROC_NULL || call->origin_count <= 0 || !call->request)
        return pass_on(call, next);
    const struct side origin = side_of(call->origin_type);
    const struct side target =
        call->target_type == call->origin_type ? origin : side_of(call->target_type);
    if ((origin.contiguous && target.contiguous) || !fix_engage(&rget_noncontig))
        return pass_on(call, next);
    if (origin.element == MPI_DATATYPE_NULL || origin.element != target.element ||
        !narrow_fits(call->origin_count) || !narrow_fits(call->target_count))
        return complete_at_once(call, next);

    mpi_request request = MPI_REQUEST_NULL;
    const int error = accumulate(call, &request);
    mpi_request_store(call->request, 0, request);
    return error;
}

static const char *needs_ch4(const struct library *library)
{
    return library_is(library, LIBRARY_MPICH_CH4) ? NULL
                                                  : "it counts on the accumulates of MPICH's ch4";
}

const struct fix rget_noncontig = {
    .id = "rget-noncontig",
    .summary =
        "MPI_Rget and MPI_Rput with a non-contiguous type complete before the data has moved",
    .details = "They become accumulates with MPI_NO_OP or MPI_REPLACE. A type of mixed elements "
               "cannot be accumulated, so its transfer is completed before the call returns.",
    .calls = "MPI_Rget MPI_Rput",
    .upstream = "https://github.com/pmodels/mpich/pull/7898",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects =
        RANGES({LIBRARY_MPICH_CH4_UCX, .since = VERSION(3, 4, 0), .fixed_in = VERSION(5, 0, 2)},
               {LIBRARY_MPICH_CH4_OFI, .since = VERSION(3, 4, 0)}),
    .prepare = needs_ch4,
    .hooks = HOOKS(ON_FAMILY(transfer, transfer)),
};
