/* ompio takes the end of a file from its first tile, the first 4 or 6 MiB by default. The releases
 * that corrected this still count the view's holes as data, and the shared pointer ignores the view
 * altogether. */
#include "patches/file/file_view.h"
#include "shim/abi/ompio.h"
#include "shim/fix.h"

extern const struct fix file_seek_end;

static int seek_from_start(struct file_call *call, const struct step *next)
{
    struct file_view view;
    mpi_offset size;
    if (call->whence != MPI_SEEK_END || !file_view_read(&view, call->file))
        return pass_on(call, next);
    if (mpi_File_get_size(call->file, &size) == MPI_SUCCESS && fix_engage(&file_seek_end)) {
        call->offset += (file_view_data_in(&view, size) + view.etype_size - 1) / view.etype_size;
        call->whence = MPI_SEEK_SET;
    }
    file_view_release(&view);
    return pass_on(call, next);
}

/* ROMIO seeks rightly, and ends a job whose ranks differ in these arguments, as a bare one would.
 */
static int seek_shared(struct file_call *call, const struct step *next)
{
    const bool is_ompio = mpi_layout.abi == ABI_OPEN_MPI && call->file &&
                          call->file != MPI_FILE_NULL && ompio_serves(call->file);
    return is_ompio ? seek_from_start(call, next) : pass_on(call, next);
}

const struct fix file_seek_end = {
    .id = "file-seek-end",
    .summary = "A seek from MPI_SEEK_END lands in the wrong place",
    .details = "The end is worked out from the file's size and view, and sought from the start. "
               "Open MPI 4.1.8 and 5.0.7 corrected large files, but not views with holes, nor the "
               "shared pointer.",
    .calls = "MPI_File_seek MPI_File_seek_shared",
    .upstream = "https://github.com/open-mpi/ompi/issues/12952",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)}),
    .hooks = HOOKS(ON(File_seek, seek_from_start), ON(File_seek_shared, seek_shared)),
};
