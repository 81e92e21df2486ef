#include "patches/io/support/short_read.h"
#include "shim/mpi/buffer.h"

#include <stdlib.h>

extern const struct fix read_all_past_end;

/* The library may fill the buffer up with whatever its own held. So the items that the file cannot
 * fill are saved, and put back but for the bytes that were read. */
static int read_and_restore(struct file_read_call *call, const struct step *next,
                            struct open_file *open, struct read_span *span)
{
    mpi_type type = call->datatype;
    const mpi_count size = span->bytes / call->count, filled = span->held / size,
                    items = call->count - filled;
    void *const tail = displaced(call->buffer, filled * extent_of(type));
    char *const saved =
        world_exists() && call->buffer && fits_int(size) ? malloc((size_t)(items * size)) : NULL;
    const bool is_saved =
        saved && buffer_pack(saved, tail, items, type, MPI_COMM_SELF) == MPI_SUCCESS;
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && read_is_short(open, span, &read_all_past_end) && is_saved) {
        const mpi_count read = span->held - filled * size, touched = (read + size - 1) / size;
        char *const fresh = malloc((size_t)(touched * size) + 1);
        if (fresh && buffer_pack(fresh, tail, touched, type, MPI_COMM_SELF) == MPI_SUCCESS)
            buffer_unpack(tail, memcpy(saved, fresh, (size_t)read), items, type, MPI_COMM_SELF);
        free(fresh);
    }
    free(saved);
    return error;
}

static int read_short(struct file_read_call *call, const struct step *next, struct open_file *open,
                      struct read_span *span)
{
    const unsigned function = call->symbol->function;
    const bool restores =
        !call->request && (function == CALL_File_read_all || function == CALL_File_read_at_all);
    const int error = restores ? read_and_restore(call, next, open, span) : pass_on(call, next);
    if (error != MPI_SUCCESS)
        return error;
    if (call->request)
        read_cut_later(mpi_request_load(call->request, 0), call->file, span, &read_all_past_end);
    else if (restores || read_is_short(open, span, &read_all_past_end))
        read_cut_count(span, call->status, &read_all_past_end);
    return MPI_SUCCESS;
}

__attribute__((noinline)) static int follow(struct file_read_call *call, const struct step *next,
                                            struct open_file *open, mpi_count bytes)
{
    const unsigned function = call->symbol->function;
    struct read_span span = {PLACE_UNKNOWN, bytes, 0};
    if (function == CALL_File_read_all_end || function == CALL_File_read_at_all_end)
        span = open->split;
    else if (span.bytes > 0)
        span.start = open_file_begin_read(open, call, span.bytes);
    const int error = read_is_short(open, &span, &read_all_past_end)
                          ? read_short(call, next, open, &span)
                          : pass_on(call, next);
    if (function == CALL_File_read_all_begin || function == CALL_File_read_at_all_begin)
        open->split = span;
    if (error != MPI_SUCCESS)
        open->position = PLACE_UNKNOWN;
    return error;
}

static int watch(struct file_read_call *call, const struct step *next)
{
    const unsigned function = call->symbol->function;
    struct open_file *const open = open_file_of(call->file);
    if (!open)
        return pass_on(call, next);
    const mpi_count bytes = call->datatype ? block_bytes(call->count, call->datatype) : 0;
    const bool has_offset = function == CALL_File_read_at || function == CALL_File_read_at_all;
    return has_offset && open_file_holds(open, call->offset, bytes)
               ? pass_on(call, next)
               : follow(call, next, open, bytes);
}

const struct fix read_all_past_end = {
    .id = "read-all-past-end",
    .summary = "A collective or strided read past the end of a file counts data that is not there",
    .cause = "The collective reads of ompio and ROMIO, and ROMIO's non-contiguous reads, report "
             "the count that was asked for. They can also fill the rest of the buffer with other "
             "bytes. MPICH 4.1 corrected only the blocking collective read.",
    .repair = "The count in the status is reduced to what the file holds. A blocking collective "
              "read leaves the rest of its buffer unchanged.",
    .limits = "Not mended: external32. For the shared pointer see shared-read-past-end. The fix "
              "acts only where the end of the file is certain. It warns instead if the file was "
              "renamed or removed, or if several ranks have it open for writing on a file system "
              "that caches sizes, such as NFS.",
    .calls = "MPI_File_read MPI_File_read_at MPI_File_read_all MPI_File_read_at_all "
             "MPI_File_read_all_begin MPI_File_read_at_all_begin",
    .upstream = "https://github.com/pmodels/mpich/pull/6117",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)},
                      {LIBRARY_MPICH, .since = VERSION(3, 0, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .order = ORDER_LAST,
    .hooks = HOOKS(ON_FAMILY(file_read, watch), ON_FAMILY(file, open_file_follow),
                   ON_FAMILY(file_write, open_file_follow_write)),
};
