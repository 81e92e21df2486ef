#include "patches/io/support/read_offset.h"
#include "patches/io/support/short_read.h"
#include "shim/libraries/abi/ompio.h"
#include "shim/mpi/buffer.h"
#include "shim/settings/settings.h"

extern const struct fix shared_read_past_end;

struct shared_read {
    struct offset_listener listener;
    struct open_file *open;
    struct read_span span;
};

/* This is the measurement before the read. Without a size, the read counts as whole. */
static void note_start(struct offset_listener *listener, mpi_offset offset)
{
    struct shared_read *const read = (struct shared_read *)listener;
    const struct file_view *view = read->open->view;
    struct read_span *const span = &read->span;
    if (offset < 0 || open_file_holds(read->open, offset, span->bytes) ||
        __builtin_mul_overflow(offset, view->etype_size, &span->start)) {
        span->start = PLACE_UNKNOWN;
        return;
    }
    const mpi_offset size = file_size_by_name(&read->open->origin);
    if (size < 0)
        return;
    read->open->held = file_view_data_in(view, size);
    const mpi_count held = read->open->held - span->start;
    span->held = held < 0 ? 0 : held < span->bytes ? held : span->bytes;
}

/* Asking for the pointer takes the lock that the read took, so only the diagnostic mode does. */
static void warn_if_past_end(struct open_file *open, mpi_file file)
{
    const struct file_view *view = open_file_view(open);
    mpi_offset size, position;
    if (view && settings()->check != CHECK_OFF &&
        mpi_File_get_position_shared(file, &position) == MPI_SUCCESS &&
        mpi_File_get_size(file, &size) == MPI_SUCCESS &&
        position * view->etype_size > file_view_data_in(view, size))
        fix_give_up(&shared_read_past_end, "the library does not show where such a read begins");
}

static bool is_right_in_ompio(const struct file_access_call *call)
{
    return call->symbol->function != CALL_File_read_ordered && mpi_layout.abi == ABI_OPEN_MPI &&
           ompio_serves(call->file);
}

static int watch(struct file_access_call *call, const struct step *next)
{
    struct open_file *const open = open_file_of(call->file);
    const mpi_count bytes = open ? block_bytes(call->count, call->datatype) : 0;
    if (bytes == 0 || is_right_in_ompio(call) || !open_file_view(open))
        return pass_on(call, next);

    struct shared_read read = {{note_start}, open, {PLACE_UNKNOWN, bytes, bytes}};
    const bool listens = read_offset_listen(call->file, &read.listener);
    const int error = pass_on(call, next);
    read_offset_stop();
    if (error == MPI_SUCCESS && !listens)
        warn_if_past_end(open, call->file);
    if (error != MPI_SUCCESS || !read_is_short(open, &read.span, &shared_read_past_end))
        return error;
    if (call->symbol->function == CALL_File_read_ordered_begin)
        open->ordered = read.span;
    else if (call->request)
        read_cut_later(mpi_request_load(call->request, 0), call->file, &read.span,
                       &shared_read_past_end);
    else
        read_cut_count(&read.span, call->status, &shared_read_past_end);
    return MPI_SUCCESS;
}

static int end_split(struct file_wait_call *call, const struct step *next)
{
    struct open_file *const open = open_file_of(call->file);
    const int error = pass_on(call, next);
    if (open && error == MPI_SUCCESS && open->ordered.held < open->ordered.bytes)
        read_cut_count(&open->ordered, call->status, &shared_read_past_end);
    if (open)
        open->ordered = (struct read_span){0};
    return error;
}

const struct fix shared_read_past_end = {
    .id = "shared-read-past-end",
    .summary = "A read by the shared pointer past the end of a file counts data that is not there",
    .cause = "It takes the same collective or strided paths as in read-all-past-end.",
    .repair = "mpimend sees at which offset the library reads, and reduces the count in the status "
              "to what the file holds.",
    .limits = "The rest of the buffer may be overwritten. Not mended: external32, "
              "MPI_MODE_SEQUENTIAL, and an end that is not certain, as in read-all-past-end. Open "
              "MPI's ROMIO, and its ompio before 4.1, only warn, in the diagnostic mode.",
    .calls = "MPI_File_read_shared MPI_File_read_ordered MPI_File_read_ordered_begin",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)},
                      {LIBRARY_MPICH, .since = VERSION(3, 2, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .needs = NEEDS(NEED_TESTED_RELEASE),
    .order = ORDER_LAST,
    .hooks = HOOKS(ON(File_read_shared, watch), ON(File_read_ordered, watch),
                   ON(File_read_ordered_begin, watch), ON(File_read_ordered_end, end_split),
                   ON_FAMILY(file, open_file_follow)),
};
