#include "patches/support/counts.h"
#include "patches/support/mpich_parameter.h"
#include "patches/support/stage.h"
#include "shim/hooks/filter.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"
#include "shim/mpi/typemap.h"

#include <stdlib.h>

extern const struct fix allgatherv_ring_pieces;

/* From 32 MiB on, glibc maps new pages for each copy, and the call would take twice as long. */
enum { LONGEST_COPY = 30 << 20 };

/* The most bytes of a piece. */
static struct mpich_parameter piece = {.given = 32 << 10};
static bool is_tuned;

static const char *read_tuning(void)
{
    static const char choices[][32] = {"ALLGATHERV_INTRA_ALGORITHM", "IALLGATHERV_INTRA_ALGORITHM",
                                       "ALLGATHER_SHORT_MSG_SIZE", "ALLGATHER_LONG_MSG_SIZE",
                                       "COLL_SELECTION_TUNING_JSON_FILE"};
    is_tuned = fix_is_forced(&allgatherv_ring_pieces);
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        is_tuned |= mpich_parameter_text(choices[i]) != NULL;
    mpich_parameter_open(&piece, "MPIR_CVAR_ALLGATHERV_PIPELINE_MSG_SIZE");
    if (mpi_layout.abi == ABI_STANDARD)
        fix_arm(&allgatherv_ring_pieces);
    /* Else the predefined types, which pass the filter, would not be cut like bytes. */
    return piece.given % 32 ? "MPIR_CVAR_ALLGATHERV_PIPELINE_MSG_SIZE is not a multiple of 32"
                            : NULL;
}

static bool may_take_the_ring(size_t ranks, mpi_count bytes)
{
    const bool is_power_of_two = (ranks & (ranks - 1)) == 0;
    return bytes >= (is_tuned ? 1 : is_power_of_two ? 512 << 10 : 80 << 10);
}

struct blocks {
    mpi_count least, most, total; /* in items */
};

/* The bytes of a piece. Only a request's schedule makes it as long as the shortest block. */
static mpi_count piece_of(struct blocks blocks, mpi_count size, mpi_count extent, bool is_blocking)
{
    mpi_count items = piece.given / extent > 0 ? piece.given / extent : 1;
    if (is_blocking ? piece.given <= 0 : blocks.least * extent >= piece.given)
        items = is_blocking ? blocks.most : blocks.least > 0 ? blocks.least : 1;
    return (items < blocks.most ? items : blocks.most) * size;
}

/* Whether this rank cuts the blocks at other places than a rank that receives bytes. */
static bool cuts_differently(const struct collective_call *call, size_t ranks, mpi_count *bytes)
{
    const mpi_count size = block_bytes(1, call->recvtype), extent = extent_of(call->recvtype);
    struct blocks items = {.least = INT64_MAX};
    for (size_t i = 0; i < ranks; i++) {
        const mpi_count count = mpi_counts_at(call->recvcounts, call->symbol->large, i);
        items.least = count < items.least ? count : items.least;
        items.most = count > items.most ? count : items.most;
        items.total += count;
    }
    *bytes = items.total * size;
    if (items.least < 0 || !may_take_the_ring(ranks, *bytes))
        return false;
    /* A parameter can send the blocking call through the schedule. */
    const bool is_blocking = call->symbol->form == BLOCKING,
               is_scheduled = !is_blocking || is_tuned;
    const struct blocks plain = {items.least * size, items.most * size, *bytes};
    return extent <= 0 ||
           (is_blocking && piece_of(items, size, extent, true) != piece_of(plain, 1, 1, true)) ||
           (is_scheduled && piece_of(items, size, extent, false) != piece_of(plain, 1, 1, false));
}

/* All blocks as one item. `arrays` has room for two mpi_count for each rank. */
static int make_whole(const struct collective_call *call, size_t ranks, mpi_count *arrays,
                      mpi_type *whole)
{
    const mpi_count extent = extent_of(call->recvtype);
    mpi_aint *const offsets = (mpi_aint *)(arrays + ranks);
    for (size_t i = 0; i < ranks; i++) {
        counts_set(arrays, false, i, mpi_counts_at(call->recvcounts, call->symbol->large, i));
        offsets[i] = mpi_counts_at(call->rdispls, call->symbol->large, i) * extent;
    }
    const int error =
        mpi_Type_create_hindexed((int)ranks, (int *)arrays, offsets, call->recvtype, whole);
    return error == MPI_SUCCESS ? mpi_Type_commit(whole) : error;
}

/* The blocks stay at their places, or follow each other. False if a place does not fit an int. */
static bool describe_as_bytes(struct collective_call *call, size_t ranks, mpi_count *arrays,
                              bool keeps_places)
{
    const bool large = call->symbol->large;
    const mpi_count size = block_bytes(1, call->recvtype);
    mpi_count end = 0;
    for (size_t i = 0; i < ranks; i++) {
        const mpi_count bytes = mpi_counts_at(call->recvcounts, large, i) * size;
        const mpi_count start = keeps_places ? mpi_counts_at(call->rdispls, large, i) * size : end;
        if (start != (int)start)
            return false;
        counts_set(arrays, large, i, bytes);
        counts_set(arrays + ranks, large, i, start);
        end += bytes;
    }
    call->recvcounts = counts_in(arrays);
    call->rdispls = counts_in(arrays + ranks);
    call->recvtype = MPI_BYTE;
    return true;
}

static int receive_and_unpack(struct collective_call *plain, const struct step *next, size_t bytes,
                              void *buffer, mpi_type whole)
{
    const enum form form = plain->symbol->form;
    void *const packed = plain->recvbuf = form == BLOCKING ? scratch_take(bytes) : malloc(bytes);
    if (!packed)
        return comm_raise(plain->comm, MPI_ERR_NO_MEM);
    if (form != BLOCKING) {
        struct stage stage = {UNPACK_LAST, packed, packed, buffer, 1, whole};
        const int error = stage_begin(&stage, form, plain->comm);
        return error == MPI_SUCCESS
                   ? stage_end(&stage, form, plain->comm, plain->request, pass_on(plain, next))
                   : error;
    }
    int error = pass_on(plain, next);
    if (error == MPI_SUCCESS)
        error = buffer_unpack(buffer, packed, 1, whole, plain->comm);
    scratch_give_back(packed);
    return error;
}

static int through_a_copy(const struct collective_call *call, const struct step *next, size_t ranks,
                          mpi_count *arrays, mpi_count bytes)
{
    mpi_type whole;
    if (make_whole(call, ranks, arrays, &whole) != MPI_SUCCESS)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    struct collective_call plain = *call;
    if (call->sendbuf == MPI_IN_PLACE) {
        const size_t rank = (size_t)comm_rank(call->comm);
        const mpi_count place = mpi_counts_at(call->rdispls, call->symbol->large, rank);
        plain.sendbuf = displaced(call->recvbuf, place * extent_of(call->recvtype));
        plain.sendcount = mpi_counts_at(call->recvcounts, call->symbol->large, rank);
        plain.sendtype = call->recvtype;
    }
    describe_as_bytes(&plain, ranks, arrays, false);
    const int error = receive_and_unpack(&plain, next, (size_t)bytes, call->recvbuf, whole);
    mpi_Type_free(&whole);
    return error;
}

static int gather_bytes(const struct collective_call *call, const struct step *next, size_t ranks,
                        mpi_count bytes)
{
    mpi_count *const arrays = calloc(2 * ranks, sizeof *arrays);
    if (!arrays)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    struct typemap *const map = typemap_read(call->recvtype);
    struct collective_call plain = *call;
    const bool needs_no_copy = map && typemap_is_contiguous(map) && map->first == 0 &&
                               describe_as_bytes(&plain, ranks, arrays, true);
    typemap_free(map);
    const int error =
        needs_no_copy ? pass_on(&plain, next) : through_a_copy(call, next, ranks, arrays, bytes);
    free(arrays);
    return error;
}

static int watch(struct collective_call *call, const struct step *next)
{
    if (!call->recvtype || call->recvtype == MPI_DATATYPE_NULL || !call->recvcounts.wide ||
        !call->rdispls.wide)
        return pass_on(call, next);
    const int ranks = comm_size(call->comm);
    mpi_count bytes;
    if (ranks < 2 || comm_is_inter(call->comm) || !cuts_differently(call, (size_t)ranks, &bytes))
        return pass_on(call, next);
    /* Most programs give one datatype on all ranks, and must not be alarmed. */
    const bool may_be_mixed = call->sendbuf != MPI_IN_PLACE && call->sendtype != call->recvtype;
    const bool can_copy = bytes < LONGEST_COPY && world_exists();
    if (!can_copy && may_be_mixed)
        fix_give_up(&allgatherv_ring_pieces, "the call has 30 MiB or more, or is in a session");
    return can_copy && fix_engage_on(&allgatherv_ring_pieces, call->comm, may_be_mixed)
               ? gather_bytes(call, next, (size_t)ranks, bytes)
               : pass_on(call, next);
}

/* In the standard ABI, the filter would let the padded pairs through. */
static int open_the_filter(struct collective_call *call, const struct step *next)
{
    return pass_on(call, next);
}

const struct fix allgatherv_ring_pieces = {
    .id = "allgatherv-ring-pieces",
    .summary = "A long MPI_Allgatherv gives wrong data if the ranks' datatypes differ in extent",
    .cause = "MPICH's ring algorithm cuts the blocks into pieces, and each rank calculates their "
             "length from the extent of its own datatype.",
    .repair = "A rank whose pieces would differ from those of plain bytes receives bytes.",
    .limits = "If its datatype has gaps, such a rank needs memory for one copy. Not mended: 30 MiB "
              "or more in all, where the copy would slow correct programs, and a program that uses "
              "only sessions. A rank cannot see the others' datatypes. So a call that is not "
              "mended gets a warning only if the rank's own two datatypes differ.",
    .calls = "MPI_Allgatherv",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)}, RANGE_MVAPICH),
    .needs = NEEDS(NEED_MPICH),
    .after_start = read_tuning,
    .hooks = HOOKS(ON_CALLS(Allgatherv, ANY_FORM, WITH_DERIVED_TYPE, watch)),
    .late_hooks = HOOKS(ON(Allgatherv, open_the_filter)),
};
