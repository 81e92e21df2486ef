#include "patches/io/support/file_view.h"
#include "shim/catalogue/fix.h"

#include <limits.h>

extern const struct fix file_byte_offset;

static int locate(struct file_call *call, const struct step *next)
{
    struct file_view view;
    mpi_count data_byte;
    if (call->offset < 0 || !call->byte_offset || !file_view_read(&view, call->file))
        return pass_on(call, next);
    const mpi_count size = view.tile->size;
    const bool mends = (size == 0 || size > INT_MAX) &&
                       !__builtin_mul_overflow(call->offset, view.etype_size, &data_byte) &&
                       fix_engage(&file_byte_offset);
    if (mends)
        *call->byte_offset = size == 0 ? 0 : file_view_locate(&view, data_byte);
    file_view_release(&view);
    return mends ? MPI_SUCCESS : pass_on(call, next);
}

const struct fix file_byte_offset = {
    .id = "file-byte-offset",
    .summary = "MPI_File_get_byte_offset is wrong for a filetype of 2 GiB or more",
    .cause = "Open MPI's ompio keeps the position within a filetype, and the length of each "
             "block, in an int. Before 4.0.6 and 4.1.2 it also divides by the size of an empty "
             "filetype.",
    .repair = "The offset is calculated from the view. An empty view gives 0, as in later "
              "releases.",
    .limits = "A view in external32 is not mended.",
    .calls = "MPI_File_get_byte_offset",
    .upstream = "https://github.com/open-mpi/ompi/issues/8841",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)}),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON(File_get_byte_offset, locate)),
};
