#include "patches/io/support/flat_type.h"
#include "shim/mpi/buffer.h"

extern const struct fix file_buffer_offset;

static bool begins_early(mpi_type type)
{
    mpi_count first = 0, length = 0;
    mpi_Type_get_true_extent_x(type, &first, &length);
    return first < 0 && length == block_bytes(1, type);
}

static const struct flattening flattening = {&file_buffer_offset, FLAT_BUFFER_TYPES,
                                             .is_misplaced = begins_early};

DEFINE_BUFFER_HOOKS(flattening)

const struct fix file_buffer_offset = {
    .id = "file-buffer-offset",
    .summary = "File I/O uses the wrong memory if the buffer's datatype has no gaps and begins "
               "before the buffer's address",
    .cause = "ROMIO moves such data from the buffer's address on. It allows for an offset only if "
             "that is positive.",
    .repair = "ROMIO gets the address of the data, and a datatype that begins there.",
    .limits = "Open MPI is affected only where it uses ROMIO, and not ompio.",
    .calls = "MPI_File_read* MPI_File_write*",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)},
                      {LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}, RANGE_MVAPICH),
    .hooks = HOOKS(ON_BUFFERS),
};
