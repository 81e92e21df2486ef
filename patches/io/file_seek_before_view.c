#include "patches/io/support/file_view.h"
#include "shim/catalogue/fix.h"

extern const struct fix file_seek_before_view;

static bool ends_before_view(mpi_file file)
{
    struct file_view view;
    mpi_offset size;
    if (!file_view_read(&view, file))
        return false;
    const bool is_negative = view.displacement > 0 && view.tile->size == view.tile->extent &&
                             mpi_File_get_size(file, &size) == MPI_SUCCESS &&
                             (size - view.displacement + view.etype_size - 1) / view.etype_size < 0;
    file_view_release(&view);
    return is_negative;
}

static int seek_from_start(struct file_call *call, const struct step *next)
{
    if (call->whence == MPI_SEEK_END && ends_before_view(call->file) &&
        fix_engage(&file_seek_before_view))
        call->whence = MPI_SEEK_SET;
    return pass_on(call, next);
}

static int warn(struct file_call *call, const struct step *next)
{
    if (call->whence == MPI_SEEK_END && ends_before_view(call->file))
        fix_give_up(&file_seek_before_view, "all ranks must give a shared seek the same arguments");
    return pass_on(call, next);
}

const struct fix file_seek_before_view = {
    .id = "file-seek-before-view",
    .summary = "A seek from MPI_SEEK_END fails or lands too early if the file ends before its view",
    .cause = "ROMIO calculates a negative end for a contiguous view that begins after the file's "
             "last byte, as in a new file with room for a header.",
    .repair = "The seek is made from the start of the view, which is then also its end.",
    .limits = "Not mended: a view in external32, and the shared pointer, which only warns.",
    .calls = "MPI_File_seek MPI_File_seek_shared",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .needs = NEEDS(NEED_MPICH),
    .hooks = HOOKS(ON(File_seek, seek_from_start), ON(File_seek_shared, warn)),
};
