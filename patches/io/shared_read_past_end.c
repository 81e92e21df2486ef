#include "patches/io/support/file_view.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/ompio.h"

extern const struct fix shared_read_past_end;

static bool is_strided_in_romio(const struct file_access_call *call, const struct file_view *view)
{
    if (mpi_layout.abi == ABI_OPEN_MPI && ompio_serves(call->file))
        return false;
    struct typemap *const buffer = typemap_read(call->datatype);
    const bool has_gaps = !typemap_is_contiguous(view->tile) ||
                          (buffer && (!typemap_is_contiguous(buffer) || buffer->seems_gapped));
    typemap_free(buffer);
    return has_gaps;
}

/* Every form moves the pointer before it returns. Asking for it takes the lock that the read took.
 */
static int watch(struct file_access_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    struct file_view view;
    mpi_offset size, position;
    if (error != MPI_SUCCESS || call->count <= 0 || !file_view_read(&view, call->file))
        return error;
    if ((call->symbol->function != CALL_File_read_shared || is_strided_in_romio(call, &view)) &&
        mpi_File_get_position_shared(call->file, &position) == MPI_SUCCESS &&
        mpi_File_get_size(call->file, &size) == MPI_SUCCESS &&
        position * view.etype_size > file_view_data_in(&view, size))
        fix_engage(&shared_read_past_end);
    file_view_release(&view);
    return error;
}

const struct fix shared_read_past_end = {
    .id = "shared-read-past-end",
    .summary = "A read by the shared pointer past the end of a file counts data that is not there",
    .cause = "It takes the same collective or strided paths as in read-all-past-end.",
    .repair = "None. A rank cannot tell where its read began, because the others move the pointer "
              "too. Compare MPI_File_get_position_shared with the size of the file, and do not "
              "rely on the count.",
    .limits = "The warning comes whenever such a read leaves the pointer past the end, even if its "
              "count is right. There is none in external32, or with MPI_MODE_SEQUENTIAL.",
    .calls = "MPI_File_read_shared MPI_File_read_ordered MPI_File_read_ordered_begin",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)},
                      {LIBRARY_MPICH, .since = VERSION(3, 2, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON(File_read_shared, watch), ON(File_read_ordered, watch),
                   ON(File_read_ordered_begin, watch)),
};
