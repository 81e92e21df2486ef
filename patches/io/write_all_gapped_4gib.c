#include "shim/catalogue/fix.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/object_table.h"
#include "shim/mpi/typemap.h"

#include <stdlib.h>

extern const struct fix write_all_gapped_4gib;

static const mpi_count LIMIT = INT64_C(1) << 32;

/* What the three families of calls have in common. The pointers are to the call's own fields. */
struct access {
    struct call *call;
    mpi_file file;
    const mpi_offset *offset; /* NULL for the individual file pointer */
    const void *buffer;
    mpi_count *count;
    mpi_type type;
    mpi_status *status;
    struct mpi_request_cell *request;
    bool reads;
};

struct moved_bytes {
    struct record record;
    mpi_count bytes;
};

static void set_count(struct record *record, mpi_status *status, bool is_final)
{
    (void)is_final;
    if (status && status != MPI_STATUS_IGNORE)
        mpi_Status_set_elements_x(status, MPI_BYTE, ((struct moved_bytes *)record)->bytes);
}

static mpi_count aggregators_of(mpi_file file)
{
    char value[1025] = "1";
    int found;
    mpi_info info;
    if (mpi_File_get_info(file, &info) == MPI_SUCCESS) {
        mpi_Info_get(info, "cb_nodes", sizeof value - 1, value, &found);
        mpi_Info_free(&info);
    }
    return strtol(value, NULL, 10);
}

static bool has_gaps(mpi_type type)
{
    struct typemap *const map = typemap_read(type);
    const bool found = map && (!typemap_is_contiguous(map) || map->first > 0);
    typemap_free(map);
    return found;
}

static int move_alone(const struct access *access, mpi_status *status)
{
    void *const buffer = (void *)access->buffer;
    const int count = (int)*access->count;
    if (access->offset)
        return (access->reads ? mpi_File_read_at(access->file, *access->offset, buffer, count,
                                                 access->type, status)
                              : mpi_File_write_at(access->file, *access->offset, buffer, count,
                                                  access->type, status));
    return access->reads ? mpi_File_read(access->file, buffer, count, access->type, status)
                         : mpi_File_write(access->file, buffer, count, access->type, status);
}

/* If one aggregator must get more than the limit, the call either fails or is one that ROMIO
 * carries out without aggregators. Otherwise it depends on the other ranks' ranges, which we cannot
 * see. */
static bool may_move_alone(const struct access *access, mpi_count bytes)
{
    const bool is_split = !access->status && !access->request;
    if (bytes / LIMIT < aggregators_of(access->file))
        fix_give_up(&write_all_gapped_4gib, "the file has several aggregators");
    else if (is_split || !fits_int(*access->count))
        fix_give_up(&write_all_gapped_4gib, "the call is split, or has a large count");
    else
        return fix_engage(&write_all_gapped_4gib);
    return false;
}

static int mend(const struct access *access, const struct step *next)
{
    static const struct record_type requests = {KIND_REQUEST, sizeof(struct moved_bytes),
                                                .complete = set_count};
    const mpi_count bytes =
        mpi_is_built_in(access->type) ? 0 : block_bytes(*access->count, access->type);
    if (LIKELY(bytes < LIMIT))
        return pass_on(access->call, next);
    const bool was_mended_upstream = !access->request && !fix_is_forced(&write_all_gapped_4gib) &&
                                     library_of(API_MPI)->version >= VERSION(4, 2, 2);
    if (was_mended_upstream || !access->file || !has_gaps(access->type) ||
        !may_move_alone(access, bytes))
        return pass_on(access->call, next);

    mpi_status status;
    struct moved_bytes moved = {0};
    const int own_error = move_alone(access, &status);
    if (own_error == MPI_SUCCESS)
        mpi_Get_elements_x(&status, MPI_BYTE, &moved.bytes);
    *access->count = 0;
    const int error = pass_on(access->call, next);
    if (error == MPI_SUCCESS && access->request)
        record_add(&requests, mpi_request_load(access->request, 0), &moved.record);
    else if (error == MPI_SUCCESS)
        set_count(&moved.record, access->status, true);
    return own_error == MPI_SUCCESS ? error : own_error;
}

static int watch_read(struct file_read_call *call, const struct step *next)
{
    const bool is_at = call->symbol->function == CALL_File_read_at_all;
    return mend(&(struct access){&call->head, call->file, is_at ? &call->offset : NULL,
                                 call->buffer, &call->count, call->datatype, call->status,
                                 call->request, true},
                next);
}

static int watch_write(struct file_write_call *call, const struct step *next)
{
    return mend(&(struct access){&call->head, call->file, NULL, call->buffer, &call->count,
                                 call->datatype, call->status, call->request, false},
                next);
}

static int watch_write_at(struct file_access_call *call, const struct step *next)
{
    return mend(&(struct access){&call->head, call->file, &call->offset, call->buffer, &call->count,
                                 call->datatype, call->status, call->request, false},
                next);
}

const struct fix write_all_gapped_4gib = {
    .id = "write-all-gapped-4gib",
    .summary = "A collective write or read of 4 GiB with gaps in its buffer stops on an assertion",
    .cause = "ROMIO counts the bytes between a rank and an aggregator in 32 bits. MPICH 4.2.2 "
             "corrected only the blocking calls.",
    .repair = "Such a rank moves its data with an independent call, and then joins the collective "
              "with no data. A non-blocking call does that before it returns.",
    .limits = "With several aggregators, a rank is mended only if it has 4 GiB for "
              "each of them, and warns otherwise. The split calls only warn. Not mended: the "
              "ordered calls, and Open MPI's copy of ROMIO.",
    .calls = "MPI_File_write_all MPI_File_write_at_all MPI_File_read_all MPI_File_read_at_all",
    .upstream = "https://github.com/pmodels/mpich/pull/6928",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)}),
    .needs = NEEDS(NEED_MPICH),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON(File_read_all, watch_read), ON(File_read_at_all, watch_read),
                   ON(File_read_all_begin, watch_read), ON(File_read_at_all_begin, watch_read),
                   ON(File_write_all, watch_write), ON(File_write_all_begin, watch_write),
                   ON_CALLS(File_write_at_all, ANY_FORM, WITH_DERIVED_TYPE, watch_write_at),
                   ON(File_write_at_all_begin, watch_write_at)),
};
