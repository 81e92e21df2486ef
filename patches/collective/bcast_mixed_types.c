#include "patches/support/open_mpi_objects.h"
#include "patches/support/stage.h"
#include "shim/libraries/abi/open_mpi_parameter.h"
#include "shim/libraries/abi/open_mpi_type.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"
#include "shim/mpi/type_contents.h"

#include <stdlib.h>

extern const struct fix bcast_mixed_types;

enum { CHAIN = 3 };

static const mpi_count KIB = 1 << 10, MIB = 1 << 20, HAN_SEGMENT = 64 << 10;

/* From these sizes on, any broadcast may be cut; and below the second, none is. */
static _Atomic(mpi_count) always_cut_from, never_cut_below;

/* The same for one with a request. */
static _Atomic(mpi_count) request_cut_from;

static bool has_priority(const char *name)
{
    const int *priority = open_mpi_parameter(name);
    return priority && *priority > 0;
}

static void read_tuning(void)
{
    if (op_layout_check()) {
        never_cut_below = -1;
        return;
    }
    const bool *has_own_rules = open_mpi_parameter("coll_tuned_use_dynamic_rules");
    if ((has_own_rules && *has_own_rules) || has_priority("coll_adapt_priority"))
        always_cut_from = 1;
    else if (library_of(API_MPI)->version < VERSION(4, 1, 0))
        always_cut_from = 2 * KIB;
    else
        always_cut_from = has_priority("coll_han_priority") ? HAN_SEGMENT + 1 : INT64_MAX;
    const int *algorithm = open_mpi_parameter("coll_libnbc_ibcast_algorithm");
    const bool *never_cuts = open_mpi_parameter("coll_libnbc_ibcast_skip_dt_decision");
    const bool may_chain =
        algorithm && *algorithm ? *algorithm == CHAIN : never_cuts && !*never_cuts;
    request_cut_from = has_priority("coll_adapt_priority") ? 1 : may_chain ? 8 * KIB : INT64_MAX;
    never_cut_below = always_cut_from < 16 * KIB ? always_cut_from : 16 * KIB;
}

/* Where coll/tuned's own rules, from 4.1 on, choose the split tree or scatter-allgather. */
static bool is_cut_by_default(mpi_count bytes, int ranks)
{
    if (ranks >= 1024)
        return bytes >= (ranks >= 2048 ? 256 : 512) * KIB;
    if (ranks >= 256)
        return bytes >= 16 * KIB && bytes < 32 * KIB;
    return ranks >= 16 && ranks < 32 && bytes >= MIB;
}

static int through_a_copy(const struct collective_call *call, const struct step *next,
                          struct collective_call *as_bytes)
{
    void *const packed = scratch_take((size_t)as_bytes->recvcount);
    if (!packed)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    const bool sends = comm_is_root(call->comm, call->root);
    as_bytes->recvbuf = packed;
    int error =
        sends ? buffer_pack(packed, call->recvbuf, call->recvcount, call->recvtype, call->comm)
              : MPI_SUCCESS;
    if (error == MPI_SUCCESS)
        error = pass_on(as_bytes, next);
    if (error == MPI_SUCCESS && !sends)
        error = buffer_unpack(call->recvbuf, packed, call->recvcount, call->recvtype, call->comm);
    scratch_give_back(packed);
    return error;
}

static int through_a_stage(const struct collective_call *call, const struct step *next,
                           struct collective_call *as_bytes)
{
    const enum form form = call->symbol->form;
    as_bytes->recvbuf = malloc((size_t)as_bytes->recvcount);
    struct stage stage = {comm_is_root(call->comm, call->root) ? PACK_FIRST : UNPACK_LAST,
                          as_bytes->recvbuf,
                          as_bytes->recvbuf,
                          call->recvbuf,
                          call->recvcount,
                          call->recvtype};
    const int error = stage_begin(&stage, form, call->comm);
    return error == MPI_SUCCESS
               ? stage_end(&stage, form, call->comm, call->request, pass_on(as_bytes, next))
               : error;
}

/* All ranks come to the same decision, because it depends only on the bytes and the ranks. On an
 * intercommunicator, only the blocking call has a broadcast within the group that receives. */
static bool may_be_cut(const struct collective_call *call, mpi_count bytes)
{
    const int ranks = comm_size(call->comm);
    if (ranks < 2 || call->root < 0)
        return false;
    if (call->symbol->form != BLOCKING)
        return !comm_is_inter(call->comm) && world_exists();
    return bytes >= always_cut_from || is_cut_by_default(bytes, ranks);
}

__attribute__((noinline)) static int as_bytes(struct collective_call *call, const struct step *next,
                                              mpi_count bytes)
{
    if (!may_be_cut(call, bytes) || call->recvbuf == MPI_IN_PLACE)
        return pass_on(call, next);
    const bool speaks = !type_is_predefined(call->recvtype) && comm_rank(call->comm) < 2;
    if (!fits_int(bytes) && speaks)
        fix_give_up(&bcast_mixed_types, "the broadcast has 2 GiB or more");
    if (!fits_int(bytes) || !fix_engage_on(&bcast_mixed_types, call->comm, speaks))
        return pass_on(call, next);

    struct collective_call plain = *call;
    plain.recvcount = bytes;
    plain.recvtype = MPI_BYTE;
    if (!open_mpi_is_contiguous(call->recvcount, call->recvtype))
        return (call->request ? through_a_stage : through_a_copy)(call, next, &plain);
    plain.recvbuf = displaced(call->recvbuf, opal_type_of(call->recvtype)->true_lb);
    return pass_on(&plain, next);
}

static int watch(struct collective_call *call, const struct step *next)
{
    if (UNLIKELY(!never_cut_below))
        read_tuning();
    if (never_cut_below < 0 || !open_mpi_is_committed(call->recvtype))
        return pass_on(call, next);
    const mpi_count bytes = call->recvcount * (mpi_count)opal_type_of(call->recvtype)->size;
    return LIKELY(bytes < (call->request ? request_cut_from : never_cut_below))
               ? pass_on(call, next)
               : as_bytes(call, next, bytes);
}

/* No predefined type has more than 32 bytes, so this many are below every default limit. */
enum { LONGEST_SAFE_COUNT = 63 };

static int open_the_filter(struct collective_call *call, const struct step *next)
{
    return pass_on(call, next);
}

/* A session may not have all of its parameters yet. */
static const char *start(void)
{
    if (world_exists())
        read_tuning();
    if (never_cut_below < 2 * KIB || request_cut_from < 2 * KIB)
        fix_arm(&bcast_mixed_types);
    return op_layout_check();
}

const struct fix bcast_mixed_types = {
    .id = "bcast-mixed-types",
    .summary = "A long MPI_Bcast fails if the ranks use datatypes of different sizes",
    .cause = "Some of Open MPI's algorithms cut the data into pieces, and each rank cuts at the "
             "ends of its own items. Before 4.1 they are used from 2 KiB on. Later releases use "
             "them for some sizes from 16 ranks on, and in coll/han above 64 KiB. MPI_Ibcast uses "
             "one only if a parameter selects it.",
    .repair = "Where such an algorithm may be chosen, all ranks broadcast bytes. A rank whose data "
              "has gaps uses a packed copy.",
    .limits = "Not mended: 2 GiB or more, and MPI_Ibcast in a program that uses only sessions. A "
              "rank cannot see the others' datatypes. So the warning "
              "also comes if all ranks use the same derived datatype, which is harmless.",
    .calls = "MPI_Bcast",
    .upstream = "https://github.com/open-mpi/ompi/issues/1763",
    .harm = HARM_ERROR,
    .scope = SCOPE_JOB,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = start,
    .hooks = HOOKS(
        ON_CALLS(Bcast, ANY_FORM, WITH_DERIVED_TYPE | WITH_COUNT_ABOVE(LONGEST_SAFE_COUNT), watch)),
    .late_hooks = HOOKS(ON(Bcast, open_the_filter)),
};
