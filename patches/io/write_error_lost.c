#include "patches/io/support/file_view.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/buffer.h"

extern const struct fix write_error_lost;

/* A write through a view with gaps is over when its call returns, even a non-blocking one. */
static void look_for_the_end(mpi_file file, mpi_offset offset, mpi_count bytes)
{
    struct file_view view;
    mpi_offset size;
    if (bytes <= 0 || !file_view_read(&view, file))
        return;
    const bool has_gaps = view.tile->size > 0 && view.tile->size < view.tile->extent;
    if (has_gaps && mpi_File_get_size(file, &size) == MPI_SUCCESS && size > 0 &&
        file_view_data_in(&view, size) - bytes < offset * view.etype_size)
        fix_engage(&write_error_lost);
    file_view_release(&view);
}

static int watch_at_offset(struct file_access_call *call, const struct step *next)
{
    const struct file_access_call given = *call;
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS)
        look_for_the_end(given.file, given.offset, block_bytes(given.count, given.datatype));
    return error;
}

/* The pointer has moved past the data. */
static int watch_at_pointer(struct file_write_call *call, const struct step *next)
{
    mpi_offset end;
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && block_bytes(call->count, call->datatype) > 0 &&
        mpi_File_get_position(call->file, &end) == MPI_SUCCESS && end > 0)
        look_for_the_end(call->file, end - 1, 1);
    return error;
}

const struct fix write_error_lost = {
    .id = "write-error-lost",
    .summary = "A write through a view with gaps reports success although the disk or the quota "
               "filled up during it",
    .cause = "In such a write, Intel MPI takes a short write of the system for a whole one.",
    .repair = "None. It would take asking the file system after every write. Compare the size of "
              "the file with what the program wrote.",
    .limits = "The diagnostic mode warns only if an independent write leaves the file too short.",
    .calls = "MPI_File_write* MPI_File_iwrite*",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES(RANGE_INTEL_MPI),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON(File_write, watch_at_pointer), ON(File_write_at, watch_at_offset)),
};
