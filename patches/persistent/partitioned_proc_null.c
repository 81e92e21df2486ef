#include "patches/persistent/support/null_peer.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/object_table.h"

extern const struct fix partitioned_proc_null;

static const struct record_type idle_requests = {KIND_REQUEST, sizeof(struct record),
                                                 .persistent = true};

static bool note(mpi_request request, mpi_comm comm)
{
    return record_add(&idle_requests, request, &(struct record){0}) &&
           (!library_is(library_of(API_MPI), LIBRARY_MPICH) || null_peer_follow(request, comm));
}

static int make_plain_request(struct partitioned_call *call, const struct step *next)
{
    if (call->peer != MPI_PROC_NULL || !call->request || call->partitions < 0 || call->count < 0 ||
        !fix_engage(&partitioned_proc_null))
        return pass_on(call, next);
    mpi_request request;
    const int error =
        mpi_Recv_init(NULL, 0, call->datatype, MPI_PROC_NULL, call->tag, call->comm, &request);
    if (error != MPI_SUCCESS)
        return error;
    if (!note(request, call->comm))
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    fix_arm(&partitioned_proc_null);
    mpi_request_store(call->request, 0, request);
    return MPI_SUCCESS;
}

static int skip_partition(struct partition_call *call, const struct step *next)
{
    if (!record_find(&idle_requests, call->request))
        return pass_on(call, next);
    if (call->flag)
        *call->flag = 1;
    return MPI_SUCCESS;
}

const struct fix partitioned_proc_null = {
    .id = "partitioned-proc-null",
    .summary = "A partitioned send or receive crashes or hangs if its peer is MPI_PROC_NULL",
    .cause = "Open MPI and MPICH take MPI_PROC_NULL for a real rank.",
    .repair = "The program gets a plain persistent request for MPI_PROC_NULL. Its partitions are "
              "always ready, and have always arrived.",
    .calls = "MPI_Psend_init MPI_Precv_init",
    .upstream = "https://github.com/open-mpi/ompi/commit/e3b813fc4a",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 0), .fixed_in = VERSION(5, 0, 11)},
                      {LIBRARY_MPICH, .since = VERSION(4, 0, 0)},
                      {LIBRARY_INTEL_MPI, .since = VERSION(2021, 14, 0)}, RANGE_MVAPICH),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FAMILY(partitioned, make_plain_request)),
    .late_hooks = HOOKS(ON_FAMILY(partition, skip_partition)),
};
