#include "calls/mpi.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/buffer.h"

extern const struct fix empty_collective_io;

static void describe_plainly(mpi_count *count, mpi_type *type)
{
    if (*count < 0 || mpi_is_built_in(*type) || !*type || *type == MPI_DATATYPE_NULL ||
        (*count > 0 && block_bytes(1, *type) > 0) || !fix_engage(&empty_collective_io))
        return;
    *count = 0;
    *type = MPI_BYTE;
}

#define DEFINE_HOOK(family)                                                        \
    static int watch_##family(struct family##_call *call, const struct step *next) \
    {                                                                              \
        describe_plainly(&call->count, &call->datatype);                           \
        return pass_on(call, next);                                                \
    }
DEFINE_HOOK(file_read)
DEFINE_HOOK(file_write)
DEFINE_HOOK(file_access)

#define ON_ACCESS(name, family) ON_CALLS(name, ANY_FORM, WITH_DERIVED_TYPE, watch_##family)

const struct fix empty_collective_io = {
    .id = "empty-collective-io",
    .summary = "A collective read or write fails on a rank that has no data, if its datatype and "
               "its view have gaps",
    .cause = "Intel MPI goes on to access the file, with a length that makes no sense.",
    .repair = "Such a rank gives no items of MPI_BYTE instead.",
    .calls = "MPI_File_read_all* MPI_File_read_at_all* MPI_File_write_all* MPI_File_write_at_all*",
    .harm = HARM_ERROR,
    .scope = SCOPE_RANK,
    .affects = RANGES(RANGE_INTEL_MPI),
    .needs = NEEDS(NEED_VENDORS_MPICH),
    .hooks = HOOKS(
        ON_ACCESS(File_read_all, file_read), ON_ACCESS(File_read_at_all, file_read),
        ON_ACCESS(File_read_all_begin, file_read), ON_ACCESS(File_read_at_all_begin, file_read),
        ON_ACCESS(File_write_all, file_write), ON_ACCESS(File_write_all_begin, file_write),
        ON_ACCESS(File_write_at_all, file_access), ON_ACCESS(File_write_at_all_begin, file_access)),
};
