#include "patches/io/support/file_view.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/ompio.h"

extern const struct fix file_seek_end;

/* ROMIO seeks rightly, and ends a job whose ranks differ in the arguments of a shared seek. */
static bool is_ompio(mpi_file file)
{
    return file && file != MPI_FILE_NULL && ompio_serves(file);
}

static int seek_from_start(struct file_call *call, const struct step *next)
{
    struct file_view view;
    mpi_offset size;
    if (call->whence != MPI_SEEK_END || !is_ompio(call->file) || !file_view_read(&view, call->file))
        return pass_on(call, next);
    if (mpi_File_get_size(call->file, &size) == MPI_SUCCESS && fix_engage(&file_seek_end)) {
        call->offset += (file_view_data_in(&view, size) + view.etype_size - 1) / view.etype_size;
        call->whence = MPI_SEEK_SET;
    }
    file_view_release(&view);
    return pass_on(call, next);
}

static const char *prepare(const struct library *library)
{
    (void)library;
    return mpi_layout.abi == ABI_OPEN_MPI ? NULL : "this fix works only with Open MPI";
}

const struct fix file_seek_end = {
    .id = "file-seek-end",
    .summary = "A seek from MPI_SEEK_END lands in the wrong place",
    .cause = "Open MPI's ompio looks for the end only in the first 4 or 6 MiB. Releases 4.1.8 and "
             "5.0.7 corrected that, but still count the holes of a view as data. The shared "
             "pointer ignores the view.",
    .repair = "The end is calculated from the file's size and view, and the seek is made from the "
              "start of the file.",
    .limits = "A view in external32 is not mended.",
    .calls = "MPI_File_seek MPI_File_seek_shared",
    .upstream = "https://github.com/open-mpi/ompi/issues/12952",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)}),
    .prepare = prepare,
    .hooks = HOOKS(ON(File_seek, seek_from_start), ON(File_seek_shared, seek_from_start)),
};
