/* ompio's collective reads, and ROMIO's collective and non-contiguous ones, report the count that
 * was asked for, and may fill the buffer up with whatever their own held. Both are put right
 * afterwards: a read that was shortened beforehand would miss what another rank writes on its way
 * into the collective. */
#include "patches/file/open_file.h"
#include "patches/request/requests.h"
#include "shim/communicator.h"
#include "shim/fix.h"
#include "shim/narrow.h"

#include <stdlib.h>

extern const struct fix read_all_past_end;

static void cut_count(mpi_file file, mpi_count start, mpi_status *status)
{
    mpi_count claimed;
    if (status == MPI_STATUS_IGNORE || !status ||
        mpi_Get_elements_x(status, MPI_BYTE, &claimed) != MPI_SUCCESS)
        return;
    const mpi_count held = open_file_holds(file, start, claimed);
    if (held < claimed && fix_engage(&read_all_past_end))
        mpi_Status_set_elements_x(status, MPI_BYTE, held);
}

/* The items of a buffer that the file cannot fill, packed. The library copies them, since they may
 * lie in a GPU's memory. */
struct tail {
    void *address;
    mpi_count skipped; /* the bytes of the items before it */
    int items, item_size;
    char *saved;
};

static struct tail save_tail(const struct file_read_call *call, mpi_count size, mpi_count held)
{
    const mpi_count filled = held / size, bytes = (call->count - filled) * size;
    mpi_count lower_bound, extent;
    int position = 0;
    if (!world_exists() || !call->buffer || !narrow_fits(bytes))
        return (struct tail){0};
    mpi_Type_get_extent_x(call->datatype, &lower_bound, &extent);
    const struct tail tail = {(char *)call->buffer + filled * extent, filled * size,
                              (int)(call->count - filled), (int)size, malloc((size_t)bytes)};
    if (tail.saved)
        mpi_Pack(tail.address, tail.items, call->datatype, tail.saved, (int)bytes, &position,
                 MPI_COMM_SELF);
    return tail;
}

/* Put it back, but for the first `held` bytes of the buffer, which were read. */
static void restore_tail(const struct tail *tail, mpi_type type, mpi_count held)
{
    const int size = tail->items * tail->item_size;
    const int read = held > tail->skipped ? (int)(held - tail->skipped) : 0;
    const int touched = read / tail->item_size + (read % tail->item_size != 0);
    char *fresh = malloc((size_t)touched * (size_t)tail->item_size + 1);
    if (!fresh)
        return;
    int packed = 0, unpacked = 0;
    mpi_Pack(tail->address, touched, type, fresh, touched * tail->item_size, &packed,
             MPI_COMM_SELF);
    memcpy(tail->saved, fresh, (size_t)read);
    free(fresh);
    mpi_Unpack(tail->saved, size, &unpacked, tail->address, tail->items, type, MPI_COMM_SELF);
}

static int read_collectively(struct file_read_call *call, const struct step *next, mpi_count start,
                             mpi_count size)
{
    const mpi_count bytes = call->count * size, held = open_file_holds(call->file, start, bytes);
    const struct tail tail = held < bytes ? save_tail(call, size, held) : (struct tail){0};
    const int error = pass_on(call, next);
    if (tail.saved && error == MPI_SUCCESS)
        restore_tail(&tail, call->datatype, open_file_holds(call->file, start, bytes));
    free(tail.saved);
    return error;
}

struct short_read {
    struct tracked tracked;
    mpi_file file;
    mpi_count start;
};

static void cut_at_completion(const struct tracked *tracked, mpi_status *status)
{
    const struct short_read *read = (const struct short_read *)tracked;
    cut_count(read->file, read->start, status);
}

static void track(const struct file_read_call *call, mpi_count start)
{
    struct short_read *read = malloc(sizeof *read);
    if (!read)
        return;
    const struct tracked tracked = {mpi_request_load(call->request, 0), .amend = cut_at_completion};
    *read = (struct short_read){tracked, call->file, start};
    fix_arm(&read_all_past_end);
    if (!requests_track(&read->tracked))
        free(read);
}

static int read_and_cut(struct file_read_call *call, const struct step *next)
{
    const unsigned function = call->symbol->function;
    const bool ends_split =
        function == CALL_File_read_all_end || function == CALL_File_read_at_all_end;
    mpi_count size = 0, bytes = 0;
    if (!ends_split &&
        (call->count <= 0 || !call->datatype || call->datatype == MPI_DATATYPE_NULL ||
         mpi_Type_size_x(call->datatype, &size) != MPI_SUCCESS ||
         __builtin_mul_overflow(call->count, size, &bytes)))
        return pass_on(call, next);

    const mpi_count start =
        ends_split ? open_file_split_start(call->file) : open_file_begin_read(call, bytes);
    const bool blocks = call->symbol->form == BLOCKING;
    const int error =
        blocks && (function == CALL_File_read_all || function == CALL_File_read_at_all)
            ? read_collectively(call, next, start, size)
            : pass_on(call, next);
    if (error != MPI_SUCCESS)
        open_file_lose_position(call->file);
    else if (open_file_holds(call->file, start, bytes) < bytes && !blocks)
        track(call, start);
    else if (call->status)
        cut_count(call->file, start, call->status);
    return error;
}

const struct fix read_all_past_end = {
    .id = "read-all-past-end",
    .summary = "A collective or strided read past the end of a file counts data that is not there",
    .details =
        "The count in the status is cut to what the file holds, and a blocking collective "
        "read leaves the rest of its buffer as it was. MPICH 4.1 corrected only the blocking "
        "collective. Reads by the shared pointer, and in external32, are not mended.",
    .calls = "MPI_File_read MPI_File_read_at MPI_File_read_all MPI_File_read_at_all "
             "MPI_File_read_all_begin MPI_File_read_at_all_begin",
    .upstream = "https://github.com/pmodels/mpich/pull/6117",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)},
                      {LIBRARY_MPICH, .since = VERSION(3, 0, 0)}),
    .hooks = HOOKS(ON_FAMILY(file_read, read_and_cut), ON_FAMILY(file, open_file_follow),
                   ON_FAMILY(file_write, open_file_follow_write)),
    .late_hooks = HOOKS(ON_FAMILY(request, requests_follow)),
};
